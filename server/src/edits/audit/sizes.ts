// A size that comes from `sizeof` follows the layout. It may be multiplied, and added to or compared with another such size.
import type { BinaryExpression, Expression } from "../../model/syntax";
import { type Type, withoutAliases } from "../../model/types";
import { isFloating } from "../../model/vectors";
import type { SyntaxNode } from "../../model/walk";
import type { Flow } from "./flow";
import { assign } from "./stores";
import type { SizeValue } from "./values";

export function startSize(flow: Flow, node: Expression, type: Type): void {
  const holder = flow.subject.isIn(type) ? flow.subject.holderIn(type) : undefined;
  if (!holder) return;
  flow.isInBulk ||= flow.subject.is(holder);
  flow.pass(node, { kind: "size", holder });
}

function isFraction({ type }: Expression): boolean {
  const bare = type && withoutAliases(type);
  return bare?.kind === "scalar" && isFloating(bare);
}

/** False if the step is not known. */
export function stepSize(flow: Flow, node: Expression, parent: SyntaxNode, value: SizeValue): boolean {
  if (parent.kind === "cast") flow.pass(parent, value);
  if (parent.kind === "cast" || parent.kind === "sizeof") return true;
  if (parent.kind === "assign") {
    if (parent.value === node) assign(flow, node, value, parent.target);
    return /^[-+*]=$/.test(parent.operator) && !isFraction(parent.value);
  }
  if (parent.kind !== "binary") return false;
  if (/^[-+*]$/.test(parent.operator)) flow.pass(parent, value);
  const other = parent.left === node ? parent.right : parent.left;
  if (parent.operator === "*" && isFraction(other)) flow.lose(value, "is multiplied by a fraction", parent.place);
  if (parent.operator !== "*") flow.later("check", () => combineSizes(flow, node, parent, value));
  return true;
}

/** Two sizes change together. A size and a plain number do not. */
function combineSizes(flow: Flow, node: Expression, parent: BinaryExpression, value: SizeValue): void {
  const other = parent.left === node ? parent.right : parent.left;
  const number = flow.constantOf(other);
  if (flow.has(other, "size") || number === 0) return;
  const { holder: record } = value;
  if (
    node.kind === "sizeof" &&
    number !== undefined &&
    /^[=!]=$/.test(parent.operator) &&
    flow.subject.bare(node.of ?? record) === record
  ) {
    const reason = `the size of \`${record.name}\` is compared with ${number}`;
    return flow.note({ on: "figure", record, value: number, reason, place: parent.place });
  }
  const isPrinted = parent.operator === "<<" && parent.right === node;
  flow.lose(value, isPrinted ? "is printed" : "is combined with a number that does not follow it", parent.place);
}
