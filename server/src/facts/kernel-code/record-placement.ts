// Where a program keeps a struct, going by the types of its variables and expressions.
import { placeKey } from "../../base/source";
import type { Variable } from "../../model/declarations";
import { type RecordType, type Type, withoutAliases } from "../../model/types";
import { isExpression, type SyntaxNode } from "../../model/walk";
import type { Body } from "./body";

export interface Placement {
  /** It may lie outside private memory, or be a kernel's argument. */
  readonly isInMemory: boolean;
  /** An element other than the first may be reached. */
  readonly isInArray: boolean;
  /** The address of one of its members is taken, which forgets how the member is aligned. */
  readonly hasMemberPointer: boolean;
}

class Finder {
  isInMemory: boolean = false;
  isInArray: boolean = false;
  hasMemberPointer: boolean = false;
  private readonly key: string;
  private readonly holders: Map<RecordType, boolean> = new Map();

  constructor(private readonly record: RecordType) {
    this.key = placeKey(record.place);
  }

  read(body: Body): void {
    const { owner } = body;
    for (const parameter of owner?.parameters ?? []) {
      this.variable(parameter);
      if (owner?.isKernel && this.holds(parameter.type)) this.isInMemory = true;
    }
    for (const node of body.nodes) this.node(node, body);
  }

  private node(node: SyntaxNode, body: Body): void {
    if ((node.kind === "declare" || node.kind === "name") && node.variable) this.variable(node.variable);
    if (isExpression(node)) this.pointer(node.type);
    if (node.kind === "other" && node.mentions.some((name) => this.isOwnName(name))) {
      this.isInMemory = this.isInArray = true;
    } else if (node.kind === "index") {
      const isFirst = node.index.kind === "literal" && node.index.value === 0n;
      if (!isFirst && this.holds(node.type)) this.isInArray = true;
    } else if (node.kind === "binary" || node.kind === "unary" || node.kind === "assign") {
      if (/^(?:\+\+?|--?|[-+]=)$/.test(node.operator) && this.holds(pointee(node.type))) this.isInArray = true;
    } else if (node.kind === "member" && node.record && this.holds(node.record)) {
      const { parent } = body.contextOf(node);
      const isArray = node.type !== undefined && withoutAliases(node.type).kind === "array";
      const decays = isArray && parent?.kind !== "index" && parent?.kind !== "sizeof";
      if (decays || isAddressed(node, body)) this.hasMemberPointer = true;
    }
  }

  private isOwnName(name: string): boolean {
    const { record } = this;
    return record.name === name || record.aliases.includes(name) || record.fields.some((field) => field.name === name);
  }

  private variable({ type, space }: Variable): void {
    this.pointer(type);
    if (space !== undefined && space !== "private" && this.holds(type)) this.isInMemory = true;
  }

  private pointer(type: Type | undefined): void {
    const bare = type && withoutAliases(type);
    const isShared = bare?.kind === "pointer" && ["global", "constant", "local"].includes(bare.space ?? "");
    if (isShared && this.holds(bare.to)) this.isInMemory = true;
  }

  /** Whether the type is the record, or has it among its elements or members. */
  private holds(type: Type | undefined): boolean {
    const bare = type && withoutAliases(type);
    if (bare?.kind === "array") return this.holds(bare.element);
    if (bare?.kind === "incomplete") return this.record.name === bare.name || this.record.aliases.includes(bare.name);
    if (bare?.kind !== "record") return false;
    if (placeKey(bare.place) === this.key) return true;
    if (!this.holders.has(bare)) {
      this.holders.set(bare, false);
      this.holders.set(
        bare,
        [...bare.bases, ...bare.fields].some((part) => this.holds(part.type)),
      );
    }
    return this.holders.get(bare) === true;
  }
}

function pointee(type: Type | undefined): Type | undefined {
  const bare = type && withoutAliases(type);
  return bare?.kind === "pointer" ? bare.to : undefined;
}

/** Whether `&` takes the member, or one of its elements, and that is no plain number. */
function isAddressed(member: SyntaxNode, body: Body): boolean {
  for (const outer of body.ancestorsOf(member)) {
    if (outer.kind === "unary" && outer.operator === "&") {
      return !outer.operand.type || withoutAliases(outer.operand.type).kind !== "scalar";
    }
    if (outer.kind !== "index" && outer.kind !== "member" && outer.kind !== "group") return false;
  }
  return false;
}

/** Undefined if the bodies hold no kernel, so that the struct's uses are in some other text. */
export function placementOf(record: RecordType, bodies: readonly Body[]): Placement | undefined {
  if (!bodies.some(({ owner }) => owner?.isKernel)) return undefined;
  const finder = new Finder(record);
  for (const body of bodies) finder.read(body);
  const { isInMemory, isInArray, hasMemberPointer } = finder;
  return { isInMemory, isInArray, hasMemberPointer };
}
