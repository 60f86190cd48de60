import { syntaxOf } from "../../server/src/languages/c/body";
import { readUnit } from "../../server/src/languages/c/standalone";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { describeType } from "../../server/src/model/describe";
import { textAt } from "../../server/src/base/source";
import type { Expression } from "../../server/src/model/syntax";
import { childrenOf, isExpression, walk, type SyntaxNode } from "../../server/src/model/walk";

export function unitOf(text: string, language: CLanguage) {
  const isDevice = language === "opencl" || language === "clcpp";
  return readUnit({ "/w/main": text }, "/w/main", language, isDevice ? "opencl64" : "linux-x64");
}

/** The last function of the text. */
export function lastFunction(text: string, language: CLanguage) {
  const unit = unitOf(text, language);
  return syntaxOf(unit, unit.parts.flatMap((part) => part.functions).at(-1)!);
}

export function nodesOf(root: SyntaxNode) {
  const nodes: SyntaxNode[] = [];
  walk(root, (node) => void nodes.push(node));
  return nodes;
}

export function expressionSpelled(root: SyntaxNode, text: string) {
  return nodesOf(root).findLast((node): node is Expression => isExpression(node) && textAt(node.place) === text);
}

/** The type of the expression in the place of `@`: `?` if it has none, and `unread` if it is not in the tree. */
export function typeOf(program: string, expression: string, language: CLanguage) {
  const node = expressionSpelled(
    lastFunction(
      program.replace("@", () => expression),
      language,
    ).body,
    expression,
  );
  return !node || node.kind === "other" ? "unread" : node.type ? describeType(node.type) : "?";
}

/** A tree on one line, such as `binary(a, cast(b))`. */
export function sketch(node: SyntaxNode): string {
  if (node.kind === "name") return node.name;
  if (node.kind === "literal") return String(node.value);
  if (node.kind === "expression") return sketch(node.expression);
  const label =
    node.kind === "declare"
      ? `declare ${node.variable.name}`
      : node.kind === "member"
        ? `.${node.name}`
        : node.kind === "jump"
          ? node.jump
          : "operator" in node
            ? node.operator
            : node.kind;
  return `${label}(${childrenOf(node).map(sketch).join(", ")})`;
}
