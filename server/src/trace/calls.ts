// A call goes to a library's model; or is inlined, if the scheduler wants that function followed; or is skipped.
import { limitGap } from "../base/budget";
import { remember } from "../base/collections";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import type * as Ir from "../model/ir";
import type { ArgumentType, Callable, CallTarget } from "../model/program";
import type { Type } from "../model/types";
import type { Cell } from "./cell";
import type { Arm } from "./control";
import { evaluateAt, joinOperands } from "./expressions";
import { equals, isTrue, negate, type Guard, type Literal } from "./guards";
import { inline, inlineClosure } from "./inlining";
import type { Call, Operand } from "./library";
import { classOf, containerOf, isClass, itemsOf, lengthOfContainer, objectOf, readMember } from "./locations";
import type { Machine } from "./machine";
import { withCell, withProvenance, withType } from "./operands";
import { skip } from "./skipping";
import { lengthOf } from "./summaries";
import { bareOf, lastName, libraryNameOf } from "./types";
import { handlesIn, isNull, keyOf, optionsOf, type Need, type Single, type Value } from "./values";

const noTypeArguments: Call["typeArguments"] = [];

export function newCall(
  machine: Machine,
  name: string,
  args: readonly Operand[],
  place: Place,
  receiver?: Operand,
): Call {
  const { frame } = machine;
  // Every field is written out, so that all calls have one shape. This is the interpreter's hottest path.
  return {
    name,
    path: name,
    receiver,
    object: undefined,
    callee: undefined,
    args,
    spread: undefined,
    namedSpread: undefined,
    typeArguments: noTypeArguments,
    form: "call",
    place,
    namePlace: place,
    statement: frame.statement,
    frame,
    time: machine.values.tick(),
  };
}

/** The call, now that it is known what is called. */
function named(call: Call, path: string, receiver: Operand | undefined): Call {
  const { args, spread, namedSpread, typeArguments, form, place, namePlace, statement, frame, time } = call;
  const name = lastName(path);
  return {
    name,
    path,
    receiver,
    object: receiver && call.object,
    callee: undefined,
    args,
    spread,
    namedSpread,
    typeArguments,
    form,
    place,
    namePlace,
    statement,
    frame,
    time,
  };
}

export function argumentTypesOf(args: readonly Operand[]): ArgumentType[] {
  return args.map(({ type, name, cell, value }) => ({
    type,
    name,
    isLocation: cell !== undefined,
    isNull: !cell && isNull(value),
  }));
}

/** The entries of a map, as named arguments. */
function namedItemsOf(machine: Machine, map: Operand): Operand[] | undefined {
  const container = containerOf(machine, map);
  const entries = machine.heap.elementsOf(machine.locate(container));
  if (container.value.kind !== "unset" || entries.some(({ mapKey }) => !mapKey)) return undefined;
  return entries.map((cell) => ({ ...machine.read(cell), cell: undefined, name: cell.mapKey?.text, key: cell.mapKey }));
}

export function evaluateArguments(
  machine: Machine,
  written: readonly Ir.Argument[],
): Pick<Call, "args" | "spread" | "namedSpread"> {
  const args: Operand[] = [];
  let spread: Operand | undefined;
  let namedSpread: Operand | undefined;
  for (const { value, name, key, spread: form } of written) {
    const operand = evaluateAt(machine, value);
    if (form === undefined) {
      const keyed = key ? { ...operand, key: evaluateAt(machine, key).value } : operand;
      if (!spread || name !== undefined) args.push(name === undefined ? keyed : { ...keyed, name });
      continue;
    }
    const items = form === "named" ? namedItemsOf(machine, operand) : itemsOf(machine, operand);
    if (items && (!spread || form === "named"))
      args.push(...items.map((item) => ({ ...item, place: item.place ?? operand.place })));
    if (!items && form === "named") namedSpread = operand;
    // Unknown named arguments shift no positional one.
    if (items || form === "named" || spread) continue;
    const length = lengthOfContainer(machine, containerOf(machine, operand));
    spread = {
      ...operand,
      value: machine.unknown("a list of unknown length is spread", value.place, [length, operand.value]),
    };
  }
  return { args, spread, namedSpread };
}

export function evaluateCall(machine: Machine, node: Ir.CallExpression): Operand {
  const { callee: written, place } = node;
  const object = written.kind === "member" ? evaluateAt(machine, written.object) : undefined;
  const callee = written.kind === "member" || written.kind === "symbol" ? undefined : evaluateAt(machine, written);
  const { args, spread, namedSpread } = evaluateArguments(machine, node.args);
  if (spread && machine.root.isGeneric) machine.demandCallers("required");
  const typeArguments =
    node.typeArguments ?? (written.kind === "symbol" ? written.typeArguments : undefined) ?? noTypeArguments;
  const namePlace = written.kind === "member" ? written.namePlace : written.place;
  const call: { -readonly [Key in keyof Call]: Call[Key] } = newCall(machine, "", args, place);
  call.callee = callee;
  call.object = object;
  call.spread = spread;
  call.namedSpread = namedSpread;
  call.typeArguments = typeArguments;
  call.namePlace = namePlace;
  if (written.kind === "symbol") return callFunction(machine, call, written.path, machine.frame.callable);
  if (written.kind !== "member" || !object) return callValue(machine, call);
  if (object.value.kind === "symbol")
    return callFunction(machine, call, `${object.value.path}.${written.name}`, object.value.from);
  return callMember(machine, call, objectOf(machine, object, written.isArrow === true, written.place), written.name);
}

function resolve(
  machine: Machine,
  target: CallTarget,
  call: Call,
  from: Callable = machine.frame.callable,
): readonly Callable[] {
  return machine.program.resolve({ target, args: argumentTypesOf(call.args), typeArguments: call.typeArguments, from });
}

function askLibraries(machine: Machine, call: Call): Operand | undefined {
  const answer = machine.ask((library) => library.call?.(call, machine));
  if (!answer || answer.provenance) return answer;
  const source = call.receiver ?? call.args[0];
  const isNewObject = answer.value !== source?.value && handlesIn(answer.value).length > 0;
  return isNewObject ? answer : withProvenance(answer, source?.provenance);
}

function callFunction(machine: Machine, unnamed: Call, path: string, from: Callable): Operand {
  const call = named(unnamed, path, unnamed.receiver);
  const answer = askLibraries(machine, call);
  if (answer) return answer;
  const found = resolve(machine, { kind: "function", path }, call, from);
  const [object, ...args] = call.args;
  if (object && found[0]?.owner && found[0].takesObjectFirst) {
    return callResolved(machine, { ...call, args, receiver: objectOf(machine, object, false, call.place) }, found);
  }
  const owner = found[0]?.isConstructor ? found[0].owner : undefined;
  if (!owner) return callResolved(machine, call, found);
  // A class that is called as a value makes an object.
  const cell = machine.heap.allocate(owner);
  callResolved(machine, { ...call, form: "construction", receiver: machine.read(cell) }, found);
  return { value: { kind: "pointer", cell } };
}

function callMember(machine: Machine, unnamed: Call, receiver: Operand, name: string): Operand {
  const call = named(unnamed, name, receiver);
  const answer = askLibraries(machine, call);
  if (answer) return answer;
  const known = classOf(machine, receiver);
  const owner = bareOf(known) && known;
  if (owner && !isClass(machine, owner)) return skip(machine, call, []);
  const found = resolve(machine, { kind: "method", name, receiver: owner }, call);
  if (found.length > 0) return callResolved(machine, call, found);
  const isStored = receiver.cell?.children?.get(`.${name}`)?.isWritten === true;
  if (!isStored && !machine.program.memberOf(owner, name)) return skip(machine, call, []);
  const callee = { ...readMember(machine, receiver, name, call.namePlace), place: call.namePlace };
  return callValue(machine, { ...call, receiver: owner ? undefined : receiver, callee });
}

/** Calls `call.callee`, which may be one of several functions. */
export function callValue(machine: Machine, call: Call): Operand {
  const { callee } = call;
  if (!callee) return skip(machine, call, []);
  const functions = optionsOf(callee.value).filter(({ value }) => ["symbol", "closure", "method"].includes(value.kind));
  if (functions.length > 0) {
    const arms = functions.map(({ guard, value }) => ({ guard, run: () => callSingle(machine, call, value) }));
    return either(machine, arms, callee.value);
  }
  const answer = askLibraries(machine, { ...call, name: "", receiver: undefined });
  if (answer) return answer;
  const object = callee.type ? callee : containerOf(machine, callee);
  const result = isClass(machine, classOf(machine, object))
    ? callOperator(machine, "()", [object, ...call.args], call.place)
    : undefined;
  return result ?? skip(machine, call, []);
}

function callSingle(machine: Machine, call: Call, callee: Single): Operand {
  if (callee.kind === "closure") return inlineClosure(machine, callee.closure, callee.frame, call);
  if (callee.kind === "method")
    return callMember(machine, { ...call, object: undefined }, callee.receiver, callee.name);
  if (callee.kind !== "symbol") return skip(machine, call, []);
  const typeArguments = callee.typeArguments ?? call.typeArguments;
  return callFunction(machine, { ...call, receiver: undefined, typeArguments }, callee.path, callee.from);
}

/** Undefined if the program has no such operator. */
export function callOperator(
  machine: Machine,
  operator: string,
  operands: readonly Operand[],
  place: Place,
): Operand | undefined {
  const [first, ...rest] = operands;
  if (!first) return undefined;
  const object = withType(first, first.type ?? first.cell?.type);
  const found = resolve(machine, { kind: "operator", operator }, newCall(machine, operator, [object, ...rest], place));
  const [chosen] = found;
  if (!chosen) return undefined;
  const receiver = chosen.owner && withCell(first, machine.locate(first));
  return callResolved(machine, newCall(machine, chosen.name, receiver ? rest : operands, place, receiver), found);
}

export function callMethod(
  machine: Machine,
  method: Callable,
  receiver: Operand,
  args: readonly Operand[],
  place: Place,
): Operand {
  return callResolved(machine, newCall(machine, method.name, args, place, receiver), [method]);
}

function either(machine: Machine, arms: readonly Arm<Operand>[], condition: Value): Operand {
  const [only] = arms;
  if (only && arms.length === 1) return only.run();
  // The arms are ways in which one call may go, which their guards must show even where nothing else is known of them.
  const subject = machine.values.key();
  const marked = arms.map(({ guard, run }, index) => ({
    guard: [...guard, equals(subject, `${index}`)],
    run,
  }));
  return joinOperands(machine, machine.control.fork(marked, condition));
}

function isTracked({ value, type }: Operand | Cell): boolean {
  const isPointer = type && value?.kind === "pointer" && libraryNameOf(value.cell.type) !== undefined;
  const given = isPointer ? value.cell.value : value;
  return given !== undefined && handlesIn(given).some((handle) => handle.isTracked);
}

/** Whether the function is given a kernel, which it may hand to code that binds it. */
function takesTracked(machine: Machine, { args, name, receiver }: Call): boolean {
  // An object that holds a kernel and is used with an operator most likely binds or launches it, and no name shows its callers.
  const members = name.startsWith("operator") ? receiver?.cell?.children : undefined;
  return (
    machine.muted === 0 && (args.some(isTracked) || (members !== undefined && [...members.values()].some(isTracked)))
  );
}

function takesKeyText({ libraries }: Machine, { args }: Call): boolean {
  const isKey = (value: Value): boolean =>
    value.kind === "choice"
      ? value.options.some((option) => isKey(option.value))
      : value.kind === "text" && libraries.some(({ keyTexts }) => keyTexts?.has(value.text));
  return args.some(({ value }) => isKey(value));
}

/** A getter of a buffer, or a small method that takes one, is nearly always needed. Waiting to be asked would cost another run. */
function isAccessor(machine: Machine, declared: readonly Callable[]): boolean {
  const only = declared.length === 1 ? declared[0] : undefined;
  return only !== undefined && remember(machine.guidance.accessors, only, () => looksLikeAccessor(machine, only));
}

function looksLikeAccessor({ program, libraries }: Machine, only: Callable): boolean {
  if (program.lowersWholeFiles && only.owner && !only.isConstructor && only.parameters.length === 0) {
    const [own, other] = only.isVirtual ? program.implementationsOf(only, only.owner) : [only];
    if (own && !other && lengthOf(program, own) <= precisionLimits.getterLength.most) return lengthOf(program, own) > 0;
  }
  if (only.isVirtual) return false;
  const isKey = (type: Type | undefined): boolean => {
    const name = libraryNameOf(type);
    return name !== undefined && libraries.some(({ keyTypes }) => keyTypes?.test(name));
  };
  if (!isKey(only.returns) && !(only.owner && only.parameters.some(({ type }) => isKey(type)))) return false;
  const length = lengthOf(program, only);
  return length > 0 && length <= precisionLimits.accessorLength.most;
}

/** What a virtual method may be on the receiver. An object that this run made has just the class that it was made as. */
function implementationsOf(machine: Machine, method: Callable, receiver: Operand): readonly Callable[] {
  const { program, heap } = machine;
  const objects = receiver.cell ? heap.locationsOf(receiver.cell) : [];
  const found = objects.flatMap((cell) => {
    const type = classOf(machine, { type: receiver.type, cell }) ?? method.owner;
    const all = type ? program.implementationsOf(method, type) : [];
    const isExact = cell.whole.birth > 0 || cell.isExactClass;
    const own = all.filter(({ owner }) => owner && type && program.derivesFrom(type, owner));
    return isExact && own.length > 0 ? own : all;
  });
  return [...new Map(found.map((callable) => [callable.id, callable])).values()];
}

export function callResolved(machine: Machine, call: Call, declared: readonly Callable[]): Operand {
  const { guidance } = machine;
  const { receiver } = call;
  const isNeeded = takesTracked(machine, call) || takesKeyText(machine, call) || isAccessor(machine, declared);
  if (!isNeeded && !declared.some(({ name }) => guidance.followedNames.has(name))) return skip(machine, call, declared);
  // Which overload a template means is for its instances to say. Trying them all may recurse without end.
  if (machine.root.isGeneric && (call.spread || (declared.length > 1 && call.args.some(({ type }) => !bareOf(type))))) {
    machine.demandCallers("required");
    // No instance may ever be found, and then the call has bound its kernel unseen.
    const reason = `it is not known which \`${call.name}\` a template calls`;
    const gap = { cause: "unknown-type", reason, place: call.place } as const;
    return skip(machine, call, declared, takesTracked(machine, call) ? gap : undefined);
  }
  const possible =
    receiver && declared.some(({ isVirtual }) => isVirtual)
      ? declared.flatMap((one) => (one.isVirtual ? implementationsOf(machine, one, receiver) : one))
      : declared;
  // Of a wrapper's implementations, those that never reach the API belong to another backend.
  const wrappers = possible.filter((one) => guidance.isFollowed(one, machine.requests));
  const isAsked = isNeeded || declared.some((one) => guidance.isFollowed(one, machine.requests));
  const isWrapper = declared.some(({ name }) => guidance.isWrapperName(name));
  const chosen = isAsked && !(isWrapper && wrappers.length > 0) ? possible : wrappers;
  if (chosen.length === 0) return skip(machine, call, declared);
  if (chosen.length > tracingLimits.implementations.most) {
    for (const need of subclassNeeds(machine, receiver, possible)) machine.demands.push({ need, urgency: "required" });
    return skip(machine, call, declared, limitGap(tracingLimits.implementations, call.place));
  }
  const arms = chosen.map((callable) => ({
    guard: classGuard(machine, receiver, callable, possible),
    run: () => inline(machine, callable, call),
  }));
  // That one implementation is followed for some other caller's sake does not rule the rest out.
  const rest = isWrapper ? [] : possible.filter((one) => !chosen.includes(one));
  if (rest.length > 0) arms.push({ guard: [], run: () => skip(machine, call, rest) });
  const [only, other] = arms;
  const doubt = machine.unknown(`\`${call.name}\` may be one of ${chosen.length} functions`, call.place);
  const result = withGuess(
    machine,
    call,
    only && !other ? machine.control.assuming(only) : either(machine, arms, doubt),
  );
  const needs = subclassNeeds(machine, receiver, possible);
  if (needs.length === 0 || chosen.length === 1) return result;
  const value = machine.values.choose([{ guard: [], value: result.value }], { key: keyOf(doubt), needs });
  return { ...result, value, cell: undefined };
}

/** What an override tells of its object's class, so that it does not meet what a sibling class's methods have stored. */
function classGuard(
  { program }: Machine,
  receiver: Operand | undefined,
  { owner }: Callable,
  rivals: readonly Callable[],
): Guard {
  const object = receiver?.cell;
  if (!object?.isRootSelf || !owner || rivals.length < 2 || rivals.length > tracingLimits.implementations.most)
    return [];
  const isA = (type: Type): Literal => isTrue(`${object.path.key} is ${program.classIdOf(type)}`);
  const others = rivals.flatMap((one) => (one.owner && !program.derivesFrom(owner, one.owner) ? one.owner : []));
  return others.length === 0 ? [] : [isA(owner), ...others.map((type) => negate(isA(type)))];
}

/** A function that keeps what it makes, in a cache or for each thread, gives either that or something unknown. */
function withGuess(machine: Machine, call: Call, result: Operand): Operand {
  const { type, value } = result;
  const isNumber = bareOf(type)?.kind === "scalar" && call.args.some((one) => one.value.kind === "text");
  if (!isNumber && !libraryNameOf(type)) return result;
  if (!optionsOf(value).some((option) => option.value.kind === "unknown")) return result;
  const guess = machine.ask((library) => library.guessResult?.(call, machine, type));
  // The number may as well be a status, so it stays beside the guess.
  if (isNumber) return guess ? { ...result, value: machine.anyOf([value, ...handlesIn(guess.value)]) } : result;
  const made = handlesIn(value);
  return guess
    ? { value: made.length > 0 ? machine.anyOf(made) : guess.value, type, provenance: result.provenance }
    : result;
}

/** A method that asks its own object for something that subclasses decide is best run once for each of them. */
function subclassNeeds(machine: Machine, receiver: Operand | undefined, possible: readonly Callable[]): Need[] {
  const own = machine.root.owner;
  if (!own || receiver?.cell?.isRootSelf !== true || receiver.cell.isExactClass) return [];
  const includesOwnClass = possible.some(({ owner }) => owner && machine.program.derivesFrom(own, owner));
  return [{ kind: "subclasses", includesOwnClass }];
}
