// What a loop or lambda may do, told from its syntax, so that code which has nothing to do with OpenCL need not be run.
import { remember } from "../../base/collections";
import type { Expression } from "../../model/syntax";
import { type SyntaxNode, isExpression, walk } from "../../model/walk";
import { evaluate } from "./expressions";
import type { Machine } from "./machine";
import { lastName, mayBeHandle } from "./types";
import { unknownValue } from "./values";

interface Effects {
  readonly calls: ReadonlySet<string>;
  readonly touchesHandles: boolean;
  readonly leaves: boolean;
  /** The variables and members that it assigns, or takes the address of. */
  readonly assigned: readonly Expression[];
  /** The arrays and containers whose elements it may write, and those whose length it may change. */
  readonly filled: readonly Expression[];
  readonly resized: readonly Expression[];
}

const known: WeakMap<SyntaxNode, Effects> = new WeakMap();

function isPath(node: Expression): boolean {
  return node.kind === "name" || (node.kind === "member" && isPath(node.object));
}

export function effectsOf(root: SyntaxNode): Effects {
  return remember(known, root, () => {
    const calls = new Set<string>();
    const [assigned, filled, resized]: [Expression[], Expression[], Expression[]] = [[], [], []];
    let [touchesHandles, leaves] = [false, false];
    walk(root, (node) => {
      touchesHandles ||= isExpression(node) && (node.kind === "other" || mayBeHandle(node.type));
      leaves ||= node.kind === "jump" && node.jump === "return" && node.value?.kind !== "literal";
      if (node.kind === "assign") assigned.push(node.target);
      else if (node.kind === "unary" && ["++", "--", "&"].includes(node.operator)) assigned.push(node.operand);
      else if (node.kind === "index") filled.push(node.object);
      else if (node.kind === "construct") calls.add(lastName(node.typeName));
      else if (node.kind === "call") {
        const { callee, args } = node;
        calls.add(callee.kind === "name" || callee.kind === "member" ? lastName(callee.name) : "");
        for (const { value } of args) filled.push(value);
        if (callee.kind === "member" && !/^(size|at|data|c?begin|c?end|empty)$/.test(callee.name))
          resized.push(callee.object);
      }
    });
    const paths = { assigned: assigned.filter(isPath), filled: filled.filter(isPath), resized: resized.filter(isPath) };
    return { calls, touchesHandles, leaves, ...paths };
  });
}

/** Without static types, or in a wrapper that hides its handles in other types, only a call can tell. */
export function mayMatter(machine: Machine, root: SyntaxNode): boolean {
  const { calls, touchesHandles, leaves } = effectsOf(root);
  const { frame, surroundings } = machine;
  if (touchesHandles || (leaves && frame.depth > 0) || !frame.hasStaticTypes) return true;
  for (const name of calls) if (surroundings.isRelevant(name) || frame.local(name)) return true;
  for (const name of calls) machine.passedOver.add(name);
  return false;
}

/** Makes unknown the numbers that it may change and, if it will not be run, all else that it may. */
export function forgetEffects(machine: Machine, root: SyntaxNode, willRun: boolean): void {
  const { assigned, filled, resized } = effectsOf(root);
  const { memory } = machine;
  for (const target of assigned) {
    const { cell } = evaluate(machine, target);
    if (cell?.value && (cell.value.kind === "number" || !willRun)) memory.set(cell, unknownValue());
  }
  if (willRun) return;
  for (const { value } of filled.map((path) => evaluate(machine, path))) {
    if (value.kind !== "object") continue;
    for (const cell of memory.allCellsOf(value)) {
      if (cell.value?.kind === "number" && cell.slot !== "#count") memory.set(cell, unknownValue());
    }
  }
  for (const { value } of resized.map((path) => evaluate(machine, path))) {
    if (value.kind === "object") memory.setCount(value, unknownValue());
  }
}
