// Visits the nodes of a typed syntax tree.
import type { Expression, Item, Statement } from "./syntax";

export type SyntaxNode = Expression | Statement;

const statementKinds: ReadonlySet<string> = new Set<Statement["kind"]>([
  "block",
  "declare",
  "expression",
  "if",
  "loop",
  "branches",
  "jump",
]);

export function isExpression(node: SyntaxNode): node is Expression {
  return !statementKinds.has(node.kind);
}

function present(...nodes: (SyntaxNode | undefined)[]): SyntaxNode[] {
  return nodes.filter((node) => node !== undefined);
}

function partsOf(items: readonly Item[]): SyntaxNode[] {
  return items.flatMap((item) => (item.key ? [item.key, item.value] : item.value));
}

/** In the order in which they are written. */
export function childrenOf(node: SyntaxNode): readonly SyntaxNode[] {
  switch (node.kind) {
    case "name":
    case "literal":
    case "other":
      return [];
    case "member":
      return [node.object];
    case "index":
      return [node.object, node.index];
    case "call":
      return [node.callee, ...partsOf(node.args)];
    case "construct":
      return partsOf(node.args);
    case "unary":
    case "cast":
    case "sizeof":
      return present(node.operand);
    case "binary":
      return [node.left, node.right];
    case "assign":
      return [node.target, node.value];
    case "conditional":
      return [node.condition, node.whenTrue, node.whenFalse];
    case "group":
      return node.items;
    case "list":
      return partsOf(node.items);
    case "lambda":
      return [node.body];
    case "block":
      return node.statements;
    case "declare":
      return present(node.initializer);
    case "expression":
      return [node.expression];
    case "if":
      return present(node.condition, node.whenTrue, node.whenFalse);
    case "loop":
      return [...node.setup, ...present(node.over, node.condition, node.step, node.body)];
    case "branches":
      return [...present(node.subject), ...node.branches];
    case "jump":
      return present(node.value);
  }
}

/**
 * Visits each node before its children, which are skipped if `visit` returns false.
 * `ancestors` runs from the root to the parent, and changes as the walk goes on. The parser bounds the depth.
 */
export function walk(
  root: SyntaxNode,
  visit: (node: SyntaxNode, ancestors: readonly SyntaxNode[]) => boolean | void,
): void {
  const ancestors: SyntaxNode[] = [];
  function enter(node: SyntaxNode): void {
    if (visit(node, ancestors) === false) return;
    ancestors.push(node);
    for (const child of childrenOf(node)) enter(child);
    ancestors.pop();
  }
  enter(root);
}

/** Whether the node or any beneath it passes the test. */
export function someNode(root: SyntaxNode, test: (node: SyntaxNode) => boolean): boolean {
  return test(root) || childrenOf(root).some((child) => someNode(child, test));
}

/** `((a))` is `a`. A comma expression stays. */
export function withoutParentheses(expression: Expression): Expression {
  while (expression.kind === "group" && expression.items.length === 1 && expression.items[0]) {
    expression = expression.items[0];
  }
  return expression;
}
