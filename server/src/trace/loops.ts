// Loops. One whose condition is known is unrolled, so that a table of arguments binds each index. Any other is run as
// "none or more times": what an iteration changes is widened, and the body runs once on those values.
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { HostEvent } from "../model/host-facts";
import type * as Ir from "../model/ir";
import type { Cell } from "./cell";
import { decide } from "./conditions";
import { evaluate, evaluateAt } from "./expressions";
import type { Operand } from "./library";
import { anyItemOf, containerOf, itemsOf, lengthOfContainer } from "./locations";
import type { Machine } from "./machine";
import { summaryOf } from "./summaries";
import { conditionValue, declare, executeBody } from "./statements";
import { integerOf, keyOf, numberValue, optionsOf, type Handle, type Value } from "./values";

function isData(value: Value): boolean {
  return optionsOf(value).every((option) => ["number", "text", "real", "unknown"].includes(option.value.kind));
}

/** Whether a later iteration may find something in a cell that the first did not allow for. */
function isNews(before: Value, after: Value): boolean {
  if (before.kind === "unset") return false;
  const known = optionsOf(before).map(({ value }) => value);
  const [keys, isOpen] = [new Set(known.map(keyOf)), known.some(({ kind }) => kind === "unknown")];
  return optionsOf(after).some(({ value }) => !keys.has(keyOf(value)) && !(isOpen && isData(value)));
}

/** Whether it lies in an element that a counter picks, so that the next iteration has another. */
function isPickedBy(counters: ReadonlySet<string>, { path: { step }, parent }: Cell): boolean {
  return (step?.kind === "element" && counters.has(step.key)) || (parent !== undefined && isPickedBy(counters, parent));
}

/** Runs the iterations whose number is not known. `bound` is what would tell it. */
function generalise(machine: Machine, loop: Ir.Statement, bound: readonly Value[], iterate: () => void): void {
  const { control, heap, frame } = machine;
  frame.isUnrolling = false;
  const widened = new Set<Cell>();
  const widen = (cell: Cell, after?: Value): void => {
    const before = heap.load(cell);
    const madeFrom = [...bound, before, after ?? before];
    const needs = machine.values.needsOf(madeFrom);
    const reason = "a value changes in a loop whose length is not known";
    // An object from outside that a call may have changed is no more unknown for being in a loop.
    const forgotten =
      after && optionsOf(after).find(({ value }) => value.kind === "unknown" && value.isForgotten && value.path);
    if (forgotten && isData(before)) heap.store(cell, forgotten.value);
    else if (isData(before) && isData(after ?? before)) {
      const unknown = {
        ...machine.values.fromGap({ cause: "untraced-call", reason, place: loop.place }, needs),
        isWidened: true,
      };
      // A list that starts empty, and grows by the same group in each iteration, has a multiple of that length.
      const isLength = cell.path.step?.kind === "attribute" && integerOf(before) === 0 && after?.kind === "number";
      heap.store(
        cell,
        isLength ? machine.calculate("*", numberValue({ ...after.quantity, symbols: [] }), unknown) : unknown,
      );
      widened.add(cell);
    } else if (after) control.write(cell, machine.anyOf([before, after]));
  };
  for (const local of summaryOf(loop).assigned) {
    const cell = frame.variable(local)?.cell;
    if (cell) widen(cell);
  }
  const counters = new Set([...widened].map((cell) => keyOf(heap.load(cell))));
  const outerTime = machine.loopTime;
  machine.loopTime ??= machine.values.tick();
  const [events, activity] = [machine.events.length, machine.activity];
  const runOnce = (): boolean => {
    const changes = [...control.changesOf(iterate)].filter(
      ([cell, after]) => !widened.has(cell) && keyOf(after) !== keyOf(heap.load(cell)),
    );
    const wasStale = changes.some(([cell, after]) => !isPickedBy(counters, cell) && isNews(heap.load(cell), after));
    for (const [cell, after] of changes) widen(cell, after);
    return wasStale;
  };
  // The first pass saw values that hold only in the first iteration. If it did anything with them, it is done again.
  if (runOnce() && machine.activity > activity) {
    machine.events.length = events;
    runOnce();
  }
  machine.loopTime = outerTime;
}

/** Equal for events that tell the same. */
function eventKey(event: HostEvent): string {
  const { source, start } = "site" in event ? event.site.place : { source: undefined, start: 0 };
  const bound = event.kind === "binding" ? `${event.index} ${event.value.kind}` : "";
  return `${event.kind} ${source?.path} ${start} ${"kernel" in event ? event.kernel?.key : ""} ${bound}`;
}

/** Whether many iterations in a row have done nothing but file the same handles, as in a table with a slot for each input. */
function refiling({ heap: { filedHandles } }: Machine): (madeNewCalls: boolean) => boolean {
  const seen = new Set<string>();
  let [repeats, filed] = [0, filedHandles.length];
  return (madeNewCalls) => {
    const [before, known] = [filed, seen.size];
    for (; filed < filedHandles.length; filed++) seen.add((filedHandles[filed] as Handle).key);
    repeats = madeNewCalls || seen.size > known ? 0 : repeats + Number(filed > before);
    return repeats >= precisionLimits.refilingIterations.most;
  };
}

/** Whether unrolling may go on. It stops early for a loop that has nothing to do with OpenCL, or only repeats itself. */
function unrolling(machine: Machine, isOverTable: boolean = false): () => boolean {
  const [steps, activity] = [machine.stepsTaken, machine.activity];
  const seen = new Set<string>();
  let [iterations, openIterations, repeats, events] = [0, 0, 0, machine.events.length];
  const onlyRefiles = refiling(machine);
  return () => {
    const [latest, known] = [machine.events.slice(events), seen.size];
    for (const { event } of latest) seen.add(eventKey(event));
    events = machine.events.length;
    // Kernels whose names are not known look alike, but those of later rows may have names.
    const isNew = seen.size > known || latest.some(({ event }) => event.kind === "creation" && !event.kernel);
    if (latest.length > 0) repeats = isNew ? 0 : repeats + 1;
    return (
      iterations++ < tracingLimits.iterations.most &&
      !onlyRefiles(isNew) &&
      // Each pass that may leave the loop keeps its own state until the end.
      (!machine.control.hasPending("break") || openIterations++ < precisionLimits.openIterations.most) &&
      (isOverTable || repeats < precisionLimits.repeatedIterations.most) &&
      (machine.activity > activity || machine.stepsTaken - steps < precisionLimits.idleUnrolling.most)
    );
  };
}

/** The test of a loop over a list that earlier branches have made longer or shorter. */
function isOneOfFewCounts(condition: Value): boolean {
  return (
    condition.kind === "choice" &&
    !condition.isShared &&
    condition.options.every(({ value }) => integerOf(value) !== undefined)
  );
}

/** Every loop starts out unrolled. */
function runLoop({ control, frame }: Machine, work: () => void): void {
  const outer = frame.isUnrolling;
  frame.isUnrolling = true;
  control.catching("break", work);
  frame.isUnrolling = outer;
}

export function executeLoop(machine: Machine, loop: Ir.Loop): void {
  const { control } = machine;
  const test = (): Value | undefined => loop.condition && conditionValue(machine, evaluate(machine, loop.condition));
  const iterate = (): void => {
    control.catching("continue", () => executeBody(machine, loop.body));
    if (loop.step && control.isReachable) evaluate(machine, loop.step);
  };
  runLoop(machine, () => {
    if (loop.testsAfterBody) iterate();
    const mayUnroll = unrolling(machine);
    for (let isFirst = true; control.isReachable; isFirst = false) {
      const condition = test();
      let decision = condition && decide(condition, control.assumptions, true);
      // A count that other functions have only been seen to clear would leave the whole body unread.
      if (condition && isFirst && decision?.kind === "decided" && !decision.truth)
        decision = decide(condition, control.assumptions);
      if (decision?.kind === "decided" && !decision.truth) return;
      // A loop that only a jump can end is unrolled only while no path has left it in doubt.
      const isEndless = !decision || loop.condition?.kind === "constant";
      const isCertain = isEndless ? !control.hasPending("break") : decision?.kind === "decided";
      const isBounded = decision?.kind === "open" && condition !== undefined && isOneOfFewCounts(condition);
      const goesOn = (isCertain || isBounded) && mayUnroll();
      if (goesOn && decision?.kind === "open") {
        const arms = [
          { guard: decision.whenTrue, run: iterate },
          { guard: decision.whenFalse, run: () => control.jump("break") },
        ];
        control.fork(arms, condition);
      } else if (goesOn) iterate();
      else {
        return generalise(machine, loop, condition ? [condition] : [], () => {
          test();
          iterate();
        });
      }
    }
  });
}

export function executeEach(machine: Machine, loop: Ir.Each): void {
  const { control } = machine;
  const container = evaluateAt(machine, loop.container);
  const items = itemsOf(machine, container);
  const iterateOver = (item: Operand): void => {
    declare(machine, loop.local, item);
    control.catching("continue", () => executeBody(machine, loop.body));
  };
  runLoop(machine, () => {
    // Each row of a table that is written out may keep what it makes under a key of its own.
    const mayUnroll = unrolling(
      machine,
      items?.some(({ value }) => value.kind !== "number"),
    );
    let done = 0;
    for (const item of items ?? []) {
      if (!control.isReachable || !mayUnroll()) break;
      iterateOver(item);
      done++;
    }
    if (!control.isReachable || done === items?.length) return;
    const bound = items ? [] : [lengthOfContainer(machine, containerOf(machine, container)), container.value];
    generalise(machine, loop, bound, () => iterateOver(anyItemOf(machine, container, loop.place)));
  });
}
