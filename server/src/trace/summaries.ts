// What a piece of IR may do, as far as can be told without running it.
import { remember } from "../base/collections";
import type * as Ir from "../model/ir";
import type { Callable, Program } from "../model/program";
import { lastName } from "./types";

export interface Summary {
  readonly assigned: readonly Ir.Local[];
  /** The functions and methods that it calls or names. A call of any other value counts as the empty name. */
  readonly called: readonly string[];
}

/** The keys of a node that lead to no further node. */
const leafKey = /^(?:type|local$|global$|returns$|parameters$)|place$/i;

const summaries: WeakMap<Ir.Statement, Summary> = new WeakMap();

export function summaryOf(statement: Ir.Statement): Summary {
  return remember(summaries, statement, () => {
    const [assigned, called] = [new Set<Ir.Local>(), new Set<string>()];
    const pending: object[] = [statement];
    for (let part = pending.pop(); part !== undefined; part = pending.pop()) {
      const node = part as Ir.Expression;
      if (node.kind === "store" && node.target.kind === "local") assigned.add(node.target.local);
      else if (node.kind === "symbol") called.add(lastName(node.path));
      else if (node.kind === "construct" || (node.kind === "unknown" && node.mentions)) called.add("");
      else if (node.kind === "call" && node.callee.kind !== "symbol") {
        called.add(node.callee.kind === "member" ? lastName(node.callee.name) : "");
      }
      for (const [key, child] of Object.entries(part) as [string, unknown][]) {
        if (typeof child === "object" && child !== null && !leafKey.test(key)) pending.push(child);
      }
    }
    return { assigned: [...assigned], called: [...called] };
  });
}

/** In characters. One without a body counts as empty. */
export function lengthOf(program: Program, callable: Callable): number {
  const procedure = program.procedureOf(callable);
  return "reason" in procedure ? 0 : procedure.body.place.end - procedure.body.place.start;
}
