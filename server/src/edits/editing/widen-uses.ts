// Keeps kernel code meaning the same when 3-vectors become 4-vectors: whole uses take `.xyz`,
// initialisers take a fourth lane, and pointers are cast back, which is sound as both types have one layout.
import { type Place, placeKey, textAt } from "../../base/source";
import type { Expression, ListExpression } from "../../model/syntax";
import {
  type AddressSpace,
  bareKindOf,
  innermostElement,
  type RecordType,
  type Type,
  type VectorType,
  withoutAliases,
} from "../../model/types";
import { deviceName, zeroOf } from "../../model/vectors";
import { type SyntaxNode, walk, withoutParentheses } from "../../model/walk";
import { namesField, type Use, useOf } from "./code";
import { appendItem } from "./list-parts";
import { holdsRecord } from "./lists";
import { between, type Rewriter } from "./rewrite";
import { isBalanced } from "./source-text";

/** The `placeKey` of the name of each 3-vector, or array of them, that becomes a 4-vector. */
interface Widened {
  readonly variables?: ReadonlySet<string>;
  readonly fields?: ReadonlySet<string>;
  /** Of values that the caller gives their fourth lane. */
  readonly written?: ReadonlySet<string>;
}

export function vectorName(vector: VectorType, lanes: number): string {
  return deviceName({ ...vector, lanes });
}

export class Widener {
  /** Values that go straight into a 4-vector. */
  private readonly takenWhole: Set<Expression> = new Set();

  constructor(
    private readonly widened: Widened,
    private readonly rewriter: Rewriter,
  ) {}

  visit(roots: readonly SyntaxNode[]): void {
    for (const root of roots) walk(root, (node, ancestors) => this.visitNode(node, ancestors));
  }

  private visitNode(node: SyntaxNode, ancestors: readonly SyntaxNode[]): void {
    if (node.kind === "declare") {
      if (node.initializer && this.widened.variables?.has(placeKey(node.variable.place))) {
        this.widenValue(node.initializer, node.variable.type);
      }
    } else if (node.kind === "expression") {
      this.visitAssignment(node.expression);
    } else if (node.kind === "list") {
      this.visitList(node);
    } else if ((node.kind === "name" || node.kind === "member" || node.kind === "index") && this.isWide(node)) {
      if (!this.takenWhole.has(node)) this.narrow(useOf(node, ancestors));
    }
  }

  private isWide(expression: Expression): boolean {
    const node = withoutParentheses(expression);
    if (node.kind === "index") return isArray(node.object.type) && this.isWide(node.object);
    if (namesField(node)) return this.widened.fields?.has(placeKey(node.field.place)) === true;
    return node.kind === "name" && !!node.variable && !!this.widened.variables?.has(placeKey(node.variable.place));
  }

  /** A statement that stores a literal or another promoted value reads better with four lanes than with `.xyz`. */
  private visitAssignment(node: Expression): void {
    if (node.kind !== "assign" || node.operator !== "=" || !node.target.type || !this.isWide(node.target)) return;
    if (node.place.fromMacro || !(this.isWide(node.value) || isVectorLiteral(node.value))) return;
    this.takenWhole.add(withoutParentheses(node.target));
    this.widenValue(node.value, node.target.type);
  }

  private visitList(list: ListExpression): void {
    const { fields } = this.widened;
    if (!fields || !list.type) return;
    const isPromoted = (record: RecordType): boolean => record.fields.some(({ place }) => fields.has(placeKey(place)));
    for (const { value, slot } of list.items) {
      if (typeof slot === "object") {
        if (slot.field && fields.has(placeKey(slot.field.place))) this.widenValue(value, slot.type, list);
      } else if (holdsRecord(list.type, isPromoted)) {
        return this.rewriter.doubt("an initialiser has values that could not be matched to members");
      }
    }
  }

  private widenValue(value: Expression, type: Type, holder?: ListExpression): void {
    const vector = innermostElement(type);
    const bare = withoutAliases(type);
    if (vector.kind !== "vector" || this.widened.written?.has(placeKey(value.place))) return;
    const zero = zeroOf(vector.element);
    const [narrow, wide] = [vectorName(vector, 3), vectorName(vector, 4)];
    if (value.kind === "list" && bare.kind === "array") {
      for (const item of value.items) this.widenValue(item.value, bare.element, value);
    } else if (value.kind === "list") {
      if (value.items.length > 0) appendItem(value.place, zero, this.rewriter);
    } else if (this.isWide(value)) {
      this.takenWhole.add(withoutParentheses(value));
    } else if (isVectorLiteral(value) && value.kind === "cast") {
      this.rewriter.replace(value.typePlace, wide);
      if (!isSplat(value.operand)) appendItem(value.operand.place, zero, this.rewriter);
    } else if (!isScalar(value.type)) {
      const [open, close] = value.type ? ["", ""] : [`(${narrow})(`, ")"];
      const place = isOwnCall(value, holder) ? { ...value.place, fromMacro: false } : value.place;
      this.rewriter.wrap(place, `(${wide})(${open}`, `${close}, ${zero})`);
    }
  }

  private narrow({ node, outer, parent, grandparent }: Use): void {
    if (parent?.kind === "sizeof" || (parent?.kind === "call" && textAt(parent.callee.place) === "vec_step")) return;
    if ((parent?.kind === "member" || parent?.kind === "index") && parent.object === outer) return;
    if (parent?.kind === "unary" && parent.operator === "&") {
      if (grandparent?.kind !== "cast") this.castBack(parent.place, node, node.type);
    } else if (isArray(node.type)) {
      const array = node.type && withoutAliases(node.type);
      if (parent?.kind !== "cast" && array?.kind === "array") this.castBack(node.place, node, array.element);
    } else {
      this.rewriter.wrap(lastToken(node), "", ".xyz");
    }
  }

  private castBack(pointer: Place, pointee: Expression, type: Type | undefined): void {
    const vector = type && withoutAliases(type);
    if (vector?.kind !== "vector") return this.rewriter.doubt("a pointer to an array of 3-vectors changes its type");
    const space = spaceOf(pointee);
    const qualifier = space === undefined || space === "private" || space === "generic" ? "" : `__${space} `;
    this.rewriter.wrap(pointer, `(${qualifier}${vectorName(vector, 3)} *)`, "");
  }
}

function isArray(type: Type | undefined): boolean {
  return bareKindOf(type) === "array";
}

function isScalar(type: Type | undefined): boolean {
  const kind = bareKindOf(type);
  return kind === "scalar" || kind === "enum";
}

function isSplat(operand: Expression): boolean {
  return operand.kind === "group" && operand.items.length === 1 && isScalar(operand.items[0]?.type);
}

/** One that is written out, and whose lanes can be counted. */
function isVectorLiteral(value: Expression): boolean {
  if (value.kind !== "cast" || bareKindOf(value.type) !== "vector") return false;
  const { operand } = value;
  if (value.typePlace.fromMacro || operand.place.fromMacro) return false;
  return (operand.kind === "group" || operand.kind === "list") && (operand.items.length > 1 || isSplat(operand));
}

/** A macro call that gives one whole item of a list can be wrapped like any expression. */
function isOwnCall(value: Expression, holder: ListExpression | undefined): boolean {
  if (!holder || holder.place.fromMacro) return false;
  const { source, start, end } = value.place;
  const followed = /^\s*[,}/]/.test(source.text.slice(end, end + 200));
  const sharers = value.place.fromMacro ? holder.items.filter((item) => item.value.place.start === start).length : 1;
  return isBalanced(textAt(value.place)) && followed && sharers === 1;
}

/** Where a suffix goes. A macro may write the start of the expression and still leave its end to the user. */
function lastToken(node: Expression): Place {
  if (node.kind === "member") return node.namePlace;
  const { source, end } = node.place;
  return node.kind === "index" && source.text[end - 1] === "]" ? between(source, end - 1, end) : node.place;
}

function spaceOf(expression: Expression): AddressSpace | undefined {
  const node = withoutParentheses(expression);
  if (node.kind === "name") return node.variable?.space;
  if (node.kind !== "member" && node.kind !== "index" && node.kind !== "unary") return undefined;
  const object = node.kind === "unary" ? node.operand : node.object;
  const type = object.type && withoutAliases(object.type);
  return type?.kind === "pointer" ? type.space : spaceOf(object);
}
