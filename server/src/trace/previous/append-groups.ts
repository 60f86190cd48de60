// A loop that appends to a vector in groups, such as x, y and z, leaves its length a multiple of the group's.
import { groupBy, remember } from "../../base/collections";
import { constant, constantOf, symbol, times } from "../../model/quantity";
import type { LoopStatement, NameExpression, Statement } from "../../model/syntax";
import { walk } from "../../model/walk";
import { evaluate } from "./expressions";
import type { Machine } from "./machine";
import { numberValue, unknownValue } from "./values";

interface Group {
  readonly vector: NameExpression;
  readonly length: number;
}

const known: WeakMap<LoopStatement, readonly Group[]> = new WeakMap();

function appendedTo(statement: Statement): NameExpression[] {
  if (statement.kind !== "expression" || statement.expression.kind !== "call") return [];
  const { callee } = statement.expression;
  const isAppend = callee.kind === "member" && /^(?:push|emplace)_back$/.test(callee.name);
  return isAppend && callee.object.kind === "name" ? [callee.object] : [];
}

/** The vectors that the loop names only to append to them, equally often in each block that does. */
function groupsIn(loop: LoopStatement): Group[] {
  const groups = new Map<string, Group>();
  const appends = new Set<NameExpression>();
  const spoilt = new Set<string>();
  walk(loop, (node) => {
    if (node.kind === "name" && !appends.has(node)) spoilt.add(node.name);
    if (node.kind === "declare") spoilt.add(node.variable.name);
    if (node.kind === "other") for (const name of node.mentions) spoilt.add(name);
    if (node.kind !== "block") return;
    for (const [name, uses] of groupBy(node.statements.flatMap(appendedTo), (vector) => [vector.name])) {
      if (uses.length !== (groups.get(name) ?? uses).length) spoilt.add(name);
      for (const vector of uses) {
        appends.add(vector);
        groups.set(name, { vector, length: uses.length });
      }
    }
  });
  return [...groups.values()].filter(({ vector, length }) => length > 1 && !spoilt.has(vector.name));
}

/** Runs the loop through `run`, and then gives a length to the vectors that it filled from empty. */
export function countingAppends(machine: Machine, loop: LoopStatement, run: () => void): void {
  const { memory } = machine;
  const empty = remember(known, loop, () => groupsIn(loop)).flatMap(({ vector, length }) => {
    const { value } = evaluate(machine, vector);
    return value.kind === "object" && constantOf(memory.knownCountOf(value)) === 0 ? [{ value, length }] : [];
  });
  run();
  for (const { value, length } of empty) {
    if (constantOf(memory.knownCountOf(value)) !== undefined) continue;
    memory.setCount(value, numberValue(times(constant(length), symbol(unknownValue().key))));
  }
}
