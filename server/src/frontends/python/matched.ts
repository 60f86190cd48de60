// `match_dtype_to_c_struct` compiles a struct with the dtype's fields, and gives a dtype with the offsets it finds.
import { layoutOf } from "../../layout/measure";
import { defaultDevice } from "../../model/targets";
import type { RecordType, Type } from "../../model/types";
import { withoutAliases } from "../../model/types";

const declarations: WeakMap<RecordType, RecordType> = new WeakMap();

function declaredOnDevice(type: Type): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "array") return { ...bare, element: declaredOnDevice(bare.element) };
  if (bare.kind === "record") return structOnDevice(bare);
  const isVector = bare.kind === "library" && bare.name.startsWith("cltypes.");
  return isVector && bare.element && bare.lanes ? { kind: "vector", element: bare.element, lanes: bare.lanes } : bare;
}

function structOnDevice(record: RecordType): RecordType {
  let struct = declarations.get(record);
  if (!struct) {
    const fields = record.fields.map((field) => ({ ...field, type: declaredOnDevice(field.type), offset: undefined }));
    declarations.set(record, (struct = { ...record, language: "opencl", fields, packed: false, size: undefined }));
  }
  return struct;
}

export function matchedToDevice(record: RecordType, cName: string | undefined): RecordType {
  const aliases = [...new Set([...record.aliases, cName ?? record.name])].filter((name) => name !== record.name);
  const layout = layoutOf(structOnDevice(record), defaultDevice);
  if (layout.kind === "unknown") return { ...record, aliases, problem: layout };
  const fields = record.fields.map((field, index) => ({ ...field, offset: layout.members[index]?.offset }));
  return { ...record, aliases, fields, packed: true, size: layout.size };
}
