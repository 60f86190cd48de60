// The structs of a file that may be a kernel's twins.
import { remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import type { RecordType, Type } from "../../model/types";
import type { SourceSearch } from "../language";
import { DeclaredTypes } from "./declared-types";
import { type Item, itemsOf } from "./items";
import { Names } from "./names";
import { ModelTypes } from "./records";
import { settled } from "./terms";

/** A struct without a `repr` is of interest only if code that names it also binds or buffers something. */
function mayCross(item: Item, workspace: SourceSearch): boolean {
  if (item.attributes.some(({ text }) => text.includes("repr"))) return true;
  return workspace
    .sourcesWithIdentifier(item.name)
    .some(({ text }) => /OclPrm|Buffer|SvmVec|create_buffer|set_arg/.test(text));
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
