// Executes the IR's statements.
import type * as Ir from "../model/ir";
import { scalar } from "../model/types";
import { decide } from "./conditions";
import type { Arm } from "./control";
import { evaluate, evaluateAt } from "./expressions";
import { commonLiterals, isTrue, negate, type Guard } from "./guards";
import { returnFrom } from "./inlining";
import type { Operand } from "./library";
import { decay, isClass } from "./locations";
import { executeEach, executeLoop } from "./loops";
import type { Machine } from "./machine";
import { assign, construct, convert } from "./objects";
import { leaveOut } from "./slicing";
import { bareOf, isPrimitive } from "./types";
import { keyOf, type Option, type Value } from "./values";

export function execute(machine: Machine, statement: Ir.Statement): void {
  const { control, frame } = machine;
  if (statement.kind === "label") {
    // The jumps to it were not followed, so what comes after may happen at any time.
    control.isReachable = true;
    machine.isUnordered = true;
  }
  if (!control.isReachable && statement.kind !== "block") return;
  if (leaveOut(machine, statement)) return;
  machine.enter(statement.place);
  const outer = frame.statement;
  executeNode(machine, statement);
  frame.statement = outer;
  machine.leave();
}

function executeAll(machine: Machine, statements: readonly Ir.Statement[]): void {
  for (const statement of statements) {
    machine.frame.statement = statement.place;
    execute(machine, statement);
  }
}

/** The body of a branch or a loop. Unless it is a block, nothing can be put in front of it. */
export function executeBody(machine: Machine, body: Ir.Statement | undefined): void {
  const { frame } = machine;
  const outer = frame.statement;
  frame.statement = undefined;
  if (body) execute(machine, body);
  frame.statement = outer;
}

function executeNode(machine: Machine, node: Ir.Statement): void {
  switch (node.kind) {
    case "evaluate":
      evaluate(machine, node.expression);
      return;
    case "declare":
      return declare(machine, node.local, node.value && evaluateAt(machine, node.value));
    case "block":
      return executeAll(machine, node.statements);
    case "if": {
      const arm = (body: Ir.Statement | undefined) => (): void => executeBody(machine, body);
      branch(machine, evaluate(machine, node.condition), arm(node.whenTrue), arm(node.whenFalse));
      return;
    }
    case "loop":
      return executeLoop(machine, node);
    case "each":
      return executeEach(machine, node);
    case "switch":
      return executeSwitch(machine, node);
    case "try":
      return executeTry(machine, node);
    case "return":
      return returnFrom(machine, node.value && evaluateAt(machine, node.value));
    case "break":
    case "continue":
      return machine.control.jump(node.kind);
    case "throw":
    case "goto":
      return machine.stop();
    case "label":
      return;
  }
}

export function declare(machine: Machine, local: Ir.Local, initial: Operand | undefined): void {
  const { heap, frame, program } = machine;
  const declared = local.type && program.complete(local.type, frame.callable);
  if (local.isReference && initial) {
    const converted = convert(machine, initial, declared);
    const { type, provenance } = converted;
    frame.variables.set(local, {
      cell: machine.locate(isSameKind(initial, converted) ? initial : converted),
      type,
      provenance,
    });
    return;
  }
  const source = initial && !declared ? decay(machine, initial) : initial;
  const cell = heap.allocate(declared ?? source?.type);
  if (source) assign(machine, cell, source);
  else if (bareOf(declared) && !isPrimitive(declared) && bareOf(declared)?.kind !== "array") {
    construct(machine, cell, [], local.place, "construction");
  }
  frame.variables.set(local, { cell, type: cell.type });
}

/** Whether a reference can name the original, or needs a converted temporary. */
function isSameKind(original: Operand, converted: Operand): boolean {
  const [a, b] = [bareOf(original.type), bareOf(converted.type)];
  if (!original.cell || original.items) return false;
  if (!a || !b || a === b || converted.cell === original.cell) return true;
  return a.kind === b.kind && (a.kind === "pointer" || a.kind === "enum");
}

export function conditionValue(machine: Machine, condition: Operand): Value {
  const value = isClass(machine, condition.type)
    ? convert(machine, condition, scalar("bool")).value
    : decay(machine, condition).value;
  return machine.control.narrow(value);
}

/** Code that runs only after a failure. It is read for its calls, but in the function itself alone, and changes nothing. */
function executeOnFailure(machine: Machine, work: () => unknown): void {
  if (machine.frame.depth === 0 && machine.muted === 0) machine.control.hypothetically(work);
}

/** Runs the arms that the condition allows, and gives the results of those that end normally. */
export function branch<Result>(
  machine: Machine,
  condition: Operand,
  whenTrue: () => Result,
  whenFalse: () => Result,
): Option<Result>[] {
  const value = conditionValue(machine, condition);
  const decision = decide(value, machine.control.assumptions);
  if (decision.kind === "open") {
    const arms = [
      { guard: decision.whenTrue, run: whenTrue },
      { guard: decision.whenFalse, run: whenFalse },
    ];
    return machine.control.fork(arms, value);
  }
  if (decision.assumesSuccess) executeOnFailure(machine, decision.truth ? whenFalse : whenTrue);
  return [{ guard: [], value: (decision.truth ? whenTrue : whenFalse)() }];
}

/** Labels in a row share their code. `tests` has, for each label that may be the one, what holds if it is. */
interface Entry {
  readonly index: number;
  readonly tests: readonly Guard[];
  readonly isDefault: boolean;
}

function guardOf({ tests, isDefault, index }: Entry, entries: readonly Entry[], subject: string): Guard {
  const [only] = tests;
  if (only && tests.length === 1 && !isDefault) return only;
  const relevant = isDefault ? entries.flatMap((other) => (other.index === index ? [] : other.tests)) : tests;
  const literals = relevant.flatMap((test) => test.at(-1) ?? []);
  const isPlain = literals.every((literal) => literal.subject === subject && literal.holds);
  if (isPlain) return [{ subject, values: literals.flatMap(({ values }) => values), holds: !isDefault }];
  return isDefault
    ? literals.map(negate)
    : [...commonLiterals(tests), isTrue(`(${literals.map((one) => one.subject).join("||")})`)];
}

function executeSwitch(machine: Machine, node: Ir.Switch): void {
  const { control } = machine;
  const subject = evaluate(machine, node.subject).value;
  const from = (index: number): void => {
    for (const { body } of node.cases.slice(index)) if (control.isReachable) executeAll(machine, body);
  };
  const entries: Entry[] = [];
  let [tests, isDefault]: [Guard[], boolean] = [[], false];
  for (const [index, { values, body, isDefault: isOwnDefault }] of node.cases.entries()) {
    for (const label of values) {
      const decision = decide(machine.calculate("==", subject, evaluate(machine, label).value), control.assumptions);
      if (decision.kind === "open") tests.push(decision.whenTrue);
      else if (decision.truth) return control.catching("break", () => from(index));
    }
    isDefault ||= isOwnDefault;
    if (body.length === 0 && index < node.cases.length - 1) continue;
    if (tests.length > 0 || isDefault) entries.push({ index, tests, isDefault });
    [tests, isDefault] = [[], false];
  }
  if (!entries.some((entry) => entry.isDefault)) entries.push({ index: node.cases.length, tests: [], isDefault: true });
  const arms = entries.map((entry): Arm<void> => ({
    guard: guardOf(entry, entries, keyOf(subject)),
    run: () => from(entry.index),
  }));
  control.catching("break", () => control.fork(arms, subject));
}

function executeTry(machine: Machine, node: Ir.Try): void {
  executeBody(machine, node.body);
  for (const handler of node.handlers) executeOnFailure(machine, () => executeBody(machine, handler));
}
