import { outsideConditionals } from "../../server/src/languages/c/preprocess/conditionals";
import { MacroTable } from "../../server/src/languages/c/preprocess/macro-table";
import { Preprocessor } from "../../server/src/languages/c/preprocess/preprocessor";

/** The tokens of a text, with no predefined macros. */
export function preprocess(text: string, headers: Record<string, string> = {}) {
  const source = { path: "main.c", text };
  const included = new Map(Object.entries(headers).map(([path, header]) => [path, { path, text: header }]));
  const surroundings = { find: ({ name }: { name: string }) => included.get(name), doubtAbout: () => undefined };
  const range = { source, start: 0, end: text.length };
  return new Preprocessor(range, outsideConditionals(), new MacroTable([]), surroundings, {}).rest();
}

export function expanded(text: string, headers?: Record<string, string>) {
  return preprocess(text, headers)
    .map((token) => token.text)
    .join(" ");
}
