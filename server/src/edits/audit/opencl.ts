// OpenCL is the one place to which a struct's bytes may go. The sizes and offsets of such a call must follow the layout.
import type { Expression } from "../../model/syntax";
import { withoutParentheses } from "../../model/walk";
import { argumentsOf, type Invocation, isPattern, nameOf, receiverOf } from "./callees";
import type { Flow } from "./flow";
import { noteFixedList } from "./lists";
import { storageOf, type Value } from "./values";

/** Loaders put a prefix of their own on the C functions. */
const functions = /^(?:::)?(?:cl|__clew)(?:Create|Enqueue|SetKernel|SVM)[A-Z]|^(?:cl|(?:boost::)?compute)::/;
/** These are told by their names where the object's type is not known. */
const methods = /^(?:enqueue(?:Read|Write|Map|Unmap|Fill|Copy)\w+|enqueue_\w+|setArg|set_args?)$/;
const takesNoSize = /Unmap|unmap|SVMFree|SVMPointer|::(?:copy|fill)\w*$/;
const takesOffset = /(?:Read|Write|_read_|_write_)[Bb]uffer$/;

export function isOpenClCall(flow: Flow, call: Invocation): boolean {
  const receiver = receiverOf(flow, call);
  if (receiver?.kind === "library") return receiver.role === "handle";
  const isMethod = call.kind === "call" && call.callee.kind === "member";
  return functions.test(nameOf(call)) || (isMethod && methods.test(nameOf(call)));
}

export function isMapping(flow: Flow, call: Invocation): boolean {
  return isOpenClCall(flow, call) && /MapBuffer$|map_buffer$|SVMAlloc$/.test(nameOf(call));
}

export function hasSize(flow: Flow, call: Invocation): boolean {
  return argumentsOf(call).some(({ value }) => flow.has(value, "size"));
}

export function passToOpenCl(flow: Flow, call: Invocation, index: number, value: Value): void {
  const args = argumentsOf(call).map((item) => item.value);
  const name = nameOf(call);
  const [size, offset] = [args[index - 1], args[index - 2]];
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
    const isInPlace = !takesOffset.test(name) || flow.constantOf(offset) === 0 || flow.has(offset, "size");
    if (!hasSize(flow, call) || (takesOffset.test(name) && !flow.has(size, "size"))) noteCounted(flow, call, "size");
    else if (!isInPlace) noteCounted(flow, call, "offset");
    checkBuffers(flow, call);
  });
}

function noteCounted(flow: Flow, call: Invocation, what: "size" | "offset"): void {
  const reason = `the ${what} that \`${nameOf(call)}\` is given is not taken from ${flow.subject.name}`;
  flow.depend(what === "size" ? "size" : "bytes", reason, call.place);
}

/** A buffer that the struct is copied to or from must be made with its size too. */
export function checkBuffers(flow: Flow, call: Invocation): void {
  const isBuffer = ({ type }: Expression): boolean => {
    const bare = type && flow.subject.bare(type);
    return bare?.kind === "library" && /^(?:cl_mem|cl::Buffer|boost::compute::buffer)$/.test(bare.name);
  };
  for (const { value } of argumentsOf(call)) {
    const storage = isBuffer(value) ? storageOf(value) : undefined;
    if (!storage || !flow.isFirst(storage.key, "buffer")) continue;
    const made = flow
      .storesTo(storage)
      .filter((each) => !isPattern(flow.routineOf(each)))
      .map(withoutParentheses);
    flow.later("check", () => {
      for (const each of made) {
        if ((each.kind !== "call" && each.kind !== "construct") || !isOpenClCall(flow, each)) continue;
        const isFilled = each.args.some((item) => flow.has(item.value, "object"));
        if (each.args.length > 1 && !isFilled && !hasSize(flow, each)) noteCounted(flow, each, "size");
      }
    });
  }
}
