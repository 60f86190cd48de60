// `std::pair` and `std::tuple`, and `std::get`, which also serves structured bindings. A pair has the members `first` and
// `second`; a tuple has elements.
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, typeArgumentOf } from "../../trace/types";
import { numberValue, pointerTo } from "../../trace/values";
import { familyOf, libraryType, standardName } from "./classes";

function referentOf(type: Type | undefined): Type | undefined {
  const bare = bareOf(type);
  return bare?.kind === "pointer" && bare.isReference ? bare.to : undefined;
}

/** A reference among the parts is kept as a pointer. */
function cellOf({ heap }: Interpreter, whole: Cell, type: Type | undefined, position: number): Cell {
  const bare = bareOf(type);
  const field = bare?.kind === "record" ? bare.fields[position] : undefined;
  if (field) return heap.field(whole, field.name, field.type, type);
  const part = elementTypeOf(type) ?? typeArgumentOf(type, position);
  const known = bareOf(part) && part;
  return familyOf(type) === "pair"
    ? heap.field(whole, position === 0 ? "first" : "second", known, type)
    : heap.element(whole, position, known);
}

export function partOf(interpreter: Interpreter, whole: Operand, position: number): Operand {
  const read = interpreter.read(cellOf(interpreter, interpreter.locate(whole), whole.type, position));
  const part = referentOf(read.type) ? interpreter.dereference(read) : read;
  return { ...part, provenance: part.provenance ?? whole.provenance };
}

function fill(interpreter: Interpreter, whole: Cell, type: Type | undefined, parts: readonly Operand[]): Operand {
  const { heap } = interpreter;
  for (const [position, part] of parts.entries()) {
    const cell = cellOf(interpreter, whole, type, position);
    if (referentOf(cell.type)) heap.store(cell, pointerTo(interpreter.locate(part)));
    else interpreter.assign(cell, part);
    cell.provenance = part.provenance;
  }
  heap.store(heap.attribute(whole, "length"), numberValue(parts.length));
  return interpreter.read(whole, type);
}

function make({ name, args }: Call, interpreter: Interpreter): Operand {
  const areReferences = name === "tie" || name === "forward_as_tuple";
  const types = args.map(({ type }): Type | undefined => {
    const element = bareOf(type)?.kind === "array" ? elementTypeOf(type) : undefined;
    if (areReferences && type) return { kind: "pointer", to: type, isReference: true };
    return element ? { kind: "pointer", to: element } : type;
  });
  const type = libraryType(name === "make_pair" ? "std::pair" : "std::tuple", types);
  return fill(interpreter, interpreter.heap.allocate(type), type, args);
}

function partsOf(interpreter: Interpreter, whole: Operand): Operand[] {
  const bare = bareOf(whole.type);
  const count = bare?.kind === "library" || bare?.kind === "incomplete" ? (bare.args?.length ?? 0) : 0;
  return Array.from({ length: count }, (_, position) => partOf(interpreter, whole, position));
}

function isTuple(type: Type | undefined): boolean {
  return familyOf(type) === "pair" || familyOf(type) === "tuple";
}

function freeFunction(call: Call, interpreter: Interpreter): Answer {
  const [[first, second], [position]] = [call.args, call.typeArguments];
  switch (standardName(call.path)) {
    case "make_pair":
    case "make_tuple":
    case "tie":
    case "forward_as_tuple":
      return call.spread ? undefined : make(call, interpreter);
    case "get":
      return first && typeof position === "bigint" ? partOf(interpreter, first, Number(position)) : undefined;
    case "apply":
      return first && second && isTuple(second.type)
        ? interpreter.invoke(first, partsOf(interpreter, second), call)
        : undefined;
    default:
      return undefined;
  }
}

export const tuples: Library = {
  call(call, interpreter) {
    const { receiver, args } = call;
    if (!receiver) return freeFunction(call, interpreter);
    if (call.form === "call" || !receiver.cell || !isTuple(receiver.type)) return undefined;
    const [first] = args;
    const parts = first && args.length === 1 && isTuple(first.type) ? partsOf(interpreter, first) : args;
    return fill(interpreter, receiver.cell, receiver.type, parts);
  },

  member(object, name, _, interpreter) {
    const isPart = familyOf(object.type) === "pair" && (name === "first" || name === "second");
    return isPart ? partOf(interpreter, object, Number(name === "second")) : undefined;
  },

  /** `std::tie(a, b) = f()` stores through its references. */
  operator(operator, [target, source], _, interpreter) {
    if (operator !== "=" || !target || !source || !isTuple(target.type) || !referentOf(typeArgumentOf(target.type, 0)))
      return undefined;
    for (const [position, { cell }] of partsOf(interpreter, target).entries()) {
      if (cell) interpreter.assign(cell, partOf(interpreter, source, position));
    }
    return target;
  },
};
