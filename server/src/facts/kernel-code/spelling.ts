// Expressions as messages show them, and as they compare by their text.
import { textAt } from "../../base/source";
import type { Expression } from "../../model/syntax";

const longestShown = 40;

/** The place of what a macro wrote is the macro's call, or runs from an argument to its end. */
function spelled(expression: Expression, depth: number): string {
  if (!expression.place.fromMacro) return textAt(expression.place);
  if (depth > longestShown) return "...";
  const part = (inner: Expression): string => spelled(inner, depth + 1);
  switch (expression.kind) {
    case "literal":
      return String(expression.value);
    case "name":
      return expression.name;
    case "member":
      return `${part(expression.object)}${expression.isArrow ? "->" : "."}${expression.name}`;
    case "index":
      return `${part(expression.object)}[${part(expression.index)}]`;
    case "call":
      return `${part(expression.callee)}(${expression.args.map(({ value }) => part(value)).join(", ")})`;
    case "group":
      return `(${expression.items.map(part).join(", ")})`;
    case "binary":
      return `${part(expression.left)} ${expression.operator} ${part(expression.right)}`;
    case "unary":
      return expression.operator.length === 1 ? expression.operator + part(expression.operand) : "...";
    default:
      return /^\w+$/.exec(textAt(expression.place))?.[0] ?? "...";
  }
}

/** An expression as a message shows it: the user's text on one line, or what a macro makes of it. */
export function shown(expression: Expression): string {
  const text = spelled(expression, 0).replace(/\s+/g, " ");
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
