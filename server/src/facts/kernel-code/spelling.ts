// Expressions as messages show them, and as they compare by their text.
import { textAt } from "../../base/source";
import type { Expression } from "../../model/syntax";

const longestShown = 40;

/** An expression as a message shows it: the user's text on one line, or the value that a macro gives. */
export function shown(expression: Expression): string {
  const { place } = expression;
  if (place.fromMacro && expression.kind === "literal") return String(expression.value);
  if (place.fromMacro && expression.kind === "name") return expression.name;
  if (place.fromMacro && expression.kind === "unary" && expression.operator === "-")
    return `-${shown(expression.operand)}`;
  const text = textAt(place).replace(/\s+/g, " ");
  return text.length > longestShown ? `${text.slice(0, longestShown - 3)}...` : text;
}

/** Whether the two certainly have one value. */
export function isSameValue(one: Expression, other: Expression): boolean {
  if (one.kind === "literal" && other.kind === "literal") return Number(one.value) === Number(other.value);
  if (one.kind === "name" && other.kind === "name") return one.name === other.name;
  if (one.kind === "unary" && other.kind === "unary") {
    return one.operator === "-" && other.operator === "-" && isSameValue(one.operand, other.operand);
  }
  return one.kind !== "call" && !one.place.fromMacro && textAt(one.place) === textAt(other.place);
}
