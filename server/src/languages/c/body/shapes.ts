// The questions that C cannot answer without knowing its names: is this a declaration, a cast, a template?
import type { KnownNames } from "./known-names";
import type { Scanner } from "./scanner";

/** Where the specifiers end, if a declaration starts here. In a condition, only one with a value counts. */
export function declarationAt(
  scanner: Scanner,
  names: KnownNames,
  start: number,
  isCondition: boolean,
): number | undefined {
  const type = scanner.typeAt(start);
  if (!type) return undefined;
  const name = scanner.afterPointers(type.end);
  const next = scanner.text(scanner.afterNoise(name + 1));
  if (isCondition) return scanner.isName(name) && /^[={;]$/.test(next) ? type.end : undefined;
  if (type.isCertain || (name === type.end && scanner.isName(name))) return type.end;
  const isParenthesised = scanner.text(name) === "(" && /^[*&]$/.test(scanner.text(name + 1));
  if (isParenthesised && !/^[([]$/.test(scanner.text(scanner.after(name)))) return undefined;
  if (!isParenthesised && !scanner.isName(name)) return undefined;
  const meaning = names.meaningOf(scanner.afterNoise(start), type.end);
  return meaning === "type" || (!meaning && !isParenthesised && /^[=;,[:]$/.test(next)) ? type.end : undefined;
}

/** Whether the parentheses that open here hold a type. */
export function holdsType(scanner: Scanner, names: KnownNames, open: number): boolean {
  const close = scanner.after(open) - 1;
  const type = scanner.typeAt(open + 1);
  if (!type) return false;
  const afterPointers = scanner.afterPointers(type.end);
  let end = afterPointers;
  const pointsInParentheses = scanner.text(end) === "(" && scanner.afterPointers(end + 1) === scanner.after(end) - 1;
  if (pointsInParentheses && scanner.text(end + 1) !== ")") end = scanner.after(scanner.after(end));
  while (scanner.text(end) === "[") end = scanner.after(end);
  if (end !== close) return false;
  if (type.isCertain || afterPointers > type.end) return true;
  const meaning = names.meaningOf(open + 1, type.end);
  if (meaning || end > type.end) return meaning === "type";
  // A name from a header that is not read: it is a type if an operand follows.
  const next = scanner.tokens[close + 1];
  return next !== undefined && (next.kind !== "punctuator" || /^[{~!]$/.test(next.text));
}

/** Where a name in an expression ends, with its qualifiers and template arguments. */
export function endOfName(scanner: Scanner, names: KnownNames, start: number, isMember: boolean): number {
  return scanner.afterName(
    start,
    (end) =>
      /^([({}),;?]|::|&&|\|\|)$/.test(scanner.text(end)) && (isMember || names.meaningOf(start, start + 1) !== "value"),
  );
}

/** Where a declarator such as `*a[4]` or `(*f)(int)` ends. In C++, `(` after the name starts a value. */
export function endOfDeclarator(scanner: Scanner, start: number): number {
  let index = start;
  for (; index < scanner.tokens.length; index = scanner.after(index)) {
    index = scanner.afterNoise(index);
    const text = scanner.text(index);
    if (/^[=,;:{)\]}]$/.test(text) || scanner.isKeyword(index)) break;
    if (text === "(" && scanner.isCpp && index > start && scanner.isName(index - 1)) break;
  }
  return Math.min(index, scanner.tokens.length);
}

/** The name that a declarator declares, or those of a structured binding. */
export function declaredNames(scanner: Scanner, start: number, end: number): number[] {
  let index = scanner.afterPointers(start);
  while (index < end && scanner.text(index) === "(") index = scanner.afterPointers(index + 1);
  if (scanner.text(index) !== "[") return index < end && scanner.isName(index) ? [index] : [];
  return Array.from({ length: Math.max(0, end - index) }, (_, step) => index + step).filter((at) => scanner.isName(at));
}

/** The `{` of the lambda that starts here, if one does. */
export function lambdaBodyAt(scanner: Scanner, start: number): number | undefined {
  const afterCaptures = scanner.after(start);
  if (!scanner.isCpp || !/^([({<]|->|mutable)$/.test(scanner.text(afterCaptures))) return undefined;
  const body = scanner.until(afterCaptures, "{", ";");
  return scanner.text(body) === "{" ? body : undefined;
}
