// Random twins with the faults that people make: under-aligned vectors, triples, `long`, swaps, packing and wrong types.
import fc from "fast-check";
import type { HostTarget } from "../../server/src/model/targets";

/** A device type and what hosts write for it. `%` is the member's name. */
const types: [string, string[]][] = [
  ["char", ["char %", "cl_char %"]],
  ["short", ["short %", "cl_short %"]],
  ["int", ["int %", "cl_int %", "cl_int %", "cl_float %", "long %"]],
  ["float", ["float %", "cl_float %", "cl_float %", "double %"]],
  ["long", ["long %", "cl_long %", "long long %"]],
  ["ulong", ["size_t %", "cl_ulong %"]],
  ["double", ["double %"]],
  ["float2", ["cl_float2 %", "float %[2]"]],
  ["float3", ["cl_float3 %", "cl_float3 %", "float %[3]", "Triple %"]],
  ["int3", ["cl_int3 %", "int %[3]"]],
  ["float4", ["cl_float4 %", "float %[4]"]],
  ["uchar4", ["cl_uchar4 %"]],
  ["double4", ["cl_double4 %"]],
  ["Inner", ["Inner %"]],
];

export interface RandomTwins {
  readonly files: Record<string, string>;
  readonly hostFile: string;
  readonly hosts: HostTarget[];
  readonly members: string[];
  readonly innerMembers: string[];
  /** What the host's `sample` gives each scalar member, by position. */
  readonly values: Record<string, number>;
}

const memberOf = (count: number) =>
  fc
    .record({
      type: fc.nat(count - 1),
      spelling: fc.nat(9),
      length: fc.constantFrom("", "", "", "", "[2]"),
      joins: fc.boolean(),
    })
    .map(({ type, spelling, length, joins }) => {
      const [device, spellings] = types[type];
      return {
        device: `${device} %${length}`,
        host: spellings[spelling % spellings.length].replace("%", `%${length}`),
        joins,
      };
    });

function body(members: { text: string; name: string; joins: boolean }[]) {
  const lines: string[] = [];
  let previous = "";
  for (const { text, name, joins } of members) {
    const [type, declarator] = [text.slice(0, text.indexOf(" %")), text.slice(text.indexOf("%")).replace("%", name)];
    if (joins && type === previous) lines.push(`${lines.pop()?.replace(/;.*/, "")}, ${declarator};`);
    else lines.push(`\t${type} ${declarator};${joins ? "" : ` // about ${name}`}`);
    previous = type;
  }
  return `{\n${lines.join("\n")}\n}`;
}

export const randomTwins: fc.Arbitrary<RandomTwins> = fc
  .record({
    outer: fc.array(memberOf(types.length), { minLength: 2, maxLength: 6 }),
    inner: fc.array(memberOf(types.length - 1), { minLength: 1, maxLength: 3 }),
    swaps: fc.constantFrom(false, false, false, true),
    packs: fc.constantFrom(false, false, false, false, false, true),
    hostFile: fc.constantFrom("main.c", "main.cpp"),
    lineEnd: fc.constantFrom("\n", "\r\n"),
    otherHosts: fc.subarray<HostTarget>(["linux-x86", "windows-x64-mingw"]),
  })
  .map(({ outer, inner, swaps, packs, hostFile, lineEnd, otherHosts }) => {
    const side = (members: typeof outer, prefix: string, of: "device" | "host") =>
      members.map((member, index) => ({ text: member[of], name: prefix + index, joins: member.joins }));
    const onHost = side(outer, "m", "host");
    if (swaps) onHost.push(...onHost.splice(0, 1));
    const isScalar = (text: string) => !/\[|\d %|Inner|Triple/.test(text);
    const values = Object.fromEntries(
      onHost.flatMap(({ text, name }, index) => (isScalar(text) ? [[name, index + 1]] : [])),
    );
    const kernel = [
      `typedef struct ${body(side(inner, "n", "device"))} Inner;`,
      `typedef struct ${body(side(outer, "m", "device"))} Outer;`,
      "__kernel void copy(__global Outer *all) {",
      ...outer
        .map(({ device }, index) => `m${index}${device.includes("[") ? "[1]" : ""}`)
        .map((member) => `\tall[get_global_id(0)].${member} = all[0].${member};`),
      "}\n",
    ];
    const host = [
      "#include <CL/cl_platform.h>",
      "typedef struct { float x, y, z; } Triple;",
      `typedef struct ${body(side(inner, "n", "host"))} Inner;`,
      ...(packs ? ["#pragma pack(push, 1)"] : []),
      `typedef struct ${body(onHost)} Outer;`,
      ...(packs ? ["#pragma pack(pop)"] : []),
      `static ${hostFile === "main.c" ? "const" : "constexpr"} Outer sample = {${onHost.map(({ name }) => values[name] ?? "{0}").join(", ")}};\n`,
    ];
    const usesInner = outer.some(({ device }) => device.startsWith("Inner"));
    return {
      files: {
        "copy.cl": kernel.join("\n").replaceAll("\n", lineEnd),
        [hostFile]: host.join("\n").replaceAll("\n", lineEnd),
      },
      hostFile,
      hosts: ["linux-x64", "macos-arm64", "windows-x64", ...otherHosts],
      members: outer.map((_, index) => `m${index}`),
      innerMembers: usesInner ? inner.map((_, index) => `n${index}`) : [],
      values,
    };
  });
