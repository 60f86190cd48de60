// The ways in which LWJGL allocates: `BufferUtils`, `MemoryUtil` and `MemoryStack`. All give direct buffers in the
// machine's byte order.
import type { Answer, Call, Interpreter } from "../../trace/library";
import { handlesIn, nullValue, type Value } from "../../trace/values";
import { isStaticCall, libraryClassOf } from "../java-lang";
import { arrayLength, blockOf, gathered } from "../collections/arrays";
import {
  addressOf,
  bufferIn,
  bufferValue,
  elementNames,
  elementTypeOf,
  nativeBuffer,
  type NioBuffer,
} from "../java-nio/buffers";

const stackValue: Value = { kind: "handle", sort: "stack", key: "stack", isData: true };

const staticAllocator = new RegExp(
  `^(?:create(${elementNames})Buffer|(?:mem(?:Alloc|Calloc)|stack[MC]alloc)(${elementNames})?)$`,
);
const stackAllocator = new RegExp(`^[mc]alloc(${elementNames})?$`);
const filler = /^(?:stack)?(byte|short|int|long|float|double|pointer)s$/i;
const encoder = /^(?:mem|stack)?(?:UTF8|ASCII)(?:Safe)?$/;

/** `stack.ints(1, 2)`, or with an array. */
function filled(call: Call, interpreter: Interpreter, name: string): NioBuffer {
  const kind = name.charAt(0).toUpperCase() + name.slice(1);
  const array = gathered(interpreter, elementTypeOf(kind), call.args);
  const buffer = nativeBuffer(interpreter, call, kind, arrayLength(interpreter, array));
  const { heap } = interpreter;
  const block = blockOf(interpreter, array);
  for (const [index, item] of (block ? heap.elementsOf(block) : []).entries())
    heap.store(heap.element(buffer.cell, index, item.type), heap.load(item));
  return buffer;
}

export function callAllocator(call: Call, interpreter: Interpreter): Answer {
  const { name, args, receiver, path } = call;
  const isOnStack =
    receiver !== undefined &&
    (handlesIn(receiver.value, "stack").length > 0 || libraryClassOf(interpreter, receiver) === "MemoryStack");
  const isStatic =
    isStaticCall(call) &&
    /(?:^|BufferUtils\.|MemoryUtil\.|MemoryStack\.)\w+$/.test(path) &&
    !/\.\w+$/.test(path.replace(/^.*(?:BufferUtils|MemoryUtil|MemoryStack)\./, ""));
  const [first, second] = args;
  if (isStaticCall(call) && /(?:^|\.)PointerBuffer\.allocateDirect$/.test(path) && first)
    return bufferValue(nativeBuffer(interpreter, call, "Pointer", first.value));
  if (!isOnStack && !isStatic) return undefined;
  if (isOnStack ? name === "push" : /^stack(?:Push|Get)$/.test(name)) return stackValue;
  if (encoder.test(name) && first && !bufferIn(interpreter, first)) return first.value;
  const allocator = (isOnStack ? stackAllocator : staticAllocator).exec(name);
  if (allocator && first) {
    // `memCalloc(count, size)`, but `stack.malloc(alignment, size)`.
    const capacity = !second
      ? first.value
      : isOnStack
        ? second.value
        : interpreter.calculate("*", first.value, second.value);
    return bufferValue(nativeBuffer(interpreter, call, allocator[1] ?? allocator[2] ?? "Byte", capacity));
  }
  const kind = isOnStack === !name.startsWith("stack") ? filler.exec(name)?.[1] : undefined;
  if (kind) return bufferValue(filled(call, interpreter, kind));
  const buffer = /^memAddress/.test(name) && !second ? bufferIn(interpreter, first) : undefined;
  if (buffer) return addressOf(interpreter, buffer).value;
  return name === "memFree" || name === "stackPop" || (isOnStack && /^(?:pop|close)$/.test(name))
    ? nullValue
    : undefined;
}
