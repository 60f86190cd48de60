// What the host fills in at run time becomes a hole: a word that the preprocessor takes for a macro of unknown value.
import { holeWord } from "../../model/source";
import type { Run } from "./runs";
import { closeDoubt, openDoubt, replaceMatches, textOf } from "./runs";

/** Something that the host does to a string before it is compiled. */
export type Treatment = { readonly kind: "percent" | "braces" } | { readonly kind: "replace"; readonly text: string };

export const commentOrString: RegExp = /\/\*[^]*?(?:\*\/|$)|\/\/.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.){1,4}'/g;

const percentField: RegExp = /%%|%\d+%|%(?:\(\w+\)|\d+\$)?[-+#0]*(?:\d+|\*)?(?:\.\d+)?(?:hh|ll|[hlzL])?[a-zA-Z]/g;
const braceField: RegExp = /\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}/g;

export function fillTemplate(runs: readonly Run[], treatment: Treatment): Run[] {
  if (treatment.kind === "replace") {
    if (!/\w/.test(treatment.text)) return [...runs];
    const pattern = new RegExp(treatment.text.replace(/[^\w\s]/g, "\\$&"), "g");
    return replaceMatches(runs, pattern, () => ({ text: holeWord }));
  }
  const doubled = treatment.kind === "percent" ? "%" : "{}";
  if (runs.some((run) => run.quoting?.doubled.includes(doubled))) return [...runs];
  const filled = replaceMatches(runs, treatment.kind === "percent" ? percentField : braceField, ([field]) => {
    if (field === "%n") return { text: "\n", isEscape: true };
    return /^(.)\1$/.test(field) ? { text: field.charAt(0), isEscape: true } : { text: holeWord };
  });
  return filled.map((run) =>
    run.quoting ? { ...run, quoting: { ...run.quoting, doubled: run.quoting.doubled + doubled } } : run,
  );
}

/** A `%` field where C has no left operand for it, or glued to a type's name. */
const evidentPercent: RegExp =
  /%%|%\(\w+\)[sdifr]\b|(?:[[(,=;{]\s*|#\s*define\s+\w+\s+|(?:typedef|global|const|float|double|int)\s*)%[\d$.]*l*[sdifu]\b/;
const evidentBraces: RegExp = /(?:\bstruct(?:\s+\w+)?|\bvoid\s+[\w{}]+\s*\([^()]*\))\s*\{\{/;

/** Mako's, Jinja's and `string.Template`'s markup, none of which is OpenCL C. */
const markup: RegExp =
  /\$\{(?:[^{}]|\{[^{}]*\})*\}|\$[A-Za-z_]\w*\$?|@\w+@|<%def\b[^]*?<\/%def>|<%[\s!][^]*?%>|<\/?%\w[^>]*>|^[ \t]*##.*|\{#[^]*?#\}|(?<!=\s?)\{\{-?\s*[A-Za-z_][^{};\n]*\}\}|^[ \t]*%[ \t]*((?:end)?(?:if|for|while)|elif|else)\b.*|\{%-?\s*(\w+)[^]*?%\}/gm;

function inPlaceOfMarkup([text, makoKeyword, jinjaKeyword]: RegExpExecArray): string {
  const keyword = makoKeyword ?? jinjaKeyword;
  if (keyword === undefined) return /^(?:\s*##|<|\{#)/.test(text) ? " " : holeWord;
  if (/^(?:if|for|while|macro)$/.test(keyword)) return openDoubt;
  if (/^end(?:if|for|while|macro)$/.test(keyword)) return closeDoubt;
  return keyword === "elif" || keyword === "else" ? `\n#elif ${holeWord}\n` : " ";
}

/** Fills the templates that can be told from the text alone, for the string may be formatted anywhere. */
export function fillEvidentTemplates(runs: readonly Run[]): Run[] {
  const code = textOf(runs).replace(commentOrString, " ");
  const filled = evidentBraces.test(code) ? fillTemplate(runs, { kind: "braces" }) : runs;
  const unmarked = /[$@%{][$\w{% \t#]/.test(code)
    ? replaceMatches(filled, markup, (match) => ({ text: inPlaceOfMarkup(match) }))
    : [...filled];
  return evidentPercent.test(code) ? fillTemplate(unmarked, { kind: "percent" }) : unmarked;
}
