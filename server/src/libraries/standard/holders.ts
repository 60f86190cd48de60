// Classes that hold one object. A smart pointer's value is its pointer. An optional or a future has the object as a part.
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, libraryNameOf, pointerType, typeArgumentOf } from "../../trace/types";
import { nullValue, pointerTo } from "../../trace/values";
import { familyOf, libraryType, standardName, unknownResult } from "./classes";

function heldType(interpreter: Interpreter, holder: Type | undefined): Type | undefined {
  const type = typeArgumentOf(holder, 0);
  return (
    type &&
    interpreter.program.complete(
      elementTypeOf(bareOf(type)?.kind === "array" ? type : undefined) ?? type,
      interpreter.frame.callable,
    )
  );
}

/** A class such as `unique_ptr<_cl_kernel, Release>` holds the handle itself, whose type its argument does not name. */
function rawPointer(interpreter: Interpreter, { value, type, provenance }: Operand): Operand {
  const held = heldType(interpreter, type);
  const isOpaque =
    bareOf(held) === undefined ||
    /^_cl_|remove_pointer/.test(bareOf(held)?.kind === "incomplete" ? (libraryNameOf(held) ?? "") : "");
  return { value, type: isOpaque ? undefined : pointerType(held), provenance };
}

function make(call: Call, interpreter: Interpreter, written: Type): Operand {
  const { heap } = interpreter;
  const type = interpreter.program.complete(written, interpreter.frame.callable);
  const pointer = libraryType(call.name === "make_shared" ? "std::shared_ptr" : "std::unique_ptr", [type]);
  const [bare, count] = [bareOf(type), call.args[0]];
  const object = heap.allocate(type);
  if (bare?.kind !== "array") interpreter.construct(object, call.args, call);
  else if (count) heap.store(heap.attribute(object, "length"), count.value);
  return { value: pointerTo(bare?.kind === "array" ? heap.element(object, 0, bare.element) : object), type: pointer };
}

function pointerMethod(call: Call, interpreter: Interpreter, pointer: Operand): Answer {
  const [first] = call.args;
  const cell = interpreter.locate(pointer);
  if (call.form !== "call") return first?.value ?? nullValue;
  if (/^(?:get|data|release|take)$/.test(call.name)) return rawPointer(interpreter, pointer);
  if (call.name === "lock")
    return { value: pointer.value, type: libraryType("std::shared_ptr", [typeArgumentOf(pointer.type, 0)]) };
  if (call.name === "reset" || call.name === "clear") interpreter.heap.store(cell, first?.value ?? nullValue);
  else if (call.name === "swap" && first) interpreter.heap.swap(cell, interpreter.locate(first));
  return unknownResult(call, interpreter);
}

function contentsOf(interpreter: Interpreter, box: Operand): Cell {
  const type = heldType(interpreter, box.type);
  return interpreter.heap.attribute(interpreter.locate(box), "contents", bareOf(type) && type);
}

/** A new optional or future that holds the operand. */
export function boxed(interpreter: Interpreter, contents: Operand, type: Type): Operand {
  const box = interpreter.read(interpreter.heap.allocate(type));
  interpreter.assign(contentsOf(interpreter, box), contents);
  return box;
}

function isEmptyMark({ value }: Operand): boolean {
  return value.kind === "symbol" && /(?:nullopt|none)$/.test(value.path);
}

function boxMethod(call: Call, interpreter: Interpreter, box: Operand): Answer {
  const { name, args } = call;
  const [first] = args;
  const cell = contentsOf(interpreter, box);
  if (call.form !== "call" && first && familyOf(first.type) === "box") return first;
  if (call.form !== "call" || name === "emplace") {
    if (name === "emplace" || (first && !isEmptyMark(first))) interpreter.construct(cell, args, call);
    return name === "emplace" ? interpreter.read(cell) : box;
  }
  if (name === "value" || name === "get") return interpreter.read(cell);
  if (name === "share") return box;
  if (name === "get_future") return { ...box, type: libraryType("std::future", [typeArgumentOf(box.type, 0)]) };
  if (name === "set_value" && first) interpreter.assign(cell, first);
  if (name === "value_or" && first)
    return { value: interpreter.anyOf([interpreter.heap.load(cell), first.value]), type: cell.type };
  return unknownResult(call, interpreter);
}

export const holders: Library = {
  call(call, interpreter) {
    const { receiver, args, typeArguments } = call;
    const [[first], [type]] = [args, typeArguments];
    if (receiver) {
      const family = familyOf(receiver.type);
      return family === "pointer"
        ? pointerMethod(call, interpreter, receiver)
        : family === "box"
          ? boxMethod(call, interpreter, receiver)
          : undefined;
    }
    const name = standardName(call.path) ?? "";
    if (/^make_(?:shared|unique)(?:_for_overwrite)?$/.test(name) && typeof type === "object")
      return make(call, interpreter, type);
    if (name.endsWith("_pointer_cast") && first && typeof type === "object")
      return { value: first.value, type: libraryType("std::shared_ptr", [type]) };
    return name === "make_optional" && first
      ? boxed(interpreter, first, libraryType("std::optional", [first.type]))
      : undefined;
  },

  operator(operator, [holder, index], _, interpreter) {
    const family = familyOf(holder?.type);
    const isAccess = operator === "->" || (operator === "*" && !index);
    if (holder && family === "box" && isAccess) return interpreter.read(contentsOf(interpreter, holder));
    if (!holder || family !== "pointer" || (!isAccess && operator !== "[]")) return undefined;
    const first = interpreter.dereference({ ...holder, type: pointerType(heldType(interpreter, holder.type)) });
    const block = index && first.cell?.isElement ? first.cell.parent : undefined;
    return block && index ? interpreter.read(interpreter.heap.element(block, index.value, first.type)) : first;
  },

  convert(operand, to, interpreter) {
    if (
      familyOf(to) !== "box" ||
      familyOf(operand.type) === "box" ||
      (!bareOf(operand.type) && operand.value.kind === "unknown")
    )
      return undefined;
    return boxed(interpreter, operand, to);
  },
};
