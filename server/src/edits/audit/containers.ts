// What the C++ standard library does with the struct: its containers, smart pointers, algorithms and factories.
import type { Place } from "../../base/source";
import { unknown } from "../../base/unknown";
import { pointeeOf } from "../../languages/c/body/members";
import type { CallExpression, ConstructExpression, Expression, Item } from "../../model/syntax";
import type { BareType, Type } from "../../model/types";
import { withoutParentheses } from "../../model/walk";
import { isAggregate, takesPositions } from "../editing/list-parts";
import { argumentsOf, type Invocation, methodsOf, nameOf, receiverOf, typesGivenTo } from "./callees";
import type { Flow } from "./flow";
import { noteFixedList, receive } from "./lists";
import { noteAllocation } from "./origins";
import { converted, isDeduced } from "./stores";
import { typeArguments } from "./subject";
import { pointerTo, storageOf, type Value, variableStorage } from "./values";

function anyOf(names: string): RegExp {
  return new RegExp(`^(?:${names.trim().split(/\s+/).join("|")})$`);
}

const maps = /^std::(?:unordered_)?(?:multi)?map$/;
const views = /^std::(?:span|pair|optional|(?:unique|shared|weak|auto)_ptr|function)$/;

const givesNothing = anyOf(`size empty clear reserve capacity shrink_to_fit pop_back pop_front pop max_size count
  contains has_value use_count reset swap subspan first last sort reverse remove_if`);
const givesElement = anyOf("at front back top value value_or emplace_back emplace_front");
const givesIterator = anyOf("c?r?begin c?r?end data get release find (?:lower|upper)_bound erase insert emplace");
const takesElement = anyOf("push_back push_front push resize fill value_or insert assign");
const forwards = anyOf("emplace_back emplace_front emplace try_emplace");

/** Algorithms that only compare, copy and move whole elements, or hand them to a function. */
const algorithms = anyOf(`(?:stable_|partial_)?sort nth_element reverse rotate (?:random_)?shuffle (?:stable_)?partition
  unique remove(?:_if)? erase(?:_if)? find(?:_if(?:_not)?)? count(?:_if)? (?:all|any|none)_of for_each transform
  copy(?:_n|_if|_backward)? fill(?:_n)? generate(?:_n)? (?:min|max)_element (?:lower|upper)_bound accumulate equal
  distance advance next prev swap iter_swap s?size empty back_inserter (?:push|pop|make|sort)_heap is_sorted`);
const findsElement = anyOf(`find(?:_if(?:_not)?)? (?:min|max)_element (?:lower|upper)_bound remove(?:_if)? unique
  (?:stable_)?partition next prev c?begin c?end data`);
const givesArgument = anyOf("move forward min max c?ref as_const exchange span");

function pairOf(first: Type, second: Type): Type {
  return { kind: "library", name: "std::pair", args: [first, second], role: "numbers" };
}

/** What iterating over it gives. */
export function elementIn(type: BareType): Type | undefined {
  if (type.kind !== "library") return pointeeOf(type);
  const [first, second] = typeArguments(type);
  return maps.test(type.name) && first && second ? pairOf(first, second) : (pointeeOf(type) ?? first);
}

export function noteContainer(flow: Flow, type: Type, place: Place): void {
  const bare = flow.subject.bare(type);
  flow.isInBulk ||= bare.kind === "library" && flow.subject.is(flow.subject.holderIn(bare));
  if (bare.kind !== "library" || bare.role !== "container" || views.test(bare.name)) return;
  const hasOwnAllocator = bare.name === "std::vector" && bare.args.length > 1;
  for (const element of typeArguments(bare).slice(0, maps.test(bare.name) ? 2 : 1)) {
    noteAllocation(flow, element, hasOwnAllocator ? "malloc" : "new", bare.name, place);
  }
}

/** In `v.insert(at, {...})` the braces hold one element or several, and only their items tell which. */
function receiveOneOrMany(flow: Flow, node: Expression, element: Type, isGuess: boolean | undefined): void {
  if (node.kind !== "list") return;
  const bare = flow.subject.bare(element);
  const first = node.items[0]?.value;
  const part = bare.kind === "record" ? bare.fields[0]?.type : typeArguments(bare)[0];
  if (!first || !part) return;
  flow.later("settle", () => {
    const type = flow.typeOf(first);
    const isElement =
      (type && flow.subject.holderIn(type) !== undefined) === true &&
      flow.subject.bare(type ?? part).kind === bare.kind;
    const areLists = node.items.every(({ value }) => value.kind === "list");
    if (areLists && isAggregate(part)) return noteFixedList(flow, node);
    receive(flow, node, isElement || areLists ? { kind: "array", element, length: undefined } : element, isGuess);
  });
}

/** The arguments build an element: they go to its constructor or, from C++20 on, to its members by position. */
function forward(flow: Flow, call: Expression, args: readonly Item[], element: Type, isGuess?: boolean): void {
  const record = flow.subject.bare(element);
  if (record.kind !== "record" || !takesPositions(record) || !flow.subject.is(record) || args.length === 0) return;
  flow.later("settle", () => {
    if (args.length === 1 && flow.has(args[0]?.value, "object")) return;
    const isPack = args.some(
      ({ value }) => value.kind === "other" || (value.kind === "unary" && value.operator === "..."),
    );
    const isPiecewise =
      call.kind === "call" &&
      call.args.some(({ value }) => value.kind === "name" && value.name.endsWith("piecewise_construct"));
    if (isGuess || isPack || isPiecewise || flow.routineOf(call).isGeneric) noteFixedList(flow, call);
    else flow.forwardings.set(call, { record, args });
  });
}

/** False if the method is not known. */
export function callMethod(
  flow: Flow,
  call: CallExpression,
  name: string,
  container: BareType,
  isGuess?: boolean,
): boolean {
  const element = elementIn(container);
  const isMap = container.kind === "library" && maps.test(container.name);
  const mapped = isMap ? typeArguments(container)[1] : element;
  if (container.kind === "library" && container.role === "handle") {
    for (const { value } of call.args) if (value.kind === "list") noteFixedList(flow, value);
    return true;
  }
  if (!element || !mapped) return false;
  const give = (type: Type): void => {
    if (flow.subject.holderIn(type)) flow.pass(call, { kind: "object", type, isGuess });
  };
  if (name === "size_bytes") {
    const holder = flow.subject.holderIn(element);
    if (holder) flow.pass(call, { kind: "size", holder });
    return true;
  }
  if (givesElement.test(name)) give(mapped);
  else if (/^(?:subspan|first|last)$/.test(name)) give(container);
  // A map's `insert` and `emplace` give a pair whose first part is the iterator.
  if (isMap && /^(?:insert|emplace|try_emplace)$/.test(name)) give(pairOf(pointerTo(element).type, unknown("a flag")));
  else if (givesIterator.test(name)) give(pointerTo(element).type);
  const last = call.args.at(-1)?.value;
  if (last && takesElement.test(name)) {
    const mayBeMany = name === "insert" ? call.args.length < 3 : name === "assign" && call.args.length === 1;
    if (mayBeMany) receiveOneOrMany(flow, last, element, isGuess);
    else receive(flow, last, element, isGuess);
  } else if (forwards.test(name)) {
    const isAtPosition = name === "emplace" && container.kind === "library" && /vector|deque|list/.test(container.name);
    forward(flow, call, call.args.slice(isMap || isAtPosition ? 1 : 0), mapped, isGuess);
  } else {
    for (const { value } of call.args) if (value.kind === "list") noteFixedList(flow, value);
  }
  bindCallbacks(flow, call, element);
  return [givesNothing, givesElement, givesIterator, takesElement, forwards].some((names) => names.test(name));
}

/** Types the lists in `T(...)` and `T{...}`. False if `T` has constructors of the project's own. */
export function construct(flow: Flow, node: ConstructExpression, type: BareType): boolean {
  const { subject } = flow;
  if (type.kind === "record" && !takesPositions(type)) return false;
  const element = elementIn(type);
  const last = node.args.at(-1)?.value;
  if (!subject.holderIn(type) || !last) return true;
  if (type.kind === "record") {
    if (!node.isBraced) forward(flow, node, node.args, type);
    else if (subject.is(type) && flow.routineOf(node).isGeneric) noteFixedList(flow, node);
    const fields = type.fields.slice(0, type.bases.length === 0 ? undefined : 0);
    for (const [index, { value, name }] of node.args.entries()) {
      receive(flow, value, (name === undefined ? fields[index] : fields.find((each) => each.name === name))?.type);
    }
  } else if (type.kind === "library" && type.name === "std::pair") {
    for (const [index, { value }] of node.args.entries()) receive(flow, value, typeArguments(type)[index]);
  } else if (element && node.isBraced) {
    for (const { value } of type.kind === "array" ? [] : node.args) receive(flow, value, element);
  } else if (element) {
    if (node.args.length === 1) receiveOneOrMany(flow, last, element, false);
    else receive(flow, last, element);
  }
  return true;
}

/** `std::make_unique<T>(...)` and its kin. False if the call is none of them. */
export function startFactory(flow: Flow, call: CallExpression, [type]: readonly Type[]): boolean {
  const name = nameOf(call).replace(/^(?:std|boost)::/, "");
  if (!type) return false;
  if (
    /^(?:cl|(?:boost::)?compute)::|^(?:type_definition|type_name|move|forward)$/.test(
      nameOf(call).replace(/^std::/, ""),
    )
  )
    return true;
  if (!/^make_(?:unique|shared|optional)$/.test(name)) return false;
  const made = flow.subject.bare(type);
  const owner = name === "make_optional" ? "std::optional" : `std::${name.slice("make_".length)}_ptr`;
  if (name !== "make_optional") noteAllocation(flow, made, "new", nameOf(call), call.place);
  flow.pass(call, { kind: "object", type: { kind: "library", name: owner, args: [type], role: "container" } });
  forward(flow, call, call.args, made);
  return true;
}

/** The parameters of a lambda that are `auto` take the elements. */
function bindCallbacks(flow: Flow, call: Invocation, element: Type): void {
  for (const { value } of argumentsOf(call)) {
    const storage = storageOf(value);
    const given = storage && isDeduced(storage) ? flow.storesTo(storage) : [value];
    for (const lambda of given.map(withoutParentheses).filter((each) => each.kind === "lambda")) {
      for (const parameter of lambda.parameters.filter(isDeduced)) {
        flow.keep(variableStorage(parameter), { kind: "object", type: element }, flow.routineOf(lambda));
      }
    }
  }
}

/** Whether a constructor of the type takes the value as the struct that it is. */
function isTakenBy(flow: Flow, call: Invocation, made: Type | undefined, index: number, value: Value): boolean {
  const record = made && flow.subject.bare(made);
  const caller = flow.routineOf(call);
  const constructors = record?.kind === "record" ? methodsOf(caller, record, undefined) : [];
  return constructors.some(
    (each) => converted(flow, value, caller.unit.signatureOf(each).parameters[index]?.type) === "used",
  );
}

/** False if the function is not known to keep the value's meaning. */
export function passToStandardLibrary(flow: Flow, call: Invocation, index: number, value: Value): boolean {
  const { subject } = flow;
  if (value.kind !== "object") return false;
  const receiver = receiverOf(flow, call);
  if (call.kind !== "call" || call.callee.kind === "member") {
    // The method itself was judged when the container was followed.
    if (receiver?.kind === "record")
      return call.kind !== "call" && methodsOf(flow.routineOf(call), receiver, undefined).length === 0;
    const element = receiver && (elementIn(receiver) ?? receiver);
    if (subject.holderIn(receiver) || converted(flow, value, element) === "used") return true;
    return forwards.test(nameOf(call)) && isTakenBy(flow, call, element, index, value);
  }
  const name = nameOf(call).replace(/^(?:std::(?:ranges::)?)/, "");
  const element = elementIn(subject.bare(value.type));
  if (givesArgument.test(name) && (name !== "move" || call.args.length === 1)) flow.pass(call, value);
  else if (name === "addressof") flow.pass(call, pointerTo(value.type));
  else if (name === "make_pair") {
    const other = unknown("the other part of a pair");
    flow.pass(call, { kind: "object", type: index === 0 ? pairOf(value.type, other) : pairOf(other, value.type) });
  } else if (name === "make_optional") {
    flow.pass(call, {
      kind: "object",
      type: { kind: "library", name: "std::optional", args: [value.type], role: "container" },
    });
  } else if (/^make_(?:unique|shared)$/.test(name)) {
    return flow.has(call, "object") || isTakenBy(flow, call, typesGivenTo(call)[0], index, value);
  } else if (algorithms.test(name) || findsElement.test(name) || name === "move") {
    if (element) bindCallbacks(flow, call, element);
    if (element && findsElement.test(name)) flow.pass(call, pointerTo(element));
  } else return false;
  for (const item of call.args) if (item.value.kind === "list") noteFixedList(flow, item.value);
  return true;
}
