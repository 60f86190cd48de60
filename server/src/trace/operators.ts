// Operators and assignments: a library's model comes first, then the class's own operator, then the built-in meaning.
import type { Place } from "../base/source";
import type * as Ir from "../model/ir";
import { scalar, type Type } from "../model/types";
import { callMethod, callOperator } from "./calls";
import { evaluateAt } from "./expressions";
import type { Operand } from "./library";
import {
  classOf,
  containerOf,
  decay,
  dereference,
  fieldOf,
  indexOf,
  isClass,
  objectOf,
  offsetPointer,
  partProvenance,
  readElement,
} from "./locations";
import type { Machine } from "./machine";
import { assign, convert } from "./objects";
import { withCell, withPlace, withProvenance } from "./operands";
import { bareOf, commonNumber, elementTypeOf, isPrimitive, isReal } from "./types";
import { anyReal, handlesIn, numberValue, pointerTo, type Value } from "./values";

const comparisons: ReadonlySet<string> = new Set(["<", "<=", ">", ">=", "==", "!="]);

export function overloaded(
  machine: Machine,
  operator: string,
  operands: readonly Operand[],
  place: Place,
): Operand | undefined {
  if (operands.every(({ type }) => isPrimitive(type))) return undefined;
  const answer = machine.ask((library) => library.operator?.(operator, operands, place, machine));
  if (answer) return answer;
  const hasClass = operands.some(({ type, cell }, index) =>
    isClass(machine, type ?? (index === 0 ? cell?.type : undefined)),
  );
  return hasClass ? callOperator(machine, operator, operands, place) : undefined;
}

function resultType(operator: string, leftType: Type | undefined, rightType: Type | undefined): Type | undefined {
  if (comparisons.has(operator)) return leftType && scalar("bool");
  return operator === "<<" || operator === ">>"
    ? commonNumber(leftType, scalar("int"))
    : commonNumber(leftType, rightType);
}

/** The indices of two pointers or iterators into one container. A length that other functions set may yet change. */
function positionsOf(
  { heap }: Machine,
  { value: a, type }: Operand,
  { value: b }: Operand,
): [Value, Value] | undefined {
  if (a.kind !== "pointer" || b.kind !== "pointer" || !a.cell.parent || a.cell.parent !== b.cell.parent)
    return undefined;
  // A pointer that was cast counts in other units.
  const unit = bareOf(elementTypeOf(type));
  if (unit?.kind === "scalar" && unit !== bareOf(a.cell.type)) return undefined;
  const [first, second] = [indexOf(a.cell), indexOf(b.cell)];
  if (first === undefined || second === undefined) return undefined;
  const length = heap.load(heap.attribute(a.cell.parent, "length"));
  return length.kind === "choice" ? undefined : [numberValue(first), numberValue(second)];
}

function combine(machine: Machine, operator: string, leftOperand: Operand, rightOperand: Operand): Operand {
  const left = decay(machine, leftOperand);
  const right = decay(machine, rightOperand);
  const provenance = left.provenance ?? right.provenance;
  const isMoved =
    bareOf(left.type)?.kind === "pointer" && bareOf(right.type)?.kind !== "pointer" && left.value.kind !== "text";
  if (isMoved && (operator === "+" || operator === "-")) {
    const offset = operator === "+" ? right.value : machine.calculate("-", numberValue(0), right.value);
    return { value: offsetPointer(machine, left, offset), type: left.type, provenance };
  }
  const positions = operator === "-" || comparisons.has(operator) ? positionsOf(machine, left, right) : undefined;
  if (positions)
    return { value: machine.calculate(operator, ...positions), type: scalar(operator === "-" ? "ptrdiff_t" : "bool") };
  const type = resultType(operator, left.type, right.type);
  // No index, size or name depends on the value of a floating-point number, and numerical code has many.
  return { value: isReal(type) ? anyReal : machine.calculate(operator, left.value, right.value), type, provenance };
}

export function evaluateBinary(machine: Machine, node: Ir.Binary): Operand {
  const left = evaluateAt(machine, node.left);
  const right = evaluateAt(machine, node.right);
  return overloaded(machine, node.operator, [left, right], node.place) ?? combine(machine, node.operator, left, right);
}

/** A counter that nothing has set is one that was cleared with its struct. */
function orZero(operand: Operand): Operand {
  const isBlank = operand.value.kind === "unset" && operand.cell?.path.step?.kind === "field";
  return isBlank && bareOf(operand.type)?.kind === "scalar" ? { ...operand, value: numberValue(0) } : operand;
}

export function evaluateElement(machine: Machine, node: Ir.Element): Operand {
  const [written, index] = [evaluateAt(machine, node.object), orZero(evaluateAt(machine, node.index))];
  const element = elementAt(machine, written, index, node.place);
  // Only the index can tell which of a table's kernels is meant.
  if (index.value.kind === "unknown" && !index.value.isWidened && handlesIn(element.value)[1]?.isTracked)
    for (const kind of ["caller", "writers"] as const) machine.demand(index.value, "required", kind);
  return element;
}

function elementAt(machine: Machine, written: Operand, index: Operand, place: Place): Operand {
  // A handle may stand for the element that it numbers, in a table of any kind.
  const numbered =
    bareOf(index.type)?.kind === "scalar" && handlesIn(index.value).length > 0
      ? machine.ask((library) => library.operator?.("[]", [written, index], place, machine))
      : undefined;
  if (numbered) return numbered;
  if (bareOf(written.type)?.kind === "pointer") return readElement(machine, written, index);
  const object = written.type ? written : withPlace(containerOf(machine, written), written.place);
  const answer = bareOf(object.type)?.kind === "array" ? undefined : overloaded(machine, "[]", [object, index], place);
  return answer ? withProvenance(answer, answer.provenance ?? object.provenance) : readElement(machine, object, index);
}

/** A constructor's first store to a reference member binds it, and a property's setter does the storing itself. */
function evaluateTarget(machine: Machine, { target, operator, place }: Ir.Store, source: Operand): Operand | "bound" {
  if (target.kind !== "member") return evaluateAt(machine, target);
  const written = evaluateAt(machine, target.object);
  if (written.value.kind === "symbol") return { value: written.value };
  const object = objectOf(machine, written, target.isArrow === true, target.place);
  const answer = machine.ask((library) => library.member?.(object, target.name, target.namePlace, machine));
  if (answer?.cell) return answer;
  const owner = classOf(machine, object);
  const meaning = bareOf(owner) && machine.program.memberOf(owner, target.name);
  if (meaning?.kind === "getter" && meaning.setter) {
    const old = (): Operand => callMethod(machine, meaning.callable, object, [], target.place);
    callMethod(machine, meaning.setter, object, [operator ? combine(machine, operator, old(), source) : source], place);
    return "bound";
  }
  const { cell, type, isReference } = fieldOf(machine, object, target.name);
  if (!isReference)
    return { value: machine.heap.load(cell), type, cell, place: target.place, provenance: partProvenance(object) };
  if (cell.value || !machine.frame.callable.isConstructor) return dereference(machine, machine.read(cell));
  machine.heap.store(cell, pointerTo(machine.locate(source)));
  return "bound";
}

export function evaluateStore(machine: Machine, node: Ir.Store): Operand {
  const source = evaluateAt(machine, node.value);
  const found = evaluateTarget(machine, node, source);
  if (found === "bound") return source;
  const { operator = "" } = node;
  const target = operator === "+" ? orZero(found) : found;
  const isCopy = operator === "" && (!target.type || isSameType(machine, source.type, target.type));
  const answer =
    isPrimitive(target.type) || isCopy ? undefined : overloaded(machine, `${operator}=`, [target, source], node.place);
  if (answer) return answer;
  const result =
    operator === ""
      ? source
      : (overloaded(machine, operator, [target, source], node.place) ?? combine(machine, operator, target, source));
  if (!target.cell) return convert(machine, result, target.type);
  // An untyped variable holds a pointer to its object, which must not take the variable's place.
  assign(machine, target.cell, target.type ? result : withCell(result, result.type && result.cell), target.type);
  const { value, type, cell, provenance } = target;
  return node.yieldsOldValue
    ? { value, type, provenance, wasReadFrom: cell }
    : { value: machine.heap.load(target.cell), type, cell, provenance: provenance ?? source.provenance };
}

/** An assignment operator of the program's own hands on the same handles as a plain copy would. */
function isSameType(machine: Machine, from: Type | undefined, to: Type): boolean {
  return isClass(machine, from) && isClass(machine, to) && machine.program.derivesFrom(from, to);
}
