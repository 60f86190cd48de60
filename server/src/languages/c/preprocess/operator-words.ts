// The words that C++ has for operators.

export const operatorWords: ReadonlyMap<string, string> = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", not_eq: "!=", bitand: "&", bitor: "|", xor: "^", compl: "~" }),
);

/** Any other text stays. */
export function operatorOf(text: string): string {
  return operatorWords.get(text) ?? text;
}
