// What the host fills in at run time becomes a hole: a word that the preprocessor takes for a macro of unknown value.
import { stringLimits } from "../../base/limits/strings";
import { requireWithin } from "../../base/limit-error";
import { holeWord } from "../../base/source";
import type { Run } from "../../base/embedding";
import { codeOf, closeDoubt, openDoubt, replaceMatches, textOf } from "./runs";

/** Something that the host does to a string before it is compiled. */
export type Treatment = { readonly kind: "percent" | "braces" } | { readonly kind: "replace"; readonly text: string };

/** A longer text would make too large a pattern. Its start is hole enough. */
const maxReplaced = 1000;

const percentField = /%%|%\d+%|%(?:\(\w+\)|\d+\$)?[-+#0]*(?:\d+|\*)?(?:\.\d+)?(?:hh|ll|[hlzL])?[a-zA-Z]/g;
const braceField = /\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}/g;

export function fillTemplate(runs: readonly Run[], treatment: Treatment): Run[] {
  if (treatment.kind === "replace") {
    if (!/\w/.test(treatment.text)) return [...runs];
    // The host never sees the word that stands for a hole, so it replaces nothing inside one.
    const pattern = new RegExp(`${holeWord}|${treatment.text.slice(0, maxReplaced).replace(/[^\w\s]/g, "\\$&")}`, "g");
    return replaceMatches(runs, pattern, ([text]) => (text === holeWord ? undefined : { text: holeWord }));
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

/** Applies the treatments of one file. Each reads its whole string again, so the total is bounded. */
export class TemplateFiller {
  private work: number = 0;

  fill(runs: Run[], treatments: readonly Treatment[]): Run[] {
    return treatments.reduce((before, treatment) => {
      // A run costs as much as many characters.
      this.work += before.reduce((sum, { text }) => sum + text.length + 50, 0);
      requireWithin(stringLimits.templateCharacters, this.work);
      return fillTemplate(before, treatment);
    }, runs);
  }
}

/** A `%` field where C has no left operand for it, or glued to a type's name. */
const evidentPercent =
  /%%|%\(\w+\)[sdifr]\b|(?:[[(,=;{]\s*|#\s*define\s+\w+\s+|(?:typedef|global|const|float|double|int)\s*)%[\d$.]*l*[sdifu]\b/;
const evidentBraces = /(?:\bstruct(?:\s+\w+)?|\bvoid\s+[\w{}]+\s*\([^()]*\))\s*\{\{/;

/** Mako's, Jinja's and `string.Template`'s markup, none of which is OpenCL C. An unclosed tag ends the search at the next. */
const markup =
  /\$\{(?:[^{}]|\{[^{}]*\})*\}|\$[A-Za-z_]\w*\$?|@\w+@|<%def\b(?:(?!<%def\b)[^])*?<\/%def>|<%[\s!](?:(?!<%)[^])*?%>|<\/?%\w(?:(?!<\/?%)[^>])*?>|^[ \t]*##.*|\{#(?:(?!\{#)[^])*?#\}|(?<!=\s?)\{\{-?\s*[A-Za-z_][^{};\n]*\}\}|^[ \t]*%[ \t]*((?:end)?(?:if|for|while)|elif|else)\b.*|\{%-?\s*(\w+)\b(?:(?!\{%)[^])*?%\}/gm;

function inPlaceOfMarkup([text, makoKeyword, jinjaKeyword]: RegExpExecArray): string {
  const keyword = makoKeyword ?? jinjaKeyword;
  if (keyword === undefined) return /^(?:\s*##|<|\{#)/.test(text) ? " " : holeWord;
  if (/^(?:if|for|while|macro)$/.test(keyword)) return openDoubt;
  if (/^end(?:if|for|while|macro)$/.test(keyword)) return closeDoubt;
  return keyword === "elif" || keyword === "else" ? `\n#elif ${holeWord}\n` : " ";
}

/** Fills the templates that can be told from the text alone, for the string may be formatted anywhere. */
export function fillEvidentTemplates(runs: readonly Run[]): Run[] {
  const code = codeOf(textOf(runs));
  const filled = evidentBraces.test(code) ? fillTemplate(runs, { kind: "braces" }) : runs;
  const unmarked = /[$@%{][$\w{% \t#]/.test(code)
    ? replaceMatches(filled, markup, (match) => ({ text: inPlaceOfMarkup(match) }))
    : [...filled];
  return evidentPercent.test(code) ? fillTemplate(unmarked, { kind: "percent" }) : unmarked;
}
