// Subclasses of `ctypes.Structure` and `ctypes.Union`.
import { textAt } from "../../../base/source";
import type { Expression } from "../../../model/ir";
import type { Field, RecordType, Type } from "../../../model/types";
import { unknown } from "../../../base/unknown";
import { integerOf, itemsOf, stringOf } from "./constants";
import { fieldOf, tupleEntries } from "./dtype-fields";
import type { PythonClass, PythonModule } from "../module";
import { qualifiedName, valueOf } from "../module";
import type { PythonTypes } from "./types";

/** The values that the class's body, or a later statement, gives the attribute. Undefined stands for an unknown one. */
function valuesOf(module: PythonModule, definition: PythonClass, name: string): (Expression | undefined)[] {
  const variable = definition.attributes.get(name);
  const inBody = (variable && module.assignments.get(variable)) ?? [];
  const later = module.attributeAssignments.get(`${definition.type.name}.${name}`) ?? [];
  return [...inBody, ...later].map(({ value }) => value);
}

export function ctypesRecord(types: PythonTypes, definition: PythonClass): Type | undefined {
  return types.once(definition, () => readClass(types, definition));
}

function readClass(types: PythonTypes, definition: PythonClass): RecordType | undefined {
  const { module } = types;
  const root = definition.baseExpressions
    .map((base) => qualifiedName(module, base) ?? "")
    .find((name) => /^ctypes\.\w*(?:Structure|Union)$/.test(name));
  const bases = definition.baseExpressions.flatMap((base) => {
    const type = types.typeOf(base);
    return type?.kind === "record" && type.language === "ctypes" ? [{ type, isVirtual: false, place: base.place }] : [];
  });
  const parent = bases[0]?.type;
  if (root === undefined && !parent) return undefined;

  let isWrittenOut = true;
  const attribute = <Value>(name: string, read: (value: Expression) => Value | undefined): Value | undefined => {
    const values = valuesOf(module, definition, name);
    const value = values.length === 1 && values[0] ? read(values[0]) : undefined;
    if (values.length > 0 && value === undefined) isWrittenOut = false;
    return value;
  };
  const anonymous = attribute("_anonymous_", (value) => itemsOf(module, value))?.map((item) => stringOf(module, item));
  const list = attribute("_fields_", (value) => (tupleEntries(module, value) ? valueOf(module, value) : undefined));
  const fields = ((list && tupleEntries(module, list)) ?? []).map((entry): Field => {
    const field = fieldOf(entry, types.typeOrUnknown(entry.format), textAt(entry.format.place));
    const bitWidth = entry.shape && (integerOf(module, entry.shape) ?? 1);
    return { ...field, name: anonymous?.includes(entry.name) ? "" : entry.name, bitWidth };
  });
  const pack = attribute("_pack_", (value) => integerOf(module, value)) ?? parent?.pack;
  const aligned = attribute("_align_", (value) => integerOf(module, value));

  const { place, keywordPlace, declarationPlace } = definition;
  let reason: string | undefined;
  if (!isWrittenOut) reason = "its fields are put together at run time";
  else if (root?.includes("BigEndian")) reason = "it is big-endian";
  else if (aligned !== undefined) reason = "`_align_` is ignored before Python 3.13";
  const record: RecordType = {
    kind: "record",
    keyword: root?.endsWith("Union") ? "union" : (parent?.keyword ?? "struct"),
    language: "ctypes",
    scheme: { algorithm: "sequential", noun: "structure", packSetting: "_pack_ = N" },
    name: textAt(place),
    aliases: [],
    within: "",
    bases: bases.filter(({ type }) => type.fields.length + type.bases.length > 0),
    fields,
    pack: pack || undefined,
    problem: reason ? unknown(reason, place) : parent?.problem,
    place,
    keywordPlace,
    bodyPlace: list?.place ?? declarationPlace,
    declarationPlace,
  };
  types.records.add(record);
  return record;
}
