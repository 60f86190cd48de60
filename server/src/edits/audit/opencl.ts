// OpenCL is the one place to which a struct's bytes may go. The sizes and offsets of such a call must follow the layout.
import type { Expression } from "../../model/syntax";
import { bareKindOf, type RecordType } from "../../model/types";
import { lanesOf } from "../../model/vectors";
import { withoutParentheses } from "../../model/walk";
import { checkBuffers } from "./buffers";
import { argumentsOf, type Invocation, nameOf, receiverOf } from "./callees";
import { argumentsFor } from "./calls";
import type { Flow } from "./flow";
import { noteFixedList } from "./lists";
import { type SizeValue, storageOf, type Value } from "./values";

/** Loaders put a prefix of their own on the C functions. */
const functions = /^(?:::)?(?:cl|__clew)(?:Create|Enqueue|SetKernel|SVM)[A-Z]|^(?:cl|(?:boost::)?compute)::/;
/** These are told by their names where the object's type is not known. */
const methods = /^(?:enqueue(?:Read|Write|Map|Unmap|Fill|Copy)\w+|enqueue_\w+|setArg|set_args?)$/;
const takesNoSize = /Unmap|unmap|SVMFree|SVMPointer|::(?:copy|fill)\w*$/;
const takesOffset = /(?:Read|Write|_read_|_write_)[Bb]uffer$/;
/** The host's memory comes after the size. */
const takesData = /(?:Read|Write|Create|::|^)Buffer$|_(?:read|write)_buffer$|[Ss]et_?(?:Kernel)?[Aa]rg$/;
const makesBuffer = /(?:Create|::|^)Buffer$/;
/** These take none of the host's memory. An offset comes before the size, and in a copy two do. */
const takesRange = /(?:Map|Copy|Fill|_(?:map|copy|fill)_)[Bb]uffer$/;

/** They lay the bytes out by numbers of their own, or share them with another API. */
export const reshapes: RegExp = /Image|_image|Rect$|_rect$|From(?:E?GL|D3D|DX)|BufferGL|NativeKernel/;
const fills = /Fill(?:Buffer)?$|_fill(?:_buffer)?$/;

/** A project may keep its own copy of the C++ bindings under any name. */
export function isOfBindings({ within }: RecordType): boolean {
  return within === "cl::";
}

export function isOpenClCall(flow: Flow, call: Invocation): boolean {
  const receiver = receiverOf(flow, call);
  if (receiver?.kind === "library") return receiver.role === "handle";
  if (receiver?.kind === "record" && isOfBindings(receiver)) return true;
  const isMethod = call.kind === "call" && call.callee.kind === "member";
  return functions.test(nameOf(call)) || (isMethod && methods.test(nameOf(call)));
}

export function isMapping(flow: Flow, call: Invocation): boolean {
  return isOpenClCall(flow, call) && /MapBuffer$|map_buffer$|SVMAlloc$/.test(nameOf(call));
}

export function hasSize(flow: Flow, call: Invocation): boolean {
  return argumentsOf(call).some(({ value }) => flow.isSize(value));
}

/** It is zero or follows the layout, here or in each call of the wrapper that it is a parameter of. */
function isSteadyOffset(flow: Flow, offset: Expression | undefined, seen: readonly Expression[] = []): boolean {
  if (!offset || seen.includes(offset)) return false;
  if (flow.constantOf(offset) === 0) return true;
  const given = argumentsFor(flow, offset, ["object", "bytes", "size"]);
  return given ? given.every((each) => isSteadyOffset(flow, each, [...seen, offset])) : flow.has(offset, "size");
}

/** The memory that is not the struct's, here or in each call of the wrapper that gives the struct's size with it. */
function otherMemoryIn(flow: Flow, data: Expression, seen: readonly Expression[] = []): Expression[] {
  const node = withoutParentheses(data);
  if (node.kind === "cast") return otherMemoryIn(flow, node.operand, seen);
  const isNull = node.kind === "literal" || (node.kind === "name" && !storageOf(node));
  if (isNull || seen.includes(node) || lanesOf(node.type)) return [];
  const given = argumentsFor(flow, node, ["size"]);
  if (given) return given.flatMap((each) => otherMemoryIn(flow, each, [...seen, node]));
  return flow.has(node, "object", "bytes", "size", "member") ? [] : [node];
}

export function noteReshaped(flow: Flow, call: Invocation): void {
  flow.depend("bytes", `\`${nameOf(call)}\` works on the bytes of ${flow.subject.name}`, call.place);
}

/** A pattern fills any layout alike if it is the struct, one byte, or zero. */
function isSteadyPattern(flow: Flow, call: Invocation): boolean {
  const args = argumentsOf(call).map((item) => item.value);
  const isOfC = call.kind === "call" && call.callee.kind === "name";
  const [given, size] = isOfC ? args.slice(2) : args.slice(1, 2);
  if (!given || flow.has(given, "object", "bytes") || flow.constantOf(size) === 1) return true;
  const pattern = given.kind === "unary" && given.operator === "&" ? given.operand : given;
  const storage = storageOf(pattern);
  const values = storage ? flow.storesTo(storage) : [pattern];
  const isZero = (value: Expression): boolean =>
    value.kind === "literal" ? Number(value.value) === 0 : flow.constantOf(value) === 0;
  return values.length > 0 && values.every(isZero);
}

/** The size follows the layout, so the memory and the offsets that go with it must too. */
export function passSizeToOpenCl(flow: Flow, call: Invocation, index: number, { holder }: SizeValue): void {
  const args = argumentsOf(call).map((item) => item.value);
  const name = nameOf(call);
  if (reshapes.test(name)) return noteReshaped(flow, call);
  // In a read or a write the offset comes before the size, which a plain number may give.
  const isOffset = takesOffset.test(name) && bareKindOf(args[index + 1]?.type) === "scalar";
  const next = takesData.test(name) ? args.slice(index + 1, index + 3)[Number(isOffset)] : undefined;
  const data = /SVMMemcpy$|svm_memcpy$/.test(name) ? args.slice(index - 2, index) : next ? [next] : [];
  if (call.kind === "call" && isMapping(flow, call)) flow.pass(call, { kind: "bytes", holder });
  flow.later("check", () => {
    if (makesBuffer.test(name)) checkBuffers(flow, call);
    for (const { place } of data.flatMap((one) => otherMemoryIn(flow, one))) {
      flow.depend("bytes", `\`${name}\` is given the size of \`${holder.name}\` for other bytes`, place);
    }
    if (fills.test(name) && !isSteadyPattern(flow, call)) noteReshaped(flow, call);
    if (!takesRange.test(name) || args.slice(index + 1).some((later) => flow.has(later, "size"))) return;
    const offsets = args.slice(index - (/copy/i.test(name) ? 2 : 1), index);
    if (!offsets.every((offset) => isSteadyOffset(flow, offset))) noteCounted(flow, call, "offset");
    checkBuffers(flow, call);
  });
}

export function passToOpenCl(flow: Flow, call: Invocation, index: number, value: Value): void {
  const args = argumentsOf(call).map((item) => item.value);
  const name = nameOf(call);
  const [size, offset] = [args[index - 1], args[index - 2]];
  if (reshapes.test(name) && value.kind !== "member") return noteReshaped(flow, call);
  if (value.kind === "member") {
    const count = flow.constantOf(size);
    if (count === undefined || count > value.room) flow.lose(value, `is passed to \`${name}\``, call.place);
    return;
  }
  for (const list of args.filter(({ kind }) => kind === "list")) if (value.kind === "object") noteFixedList(flow, list);
  const kind = value.kind === "object" ? flow.subject.bare(value.type).kind : value.kind;
  if (kind !== "pointer" && kind !== "array" && kind !== "bytes") return;
  flow.later("check", () => {
    const isRange = flow.has(size, "object") || flow.has(args[index + 1], "object");
    const isByValue = /^set_?[Aa]rgs?$/.test(name) && args.length === 2;
    if (isRange || isByValue || takesNoSize.test(name)) return;
    const isInPlace = !takesOffset.test(name) || isSteadyOffset(flow, offset);
    if (!hasSize(flow, call) || (takesOffset.test(name) && !flow.isSize(size))) noteCounted(flow, call, "size");
    else if (!isInPlace) noteCounted(flow, call, "offset");
    checkBuffers(flow, call);
  });
}

export function noteCounted(flow: Flow, call: Invocation, what: "size" | "offset"): void {
  const reason = `the ${what} that \`${nameOf(call)}\` is given is not taken from ${flow.subject.name}`;
  flow.depend(what === "size" ? "size" : "bytes", reason, call.place);
}
