// `match_dtype_to_c_struct` compiles a struct with the dtype's fields, and gives a dtype with the offsets it finds.
import { layoutOf } from "../../../layout/measure";
import { remember } from "../../../base/collections";
import { defaultDevice } from "../../../model/targets";
import type { RecordType, Type } from "../../../model/types";
import { withoutAliases } from "../../../model/types";

export const matchFunction: string = "pyopencl.tools.match_dtype_to_c_struct";

// From a dtype to the struct with its fields, from it to the matched dtype, and from that to the struct under its C name.
const declarations: WeakMap<RecordType, RecordType> = new WeakMap();
const results: WeakMap<RecordType, RecordType> = new WeakMap();
const written: WeakMap<RecordType, RecordType> = new WeakMap();

function declaredOnDevice(type: Type): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "array") return { ...bare, element: declaredOnDevice(bare.element) };
  if (bare.kind === "record") return structOnDevice(bare);
  const isVector = bare.kind === "library" && bare.name.startsWith("cltypes.");
  return isVector && bare.element && bare.lanes ? { kind: "vector", element: bare.element, lanes: bare.lanes } : bare;
}

function structOnDevice(record: RecordType): RecordType {
  return remember(declarations, record, () => {
    const fields = record.fields.map((field) => ({ ...field, type: declaredOnDevice(field.type), offset: undefined }));
    return { ...record, language: "opencl", scheme: undefined, fields, packed: false, size: undefined };
  });
}

/** The device's struct, if the record is a matched one. */
export function declarationOf(matched: RecordType): RecordType | undefined {
  return written.get(matched);
}

export function matchedToDevice(record: RecordType, cName: string = record.name): RecordType {
  const aliases = [...new Set([...record.aliases, cName])].filter((name) => name !== record.name);
  const known = results.get(record);
  if (known?.aliases.length === aliases.length) return known;
  const layout = layoutOf(structOnDevice(record), defaultDevice);
  const offsets = layout.kind === "known" ? layout.members.map(({ offset }) => offset) : [];
  const fields = record.fields.map((field, index) => ({ ...field, offset: offsets[index] }));
  const outcome = layout.kind === "known" ? { size: layout.size } : { problem: layout };
  const matched = { ...record, aliases, fields, packed: true, ...outcome };
  results.set(record, matched);
  written.set(matched, { ...structOnDevice(record), name: cName, aliases: [] });
  return matched;
}
