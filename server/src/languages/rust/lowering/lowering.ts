// The state of lowering one function. Types are inferred in the same pass, and a later line may decide an earlier one's, so
// the IR gets its types at the end.
//
// References, smart pointers, `Option` and `Result` are lowered to what they hold, and `None` to null. A variable that
// holds a reference is another name for what it refers to.
import type { Place } from "../../../base/source";
import { unknown } from "../../../base/unknown";
import type { Expression, Local, Parameter, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { read, sequence } from "../../parsing/ir-nodes";
import type { Context, DeclaredTypes } from "../declared-types";
import { Expander } from "../macros";
import type { ModelTypes } from "../records";
import { nameOf, type Syntax } from "../syntax";
import { markOpen, open, referenceIn, settled, type Term } from "../terms";

export interface Typed {
  readonly ir: Expression;
  readonly type: Term;
}

export interface LoopTarget {
  /** Where `break` puts its value. */
  readonly result: Typed;
}

export type Mutable<T> = { -readonly [Key in keyof T]: T[Key] };

/** A cast to it changes nothing. */
const unchanged: Type = { kind: "opaque", name: "void" };

interface TypedLocal {
  readonly local: Local;
  readonly type: Term;
}

export class Lowering {
  readonly expander: Expander = new Expander();
  /** Of the innermost function or closure. */
  returns: Term = open();
  loop: LoopTarget | undefined = undefined;
  self: Term | undefined = undefined;
  private readonly scopes: Map<string, TypedLocal>[] = [new Map<string, TypedLocal>()];
  private readonly pending: (() => void)[] = [];

  constructor(
    readonly types: DeclaredTypes,
    readonly model: ModelTypes,
    readonly context: Context,
  ) {}

  /** Runs once all types are inferred. */
  later(work: () => void): void {
    this.pending.push(work);
  }

  finish(): void {
    for (const work of this.pending) work();
  }

  valueType(term: Term): Type | undefined {
    return this.model.valueType(settled(term));
  }

  /** For a literal, a global, or another node with a type of its own. */
  typed<Node extends { readonly type?: Type; readonly place: Place }>(node: Node, term: Term): Node {
    this.later(() => Object.assign(node, { type: this.valueType(term) }));
    return node;
  }

  /** The same value and location under its Rust type. Where that is not known, the interpreter's stays. */
  retyped(operand: Expression, type: Term): Typed {
    const ir: Mutable<Expression> = {
      kind: "convert",
      operand,
      type: unchanged,
      isReference: true,
      place: operand.place,
    };
    this.later(() => (ir.type = this.valueType(type) ?? unchanged));
    return { ir, type };
  }

  converted(operand: Expression, type: Term, place: Place): Typed {
    const ir: Mutable<Expression> = { kind: "convert", operand, type: unchanged, place };
    this.later(() => (ir.type = this.valueType(type) ?? unknown("the type of a cast is not known", place)));
    return { ir, type };
  }

  inScope<Result>(lower: () => Result): Result {
    this.scopes.push(new Map());
    const result = lower();
    this.scopes.pop();
    return result;
  }

  /** One that is `mut` may come to refer to something else, so it holds a copy. */
  declare(name: Syntax, type: Term, isMutable: boolean): Parameter {
    const local: Mutable<Parameter> = this.typed({ name: nameOf(name), place: name.place }, type);
    this.later(() => (local.isReference = !isMutable && referenceIn(type) !== undefined));
    this.scopes.at(-1)?.set(`${name.origin.markAt(name.start) ?? ""} ${local.name}`, { local, type });
    return local;
  }

  /** With `isReference`, it names its value's own location. */
  temporary(type: Term, place: Place, isReference?: boolean): Local {
    return this.typed<Local>({ name: "", place, isReference }, type);
  }

  variable(name: string, place: Place, mark: string = ""): Typed | undefined {
    const under = (key: string): { local: Local; type: Term } | undefined =>
      this.scopes.findLast((scope) => scope.has(key))?.get(key);
    const found = under(`${mark} ${name}`) ?? under(` ${name}`);
    if (found) return { ir: read(found.local, place), type: found.type };
    if (name !== "self" || !this.self) return undefined;
    return { ir: { kind: "dereference", operand: { kind: "self", place }, place }, type: this.self };
  }

  /** It may change every variable that it names, and decide their types. */
  unlowered(node: Syntax, reason?: string): Typed {
    const words = node.tokens.filter(({ text }) => /^[\p{L}_]/u.test(text));
    const touched = words.flatMap(({ text, place, mark }) => this.variable(text, place, mark) ?? []);
    markOpen(...touched.map(({ type }) => type));
    const what =
      node.type === "ERROR"
        ? "the code there has a syntax error"
        : `the ${node.type.replaceAll("_", " ")} there is not followed`;
    const [touches, mentions] = [touched.map(({ ir }) => ir), words.map(({ text }) => text)];
    return { ir: { kind: "unknown", reason: reason ?? what, touches, mentions, place: node.place }, type: open() };
  }
}

export function after(statements: readonly Statement[], result: Expression, place: Place = result.place): Expression {
  return statements.length === 0 ? result : sequence(statements, result, place);
}

/** The same value, where more was written around it. */
export function placed(result: Expression, place: Place): Expression {
  return sequence([], result, place);
}
