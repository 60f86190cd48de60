// `BOOST_COMPUTE_ADAPT_STRUCT(Type, Name, (members))` declares a packed device struct with the members in that order.
import type { AdaptedStruct } from "../../builds/host-reader";
import { builtinType } from "../../layout/library-types";
import { remember } from "../../base/collections";
import { describeType } from "../../model/describe";
import { span } from "../../base/source";
import type { Field, RecordType, ScalarName, Type } from "../../model/types";
import { unknown } from "../../base/unknown";
import { scalar, withoutAliases } from "../../model/types";
import type { Token } from "../../languages/c/preprocess/token";
import type { MacroCall, Unit } from "../../languages/c/unit";

/** Boost names the scalars that are its own `char_` to `double_` on some host. Others do not compile. */
const deviceScalars: Partial<Record<ScalarName, ScalarName>> = {
  char: "char",
  schar: "char",
  uchar: "uchar",
  short: "short",
  ushort: "ushort",
  int: "int",
  uint: "uint",
  long: "long",
  ulong: "ulong",
  longlong: "long",
  ulonglong: "ulong",
  int64: "long",
  uint64: "ulong",
  size_t: "ulong",
  float: "float",
  double: "double",
};

const adaptedByCall: WeakMap<MacroCall, WeakMap<RecordType, AdaptedStruct>> = new WeakMap();

export function adaptedStructs(unit: Unit): AdaptedStruct[] {
  const twins = new Map<RecordType, AdaptedStruct>();
  for (const call of unit.parts.flatMap((part) => part.macroCalls)) {
    if (call.name !== "BOOST_COMPUTE_ADAPT_STRUCT") continue;
    const [typeTokens = [], [name] = [], members = []] = call.args;
    const named = unit.readType(typeTokens, call.scope);
    const host = named && withoutAliases(unit.complete(named));
    if (host?.kind !== "record" || !name) continue;
    const byHost = remember(adaptedByCall, call, () => new WeakMap<RecordType, AdaptedStruct>());
    const adapted = remember(byHost, host, () => ({ host, device: deviceTwin(call, name, members, host, twins) }));
    twins.set(host, adapted);
  }
  return [...twins.values()];
}

function deviceTwin(
  call: MacroCall,
  name: Token,
  members: readonly Token[],
  host: RecordType,
  twins: ReadonlyMap<RecordType, AdaptedStruct>,
): RecordType {
  const hostTypes = new Map(host.fields.map((field) => [field.name, field.type]));
  const fields = members
    .filter((token) => token.kind === "word")
    .map((member): Field => {
      const hostType = hostTypes.get(member.text);
      const type = hostType ? onDevice(hostType, twins) : unknown(`\`${host.name}\` has no \`${member.text}\``, member);
      // Only the member's name is written here. Its type, and the declaration around it, are the macro's work.
      const written = { source: member.source, start: member.start, end: member.end, fromMacro: true };
      return {
        name: member.text,
        type,
        spelling: describeType(type),
        access: "public",
        place: member,
        typePlace: written,
        declaratorPlace: written,
        declarationPlace: written,
      };
    });
  const declarationPlace = { ...span(call.place, members.at(-1) ?? name), fromMacro: true };
  return {
    kind: "record",
    keyword: "struct",
    language: "opencl",
    name: name.text,
    aliases: [],
    within: "",
    bases: [],
    fields,
    packed: true,
    place: name,
    keywordPlace: declarationPlace,
    bodyPlace: { ...span(members[0] ?? name, members.at(-1) ?? name), fromMacro: true },
    declarationPlace,
  };
}

function onDevice(type: Type, twins: ReadonlyMap<RecordType, AdaptedStruct>): Type {
  const bare = withoutAliases(type);
  if (bare.kind === "unknown") return bare;
  if (bare.kind === "array") return { ...bare, element: onDevice(bare.element, twins) };
  const known = bare.kind === "record" ? twins.get(bare)?.device : numbersOnDevice(bare);
  return known ?? unknown(`Boost.Compute has no device name for \`${describeType(type)}\``);
}

function numbersOnDevice(type: Type): Type | undefined {
  if (type.kind === "scalar") {
    const name = deviceScalars[type.name];
    return name && scalar(name);
  }
  if (type.kind !== "library" || !type.element || !/^boost::compute::|^std::complex$/.test(type.name)) return undefined;
  return builtinType(`${deviceScalars[type.element.name]}${type.lanes}`, "opencl");
}
