import fc from "fast-check";
import { sample } from "./sample";

/** `SEED=2 EFFORT=20` searches further than the suite does. */
export const seed = Number(process.env.SEED ?? 1);
export const effort = Number(process.env.EFFORT ?? 1);

/** Words and single characters, each with the space after it, so that joining them gives the text again. */
export const tokensOf = (text: string) => text.match(/^\s+|(?:\w+|\S)\s*/g) ?? [];

const troublesome = [..."(){}[]<>,;:*&#\"'\\=.-0", "/*", "*/", "//", '"""', "##", "::", "...", "\n#if ", "\n#else\n"];
const vocabulary = [...new Set(Object.values(sample).flatMap(tokensOf))];

export type Mutation = readonly [at: number, removed: number, inserted: readonly string[]];

export const mutation: fc.Arbitrary<Mutation> = fc.tuple(
  fc.noBias(fc.nat(9999)),
  fc.nat(3),
  fc.array(fc.noBias(fc.oneof(fc.constantFrom(...troublesome), fc.constantFrom(...vocabulary))), { maxLength: 2 }),
);

export function mutated(text: string, [at, removed, inserted]: Mutation) {
  const tokens = tokensOf(text);
  return tokens.toSpliced(at % (tokens.length + 1), removed, ...inserted).join("");
}

/** Edits that leave the code valid and change what it means, each with its way back. */
export const rewordings = (
  [
    ["opencl-layout.json", "TAPS=4", "TAPS=5"],
    ["opencl-layout.json", '"pairs"', '"notPairs"'],
    ["opencl-layout.json", '{ "defines"', '{ "hosts": ["linux-x86"], "defines"'],
    ["opencl-layout.json", '"defines"', '"exclude": ["tools/**"], "defines"'],
    ["kernels/types.h", "float3 vec", "float2 vec"],
    ["kernels/types.h", "2 << 1", "3 << 1"],
    ["kernels/types.h", "type name;", "type name[2];"],
    ["kernels/types.h", "float x, y, z;", "float x, y, z, w;"],
    ["kernels/step.cl", '"types.h"', '"ray_types.cl"'],
    ["kernels/step.cl", "ulong count", "int count"],
    ["kernels/step.cl", "ignore printf-format", "ignore vec3-table"],
    ["kernels/step.cl", "void step", "void trace"],
    ["kernels/ray_types.cl", "float3 origin", "float origin[3]"],
    ["kernels/trace.cl", "float far", "double far"],
    ["src/scene.hpp", "int N = 4", "int N = 5"],
    ["src/scene.hpp", "#pragma once", "#pragma pack(1)"],
    ["src/main.cpp", "-D BINS=8", "-D BINS=9"],
    ["src/main.cpp", "kernels/step.cl", "kernels/trace.cl"],
    ["src/main.cpp", "setArg(3,", "setArg(4,"],
    ["src/trace.c", 'program, "trace"', 'program, "step"'],
    ["src/trace.c", "long total", "short total"],
    ["tools/blur.py", "np.float32)])", "np.float32)], align=True)"],
    ["tools/blur.py", "int radius", "long radius"],
    ["tools/Meters.cs", "long Ticks", "int Ticks"],
    ["tools/fade.rs", "1 + 2", "1 + 1"],
    ["tools/Scale.java", "float by", "double by"],
  ] as const
).map(([name, one, other]) => ({ name, one, other }));

export function reworded(text: string, { one, other }: (typeof rewordings)[number]) {
  return text.includes(other) ? text.replace(other, one) : text.replace(one, other);
}

const name = fc.constantFrom(...Object.keys(sample));

/** An edit, a deletion or a new file in the sample. */
export const change = fc.oneof(
  { weight: 5, arbitrary: fc.record({ rewording: fc.constantFrom(...rewordings) }) },
  { weight: 2, arbitrary: fc.record({ name, mutation }) },
  fc.record({ deleted: name }),
  fc.record({ restored: name }),
  fc.record({ copied: name, to: fc.constantFrom("src", "kernels", "other") }),
);
type Change = typeof change extends fc.Arbitrary<infer Change> ? Change : never;

export function resultOf(change: Change, texts: Record<string, string>): [string, string | undefined] {
  if ("rewording" in change) {
    const { name } = change.rewording;
    return [name, reworded(texts[name] ?? sample[name]!, change.rewording)];
  }
  if ("mutation" in change) return [change.name, mutated(texts[change.name] ?? "", change.mutation)];
  if ("deleted" in change) return [change.deleted, undefined];
  if ("restored" in change) return [change.restored, sample[change.restored]];
  return [`${change.to}/${change.copied.replace(/.*\//, "")}`, texts[change.copied]];
}
