// Copies tree-sitter's tree of a skeleton into plain objects, in one pass of a cursor. Each step into WebAssembly costs.
import type { TreeCursor } from "web-tree-sitter";
import { syntaxLimits } from "../../../base/limits/syntax";
import { limitReason } from "../../../base/budget";
import { withTree } from "../../parsing/tree-sitter";
import { cGrammar, cppGrammar } from "./grammars";
import type { CutOff, Piece } from "./render";

export interface Outline {
  /** tree-sitter's name for the node. It is `ERROR` too where the nesting limit cut it off. */
  readonly type: string;
  readonly field: string | null;
  /** Piece indices, both included. */
  readonly first: number;
  readonly last: number;
  /** The named ones. A node within one piece has none. */
  readonly children: readonly Outline[];
  /** A token is missing or left over among its own children. */
  readonly isBroken: boolean;
}

export function childAt(node: Outline, field: string): Outline | undefined {
  return node.children.find((child) => child.field === field);
}

/** The pieces, parsed as the statements of a function, between `before` and `after`. */
export function outlineOf(
  pieces: readonly Piece[],
  isCpp: boolean,
  before: string,
  after: string,
  cutOff: CutOff,
): Outline[] {
  // Without the `;`, C++ could take empty braces for a value.
  const head = `void f(){;${before}`;
  const text = `${head}${pieces.map((piece) => piece.text).join(" ")}${after}}`;
  const pieceAt = new Int32Array(text.length + 1);
  let offset = head.length;
  pieces.forEach((piece, index) => pieceAt.fill(index, offset, (offset += piece.text.length + 1)));
  pieceAt.fill(pieces.length - 1, offset);

  return withTree(isCpp ? cppGrammar : cGrammar, text, (tree) => {
    const hasError = tree.rootNode.hasError;

    function copy(cursor: TreeCursor, depth: number): Outline {
      const start = cursor.startIndex;
      const end = cursor.endIndex;
      const first = pieceAt[start] ?? 0;
      const last = Math.max(first, pieceAt[end - 1] ?? 0);
      const type = depth > syntaxLimits.depth.most ? "ERROR" : cursor.nodeType;
      if (depth > syntaxLimits.depth.most) cutOff(limitReason(syntaxLimits.depth));
      const field = cursor.currentFieldName;
      const children: Outline[] = [];
      let isBroken = false;
      if ((first < last || start < head.length) && depth <= syntaxLimits.depth.most && cursor.gotoFirstChild()) {
        do {
          if (hasError && (cursor.nodeIsMissing || cursor.nodeType === "ERROR")) isBroken = true;
          if (cursor.nodeIsNamed) children.push(copy(cursor, depth + 1));
        } while (cursor.gotoNextSibling());
        cursor.gotoParent();
      }
      return { type, field, first, last, children, isBroken };
    }

    const cursor = tree.walk();
    try {
      const [definition, ...rest] = copy(cursor, 0).children;
      const body = definition?.type === "function_definition" ? childAt(definition, "body") : undefined;
      if (body) return [...body.children.slice(1), ...rest];
      return [{ type: "ERROR", field: null, first: 0, last: pieces.length - 1, children: [], isBroken: true }];
    } finally {
      cursor.delete();
    }
  });
}
