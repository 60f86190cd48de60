// `std::vector` and its kin, and the methods of `std::array`. Elements are cells, the length is an attribute, and an
// iterator is a pointer to an element.
import { tracingLimits } from "../../base/limits/tracing";
import { constantOf, lengthOf } from "../../model/quantity";
import { scalar, type Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { indexOf } from "../../trace/locations";
import { bareOf, elementTypeOf, isPrimitive, libraryNameOf, pointerType, typeArgumentOf } from "../../trace/types";
import { integerOf, numberValue, optionsOf, pointerTo, unset, type Value } from "../../trace/values";
import { markShared } from "../opencl/host-memory";
import { isKernel } from "../opencl/wrapper-classes";
import { familyOf, libraryType, standardName, unknownResult } from "./classes";

function isSequence(type: Type | undefined): boolean {
  return familyOf(type) === "sequence" || bareOf(type)?.kind === "array";
}

function elementOf(type: Type | undefined): Type | undefined {
  return libraryNameOf(type) === "QStringList"
    ? libraryType("QString", [])
    : (elementTypeOf(type) ?? typeArgumentOf(type, 0));
}

const appenders: readonly string[] = ["push_back", "emplace_back"];

/** The element by which a list came to a length that is not a constant. */
const addedAtLength: WeakMap<Value, Cell> = new WeakMap();

class Sequence {
  readonly cell: Cell;
  private readonly element: Type | undefined;

  constructor(
    private readonly interpreter: Interpreter,
    private readonly operand: Operand,
  ) {
    const element = elementOf(operand.type);
    this.cell = interpreter.locate(operand);
    this.element = element && interpreter.program.complete(element, interpreter.frame.callable);
  }

  get length(): Value {
    const { heap } = this.interpreter;
    const bare = bareOf(this.operand.type);
    const declared = bare?.kind === "array" ? lengthOf(bare) : undefined;
    return declared && constantOf(declared) !== undefined
      ? numberValue(declared)
      : heap.load(heap.attribute(this.cell, "length"));
  }

  set length(value: Value) {
    this.interpreter.heap.store(this.interpreter.heap.attribute(this.cell, "length"), value);
  }

  /** A length that is one of several would make each element one of several. */
  private get end(): Value {
    const { length } = this;
    return length.kind === "choice" && length.options.length > 1
      ? this.interpreter.unknown("the length of a list is not known", undefined, [length])
      : length;
  }

  at(index: Value | number): Operand {
    const read = this.interpreter.read(this.interpreter.heap.element(this.cell, index, this.element), this.element);
    return { ...read, provenance: read.provenance ?? this.operand.provenance };
  }

  last(): Operand {
    const { cell, interpreter } = this;
    // The index of the element that was just added has no value that subtraction would give back.
    const known = addedAtLength.get(this.length);
    const latest = known?.parent === cell ? known : interpreter.heap.elementsOf(cell).at(-1);
    const added = integerOf(this.end) === undefined ? latest : undefined;
    return added?.path.step?.kind === "element" && !added.path.step.isExact
      ? interpreter.read(added)
      : this.at(interpreter.calculate("-", this.end, numberValue(1)));
  }

  pointer(index: Value | number): Operand {
    return {
      value: pointerTo(this.interpreter.heap.element(this.cell, index, this.element)),
      type: pointerType(this.element),
    };
  }

  pastTheEnd(): Operand {
    return this.pointer(this.end);
  }

  /** The cell of a new last element. */
  grow(): Cell {
    const { end, length } = this;
    const longer = (this.length = this.interpreter.calculate("+", length, numberValue(1)));
    const added = this.interpreter.heap.element(this.cell, end, this.element);
    if (integerOf(longer) === undefined) addedAtLength.set(longer, added);
    return added;
  }

  /**
   * Whether it is a member or a global that holds kernels, to which only the running function adds, and by names of its own.
   * Other functions then find each at the position that it gets in the first call.
   */
  startsEmpty(): boolean {
    const { cell, element, interpreter } = this;
    const { heap, program, frame } = interpreter;
    const { step, origin } = cell.path;
    if ((step?.kind !== "field" && step?.kind !== "global") || origin === "local" || frame.madeKernelAt > 0)
      return false;
    if (!isKernel({ value: unset, type: element }) || heap.attribute(cell, "length").isWritten) return false;
    const { callables, gap } = program.writersOf(step);
    const adding = callables.filter((one) => appenders.some((name) => program.mentions(one, name)));
    return !gap && adding.length === 1 && adding[0]?.family === frame.callable.family;
  }

  /** False if the position or the length is not known. */
  insert(position: Operand | undefined, item: Operand): boolean {
    const { interpreter } = this;
    const index = position ? (position.value.kind === "pointer" ? indexOf(position.value.cell) : undefined) : 0;
    const length = integerOf(this.length);
    if (index === undefined || length === undefined || length > tracingLimits.options.most) return false;
    const cellAt = (at: number): Cell => interpreter.heap.element(this.cell, at, this.element);
    this.grow();
    for (let at = length; at > index; at--) interpreter.heap.copy(cellAt(at), cellAt(at - 1));
    interpreter.assign(cellAt(index), item);
    return true;
  }

  /** Any element may now be that one too. */
  mix(item: Operand, place: Call["place"]): void {
    const index = this.interpreter.unknown("an element's position is not known", place);
    this.interpreter.assign(this.interpreter.heap.element(this.cell, index, this.element), item);
  }

  empty(): void {
    this.interpreter.heap.overwrite(this.cell, unset);
    this.length = numberValue(0);
  }

  fill(items: readonly Operand[]): void {
    this.empty();
    for (const item of items) this.interpreter.assign(this.grow(), item);
  }
}

function isCount({ type, value }: Operand): boolean {
  const kind = bareOf(type)?.kind;
  return kind === "scalar" || kind === "enum" || (!kind && (value.kind === "number" || value.kind === "symbol"));
}

/** As the constructor and `assign` do. */
function initialise(call: Call, interpreter: Interpreter, target: Operand): void {
  const sequence = new Sequence(interpreter, target);
  const { args, form, spread, place } = call;
  const [first, second] = args;
  const isCopy =
    first &&
    args.length === 1 &&
    familyOf(first.type) === "sequence" &&
    familyOf(elementOf(target.type)) !== "sequence";
  const isRange =
    first &&
    second &&
    args.length === 2 &&
    first.value.kind === "pointer" &&
    bareOf(elementOf(target.type))?.kind !== "pointer";
  if (isCopy || (first && form !== "braces" && args.length === 1 && familyOf(first.type) === "sequence")) {
    interpreter.heap.copy(sequence.cell, interpreter.locate(first));
  } else if (!spread && !isRange && (!first || form === "braces" || first.items)) {
    sequence.fill(form !== "braces" && first?.items ? first.items : args);
  } else if (first && isCount(first)) {
    sequence.empty();
    sequence.length = first.value;
    if (second && !isPrimitive(second.type)) sequence.mix(second, place);
  } else {
    const unknown = interpreter.unknown(
      "a list is filled at run time",
      place,
      args.map(({ value }) => value),
    );
    interpreter.heap.overwrite(sequence.cell, unknown);
    if (first && isRange) sequence.mix(interpreter.dereference(first), place);
  }
  const hasAllocator =
    typeArgumentOf(target.type, 1) !== undefined || libraryNameOf(target.type)?.endsWith("svm_vector");
  if (hasAllocator) markShared(interpreter, sequence.cell);
}

function query(call: Call, interpreter: Interpreter, sequence: Sequence): Answer {
  const [first] = call.args;
  const isQt = libraryNameOf(call.receiver?.type)?.startsWith("Q") === true;
  switch (call.name) {
    case "size":
    case "length":
    case "count":
      return first
        ? unknownResult(call, interpreter)
        : { value: sequence.length, type: scalar(isQt ? "int" : "size_t") };
    case "empty":
    case "isEmpty":
      return { value: interpreter.calculate("==", sequence.length, numberValue(0)), type: scalar("bool") };
    case "data":
    case "constData":
    case "begin":
    case "cbegin":
      return sequence.pointer(0);
    case "end":
    case "cend":
      return sequence.pastTheEnd();
    case "at":
    case "value":
    case "front":
    case "first":
      return sequence.at(first?.value ?? 0);
    case "back":
    case "last":
      return sequence.last();
    case "reserve":
    case "capacity":
    case "shrink_to_fit":
    case "contains":
    case "indexOf":
      return unknownResult(call, interpreter);
    default:
      return undefined;
  }
}

function change(call: Call, interpreter: Interpreter, sequence: Sequence, receiver: Operand): Answer {
  const { name, args, place } = call;
  const [first, second] = args;
  if (appenders.includes(name) && sequence.startsEmpty()) sequence.length = numberValue(0);
  if (name === "emplace_back") {
    const cell = sequence.grow();
    interpreter.construct(cell, args, call);
    return interpreter.read(cell);
  }
  const isInserted =
    name === "insert"
      ? second && args.length === 2 && !second.items && sequence.insert(first, second)
      : name === "push_front" && first && sequence.insert(undefined, first);
  if (isInserted) return unknownResult(call, interpreter);
  if (first && (name === "push_back" || (name === "append" && familyOf(first.type) !== "sequence")))
    interpreter.assign(sequence.grow(), first);
  else if (first && name === "swap") interpreter.heap.swap(sequence.cell, interpreter.locate(first));
  else if (name === "clear") sequence.empty();
  else if (name === "assign") initialise(call, interpreter, receiver);
  else if (name === "pop_back") sequence.length = interpreter.calculate("-", sequence.length, numberValue(1));
  else if (first && name === "resize") {
    sequence.length = first.value;
    if (second && !isPrimitive(second.type)) sequence.mix(second, place);
  } else {
    // The elements may have moved, so that any of them may be at any position.
    const before =
      interpreter.heap.elementsOf(sequence.cell).length > 0 &&
      sequence.at(interpreter.unknown("an element's position is not known", place));
    const added = /^(?:insert|push_front|prepend)$/.test(name) ? args.at(-1) : undefined;
    interpreter.heap.overwrite(sequence.cell, interpreter.unknown(`\`${name}\` changes the list`, place));
    for (const item of [before, added?.value.kind === "pointer" ? undefined : added])
      if (item) sequence.mix({ ...item, cell: undefined }, place);
  }
  return unknownResult(call, interpreter);
}

function isIterator({ type, value }: Operand): boolean {
  return (
    /iterator$/.test(libraryNameOf(type) ?? "") && optionsOf(value).some((option) => option.value.kind === "pointer")
  );
}

export const sequences: Library = {
  call(call, interpreter) {
    const { receiver, args } = call;
    const [first] = args;
    if (receiver && call.form !== "call") {
      if (familyOf(receiver.type) !== "sequence") return undefined;
      initialise(call, interpreter, receiver);
      return receiver;
    }
    if (receiver) {
      const sequence = isSequence(receiver.type) ? new Sequence(interpreter, receiver) : undefined;
      return sequence && (query(call, interpreter, sequence) ?? change(call, interpreter, sequence, receiver));
    }
    const isAccessor =
      first && isSequence(first.type) && /^(?:c?begin|c?end|data|size)$/.test(standardName(call.path) ?? "");
    return isAccessor ? query({ ...call, args: [] }, interpreter, new Sequence(interpreter, first)) : undefined;
  },

  operator(operator, [left, right], place, interpreter) {
    if (left && right && isIterator(left) && /^[+-]$/.test(operator)) {
      if (!isCount(right)) return undefined;
      const { cell } = interpreter.dereference({ value: left.value });
      const { parent, type } = cell ?? {};
      const from = cell && indexOf(cell);
      const index =
        from === undefined || familyOf(parent?.type) === "map"
          ? interpreter.unknown("an iterator's position is not known", place)
          : interpreter.calculate(operator, numberValue(from), right.value);
      return parent && { value: pointerTo(interpreter.heap.element(parent, index, type)), type: left.type };
    }
    if (left && !right && isIterator(left) && (operator === "*" || operator === "->")) {
      return interpreter.read(interpreter.heap.pointee(left.value));
    }
    if (!left || !right || familyOf(left.type) !== "sequence") return undefined;
    const sequence = new Sequence(interpreter, left);
    if (operator === "[]") return sequence.at(right.value);
    if (operator !== "<<" || familyOf(right.type) === "sequence") return undefined;
    interpreter.assign(sequence.grow(), right);
    return interpreter.read(sequence.cell, left.type);
  },

  iterate(container, interpreter) {
    if (familyOf(container.type) !== "sequence") return undefined;
    const sequence = new Sequence(interpreter, container);
    const length = integerOf(sequence.length);
    if (length !== undefined && length <= tracingLimits.items.most)
      return Array.from({ length }, (_, index) => sequence.at(index));
    return sequence.at(interpreter.unknown("the number of items is not known", container.place, [sequence.length]));
  },
};
