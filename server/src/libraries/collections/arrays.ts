// Arrays that are objects. A variable holds a pointer to the first element, and the length is an attribute of the block around it.
import { intrinsics } from "../../languages/linking/intrinsics";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, isVoid, pointerType } from "../../trace/types";
import { numberValue, pointerTo, type Value } from "../../trace/values";
import { putItem, setLength } from "./lists";

/** False for an object of a class, which a variable points at too. */
export function isArray({ type, value }: Operand): boolean {
  const bare = bareOf(type);
  if (bare) return bare.kind === "pointer" && bareOf(bare.to)?.kind !== "incomplete";
  return value.kind === "pointer" && value.cell.isElement && value.cell.type?.kind !== "incomplete";
}

/** The block that holds an array's elements. */
export function blockOf(interpreter: Interpreter, array: Operand): Cell | undefined {
  const { heap } = interpreter;
  const first = heap.pointee(array.value, elementTypeOf(array.type));
  const options = first.aliases ?? [{ guard: [], value: first }];
  const blocks = options.flatMap(({ guard, value }) => (value.parent ? [{ guard, value: value.parent }] : []));
  return blocks.length === options.length ? heap.oneOf(blocks) : undefined;
}

export function arrayLength(interpreter: Interpreter, array: Operand): Value {
  const { heap } = interpreter;
  const block = blockOf(interpreter, array);
  const length = block && heap.load(heap.attribute(block, "length"));
  return length && length.kind !== "unset"
    ? length
    : interpreter.unknown("the array's length is not known", array.place, [array.value]);
}

/** Without an element type, each item keeps its own. */
export function newArray(interpreter: Interpreter, element: Type | undefined, items: readonly Operand[]): Operand {
  const { heap } = interpreter;
  const block = heap.allocate(element && { kind: "array", element, length: items.length });
  for (const [index, item] of items.entries()) putItem(interpreter, block, index, interpreter.convert(item, element));
  setLength(interpreter, block, numberValue(items.length));
  return { value: pointerTo(heap.element(block, 0, element)), type: pointerType(element) };
}

/** What a parameter such as `float... values` holds, for these arguments. One may be the array itself. */
export function gathered(interpreter: Interpreter, element: Type | undefined, args: readonly Operand[]): Operand {
  const [only, second] = args;
  const depthOf = (type: Type | undefined): number =>
    bareOf(type)?.kind === "pointer" ? 1 + depthOf(elementTypeOf(type)) : 0;
  const isWhole =
    only &&
    !second &&
    isArray(only) &&
    (element ? depthOf(only.type) > depthOf(element) : bareOf(elementTypeOf(only.type))?.kind !== "scalar");
  return isWhole ? only : newArray(interpreter, element, args);
}

export function typeArgument({ typeArguments: [type] }: Call): Type | undefined {
  return typeof type === "object" && !isVoid(type) ? type : undefined;
}

export function callArrayIntrinsic(call: Call, interpreter: Interpreter): Answer {
  const [first] = call.args;
  switch (call.path) {
    case intrinsics.array:
      return newArray(interpreter, typeArgument(call), call.args);
    case intrinsics.gathered: {
      const { call: outer, procedure } = interpreter.frame;
      const position = (procedure?.parameters.length ?? 1) - 1;
      if (!outer) return first && { value: first.value, type: pointerType(typeArgument(call)) };
      const args = outer.args
        .slice(position)
        .map((argument): Operand => ({ ...argument, provenance: { call: outer, argument, role: "argument" } }));
      return gathered(interpreter, typeArgument(call), args);
    }
    case intrinsics.items: {
      const block = first && isArray(first) ? blockOf(interpreter, first) : undefined;
      const element = elementTypeOf(first?.type);
      return block
        ? {
            value: { kind: "unset" },
            cell: block,
            type: { kind: "array", element: element ?? { kind: "opaque", name: "void" }, length: undefined },
          }
        : first;
    }
    default:
      return undefined;
  }
}
