// Tells OpenCL C from the other things that strings hold, and finds the names by which pieces refer to each other.
import { holeWord } from "../../base/source";
import { withoutCommentsAndStrings } from "../c/preprocess/raw-text";
import { settleHoles } from "./holes";
import type { Run } from "./runs";
import { textOf } from "./runs";
import { fillEvidentTemplates } from "./templates";

/** A string that holds device declarations. */
export interface Piece {
  readonly runs: readonly Run[];
  /** Without comments and strings. */
  readonly code: string;
  readonly hasKernel: boolean;
  /** It uses words that only OpenCL C has. */
  readonly isOpenCl: boolean;
}

const attributes: string = String.raw`(?:__attribute__\s*\(\((?:[^()]|\([^()]*\))*\)\)\s*|${holeWord}\s*)*`;
const kernelHead: RegExp = new RegExp(
  String.raw`\b(?:(?:__)?kernel\s+${attributes}void|void\s+(?:__)?kernel)\s+${attributes}(\w+)\s*\(`,
  "g",
);
const openClWord = /\b(?:__(?:kernel|global|constant|local)|get_(?:global|local|group)_id)\b|#pragma\s+OPENCL/;
const otherLanguage =
  /\b(?:__global__|__device__|threadIdx|gl_[A-Z]\w+|SV_\w+|cbuffer|metal_stdlib|uniform\s+\w+\s+\w+|[iu]?vec[234]\s+\w|namespace\s+metal|device\s+\w+\s*[*&])|#\s*version\b|\[\[\s*\w+|#\s*include\s*<(?:std|iostream|Python)/;
/** A directive, or a few words and then what ends the head of a declaration. Prose has other punctuation first. */
const startsAsCode = /^\s*(?:#\s*[a-z]+\b|(?:\w+[\s*]+){0,7}\w+\s*[({;=[])/;

const directive = /^[ \t]*#(?:\\\r?\n|.)*/gm;

export function kernelNamesIn(code: string): string[] {
  return Array.from(code.matchAll(kernelHead), ([, name]) => name ?? "");
}

export function holdsWholeKernel(text: string): boolean {
  return /\}\s*$/.test(text) && text.search(kernelHead) >= 0;
}

export function pieceOf(built: readonly Run[]): Piece | undefined {
  const written = textOf(built);
  if (!/[;{]|#\s*define/.test(written)) return undefined;
  const filled = fillEvidentTemplates(built);
  const runs = textOf(filled).includes(holeWord) ? settleHoles(filled) : filled;
  const code = withoutCommentsAndStrings(textOf(runs));
  const isOpenCl = openClWord.test(code);
  if (!startsAsCode.test(code) || (!isOpenCl && otherLanguage.test(code))) return undefined;
  const head = code.search(kernelHead);
  const hasKernel = head >= 0 && code.includes("{", head);
  if (!hasKernel && holdsStatements(code)) return undefined;
  return { runs, code, hasKernel, isOpenCl: isOpenCl || hasKernel };
}

/** Whether it is a part of some function's body, which cannot be read alone. */
function holdsStatements(code: string): boolean {
  let depth = 0;
  for (const [token] of code.replace(directive, "").matchAll(/[{}]|\b(?:if|for|while|return|get_\w+_id)\b/g)) {
    if (token === "{") depth++;
    else if (depth === 0) return true;
    else if (token === "}") depth--;
  }
  return false;
}

export interface Names {
  readonly structs: ReadonlySet<string>;
  readonly macros: ReadonlySet<string>;
  /** All that is declared at the top level, structs and macros too. */
  readonly defined: ReadonlySet<string>;
  readonly mentioned: ReadonlySet<string>;
  /** The macros that its conditionals test, include guards aside. */
  readonly tested: ReadonlySet<string>;
}

export function namesIn({ code }: Piece): Names {
  const matched = (pattern: RegExp): string[] => Array.from(code.matchAll(pattern), ([, name]) => name ?? "");
  const wordsIn = (text: string): string[] => text.match(/\b[A-Za-z_]\w*/g) ?? [];
  const macros = new Set(matched(/#\s*define\s+(\w+)/g));
  const guards = new Set(matched(/#\s*ifndef\s+(\w+)\s*#\s*define\s+\1[ \t]*$/gm));
  const tested = new Set(wordsIn(matched(/#\s*(?:el)?if\w*(.*)/g).join(" ")).filter((name) => !guards.has(name)));
  const structs = new Set<string>();
  const defined = new Set(macros);

  let depth = 0;
  let name = "";
  let words = 0;
  let isStruct = false;
  let isEnum = false;
  let isValue = false;
  for (const [token] of code.replace(directive, "").matchAll(/\w+|[{}()[\];,=]/g)) {
    if (/^\w/.test(token)) {
      if (depth === 0 && (token === "struct" || token === "union")) isStruct = true;
      else if (depth === 0 && token === "enum") isEnum = true;
      else if (depth === 1 && isEnum && /^\D/.test(token)) defined.add(token);
      else if (depth === 0 && !isValue && !/^(?:typedef|__attribute__)$/.test(token))
        [name, words] = [token, words + 1];
      continue;
    }
    if (depth === 0 && name !== "" && name !== holeWord && (words > 1 || isStruct || isEnum)) {
      defined.add(name);
      if (isStruct && token !== "(") structs.add(name);
    }
    name = "";
    if (depth === 0 && token === "=") isValue = true;
    if (depth === 0 && token === ";") [isStruct, isEnum, isValue, words] = [false, false, false, 0];
    if ("{([".includes(token)) depth++;
    if ("})]".includes(token)) depth = Math.max(0, depth - 1);
  }
  for (const keyword of ["kernel", "__kernel", "void"]) defined.delete(keyword);
  return { structs, macros, defined, mentioned: new Set(wordsIn(code)), tested };
}
