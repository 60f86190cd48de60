// The API's small structs: an image's format and description, and a sub-buffer's region. Their header is never read, so
// their members are named here. The bindings' classes for them are given the same members.
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { singleOf, type Value } from "../../trace/values";

const formatMembers: readonly string[] = ["image_channel_order", "image_channel_data_type"];
const descriptionMembers: readonly string[] = "image_type image_width image_height image_depth image_array_size".split(
  " ",
);

/** By the name of the struct or class. */
const members: ReadonlyMap<string, readonly string[]> = new Map([
  ["cl_image_format", formatMembers],
  ["ImageFormat", formatMembers],
  ["image_format", formatMembers],
  ["cl_image_desc", descriptionMembers],
  ["cl_buffer_region", ["origin", "size"]],
]);

/** From a constructor's arguments or a brace list. */
export function constructDescriptor({ name, receiver, args }: Call, { heap }: Interpreter): Answer {
  const names = members.get(name);
  const isCopy = args.length === 1 && args[0]?.name === undefined && args[0]?.value.kind !== "number";
  if (!names || !receiver?.cell || isCopy) return undefined;
  let next = 0;
  for (const argument of args) {
    if (argument.name !== undefined) next = names.includes(argument.name) ? names.indexOf(argument.name) : names.length;
    const member = names[next++];
    if (member) heap.store(heap.field(receiver.cell, member), argument.value);
  }
  return receiver;
}

/** A binding without structs has a method of each member's name, which sets it and returns the object. */
export function callSetter({ name, receiver, args }: Call, interpreter: Interpreter): Answer {
  const [value, more] = args;
  if (!receiver?.cell || !value || more || ![...formatMembers, ...descriptionMembers].includes(name)) return undefined;
  interpreter.heap.store(interpreter.heap.field(receiver.cell, name), value.value);
  return interpreter.addressOf(receiver.cell);
}

/** Reads the members of one that is given as itself, by its address, or as the first of an array. */
export function descriptorAt(
  interpreter: Interpreter,
  operand: Operand | undefined,
): (member: string) => Value | undefined {
  const { heap } = interpreter;
  let object = operand;
  for (let level = 0; level < 2 && object && singleOf(object.value)?.kind === "pointer"; level++)
    object = interpreter.dereference(object);
  // An object that a library made is known only by what was stored in it.
  const isOpaque = object?.value.kind === "unknown" && !object.cell?.children;
  const cell = object && isOpaque ? heap.pointee(object.value) : object?.cell;
  return (member) =>
    object?.items?.[formatMembers.indexOf(member)]?.value ?? (cell && heap.load(heap.field(cell, member)));
}
