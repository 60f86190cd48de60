// A short counted loop that makes calls is unrolled, since it often fills or binds an array of handles.
// Any other is run once to see what it changes and, if it calls an API, once more with all of that unknown.
import type { LoopStatement } from "../../model/syntax";
import { withoutParentheses } from "../../model/walk";
import type { Result } from "./api";
import { countingAppends } from "./append-groups";
import { truthOf } from "./arithmetic";
import { effectsOf, forgetEffects, mayMatter } from "./effects";
import { assign, evaluate } from "./expressions";
import type { Machine } from "./machine";
import { declare, execute, executeNested } from "./statements";
import { integerOf, unknownValue } from "./values";

const maxUnrolled = 32;
/** Bounds the product of nested unrolled loops. */
const maxUnrolledSteps = 4000;

export function executeLoop(machine: Machine, loop: LoopStatement): void {
  countingAppends(machine, loop, () => runLoop(machine, loop));
}

function runLoop(machine: Machine, loop: LoopStatement): void {
  const range = loop.over && evaluate(machine, loop.over);
  if (!range) for (const statement of loop.setup) execute(machine, statement);
  if (!mayMatter(machine, loop)) {
    forgetEffects(machine, loop, false);
    return;
  }
  machine.catching("break", () => {
    const items = range && machine.itemsOf(range.value);
    const isWorthUnrolling = items ? items.length <= maxUnrolled : !range && isShort(machine, loop);
    if (isWorthUnrolling && effectsOf(loop).calls.size > 0 && unroll(machine, loop, items)) return;
    if (machine.isReachable) summarise(machine, loop, range);
  });
}

function isShort(machine: Machine, loop: LoopStatement): boolean {
  const condition = loop.condition && withoutParentheses(loop.condition);
  if (condition?.kind !== "binary" || !["<", "<=", "!=", ">", ">="].includes(condition.operator)) return false;
  const sides = [condition.left, condition.right];
  const [from, to] = machine.peek(() => sides.map((side) => integerOf(evaluate(machine, side).value)));
  return from !== undefined && to !== undefined && from !== to && Math.abs(to - from) <= maxUnrolled;
}

/** Whether it reached the loop's end. */
function unroll(machine: Machine, loop: LoopStatement, items: readonly Result[] | undefined): boolean {
  const { frame } = machine;
  const { context } = frame;
  const lastStep = machine.stepsLeft - maxUnrolledSteps;
  const { events: eventsBefore } = machine.facts;
  let goesOn: boolean | undefined = true;
  for (let turn = 0; turn <= maxUnrolled + 1 && machine.isReachable && machine.stepsLeft > lastStep; turn++) {
    goesOn = items ? turn < items.length : loop.condition && truthOf(evaluate(machine, loop.condition).value);
    if (!goesOn) break;
    frame.context = `${context}/#${turn}`;
    runOnce(machine, loop, items?.[turn]);
    if (machine.facts.events === eventsBefore && turn > 0) break;
  }
  frame.context = context;
  return goesOn === false;
}

function summarise(machine: Machine, loop: LoopStatement, range: Result | undefined): void {
  const { facts, memory } = machine;
  function turn(): void {
    if (loop.condition) evaluate(machine, loop.condition);
    runOnce(machine, loop, range && machine.elementAt(range, unknownValue()));
  }
  forgetEffects(machine, loop, true);
  const [mark, { events }] = [memory.mark(), facts];
  facts.muted++;
  machine.catching("break", () => machine.either([turn, () => undefined]));
  facts.muted--;
  for (const cell of memory.changesSince(mark).keys())
    if (cell.value?.kind === "number") memory.set(cell, unknownValue());
  if (facts.muted > 0 || facts.events === events) return;
  facts.enterLoop();
  machine.either([turn, () => undefined]);
  facts.leaveLoop();
}

function runOnce(machine: Machine, loop: LoopStatement, item: Result | undefined): void {
  if (item) {
    for (const statement of loop.setup) {
      if (statement.kind === "expression") {
        const { expression } = statement;
        assign(machine, expression.kind === "assign" ? expression.target : expression, item);
      } else if (statement.kind === "declare")
        declare(machine, statement.variable, loop.setup.length === 1 ? item : undefined);
    }
  }
  machine.catching("continue", () => executeNested(machine, loop.body));
  if (loop.step && machine.isReachable) evaluate(machine, loop.step);
}
