// Follows each value that has to do with the struct from where it arises to where it is used up. A value starts at any
// expression whose type leads to the struct, and moves to its parent, into variables, and through calls and returns.
// Each step is either of a kind that `steps.ts` knows, or a dependence: there is no third case.
import { Budget, limitReason } from "../../base/budget";
import { editLimits } from "../../base/limits/edits";
import { addTo, remember } from "../../base/collections";
import type { Place } from "../../base/source";
import { Body } from "../../facts/kernel-code/body";
import { integerValue } from "../../facts/kernel-code/constants";
import { describeType } from "../../model/describe";
import type { CallExpression, Expression } from "../../model/syntax";
import type { Target } from "../../model/targets";
import type { Type } from "../../model/types";
import { isExpression, type SyntaxNode, walk, withoutParentheses } from "../../model/walk";
import { fieldKey, type Forwarding } from "../editing/code";
import type { Aspect, Dependence } from "./dependence";
import type { Ledger } from "./ledger";
import type { Routine } from "./routine";
import type { Sources } from "./sources";
import { lastName, type Subject } from "./subject";
import { type Storage, storageOf, type Value, variableStorage } from "./values";

export interface Steps {
  /** Starts the values that a routine's declarations give. */
  enter(flow: Flow, routine: Routine): void;
  /** Starts the values that arise at a node. */
  start(flow: Flow, node: SyntaxNode): void;
  /** Takes a value from an expression to its parent. */
  step(flow: Flow, node: Expression, value: Value): void;
}

/**
 * Values move first. Then come the steps that need to know where they went, then calls on objects whose type
 * is still not known, and last the checks.
 */
export type Phase = "move" | "settle" | "guess" | "check";

function keyOf(value: Value): string {
  if (value.kind === "object") return `object ${describeType(value.type)}`;
  return value.kind === "member"
    ? `member ${fieldKey(value.field)} ${value.room}`
    : `${value.kind} ${value.holder.name} ${value.kind === "size" && value.isOffset === true}`;
}

export class Flow {
  readonly routines: Set<Routine> = new Set();
  readonly dependences: Dependence[] = [];
  /** The type of each brace list that the tree leaves untyped. */
  readonly listTypes: Map<Expression, Type> = new Map();
  readonly forwardings: Map<Expression, Forwarding> = new Map();
  /** The struct itself is in a container or in an array that is no member, or its size is taken. */
  isInBulk: boolean = false;
  /** Its comparisons that are `= default`. */
  readonly comparisons: { readonly place: Place; readonly isOrdering: boolean }[] = [];
  private readonly nodes: Map<Routine, readonly SyntaxNode[]> = new Map();
  private readonly parents: Map<SyntaxNode, SyntaxNode | undefined> = new Map();
  private readonly routineByNode: Map<SyntaxNode, Routine> = new Map();
  private readonly bodies: Map<SyntaxNode, Body> = new Map();
  private readonly values: Map<Expression, Map<string, Value>> = new Map();
  private readonly held: Map<Storage["key"], Map<string, Value>> = new Map();
  private readonly uses: Map<Storage["key"], SyntaxNode[]> = new Map();
  private readonly calls: Map<string, CallExpression[]> = new Map();
  private readonly done: Map<unknown, Set<string>> = new Map();
  private readonly work: Readonly<Record<Phase, (() => void)[]>> = { move: [], settle: [], guess: [], check: [] };

  constructor(
    readonly subject: Subject,
    readonly sources: Sources,
    readonly ledger: Ledger,
    readonly target: Target,
    private readonly steps: Steps,
  ) {}

  run(): void {
    const { move, settle, guess, check } = this.work;
    const budget = new Budget(editLimits.auditSteps);
    for (let next; (next = move.pop() ?? settle.pop() ?? guess.pop() ?? check.pop());) {
      if (budget.spend()) next();
      else
        return this.depend(
          "anything",
          `not all uses were followed: ${limitReason(budget.limit)}`,
          this.subject.record.place,
        );
    }
  }

  later(phase: Phase, work: () => void): void {
    this.work[phase].push(work);
  }

  /** True the first time that it is asked about that subject and task. */
  isFirst(subject: unknown, task: string): boolean {
    const tasks = remember(this.done, subject, () => new Set<string>());
    return !tasks.has(task) && Boolean(tasks.add(task));
  }

  /** Makes a routine's nodes known, without following anything in it. */
  index(routine: Routine): readonly SyntaxNode[] {
    return remember(this.nodes, routine, () => {
      const nodes: SyntaxNode[] = [];
      for (const root of routine.roots) {
        walk(root, (node, ancestors) => {
          nodes.push(node);
          this.parents.set(node, ancestors.at(-1));
          this.routineByNode.set(node, routine);
        });
      }
      return nodes;
    });
  }

  add(routine: Routine): void {
    if (this.routines.has(routine)) return;
    this.routines.add(routine);
    const nodes = this.index(routine);
    for (const node of nodes) {
      const callee = node.kind === "call" ? node.callee : undefined;
      if (node.kind === "call" && callee && "name" in callee) addTo(this.calls, lastName(callee.name), node);
      const declared = node.kind === "declare" ? variableStorage(node.variable) : undefined;
      const key = (isExpression(node) && node.kind !== "group" ? storageOf(node) : declared)?.key;
      if (key === undefined) continue;
      addTo(this.uses, key, node);
      if (isExpression(node)) for (const value of this.held.get(key)?.values() ?? []) this.pass(node, value);
    }
    this.later("move", () => {
      this.steps.enter(this, routine);
      for (const node of nodes) this.steps.start(this, node);
    });
  }

  /** Reads all the code that has the word, or a macro that writes it. */
  read(word: string): void {
    if (word === "" || !this.isFirst(word, "read")) return;
    for (const file of this.sources.filesWith(word)) {
      for (const routine of this.sources.routinesWith(file, word)) this.add(routine);
      for (const macro of this.ledger.macrosWriting(file, word)) this.read(macro);
    }
  }

  /** The expression has the value. */
  pass(node: Expression, value: Value): void {
    const values = remember(this.values, node, () => new Map<string, Value>());
    if (values.has(keyOf(value))) return;
    values.set(keyOf(value), value);
    this.later("move", () => this.steps.step(this, node, value));
  }

  /** Every use of the storage has the value. `routine` is the one that declares it, if it is local. */
  keep(storage: Storage, value: Value, routine: Routine): void {
    const values = remember(this.held, storage.key, () => new Map<string, Value>());
    if (storage.name === "" || values.has(keyOf(value))) return;
    values.set(keyOf(value), value);
    this.ledger.watchValue(storage, value, routine.place);
    for (const node of this.uses.get(storage.key) ?? []) if (isExpression(node)) this.pass(node, value);
    if (storage.reach !== "local") this.read(storage.name);
  }

  valuesAt(node: Expression): Value[] {
    return [...(this.values.get(node)?.values() ?? [])];
  }

  has(node: Expression | undefined, ...kinds: readonly Value["kind"][]): boolean {
    return node !== undefined && this.valuesAt(node).some(({ kind }) => kinds.includes(kind));
  }

  /** Whether it is a size of whole structs, with no offset added. */
  isSize(node: Expression | undefined): boolean {
    const sizes = node ? this.valuesAt(node).filter((value) => value.kind === "size") : [];
    return sizes.length > 0 && sizes.every(({ isOffset }) => !isOffset);
  }

  holds({ key }: Storage, kind: Value["kind"]): boolean {
    return [...(this.held.get(key)?.values() ?? [])].some((value) => value.kind === kind);
  }

  /** The tree's type, or the one that has come here. */
  typeOf(node: Expression): Type | undefined {
    return this.valuesAt(node).find((value) => value.kind === "object")?.type ?? node.type;
  }

  /** The expressions that name the storage, and its declarations. */
  usesOf(storage: Storage): readonly SyntaxNode[] {
    if (storage.reach !== "local") this.read(storage.name);
    return this.uses.get(storage.key) ?? [];
  }

  /** The calls that have been read so far of anything with that name. */
  callsOf(name: string): readonly CallExpression[] {
    return this.calls.get(name) ?? [];
  }

  /** All that is assigned to the storage or initialises it. */
  storesTo(storage: Storage): Expression[] {
    return this.usesOf(storage).flatMap((node) => {
      if (node.kind === "declare") return node.initializer ?? [];
      const parent = this.parentOf(node);
      return parent?.kind === "assign" && parent.target === node ? parent.value : [];
    });
  }

  parentOf(node: SyntaxNode): SyntaxNode | undefined {
    return this.parents.get(node);
  }

  *ancestorsOf(node: SyntaxNode): Generator<SyntaxNode> {
    for (let parent = this.parentOf(node); parent; parent = this.parentOf(parent)) yield parent;
  }

  routineOf(node: SyntaxNode): Routine {
    const routine = this.routineByNode.get(node);
    if (!routine) throw new Error("a node was followed before its routine was added");
    return routine;
  }

  constantOf(expression: Expression | undefined): number | undefined {
    if (!expression) return undefined;
    const root = [expression, ...this.ancestorsOf(expression)].at(-1) ?? expression;
    const body = remember(this.bodies, root, () => new Body(root));
    return integerValue(withoutParentheses(expression), body, { target: this.target, globalValue: () => undefined });
  }

  note(dependence: Dependence): void {
    this.dependences.push(dependence);
  }

  depend(on: Aspect, reason: string, place: Place | undefined): void {
    this.note({ on, reason, place });
  }

  /** The value goes where the audit cannot follow it. `how` completes a clause, as "is passed to `f`" does. */
  lose(value: Value, how: string, place: Place): void {
    if (value.kind === "member") {
      return this.depend(
        "offsets",
        `a pointer to \`${value.field.name}\` ${how}, and may reach the next member`,
        place,
      );
    }
    const holder = value.kind === "object" ? this.subject.holderIn(value.type) : value.holder;
    const name = holder?.name ? `\`${holder.name}\`` : "the struct";
    if (value.kind === "size") {
      const [aspect, what] = value.isOffset ? (["bytes", "an offset in"] as const) : (["size", "the size of"] as const);
      if (this.subject.isIn(value.holder)) this.depend(aspect, `${what} ${name} ${how}`, place);
    } else if (!holder || this.subject.isPlainData(holder)) {
      if (value.kind === "object") this.depend("anything", `${name} ${how}`, place);
      else this.depend("bytes", `a pointer to the bytes of ${name} ${how}`, place);
    }
  }
}
