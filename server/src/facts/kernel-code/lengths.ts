// How kernel code measures its data: which arrays end at a count in their struct, and which arguments count bytes.
import type { Variable } from "../../model/declarations";
import type { Expression, MemberExpression } from "../../model/syntax";
import { someNode, withoutParentheses, type SyntaxNode } from "../../model/walk";
import type { Body, DeviceCode } from "./body";
import { fixedValue, integerValue, isInteger } from "./constants";

/** Whether an array member is passed on with an integer of its struct, or indexed in a loop that one bounds. */
export function isCounted(array: MemberExpression, body: Body, code: DeviceCode): boolean {
  const isSibling = (node: SyntaxNode): boolean =>
    node.kind === "member" && node.record === array.record && isInteger(node);
  const isCount = (node: SyntaxNode): boolean => {
    const value = node.kind === "name" && node.variable && fixedValue(node.variable, body, code);
    return value ? someNode(value, isSibling) : isSibling(node);
  };
  let { outer, parent } = body.contextOf(array);
  while (parent?.kind === "cast") ({ outer, parent } = body.contextOf(parent));
  if (parent?.kind === "call") return parent.args.some(({ value }) => someNode(value, isCount));
  if (parent?.kind !== "index" || parent.object !== outer) return false;

  const { index } = parent;
  const isCounter = (node: SyntaxNode): boolean =>
    node.kind === "name" &&
    node.variable !== undefined &&
    someNode(index, (part) => part.kind === "name" && part.variable === node.variable);
  return [...body.ancestorsOf(array)].some(
    (node) =>
      node.kind === "loop" &&
      node.condition &&
      someNode(node.condition, isCounter) &&
      someNode(node.condition, isCount),
  );
}

/** The 8 of `n / 8`, `(n + 7) >> 3` and `i * 8 < n`, for each such use of an integer parameter. */
export function unitsOf(parameter: Variable, body: Body, code: DeviceCode): number[] {
  const valueOf = (node: Expression): number | undefined => integerValue(node, body, code);
  const factorIn = (operand: Expression): number | undefined => {
    const node = withoutParentheses(operand);
    if (node.kind !== "binary") return undefined;
    if (node.operator === "*") return valueOf(node.left) ?? valueOf(node.right);
    return node.operator === "<<" ? 2 ** (valueOf(node.right) ?? 0) : undefined;
  };
  const unitAround = (node: Expression): number | undefined => {
    const { outer, parent } = body.contextOf(node);
    if (parent?.kind === "cast") return unitAround(parent);
    if (parent?.kind !== "binary") return undefined;
    const { operator, left, right } = parent;
    if (operator === "+" || operator === "-") return unitAround(parent);
    if (/^[<>]=?$/.test(operator)) return factorIn(left === outer ? right : left);
    if (left !== outer) return undefined;
    if (operator === "/") return valueOf(right);
    return operator === ">>" ? 2 ** (valueOf(right) ?? 0) : undefined;
  };
  return [...new Set(body.usesOf(parameter).flatMap((use) => unitAround(use) ?? []))];
}
