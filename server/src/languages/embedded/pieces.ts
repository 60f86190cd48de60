// Tells OpenCL C from the other things that strings hold.
import { holeWord } from "../../base/source";
import { kernelHeadsIn } from "../c/as-written";
import { settleHoles } from "./holes";
import type { Run } from "../../base/embedding";
import { codeOf, textOf } from "./runs";
import { fillEvidentTemplates } from "./templates";

/** A string that holds device declarations. */
export interface Piece {
  readonly runs: readonly Run[];
  /** With its comments and strings blanked. */
  readonly code: string;
  readonly hasKernel: boolean;
  /** It uses words that only OpenCL C has. */
  readonly isOpenCl: boolean;
}

const openClWord = /\b(?:__(?:kernel|global|constant|local)|get_(?:global|local|group)_id)\b|#pragma\s+OPENCL/;
const otherLanguage =
  /\b(?:__global__|__device__|threadIdx|gl_[A-Z]\w+|SV_\w+|cbuffer|metal_stdlib|uniform\s+\w+\s+\w+|[iu]?vec[234]\s+\w|namespace\s+metal|device\s+\w+\s*[*&])|#\s*version\b|\[\[\s*\w+|#\s*include\s*<(?:std|iostream|Python)/;
/** A directive, or a few words and then what ends the head of a declaration. Prose has other punctuation first. */
const startsAsCode = /^\s*(?:#\s*[a-z]+\b|(?:\w+[\s*]+){0,7}\w+\s*[({;=[])/;

const directive = /^[ \t]*#(?:\\\r?\n|.)*/gm;

export function holdsWholeKernel(text: string): boolean {
  return /\}\s*$/.test(text) && text.includes("kernel") && kernelHeadsIn(text).length > 0;
}

/** With a hole for all that the host evidently fills in, each a whole token. */
export function settled(built: readonly Run[]): Run[] {
  const filled = fillEvidentTemplates(built);
  return textOf(filled).includes(holeWord) ? settleHoles(filled) : filled;
}

export function pieceOf(built: readonly Run[]): Piece | undefined {
  if (!/[;{]|#\s*define/.test(textOf(built))) return undefined;
  const runs = settled(built);
  const code = codeOf(textOf(runs));
  const isOpenCl = openClWord.test(code);
  if (!startsAsCode.test(code) || (!isOpenCl && otherLanguage.test(code))) return undefined;
  const [head] = code.includes("kernel") ? kernelHeadsIn(code) : [];
  const hasKernel = head !== undefined && code.includes("{", head.start);
  // Braces without a `;` are the fields of a message.
  if (!hasKernel && (holdsStatements(code) || !/[;#]/.test(code))) return undefined;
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
