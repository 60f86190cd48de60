// Puts clang's layouts of generated structs and ours into one form: size, alignment, then each member's offset in bits.
import { readUnit } from "../../server/src/languages/c/standalone";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { layoutOf } from "../../server/src/layout/measure";
import { type Target, deviceTargets, hostTargets } from "../../server/src/model/targets";
import { namesOf } from "../../server/src/model/types";
import { probeLayouts, runClang } from "./clang";
import type { GeneratedStruct } from "./struct-generator";

export interface Program {
  readonly text: string;
  readonly structs: readonly GeneratedStruct[];
}

export const dialects: readonly { language: CLanguage; targets: readonly Target[] }[] = [
  { language: "opencl", targets: deviceTargets },
  { language: "clcpp", targets: deviceTargets },
  { language: "c", targets: hostTargets },
  { language: "c++", targets: hostTargets },
];

/** The only reasons for which a generated struct may be unknown: compilers of one target disagree on it. */
const unsettled = /depending on the compiler and the C\+\+ version|packed bit-fields differently for MinGW/;

export function clangAnswers({ text, structs }: Program, language: CLanguage, target: Target): string[] {
  const sizes = structs.map(({ name, type }) => `char size_of_${name}[sizeof(${type})];`).join("\n");
  const compilation = { files: { generated: text }, root: "generated", language, target };
  const layouts = probeLayouts(compilation, structs);

  // `offsetof` refuses bit-fields, so their places come from clang's dump.
  const bitOffsets = new Map<string, string[]>();
  if (structs.some(({ bitFields }) => Object.keys(bitFields).length > 0)) {
    const dump = ["-fsyntax-only", "-Xclang", "-fdump-record-layouts-simple"];
    const { stdout } = runClang({ ...compilation, files: { generated: text + sizes } }, dump);
    for (const [, name, offsets] of stdout.matchAll(/^Type: .*\b(S\d+)\n[^*]*FieldOffsets: \[(.*)\]>/gm)) {
      bitOffsets.set(name, offsets.split(", "));
    }
  }
  return layouts.map(({ size, align, offsets }, index) => {
    const { name, bitFields } = structs[index];
    const bits = Object.values(bitFields).map((field) => bitOffsets.get(name)?.[field]);
    return [size, align, ...Object.values(offsets).map((offset) => offset * 8), ...bits].join(" ");
  });
}

/** Our answer for each struct that is not clang's, and how many are unknown for an accepted reason. */
export function disagreements(program: Program, language: CLanguage, target: Target, answers: readonly string[]) {
  const unit = readUnit({ "/generated": program.text }, "/generated", language, target);
  const declared = unit.parts.flatMap((part) => part.records);
  const records = new Map(declared.flatMap((record) => namesOf(record).map((name) => [name, record] as const)));
  const wrong: string[] = [];
  let unknown = 0;
  for (const [index, { name, members, bitFields }] of program.structs.entries()) {
    const record = records.get(name);
    const layout = record && layoutOf(record, target);
    if (layout?.kind !== "known") {
      if (layout && unsettled.test(layout.reason)) unknown++;
      else wrong.push(`${name}: ${layout?.reason ?? "not found"}`);
      continue;
    }
    const offsets = new Map(layout.members.map(({ field, offset, bits }) => [field.name, bits?.offset ?? offset * 8]));
    const ours = [
      layout.size,
      layout.align,
      ...[...members, ...Object.keys(bitFields)].map((member) => offsets.get(member)),
    ].join(" ");
    if (ours !== answers[index]) wrong.push(`${name}: ${ours}, but clang has ${answers[index]}`);
  }
  return { wrong, unknown };
}
