// The structs of a file that may be a kernel's twins.
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import type { RecordType, Type } from "../../model/types";
import type { SourceSearch } from "../language";
import { DeclaredTypes } from "./declared-types";
import { type Item, itemsOf } from "./items";
import { Names } from "./names";
import { ModelTypes, reprOf } from "./records";
import { settled } from "./terms";

/** Most structs without a `repr` never leave the host, and sharing a name with a kernel's must raise no alarm. */
function mayCross(item: Item, workspace: SourceSearch): boolean {
  if (reprOf(item).length > 0 || item.attributes.some(({ text }) => text.includes("repr"))) return true;
  const name = item.name.replace(/\W/gu, ".");
  const use = new RegExp(`\\b(?:OclPrm\\s+for\\s+|(?:Buffer|SvmVec)(?:::)?<\\s*)(?:\\w+::)*${name}(?!\\w)`, "u");
  return workspace.sourcesWithIdentifier(item.name).some(({ text }) => use.test(text));
}

export function rustStructs(source: SourceFile, workspace: SourceSearch): RecordType[] {
  if (!/\b(?:struct|union)\b/.test(source.text)) return [];
  const types = new DeclaredTypes(new Names(workspace));
  const records = new Map<string, Type>();
  const model: ModelTypes = new ModelTypes(types, (key) => remember(records, key, () => model.makeRecord(key)));
  return [...itemsOf(source).items.values()]
    .filter((item) => (item.kind === "struct" || item.kind === "union") && mayCross(item, workspace))
    .map((item) => model.dataType(settled(types.typeMeant({ item, rest: [] }, []))))
    .filter((type) => type.kind === "record");
}
