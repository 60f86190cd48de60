// Whether another host's compiler may read some API calls otherwise. Most tests of the platform only choose headers or
// timers, and reading the code once for all hosts is a third of the work.
import { cApiWords } from "../../trace/previous/c-module";
import type { HostCalls } from "../../model/bindings";
import { remember } from "../../base/collections";
import { type SourceFile, textAt } from "../../base/source";
import type { Type } from "../../model/types";
import { codeOf } from "../../languages/embedded/runs";

const conditional = /^[ \t]*#[ \t]*(if|elif|endif)(.*)/gm;
const platformMacro =
  /WIN32|WIN64|_MSC_VER|MINGW|__APPLE__|__MACH__|linux|unix|__GNUC__|__clang__|LP64|__SIZEOF_|[xX]86|X64|arm|ARM|aarch64|i386/;
const typeWord: string = String.raw`\b(?:char|short|int|long|unsigned|float|double|__int\d+|\w+_t|cl_\w+)\b`;
const typeDefinition: RegExp = new RegExp(
  String.raw`\btypedef\b[^;{]{0,500}?\b(\w+)\s*;|\busing\s+(\w+)\s*=|#\s*define\s+(\w+).*${typeWord}`,
  "g",
);
const variableDefinition: RegExp = new RegExp(String.raw`${typeWord}[\s*>]+(?!${typeWord})(\w+)\s*[=;,[(]`, "g");

interface Branches {
  readonly callsApi: boolean;
  readonly types: readonly string[];
  readonly variables: readonly string[];
}

const branchesBySource: WeakMap<SourceFile, Branches> = new WeakMap();

/** All that lies between a test of the platform and its own `#endif`. */
function platformCode(text: string): string {
  let code = "";
  let depth = 0;
  let start = 0;
  for (const { 0: line, 1: keyword, 2: condition = "", index } of text.matchAll(conditional)) {
    if (depth === 0) {
      if (keyword !== "endif" && platformMacro.test(condition)) [depth, start] = [1, index + line.length];
    } else if (keyword === "if") depth++;
    else if (keyword === "endif" && --depth === 0) code += text.slice(start, index);
  }
  return code;
}

function branchesOf(source: SourceFile): Branches {
  return remember(branchesBySource, source, () => {
    const code = codeOf(platformCode(source.text));
    const names = (pattern: RegExp): string[] =>
      Array.from(code.matchAll(pattern), (match) => match.slice(1).find(Boolean) ?? "");
    // Old compilers get the fixed-width types by hand, with the same widths.
    const types = names(typeDefinition).filter((name) => !/^u?int\d+_t$/.test(name));
    return { callsApi: cApiWords.test(code), types, variables: names(variableDefinition) };
  });
}

function aliasNames(type: Type | undefined): string[] {
  if (type?.kind === "array") return aliasNames(type.element);
  return type?.kind === "alias" ? [type.name, ...aliasNames(type.target)] : [];
}

export function dependsOnPlatform(
  { bindings, launches, transfers }: HostCalls,
  read: ReadonlySet<SourceFile>,
): boolean {
  const sites = [...bindings, ...launches, ...transfers].map(({ site }) => site);
  const callers = [...new Set(sites.flatMap(({ place, apiCall }) => [place.source, (apiCall ?? place).source]))];
  if (callers.some((source) => branchesOf(source).callsApi)) return true;
  // A pointer is a pointer on every host, so transfers alone are read once.
  if (bindings.length === 0) return false;
  const types = [
    ...bindings.map(({ argument }) => (argument.kind === "data" ? argument.type : undefined)),
    ...transfers.map(({ pointee }) => pointee),
  ];
  const used = new Set([
    ...sites.flatMap(({ value }) => (value && textAt(value).match(/\w+/g)) ?? []),
    ...types.flatMap(aliasNames),
  ]);
  const words = new Set(callers.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  const isUsed = (name: string): boolean => used.has(name);
  return (
    callers.some((source) => branchesOf(source).variables.some(isUsed)) ||
    [...read].some((source) => branchesOf(source).types.some((name) => isUsed(name) || words.has(name)))
  );
}
