import type { Variable } from "../../model/declarations";
import { constant, lengthOf } from "../../model/quantity";
import type { BranchesStatement, JumpStatement, Statement } from "../../model/syntax";
import type { Result } from "./api";
import { truthOf } from "./arithmetic";
import { convert, copyOf, evaluate, resolveType } from "./expressions";
import { executeLoop } from "./loops";
import type { Machine } from "./machine";
import { Cell } from "./memory";
import * as types from "./types";
import { integerOf, unknownValue } from "./values";

export function execute(machine: Machine, statement: Statement): void {
  machine.enter();
  switch (statement.kind) {
    case "block":
      machine.spendOn(statement.statements.length >> 3);
      for (const inner of statement.statements) {
        const isLabel = inner.kind === "jump" && inner.jump === "label";
        machine.frame.statement = inner.kind === "loop" ? undefined : inner.place;
        if (machine.isReachable || isLabel) execute(machine, inner);
      }
      break;
    case "declare":
      declare(machine, statement.variable, statement.initializer && evaluate(machine, statement.initializer));
      break;
    case "expression":
      evaluate(machine, statement.expression);
      break;
    case "if": {
      const truth = truthOf(evaluate(machine, statement.condition).value);
      const { whenTrue, whenFalse } = statement;
      if (truth === undefined) machine.either([whenTrue, whenFalse].map((arm) => () => executeNested(machine, arm)));
      else executeNested(machine, truth ? whenTrue : whenFalse);
      break;
    }
    case "loop":
      executeLoop(machine, statement);
      break;
    case "branches":
      executeBranches(machine, statement);
      break;
    case "jump":
      jump(machine, statement);
  }
  machine.leave();
}

/** Runs the body of an `if` or a loop, in front of which no statement can be put unless it is a block. */
export function executeNested(machine: Machine, statement: Statement | undefined): void {
  machine.frame.statement = undefined;
  if (statement) execute(machine, statement);
}

export function declare(machine: Machine, variable: Variable, given: Result | undefined): void {
  const { frame, memory } = machine;
  const type = resolveType(machine, variable.type);
  if (given?.cell && types.isReference(variable.type)) {
    given.cell.type ??= given.type;
    frame.declare(variable, given.cell);
    return;
  }
  const held = given ? copyOf(machine, convert(given, type), given, variable) : defaultValue(machine, variable, type);
  const key = `${machine.keyAt(variable.place)}:${variable.name}`;
  if (variable.isStatic && !variable.isConst) {
    // It keeps its value between calls, so it is a global that only this function names.
    const global = {
      key: `${variable.place.source.path}:${variable.place.start}`,
      name: variable.name,
      place: variable.place,
      isScoped: true,
      type,
    };
    frame.declare(
      variable,
      memory.global(global, () => (held?.value.kind === "number" ? undefined : held?.value)),
    );
    return;
  }
  const cell = new Cell(key, held?.type ?? type);
  cell.value = held?.value;
  frame.declare(variable, cell);
}

function defaultValue(machine: Machine, variable: Variable, type: Result["type"]): Result | undefined {
  const bare = types.bareOf(type);
  const element = types.elementOf(bare);
  if (bare?.kind === "array") {
    const count = lengthOf(bare);
    return { value: machine.newObject(variable.place, { element, count }), type };
  }
  if (types.libraryNameOf(bare) !== "std::vector") return undefined;
  return { value: machine.newObject(variable.place, { element, count: constant(0) }), type };
}

function executeBranches(machine: Machine, { subject, branches }: BranchesStatement): void {
  const chosenBy = subject && evaluate(machine, subject).value;
  // The labels are not kept, so a known subject rules out branches without telling which.
  const isDecided = chosenBy !== undefined && (integerOf(chosenBy) !== undefined || chosenBy.kind === "text");
  const paths = [...branches, undefined].map((branch) => () => executeNested(machine, branch));
  if (isDecided) machine.facts.doubts++;
  if (subject) machine.catching("break", () => machine.either(paths));
  else if (machine.isReachable) machine.either(paths);
  if (isDecided) machine.facts.doubts--;
}

function jump(machine: Machine, statement: JumpStatement): void {
  const result = statement.value && evaluate(machine, statement.value);
  if (statement.jump === "label") {
    machine.isReachable = true;
    machine.facts.isOutOfOrder = true;
    machine.spendOn(machine.frame.locals.size >> 2);
    for (const cell of machine.frame.locals.values()) {
      if (cell.value?.kind === "number") machine.memory.set(cell, unknownValue());
    }
  } else if (statement.jump === "goto" || statement.jump === "throw") machine.isReachable = false;
  else {
    if (result && statement.jump === "return") machine.frame.returned.push(result);
    machine.jump(statement.jump);
  }
}
