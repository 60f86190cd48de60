// What a piece of IR may do, as far as can be told without running it.
import { remember } from "../base/collections";
import type * as Ir from "../model/ir";
import type { Callable, Program } from "../model/program";
import { bareOf, elementTypeOf, lastName } from "./types";

export interface Summary {
  readonly assigned: readonly Ir.Local[];
  /** The functions and methods that it calls or names. A call of any other value counts as the empty name. */
  readonly called: readonly string[];
  readonly locals: readonly Ir.Local[];
  readonly members: readonly string[];
  /** The variables that it assigns, takes the address of, or hands to a call that may write through them. */
  readonly changedLocals: readonly Ir.Local[];
  /** Likewise the members and globals. */
  readonly changedNames: readonly string[];
  /** The kinds of its labels, breaks, continues and returns. */
  readonly jumps: ReadonlySet<string>;
}

/** The keys of a node that lead to no further node. */
const leafKey = /^(?:type|local$|global$|returns$|parameters$)|place$/i;
const leafKeys: Map<string, boolean> = new Map();

const summaries: WeakMap<Ir.Statement, Summary> = new WeakMap();

function isLeafKey(key: string): boolean {
  return remember(leafKeys, key, () => leafKey.test(key));
}

/** The variable or member in which a location lies. */
function holderOf(location: Ir.Expression): Ir.Expression {
  if (location.kind === "element") return holderOf(location.object);
  return location.kind === "convert" || location.kind === "dereference" ? holderOf(location.operand) : location;
}

function changedBy(node: Ir.Expression): readonly Ir.Expression[] {
  if (node.kind === "store") return [node.target];
  if (node.kind === "address") return [node.operand];
  if (node.kind === "unknown") return node.touches ?? [];
  if (node.kind !== "call") return [];
  // A pointer to a struct stays as it is. The members that the callee sets are found by a search for their writers.
  const isToStruct = (value: Ir.Expression): boolean =>
    value.kind === "local" && bareOf(elementTypeOf(value.local.type))?.kind === "record";
  const args = node.args.flatMap(({ value }) => (isToStruct(value) ? [] : value));
  return node.callee.kind === "member" ? [node.callee.object, ...args] : args;
}

export function summaryOf(statement: Ir.Statement): Summary {
  return remember(summaries, statement, () => {
    const [assigned, locals, changedLocals] = [new Set<Ir.Local>(), new Set<Ir.Local>(), new Set<Ir.Local>()];
    const [called, members, changedNames] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const jumps = new Set<string>();
    const pending: object[] = [statement];
    for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
      const node = part as Ir.Expression;
      const { kind } = part as Ir.Statement;
      if (kind === "label" || kind === "break" || kind === "continue" || kind === "return") jumps.add(kind);
      if (node.kind === "store" && node.target.kind === "local") assigned.add(node.target.local);
      else if (node.kind === "local") locals.add(node.local);
      else if (node.kind === "member") members.add(node.name);
      else if (node.kind === "symbol") called.add(lastName(node.path));
      else if (node.kind === "construct" || (node.kind === "unknown" && node.mentions)) called.add("");
      else if (node.kind === "call" && node.callee.kind !== "symbol") {
        called.add(node.callee.kind === "member" ? lastName(node.callee.name) : "");
      }
      for (const holder of changedBy(node).map(holderOf)) {
        if (holder.kind === "local") changedLocals.add(holder.local);
        else if (holder.kind === "member") changedNames.add(holder.name);
        else if (holder.kind === "global") changedNames.add(holder.global.name);
      }
      for (const key in part) {
        const child = (part as Record<string, unknown>)[key];
        if (typeof child === "object" && child !== null && !isLeafKey(key)) pending.push(child);
      }
    }
    return {
      assigned: [...assigned],
      called: [...called],
      locals: [...locals],
      members: [...members],
      changedLocals: [...changedLocals],
      changedNames: [...changedNames],
      jumps,
    };
  });
}

/** In characters. One without a body counts as empty. */
export function lengthOf(program: Program, callable: Callable): number {
  if (program.bodyLengthOf) return program.bodyLengthOf(callable);
  const procedure = program.procedureOf(callable);
  return "reason" in procedure ? 0 : procedure.body.place.end - procedure.body.place.start;
}
