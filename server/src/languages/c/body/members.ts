// What `.`, `->`, `*` and `[]` reach: in records and vectors, and in the library types whose headers are never read.
import { scalar, withoutAliases, type Field, type LibraryType, type RecordType, type Type } from "../../../model/types";
import { selectedLaneCount, withLanes } from "../../../model/vectors";

export interface Member {
  readonly type?: Type;
  readonly field?: Field;
  readonly record?: RecordType;
}

const sequences = /^(std::(vector|array|deque|list|valarray|span|initializer_list)|boost::compute::vector)$/;
const smartPointers = /^(std|boost)::(unique_ptr|shared_ptr)$/;

function firstArgument(type: LibraryType, names: RegExp): Type | undefined {
  const [first] = type.args;
  return names.test(type.name) && typeof first === "object" ? first : undefined;
}

/** Of a sequence container. */
export function containedType(type: Type | undefined): Type | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind !== "library") return undefined;
  return bare.name === "std::string" ? scalar("char") : firstArgument(bare, sequences);
}

export function pointeeOf(type: Type | undefined): Type | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "pointer") return bare.to;
  if (bare?.kind === "array") return bare.element;
  const owned = bare?.kind === "library" ? firstArgument(bare, smartPointers) : undefined;
  return owned?.kind === "array" ? owned.element : owned;
}

/** What `object[i]` gives, and what a range loop over it takes. */
export function elementOf(type: Type | undefined): Type | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "vector") return bare.element;
  const mapped = bare?.kind === "library" && /^std::(unordered_)?map$/.test(bare.name) ? bare.args[1] : undefined;
  return typeof mapped === "object" ? mapped : (pointeeOf(type) ?? containedType(type));
}

/** The record and its bases, nearest first. */
export function withBases(record: RecordType): Set<RecordType> {
  const records = new Set([record]);
  for (const { bases } of records) {
    for (const base of bases) {
      const bare = withoutAliases(base.type);
      if (bare.kind === "record") records.add(bare);
    }
  }
  return records;
}

const membersByRecord: WeakMap<RecordType, Map<string, Member>> = new WeakMap();

function membersOf(outermost: RecordType): Map<string, Member> {
  let members = membersByRecord.get(outermost);
  if (members) return members;
  membersByRecord.set(outermost, (members = new Map<string, Member>()));
  for (const record of withBases(outermost)) {
    for (const field of record.fields) {
      const bare = withoutAliases(field.type);
      const own = new Map([[field.name, { type: field.type, field, record }]]);
      for (const [name, member] of field.name === "" && bare.kind === "record" ? membersOf(bare) : own) {
        if (!members.has(name)) members.set(name, { ...member, record });
      }
    }
  }
  return members;
}

function libraryMember(type: LibraryType, name: string): Type | undefined {
  if (type.name === "std::pair") {
    const part = type.args[["first", "second"].indexOf(name)];
    return typeof part === "object" ? part : undefined;
  }
  if (type.role !== "numbers" || !type.element) return undefined;
  if (/^([xyzwrgba]|s[\dA-Fa-f])$/.test(name)) return type.element;
  if (name !== "s" || !type.name.startsWith("cl_")) return undefined;
  return { kind: "array", element: type.element, length: type.lanes === 3 ? 4 : type.lanes };
}

export function memberOf(object: Type | undefined, name: string): Member {
  const bare = object && withoutAliases(object);
  if (bare?.kind === "record") return membersOf(bare).get(name) ?? {};
  if (bare?.kind === "library") return { type: libraryMember(bare, name) };
  const lanes = bare?.kind === "vector" ? selectedLaneCount(bare, name) : undefined;
  return bare?.kind === "vector" && lanes ? { type: withLanes(bare.element, lanes) } : {};
}

export function libraryMethodType(object: Type | undefined, name: string): Type | undefined {
  const element = containedType(object);
  if (!element) {
    const owned = name === "get" || name === "release" ? pointeeOf(object) : undefined;
    return owned && { kind: "pointer", to: owned };
  }
  if (name === "size" || name === "length" || name === "capacity") return scalar("size_t");
  if (name === "data" || name === "c_str") return { kind: "pointer", to: element };
  if (name === "empty") return scalar("bool");
  return name === "at" || name === "front" || name === "back" ? element : undefined;
}
