// Rust's syntax tree as plain objects. Types are inferred across files, so a tree must outlive its parse.
// Function bodies, tables and the arguments of macros are parsed when they are first asked for.
import type { TreeCursor } from "web-tree-sitter";
import { requireWithin } from "../../base/limit-error";
import { syntaxLimits } from "../../base/limits/syntax";
import type { Place, SourceFile } from "../../base/source";
import { type FileGrammar, withFileTree } from "../parsing/file-tree";
import { snippetAt } from "../parsing/snippet";
import { withTree } from "../parsing/tree-sitter";
import { rustLexicon } from "./lexicon";

const rustGrammar: FileGrammar = {
  grammar: () => require.resolve("tree-sitter-wasm/rust/tree-sitter-rust.wasm"),
  lexicon: rustLexicon,
  tableOpener: "[",
};

export interface Token {
  readonly text: string;
  readonly place: Place;
  /** No space precedes it, so it may be the rest of an operator. */
  readonly isGlued: boolean;
  /** The expansion that wrote it. A macro's locals are apart from its caller's. */
  readonly mark?: string;
}

/** A file, or what a macro expands to. */
export interface Origin {
  readonly text: string;
  placeOf(start: number, end: number): Place;
  tokensIn(start: number, end: number): Token[];
  markAt(start: number): string | undefined;
}

const expressionFrame = ["const _:()=", ";"] as const;
/** The only tokens without a name that readers need, besides operators. */
const keptTokens: ReadonlySet<string> = new Set(["_", "..", "..="]);
const unreadTypes = /^(?:token_tree|macro_rule|\w*string_literal)$/;

export class Syntax {
  private known: readonly Syntax[] | undefined = undefined;

  constructor(
    readonly origin: Origin,
    readonly type: string,
    /** The field of its parent that holds it. */
    readonly role: string | null,
    readonly start: number,
    readonly end: number,
  ) {}

  /** Copies the node under the cursor, whose offsets lie `shift` before the origin's. */
  static copy(cursor: TreeCursor, origin: Origin, shift: number, isLazy: boolean, depth: number = 0): Syntax {
    const { nodeType: type, currentFieldName, startIndex, endIndex } = cursor;
    const node = new Syntax(origin, type, currentFieldName, startIndex + shift, endIndex + shift);
    if (depth > syntaxLimits.depth.most) requireWithin(syntaxLimits.depth, depth, node.place);
    if (isLazy && (type === "block" || type === "array_expression")) return node;
    const parts: Syntax[] = [];
    node.known = parts;
    if (unreadTypes.test(type) || !cursor.gotoFirstChild()) return node;
    do {
      const isKept = cursor.nodeIsNamed
        ? !cursor.nodeType.endsWith("_comment")
        : keptTokens.has(cursor.nodeType) || cursor.currentFieldName === "operator";
      if (isKept) parts.push(Syntax.copy(cursor, origin, shift, isLazy, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  }

  /** Without comments and punctuation. */
  get parts(): readonly Syntax[] {
    return (this.known ??= parseFramed(this.origin, this.start, this.end, expressionFrame).value?.parts ?? []);
  }

  get text(): string {
    return this.origin.text.slice(this.start, this.end);
  }

  get place(): Place {
    return this.origin.placeOf(this.start, this.end);
  }

  get tokens(): Token[] {
    return this.origin.tokensIn(this.start, this.end);
  }

  field(role: string): Syntax | undefined {
    return this.parts.find((part) => part.role === role);
  }

  child(type: string): Syntax | undefined {
    return this.parts.find((part) => part.type === type);
  }
}

interface Framed {
  /** Of the constant that frames it. */
  readonly value?: Syntax;
  readonly hasError: boolean;
}

function copyOf(cursor: TreeCursor, origin: Origin, shift: number, isLazy: boolean): Syntax {
  try {
    return Syntax.copy(cursor, origin, shift, isLazy);
  } finally {
    cursor.delete();
  }
}

function parseFramed(origin: Origin, start: number, end: number, [before, after]: readonly [string, string]): Framed {
  return withTree(rustGrammar.grammar, before + origin.text.slice(start, end) + after, ({ rootNode }) => ({
    value: copyOf(rootNode.walk(), origin, start - before.length, false).parts[0]?.field("value"),
    hasError: rootNode.hasError,
  }));
}

export function parseFile(source: SourceFile): Syntax {
  const origin: Origin = {
    text: source.text,
    placeOf: (start, end) => ({ source, start, end }),
    tokensIn: (start, end) =>
      snippetAt({ source, start, end }, rustLexicon).map(({ text, place }, index, all) => ({
        text,
        place,
        isGlued: all[index - 1]?.place.end === place.start,
      })),
    markAt: () => undefined,
  };
  return withFileTree(rustGrammar, source, (root) => copyOf(root.walk(), origin, 0, true));
}

/** What is between a macro's brackets as an array expression, if it is one. */
export function parseList({ origin, start, end }: Syntax): Syntax | undefined {
  const { value, hasError } = parseFramed(origin, start + 1, end - 1, [`${expressionFrame[0]}[`, "\n];"]);
  return hasError ? undefined : value;
}

/** Statements or items as a block, if they parse. */
export function parseBlock(origin: Origin): Syntax | undefined {
  const { value, hasError } = parseFramed(origin, 0, origin.text.length, [`${expressionFrame[0]}{`, "};"]);
  return hasError ? undefined : value;
}

export function nameOf(node: Syntax | undefined): string {
  return node?.text.replace(/^r#/, "") ?? "";
}

export interface Segment {
  readonly name: string;
  readonly node: Syntax;
  /** Its generic arguments, without lifetimes. */
  readonly args?: readonly Syntax[];
}

/** Of a path in a type, an expression or a `use`. A first segment such as `<T as Trait>` keeps its node. */
export function segmentsOf(node: Syntax | undefined): Segment[] {
  if (!node) return [];
  if (node.type.startsWith("scoped_")) return [...segmentsOf(node.field("path")), ...segmentsOf(node.field("name"))];
  if (!node.type.startsWith("generic_")) return [{ name: nameOf(node), node }];
  const segments = segmentsOf(node.parts[0]);
  return segments.map((segment) =>
    segment === segments.at(-1) ? { ...segment, args: typeArgumentsOf(node) } : segment,
  );
}

export function typeArgumentsOf(node: Syntax): Syntax[] | undefined {
  return node.field("type_arguments")?.parts.filter(({ type }) => type !== "lifetime");
}

export interface Attributed {
  readonly node: Syntax;
  /** Each is what stands between `#[` and `]`. */
  readonly attributes: readonly Syntax[];
}

/** The nodes, each with the attributes in front of it. */
export function withAttributes(nodes: readonly Syntax[]): Attributed[] {
  let attributes: Syntax[] = [];
  return nodes.flatMap((node) => {
    if (node.type === "attribute_item") attributes.push(...node.parts);
    if (/attribute_item$|^visibility_modifier$|^label$|^empty_statement$/.test(node.type)) return [];
    const own = attributes;
    attributes = [];
    return { node, attributes: own };
  });
}

/** Without spaces and comments. */
export function compact(node: Syntax): string {
  return node.tokens.map(({ text }) => text).join("");
}

/** The `cfg(...)` that decides whether it is compiled. */
export function switchOf({ attributes }: Attributed): Syntax | undefined {
  return attributes.find(({ parts }) => parts[0]?.text === "cfg");
}

export interface NumberLiteral {
  /** Undefined for a floating-point number. */
  readonly integer?: bigint;
  readonly digits: string;
  readonly suffix?: string;
}

export function numberIn(text: string): NumberLiteral | undefined {
  const [, digits, suffix] =
    /^(0x[\da-f]+|0o[0-7]+|0b[01]+|\d+\.?\d*(?:e[+-]?\d+)?)([iuf]\d+|[iu]size)?$/i.exec(text.replaceAll("_", "")) ?? [];
  if (digits === undefined) return undefined;
  const isInteger = /^(?:0[xob].*|\d+)$/i.test(digits) && !suffix?.startsWith("f");
  return { integer: isInteger ? BigInt(digits) : undefined, digits, suffix };
}
