// The sizes that a typedef has in all builds, where one macro chooses among them, as in `#if PRECISION == 64`.
// The program is read once for each value that the conditions name, and once for any other.
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import type { Place } from "../../base/source";
import { type Branch, branchesAround, branchesBefore } from "../../index/file-index";
import { indexOf } from "../../index/indexer";
import { cLexicon } from "../../languages/c/lexicon";
import type { Unit } from "../../languages/c/unit";
import { tokensOfFile } from "../../languages/parsing/definitions";
import { measure } from "../../layout/measure";
import { describeType } from "../../model/describe";
import type { Type } from "../../model/types";
import type { BuildSizes } from "../../model/uses";

function choicesAround({ source, start }: Place): Branch[] {
  const index = indexOf(source, cLexicon);
  return branchesAround(index, start).flatMap((branch) => [branch, ...branchesBefore(index, branch)]);
}

/** The macros that choose the typedefs behind a type. Undefined if a macro may spell one of them. */
function switchesOf(type: Type | undefined): string[] | undefined {
  if (type?.kind !== "alias" || !type.place) return [];
  const { place, target } = type;
  const before = tokensOfFile(place.source, cLexicon).findLast((token) => token.place.end <= place.start)?.text;
  const inner = before === "}" || before === describeType(target) ? switchesOf(target) : undefined;
  return inner && [...new Set([...choicesAround(place).flatMap(({ tested }) => tested), ...inner])];
}

/** Undefined if a condition does more with the macro than compare it for equality. */
function valuesTested({ files }: Unit, macro: string): number[] | undefined {
  const equality = new RegExp(`\\b${macro}\\s*[=!]=\\s*(\\d+)\\b`, "g");
  const conditions = files.flatMap((source) =>
    indexOf(source, cLexicon)
      .branches.filter(({ directive, tested }) => tested.includes(macro) && directive !== "ifndef")
      .map(({ condition }) => source.text.slice(condition.start, condition.end)),
  );
  if (conditions.some((text) => text.replace(equality, "").includes(macro))) return undefined;
  return [...new Set(conditions.flatMap((text) => [...text.matchAll(equality)].map(([, value]) => Number(value))))];
}

/** `open` reads the program with those options. Undefined unless the sizes are known to be all. */
export function typedefSizes(
  name: string,
  open: (defines: readonly string[]) => Unit | undefined,
): BuildSizes | undefined {
  const first = open([]);
  const [macro, another] = switchesOf(first?.typeNamed(name)) ?? [];
  const values = first && macro !== undefined && another === undefined ? valuesTested(first, macro) : undefined;
  if (macro === undefined || !values?.length || values.length > kernelCodeLimits.switchValues.most) return undefined;
  const sizes: number[] = [];
  for (const value of [...values, Math.max(...values) + 1]) {
    const unit = open([`${macro}=${value}`]);
    const type = unit?.typeNamed(name);
    const size = unit && type && measure(type, unit.target);
    // A value that no condition names need not give a program at all.
    if (size?.kind !== "known" && !values.includes(value)) continue;
    if (size?.kind !== "known" || !switchesOf(type)?.every((one) => one === macro)) return undefined;
    sizes.push(size.size);
  }
  return { macro, sizes };
}
