// A buffer that holds the struct must be made with its size, and must not be read or written as anything else. So its
// handle is followed: back to where it is made, and on through copies, arguments and results.
import { pointeeOf } from "../../languages/c/body/members";
import { sizeOn } from "../../layout/measure";
import type { Expression } from "../../model/syntax";
import type { Type } from "../../model/types";
import { isExpression, type SyntaxNode, withoutParentheses } from "../../model/walk";
import { argumentsOf, type Callee, calleesOf, indexOfArgument, type Invocation, isPattern, nameOf } from "./callees";
import { callsFeeding } from "./calls";
import type { Flow } from "./flow";
import { isOpenClCall, noteCounted, noteReshaped, reshapes } from "./opencl";
import { typeArguments } from "./subject";
import { fieldStorage, type Storage, storageOf, type Value, variableStorage } from "./values";

const transfers = /(?:Read|Write|Map|Copy|Fill|Sub|_(?:read|write|map|copy|fill)_|_sub)[Bb]uffer$|^cl::copy$/;
const bufferType = /^(?:cl_mem|cl::Buffer|boost::compute::buffer)$/;
/** They touch no byte of the buffer. */
const keepsContents = /^(?:::)?(?:cl|__clew)(?:Retain|Release|SetMemObjectDestructor)|printf$|^assert$/;
/** The methods that give its size, its host memory or a part of it. */
const tellsOfBytes = /^(?:getInfo|get_info|createSubBuffer|create_subbuffer)$/;
const ofStruct: readonly Value["kind"][] = ["object", "bytes", "size"];

/** The way by which the handle came into a function. */
type Entry = "sized" | "unsized";

function holdsBuffers(flow: Flow, type: Type | undefined): boolean {
  const bare = type && flow.subject.bare(type);
  if (bare?.kind === "library" && bufferType.test(bare.name)) return true;
  if (bare?.kind === "pointer" || bare?.kind === "array") return holdsBuffers(flow, pointeeOf(bare));
  return bare !== undefined && bare.kind !== "record" && typeArguments(bare).some((one) => holdsBuffers(flow, one));
}

/** The operands whose buffer an expression stands for, as `buffers[i]`, `&buffer` and `buffer.get()` do. */
function innerOf(node: SyntaxNode): readonly Expression[] {
  if (node.kind === "group") return [withoutParentheses(node)];
  if (node.kind === "cast" || (node.kind === "unary" && "&*".includes(node.operator))) return [node.operand];
  if (node.kind === "index") return [node.object];
  if (node.kind === "conditional") return [node.whenTrue, node.whenFalse];
  if (node.kind !== "call") return [];
  const { callee, args } = node;
  if (callee.kind === "member" && /^(?:get|at|front|back|data)$/.test(callee.name)) return [callee.object];
  if (nameOf(node) === "std::move") return args.map(({ value }) => value);
  return args.length === 0 && storageOf(callee) ? [callee] : [];
}

function storagesIn(node: Expression): Storage[] {
  const storage = storageOf(node);
  return storage ? [storage] : innerOf(node).flatMap(storagesIn);
}

function storagesOf(flow: Flow, node: Expression): Storage[] {
  return storagesIn(node).filter(({ type }) => holdsBuffers(flow, type));
}

function givesStruct(flow: Flow, call: Invocation): boolean {
  return argumentsOf(call).some(({ value }) => flow.has(value, ...ofStruct));
}

/** A function's parameters stand for all its calls at once, so what others give it says nothing of this call. */
function entryInto(flow: Flow, call: Invocation, { parameters }: Callee, outer: Entry): Entry {
  const takesStruct = parameters.some((one) => ofStruct.some((kind) => flow.holds(variableStorage(one), kind)));
  return takesStruct && !givesStruct(flow, call) ? "unsized" : outer;
}

function checkOpenClCall(flow: Flow, call: Invocation, entry: Entry): void {
  if (reshapes.test(nameOf(call))) return noteReshaped(flow, call);
  if ((entry === "sized" && givesStruct(flow, call)) || argumentsOf(call).length < 2) return;
  // OpenCL has no empty buffer, so one that is too small for a single struct stands in for that.
  const isStandIn =
    (flow.constantOf(argumentsOf(call)[2]?.value) ?? Infinity) < (sizeOn(flow.subject.record, flow.target) ?? 0);
  if (call.kind === "construct" || /CreateBuffer/.test(nameOf(call))) {
    if (!isStandIn) noteCounted(flow, call, "size");
  } else if (transfers.test(nameOf(call))) noteCounted(flow, call, "offset");
}

function followBack(flow: Flow, node: Expression, entry: Entry): void {
  if (!flow.isFirst(node, `buffer from ${entry}`) || isPattern(flow.routineOf(node))) return;
  const storage = storageOf(node);
  if (storage) return holdsBuffers(flow, storage.type) ? followBothWays(flow, storage, entry) : undefined;
  const inner = innerOf(node);
  for (const operand of inner) followBack(flow, operand, entry);
  if ((node.kind !== "call" && node.kind !== "construct") || storagesOf(flow, node).length > 0) return;
  if (isOpenClCall(flow, node)) return flow.later("check", () => checkOpenClCall(flow, node, entry));
  for (const callee of calleesOf(flow, node).filter(({ isDefined }) => isDefined)) {
    flow.add(callee.routine);
    flow.later("check", () => {
      for (const exit of flow.index(callee.routine))
        if (exit.kind === "jump" && exit.jump === "return" && exit.value)
          followBack(flow, exit.value, entryInto(flow, node, callee, entry));
    });
  }
}

function followBothWays(flow: Flow, storage: Storage, entry: Entry): void {
  followStorage(flow, storage, entry);
  for (const stored of flow.storesTo(storage)) followBack(flow, stored, entry);
}

function followStorage(flow: Flow, storage: Storage, entry: Entry): void {
  if (!flow.isFirst(storage.key, `buffer ${entry}`)) return;
  const uses = flow.usesOf(storage);
  flow.later("check", () => {
    for (const use of uses) if (isExpression(use)) followOn(flow, use, entry);
  });
}

/** From an expression that has the handle to what takes it. */
function followOn(flow: Flow, node: Expression, entry: Entry): void {
  const parent = flow.parentOf(node);
  const routine = flow.routineOf(node);
  if (!parent || isPattern(routine) || !flow.isFirst(node, `buffer to ${entry}`)) return;
  const outer = parent.kind === "member" ? flow.parentOf(parent) : parent;
  if (outer && isExpression(outer) && (outer.kind === "group" || innerOf(outer).includes(node)))
    return followOn(flow, outer, entry);
  if (parent.kind === "call" || parent.kind === "construct") return followArgument(flow, parent, node, entry);
  if (outer?.kind === "call" && parent.kind === "member" && tellsOfBytes.test(parent.name)) noteReshaped(flow, outer);
  const receivers = receiversOf(flow, parent, node);
  for (const storage of receivers) followStorage(flow, storage, "sized");
  if (parent.kind === "assign" && parent.value === node && receivers.length === 0)
    flow.depend("bytes", `a buffer of ${flow.subject.name} is stored where it cannot be followed`, node.place);
  if (parent.kind !== "jump" || !routine.declaration) return;
  // A function that makes buffers of many kinds gives this one only to the calls that gave it the struct's size.
  const feeding = callsFeeding(flow, routine, ofStruct);
  if (feeding.length === 0) flow.read(routine.declaration.name);
  const calls = feeding.length > 0 ? feeding : flow.callsOf(routine.declaration.name);
  flow.later("check", () => calls.forEach((call) => followOn(flow, call, "sized")));
}

/** The variables and members that a statement or a list stores the value in. */
function receiversOf(flow: Flow, parent: SyntaxNode, value: Expression): Storage[] {
  if (parent.kind === "declare") return [variableStorage(parent.variable)];
  if (parent.kind === "assign") return parent.value === value ? storagesIn(parent.target) : [];
  const outer = parent.kind === "list" ? flow.parentOf(parent) : undefined;
  if (parent.kind !== "list" || !outer) return [];
  const type = parent.type && flow.subject.bare(parent.type);
  if (type?.kind !== "record") return receiversOf(flow, outer, parent);
  return type.fields.filter((field) => holdsBuffers(flow, field.type)).map(fieldStorage);
}

function followArgument(flow: Flow, call: Invocation, node: Expression, entry: Entry): void {
  const index = indexOfArgument(call, node);
  if (index < 0) return;
  if (isOpenClCall(flow, call)) {
    const isCopy = call.kind === "construct" && holdsBuffers(flow, call.type) && argumentsOf(call).length < 3;
    return isCopy ? followOn(flow, call, entry) : checkOpenClCall(flow, call, entry);
  }
  const callees = calleesOf(flow, call).filter(({ isDefined }) => isDefined);
  for (const callee of callees) {
    const parameter = callee.parameters[index] ?? callee.parameters.at(-1);
    flow.add(callee.routine);
    if (parameter) followStorage(flow, variableStorage(parameter), entryInto(flow, call, callee, entry));
  }
  if (callees.length > 0 || keepsContents.test(nameOf(call))) return;
  // A container's method keeps it, and `std::swap` hands it to the other.
  const object = call.kind === "call" && call.callee.kind === "member" ? [call.callee.object] : [];
  const others = nameOf(call) === "std::swap" ? argumentsOf(call).map(({ value }) => value) : object;
  const keepers = others.flatMap((other) => storagesOf(flow, other));
  for (const keeper of keepers) followStorage(flow, keeper, "sized");
  const reason = `a buffer of ${flow.subject.name} is passed to \`${nameOf(call)}\`, which may work on its bytes`;
  if (keepers.length === 0) flow.depend("bytes", reason, node.place);
}

/** The buffers that a call takes or makes hold the struct. */
export function checkBuffers(flow: Flow, call: Invocation): void {
  const parent = flow.parentOf(call);
  const given = argumentsOf(call).flatMap(({ value }) => storagesOf(flow, value));
  const made = parent ? receiversOf(flow, parent, call).filter(({ type }) => holdsBuffers(flow, type)) : [];
  for (const storage of [...given, ...made]) followBothWays(flow, storage, "sized");
  const isMade = holdsBuffers(flow, call.type) || /CreateBuffer$/.test(nameOf(call));
  if (isMade && made.length === 0) followOn(flow, call, "sized");
}
