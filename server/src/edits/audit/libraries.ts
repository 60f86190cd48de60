// What the C library does with the struct, its size, and pointers into it.
import type { Expression } from "../../model/syntax";
import type { RecordType, Type } from "../../model/types";
import { withoutParentheses } from "../../model/walk";
import { argumentsOf, type Invocation, nameOf } from "./callees";
import type { Flow } from "./flow";
import { passMemberPointer } from "./member-pointers";
import { isOpenClCall, passSizeToOpenCl, passToOpenCl } from "./opencl";
import { allocatorOf, checkOrigin } from "./origins";
import { pointerTo, type Value, variableStorage } from "./values";

const releases = /^(?:free|_aligned_free|_mm_free|assert|prefetch|__builtin_prefetch)$/;
/** What these give depends on every byte. */
const readsBytes = /^(?:memcmp|f?read|f?write|p(?:read|write)|send|recv|mmap|gz(?:read|write)|(?:Read|Write)File)$/;
const fills = /^(?:memset|bzero|ZeroMemory)$/;
const copies = /^(?:memcpy|memmove|__builtin_memcpy)$/;
const searches = /^(?:qsort|bsearch)$/;

/** Without `std::`. */
export function plainName(call: Invocation): string {
  const isMethod = call.kind === "call" && call.callee.kind === "member";
  return isMethod && !readsBytes.test(nameOf(call)) ? "" : nameOf(call).replace(/^(?:std)?::/, "");
}

/** False if the function is not known to keep the value's meaning. */
export function passToLibrary(flow: Flow, call: Invocation, index: number, value: Value): boolean {
  const name = plainName(call);
  if (isOpenClCall(flow, call)) {
    if (value.kind === "size") passSizeToOpenCl(flow, call, index, value);
    else passToOpenCl(flow, call, index, value);
    return true;
  }
  if (value.kind === "member") return passMemberPointer(flow, call, index, value);
  if (value.kind === "size") return passSize(flow, call, name, value);
  const holder = value.kind === "bytes" ? value.holder : flow.subject.holderIn(value.type);
  const args = argumentsOf(call).map((item) => item.value);
  if (!holder) return false;
  if (readsBytes.test(name)) {
    if (flow.subject.isIn(holder))
      flow.depend("bytes", `\`${name}\` works on the bytes of \`${holder.name}\``, call.place);
  } else if (fills.test(name) || copies.test(name) || searches.test(name)) {
    const size = args.at(searches.test(name) ? -2 : -1);
    const isOfPointers = value.kind === "object" && !pointsAtHolders(flow, value.type);
    if (!isOfPointers) flow.later("check", () => checkWhole(flow, call, size, holder.name));
    if (copies.test(name) && index < 2 && !isOfPointers) copyWith(flow, call, args[1 - index], holder);
    if (searches.test(name)) compareWith(flow, call, args.at(-1), { kind: "bytes", holder });
    const isReturned = name === "bsearch" || (index === 0 && name.includes("mem") && !isOfPointers);
    if (isReturned && call.kind === "call") flow.pass(call, { kind: "bytes", holder });
  } else if (name === "posix_memalign") {
    const [, alignment, size] = args;
    const allocator = { alignment: flow.constantOf(alignment) ?? 1 };
    flow.note({ on: "alignment", record: holder, allocator, reason: `\`${name}\` allocates it`, place: call.place });
    flow.later("check", () => checkWhole(flow, call, size, holder.name));
  } else {
    // An address may be printed, or given to `realloc`, whose result is checked where it is used.
    return releases.test(name) || (/printf$/.test(name) && index > 0) || allocatorOf(name) !== undefined;
  }
  return true;
}

function pointsAtHolders(flow: Flow, type: Type): boolean {
  const bare = flow.subject.bare(type);
  return flow.subject.isIn(bare.kind === "pointer" ? bare.to : bare);
}

function checkWhole(flow: Flow, call: Invocation, size: Expression | undefined, holder: string): void {
  if (flow.isSize(size)) return;
  flow.depend(
    "bytes",
    `\`${nameOf(call)}\` works on a number of bytes that is not taken from \`${holder}\``,
    call.place,
  );
}

/** A copy keeps its meaning if its other end is the same struct, or new or mapped memory. */
function copyWith(flow: Flow, call: Invocation, other: Expression | undefined, holder: RecordType): void {
  if (!other) return;
  const reason = `\`${nameOf(call)}\` copies \`${holder.name}\` to or from other bytes`;
  checkOrigin(flow, other, pointerTo(holder).type, { reason, place: call.place });
}

/** The comparator gets pointers to the elements. */
function compareWith(flow: Flow, call: Invocation, comparator: Expression | undefined, value: Value): void {
  let node = comparator && withoutParentheses(comparator);
  while (node?.kind === "cast" || (node?.kind === "unary" && node.operator === "&"))
    node = withoutParentheses(node.operand);
  const caller = flow.routineOf(call);
  const declarations = node?.kind === "name" && !node.variable ? caller.unit.overloads(node.name, caller.scope) : [];
  const routines = declarations.flatMap((each) => flow.sources.definitionsOf(each, false));
  const callees = node?.kind === "lambda" ? [{ ...caller, parameters: node.parameters }] : routines;
  if (callees.length === 0) flow.lose(value, "is passed to a comparator whose code is not read", call.place);
  for (const routine of routines) flow.add(routine);
  for (const routine of callees) {
    for (const parameter of routine.parameters.filter(({ type }) => !flow.subject.holderIn(type))) {
      flow.keep(variableStorage(parameter), value, routine);
    }
  }
}

function passSize(flow: Flow, call: Invocation, name: string, value: Value): boolean {
  if (call.kind === "call" && /^(?:min|max)$/.test(name)) {
    flow.pass(call, value);
    return true;
  }
  if (/printf$/.test(name)) flow.lose(value, "is printed", call.place);
  else if (fills.test(name) || copies.test(name) || searches.test(name) || readsBytes.test(name)) {
    // Where the struct is an argument too, the call is judged for that.
    flow.later("check", () => {
      const isOnStruct = argumentsOf(call).some((item) => flow.has(item.value, "object", "bytes"));
      if (!isOnStruct) flow.lose(value, `is passed to \`${name}\` for other bytes`, call.place);
    });
  } else return name === "posix_memalign" || allocatorOf(name) !== undefined;
  return true;
}
