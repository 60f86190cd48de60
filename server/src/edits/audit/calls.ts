// Follows values into the project's own functions and out of them again. A call of anything else goes to the libraries.
import { addTo, remember } from "../../base/collections";
import type { Expression } from "../../model/syntax";
import { isUnknown } from "../../base/unknown";
import { type Type, withoutAliases } from "../../model/types";
import { type SyntaxNode, withoutParentheses } from "../../model/walk";
import { takesPositions } from "../editing/list-parts";
import { checkBuffers } from "./buffers";
import {
  argumentsOf,
  type Callee,
  calleesOf,
  indexOfArgument,
  type Invocation,
  isPack,
  isSpread,
  nameOf,
  receiverOf,
  typesGivenTo,
} from "./callees";
import { callThroughVariable, takesAsTyped } from "./callbacks";
import { construct, passToStandardLibrary, startFactory } from "./containers";
import type { Flow, Phase } from "./flow";
import { passToLibrary } from "./libraries";
import { noteFixedList, receive, storeInList } from "./lists";
import { noteLengthUse } from "./member-pointers";
import { isOfBindings, isOpenClCall } from "./opencl";
import type { Routine } from "./routine";
import { converted, isDeduced, store } from "./stores";
import { lastName } from "./subject";
import { storageOf, type Value, variableStorage } from "./values";

/** What a function returns, and the calls that may get it. */
interface Results {
  readonly values: Set<Value>;
  readonly calls: Set<Expression>;
  /** The calls that gave it each kind of value. */
  readonly fedBy: Map<Value["kind"], Invocation[]>;
}

const results: WeakMap<Flow, Map<object, Results>> = new WeakMap();

function resultsOf(flow: Flow, callee: object): Results {
  const all = remember(results, flow, () => new Map<object, Results>());
  return remember(all, callee, () => ({ values: new Set(), calls: new Set(), fedBy: new Map() }));
}

/** A helper such as `round_up` returns a size only to the calls that gave it one. */
function deliver(flow: Flow, { values, calls, fedBy }: Results): void {
  for (const value of values) for (const call of fedBy.get(value.kind) ?? calls) flow.pass(call, value);
}

export function feed(flow: Flow, callee: Callee, call: Invocation, kind: Value["kind"]): void {
  const own = resultsOf(flow, callee.lambda ?? callee.routine);
  addTo(own.fedBy, kind, call);
  deliver(flow, own);
}

export function callsFeeding(flow: Flow, routine: Routine, kinds: readonly Value["kind"][]): Invocation[] {
  const { fedBy } = resultsOf(flow, routine);
  return kinds.flatMap((kind) => fedBy.get(kind) ?? []);
}

/** What the calls that handed a function the struct, or its size, give for a parameter. Undefined for any other expression. */
export function argumentsFor(
  flow: Flow,
  expression: Expression,
  kinds: readonly Value["kind"][],
): Expression[] | undefined {
  const node = withoutParentheses(expression);
  const routine = flow.routineOf(node);
  const index = routine.parameters.findIndex((parameter) => node.kind === "name" && node.variable === parameter);
  const calls = callsFeeding(flow, routine, kinds);
  return index < 0 || calls.length === 0 ? undefined : calls.flatMap((call) => argumentsOf(call)[index]?.value ?? []);
}

export function passResult(flow: Flow, node: Expression, value: Value): void {
  const routine = flow.routineOf(node);
  const parent = flow.parentOf(node);
  if (parent?.kind === "jump" && parent.jump !== "return") return;
  const lambda = [...flow.ancestorsOf(node)].find(({ kind }) => kind === "lambda");
  const { returns, declaration } = routine;
  const isOpen = lambda !== undefined || !returns || isDeduced({ type: returns, spelling: "" });
  const result = isOpen ? value : converted(flow, value, returns);
  if (result === "used") return;
  if (!result) return flow.lose(value, "is returned as another type", node.place);
  const own = resultsOf(flow, lambda ?? routine);
  own.values.add(result);
  flow.later("settle", () => {
    deliver(flow, own);
    if (own.fedBy.has(result.kind)) return;
    if (lambda) return passFromLambda(flow, lambda, result);
    if (!declaration || declaration.name.startsWith("operator"))
      return flow.lose(result, "is returned by an operator", node.place);
    flow.ledger.watchFunction(declaration.name, result);
    flow.read(declaration.name);
    for (const call of flow.callsOf(declaration.name)) startCall(flow, call);
  });
}

function passFromLambda(flow: Flow, lambda: SyntaxNode, value: Value): void {
  const parent = flow.parentOf(lambda);
  if (parent?.kind === "declare") {
    for (const use of flow.usesOf(variableStorage(parent.variable))) {
      const call = flow.parentOf(use);
      if (call?.kind === "call" && call.callee === use) flow.pass(call, value);
    }
  } else if (parent?.kind === "call" && parent.callee === lambda) {
    flow.pass(parent, value);
  } else if (value.kind !== "object") {
    flow.lose(value, "is returned by a lambda", lambda.place);
  }
}

export function phaseOf(call: Invocation): Phase {
  return call.kind === "call" && call.callee.kind === "member" && !call.callee.object.type ? "guess" : "settle";
}

/** Types the lists and checks the pointers among a call's arguments, and reads the templates that it instantiates. */
export function startCall(flow: Flow, call: Invocation): void {
  const { subject, ledger } = flow;
  const args = argumentsOf(call);
  const receiver = receiverOf(flow, call);
  if (call.kind === "construct" && receiver && call.form !== "new-array" && construct(flow, call, receiver)) return;
  const written = typesGivenTo(call);
  const isGiven = written.some((type) => subject.holderIn(type));
  if (call.kind === "call" && isGiven && startFactory(flow, call, written)) return ledger.mark(call.callee.place);
  const isInTemplate = flow.routineOf(call).isGeneric || (receiver?.kind === "record" && receiver.name.includes("<"));
  const isWatched = ledger.isWatchedFunction(lastName(nameOf(call)));
  const mayMatter = isGiven || isInTemplate || isWatched || args.some(({ value }) => value.kind === "list");
  if (call.kind === "call" && callThroughVariable(flow, call)) return;
  if (!mayMatter) return;

  flow.later(phaseOf(call), () => {
    const callees = calleesOf(flow, call);
    for (const { routine, isDefined, lambda } of callees) {
      const own = resultsOf(flow, lambda ?? routine);
      own.calls.add(call);
      deliver(flow, own);
      if (lambda || !(routine.isGeneric || (isDefined && isGiven))) continue;
      flow.add(routine);
      if (call.kind === "call" && isGiven && isDefined) ledger.mark(call.callee.place);
    }
    const signatures = callees.flatMap(({ routine, parameters }) => [
      routine.returns,
      ...parameters.map(({ type }) => type),
    ]);
    const holder = signatures.map((type) => subject.holderIn(type)).find(Boolean);
    if (holder && call.kind === "call" && !callees.some(({ isDefined }) => isDefined)) {
      flow.lose(
        { kind: "object", type: holder },
        `is shared with \`${nameOf(call)}\`, whose code is not read`,
        call.place,
      );
    }
    for (const { routine, lambda } of call.kind === "call" && !call.type ? callees : []) {
      const { returns } = routine;
      if (!lambda && returns && subject.holderIn(returns)) flow.pass(call, { kind: "object", type: returns });
    }
    for (const [index, { value }] of args.entries()) {
      const types = callees.flatMap(({ parameters }) => parameters[index]?.type ?? []);
      receiveArgument(flow, value, types);
    }
  });
}

function receiveArgument(flow: Flow, node: Expression, types: readonly Type[]): void {
  const { subject } = flow;
  const wanted = types.filter((type) => subject.holderIn(type));
  const [first] = wanted;
  if (!first) return types.length === 1 ? receive(flow, node, types[0]) : undefined;
  const isLike = (type: Type): boolean => {
    const [one, other] = [subject.bare(type), subject.bare(first)];
    return one.kind === other.kind && subject.holderIn(one)?.name === subject.holderIn(other)?.name;
  };
  const takesList = (type: Type): boolean => !/^(?:scalar|enum|pointer)$/.test(subject.bare(type).kind);
  if (node.kind === "list" && !types.filter(takesList).every(isLike)) noteFixedList(flow, node);
  else receive(flow, node, first);
}

export function passArgument(flow: Flow, call: Invocation, node: Expression, value: Value): void {
  const { subject } = flow;
  const index = indexOfArgument(call, node);
  const receiver = receiverOf(flow, call);
  if (call.kind === "construct" && receiver) {
    if (call.form === "new-array") return flow.lose(value, "is the length of an array", call.place);
    const isCopy = value.kind === "object" && call.args.length === 1 && converted(flow, value, receiver) === "used";
    if (
      isCopy &&
      (receiver.kind !== "record" || subject.isSameOrDerived(subject.holderIn(value.type) ?? receiver, receiver))
    )
      return;
    if (receiver.kind === "scalar" && value.kind === "size") return flow.pass(call, value);
    if (receiver.kind === "record" && takesPositions(receiver)) {
      return storeInList(flow, node, value, { kind: "list", items: call.args, place: call.place, type: receiver });
    }
  }
  const isLibrary = isOpenClCall(flow, call) && (receiver?.kind !== "record" || isOfBindings(receiver));
  const callees = isLibrary ? [] : calleesOf(flow, call);
  if (!callees.some(({ isDefined }) => isDefined)) {
    if (passToLibrary(flow, call, index, value) || passToStandardLibrary(flow, call, index, value)) return;
    if (value.kind === "object" && call.kind === "call" && takesAsTyped(flow, call, index)) return;
    const name = nameOf(call);
    const isIndirect = name === "" || (call.kind === "call" && storageOf(call.callee));
    return flow.lose(
      value,
      isIndirect ? "is passed through a function pointer" : `is passed to \`${name}\`, whose code is not read`,
      node.place,
    );
  }
  const lastIndex = isSpread(node) ? Math.max(index, ...callees.map(({ parameters }) => parameters.length - 1)) : index;
  for (let at = index; at <= lastIndex; at++) passToParameter(flow, call, node, value, callees, at);
}

function passToParameter(
  flow: Flow,
  call: Invocation,
  node: Expression,
  value: Value,
  callees: readonly Callee[],
  index: number,
): void {
  const { subject } = flow;
  const parameterOf = ({ parameters }: Callee): Callee["parameters"][number] | undefined =>
    parameters[index] ?? (isPack(parameters.at(-1)?.spelling) ? parameters.at(-1) : undefined);
  const fits = (callee: Callee): boolean => converted(flow, value, parameterOf(callee)?.type) === "used";
  const isPossible = (callee: Callee): boolean => converted(flow, value, parameterOf(callee)?.type) !== undefined;
  if (phaseOf(call) === "guess" && !receiverOf(flow, call) && !callees.some(isPossible)) {
    return flow.lose(value, `is passed to \`${nameOf(call)}\`, on an object whose type is not known`, node.place);
  }
  const exact = callees.filter((each) => value.kind === "object" && fits(each));
  const chosen = isSpread(node) ? [callees] : [exact, callees.filter(isPossible), callees];
  for (const callee of chosen.find((each) => each.length > 0) ?? []) {
    const parameter = parameterOf(callee);
    // A pack reaches only the parameters that can take it.
    if (isSpread(node) && !isPack(parameter?.spelling) && !isPossible(callee)) continue;
    if (!parameter || (isUnknown(withoutAliases(flow.subject.bare(parameter.type))) && !isDeduced(parameter))) {
      flow.lose(value, `is passed to \`${nameOf(call)}\` as a type that is not known`, node.place);
      continue;
    }
    flow.add(callee.routine);
    feed(flow, callee, call, value.kind);
    const { returns } = callee.routine;
    if (!callee.lambda && !call.type && returns && subject.holderIn(returns))
      flow.pass(call, { kind: "object", type: returns });
    if (value.kind === "member") noteLengthUse(flow, node, value, parameter.type);
    store(flow, node, value, parameter.type, variableStorage(parameter), callee.routine);
    if (value.kind === "object" || value.kind === "bytes")
      flow.later("check", () => checkSizesGiven(flow, call, callee));
  }
}

/** The function's parameters stand for all its calls at once, so each call must give a size where another does. */
export function checkSizesGiven(flow: Flow, call: Invocation, { parameters }: Callee): void {
  const isUntyped = parameters.some((parameter) => flow.holds(variableStorage(parameter), "bytes"));
  if (isUntyped) checkBuffers(flow, call);
  const sized = parameters.filter((parameter) => flow.holds(variableStorage(parameter), "size"));
  if (sized.length === 0 || argumentsOf(call).some(({ value }) => flow.has(value, "size"))) return;
  flow.depend("size", `\`${nameOf(call)}\` is given a size that is not taken from ${flow.subject.name}`, call.place);
}
