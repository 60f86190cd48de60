// A call that is not followed. It forgets what it may write, so that no old size or index is left standing; its result is
// unknown, with the need to follow it; and where it could bind a kernel unseen, the libraries are told.
import type { Gap } from "../base/gap";
import type { Parameter, UnknownExpression } from "../model/ir";
import type { Callable } from "../model/program";
import type { Cell } from "./cell";
import { inlineClosure } from "./inlining";
import type { Call, Operand } from "./library";
import { decay, partProvenance } from "./locations";
import type { Machine } from "./machine";
import { withCell } from "./operands";
import { holderName } from "./paths";
import { summaryOf } from "./summaries";
import { bareOf, isCharacter, isPrimitive } from "./types";
import { handlesIn, optionsOf, type Handle, type Need, type UnknownValue, type Value } from "./values";

/** The tracked handles in an operand, in its parts, and one pointer away. */
function trackedIn({ value, cell }: Operand): Handle[] {
  const cells = new Set<Cell>(cell ? [cell] : []);
  for (const option of optionsOf(value)) if (option.value.kind === "pointer") cells.add(option.value.cell);
  const values: Value[] = [value];
  for (const part of cells) {
    if (part.value) values.push(part.value);
    for (const child of part.children?.values() ?? []) if (child.isWritten) cells.add(child);
  }
  return values.flatMap((one) => handlesIn(one)).filter(({ isTracked }) => isTracked);
}

function reportEscapes(machine: Machine, handles: readonly (Handle | undefined)[], gap: Gap, call?: Call): void {
  for (const handle of new Set(handles))
    for (const library of machine.libraries) library.escape?.(handle, gap, machine, call);
}

function forgetPointee(machine: Machine, argument: Operand, cause: UnknownValue): void {
  for (const { value } of optionsOf(decay(machine, argument).value)) {
    if (value.kind !== "pointer") continue;
    const { cell } = value;
    machine.heap.forget(cell, cause);
    // It may write the whole array, but cannot change its length.
    if (!cell.isElement || !cell.parent || cell.whole.birth === 0) continue;
    for (const element of machine.heap.elementsOf(cell.parent)) machine.heap.forget(element, cause);
    machine.heap.store(cell.parent, { ...cause, key: `${cause.key}[]` });
  }
}

/** The caller's numbers that a struct's members point at. The callee can write them, even if the struct is constant. */
function forgetOutputs({ heap }: Machine, object: Cell | undefined, cause: UnknownValue): void {
  for (const { value, isElement } of object?.children?.values() ?? []) {
    for (const { value: held } of value && !isElement ? optionsOf(value) : []) {
      const isNumber = held.kind === "pointer" && !held.cell.isElement && bareOf(held.cell.type)?.kind === "scalar";
      if (isNumber && held.cell.isWritten) heap.forget(held.cell, cause);
    }
  }
}

/** Without a declaration, a number or a string is taken to be passed by value, and any other object by reference. */
function forgetArgument(
  machine: Machine,
  argument: Operand,
  parameters: readonly (Parameter | undefined)[],
  cause: UnknownValue,
): void {
  const { cell, type, value } = argument;
  forgetOutputs(machine, value.kind === "pointer" ? value.cell : cell, cause);
  if (parameters.length > 0 && parameters.every((parameter) => parameter?.isReadOnly)) return;
  const isText = value.kind === "pointer" && isCharacter(value.cell.type) && parameters.length === 0;
  if (!isText) forgetPointee(machine, argument, cause);
  const hasParts =
    bareOf(type) !== undefined && !isPrimitive(type) && bareOf(type)?.kind !== "array" && value.kind === "unset";
  const isReference = parameters.length > 0 ? parameters.some((parameter) => parameter?.isReference) : hasParts;
  if (cell && isReference) machine.heap.forget(cell, cause);
}

/** The members that the callee may replace, where they hold a description of data, and the containers that it may fill. */
function forgetMembers(
  { program, heap }: Machine,
  object: Cell,
  declared: readonly Callable[],
  cause: UnknownValue,
): void {
  if (!program.accessTo) return;
  for (const member of heap.locationsOf(object).flatMap(({ children }) => [...(children?.values() ?? [])])) {
    const { step } = member.path;
    const held = member.value && step?.kind === "field" ? optionsOf(member.value).map(({ value }) => value) : [];
    const containers = held.flatMap((one) => (one.kind === "pointer" && isContainer(one.cell) ? one.cell : []));
    const isData = held.some((one) => one.kind === "handle" && one.isData);
    if (step?.kind !== "field" || (containers.length === 0 && !isData)) continue;
    const accesses = declared.map((callable) => program.accessTo?.(callable, step.name));
    if (accesses.includes("stores") && !member.isFinal) heap.forget(member, cause);
    else if (accesses.includes("uses")) for (const container of containers) heap.forget(container, cause);
  }
}

function isContainer({ children }: Cell): boolean {
  return children?.get("#length")?.isWritten === true || children?.get("#keys")?.isWritten === true;
}

/** A closure that is handed to other code may run there, with arguments that are not known. */
function runClosures(machine: Machine, call: Call, cause: UnknownValue): void {
  if (machine.idleClosures.size === 0) return;
  for (const { value } of call.args.flatMap((argument) => optionsOf(argument.value))) {
    if (value.kind !== "closure" || !machine.idleClosures.has(value.closure)) continue;
    if (!machine.mayReachApi(value.closure)) {
      for (const local of summaryOf(value.closure.procedure.body).assigned) {
        const cell = value.frame.variable(local)?.cell;
        if (cell) machine.heap.forget(cell, cause);
      }
      continue;
    }
    const args = value.closure.procedure.parameters.map(({ type }) => ({
      value: { ...cause, key: machine.values.key() },
      type,
    }));
    machine.maybe(() => inlineClosure(machine, value.closure, value.frame, { ...call, args, spread: undefined }));
  }
}

function missingCode({ name, callee, namePlace: place }: Call): Gap {
  if (callee || name === "")
    return { cause: "untraced-call", reason: "it is not known which function is called", place };
  return { cause: "missing-code", reason: `\`${name}\` is not defined in the workspace`, place };
}

/** `declared` is what the call may mean. `obstacle` says why it could not be followed, if it was to be. */
export function skip(machine: Machine, call: Call, declared: readonly Callable[], obstacle?: Gap): Operand {
  const { values, guidance } = machine;
  const { receiver, callee, args, name } = call;
  const [first] = declared;
  const isFollowable = first !== undefined && !obstacle;
  const isBlind =
    !first && (callee !== undefined || (receiver !== undefined && !bareOf(receiver.type ?? receiver.cell?.type)));
  const isUnread = bareOf(receiver?.type)?.kind === "incomplete" && receiver !== undefined && holdsHandle(receiver);
  const subject = isBlind ? [callee, receiver].flatMap((operand) => operand?.value ?? []) : [];
  const untraced = {
    cause: "untraced-call",
    reason: `the call of \`${name}\` was not followed`,
    place: call.place,
  } as const;
  const gap =
    obstacle ??
    (first ? untraced : (isBlind && subject.map((value) => values.gapOf(value)).find(Boolean)) || missingCode(call));
  const needs: readonly Need[] = isFollowable
    ? declared.map((callable) => ({ kind: "call", callable }))
    : isBlind
      ? values.needsOf(subject)
      : [];
  const cause = values.fromGap(gap, needs);

  if (machine.muted === 0) machine.skipped.add(name);
  // What a function does when it calls itself has been seen, unless it passes on what to bind.
  const isSeen =
    first && obstacle?.cause === "untraced-call" && machine.followed.has(first.id) && !guidance.isWrapperName(name);
  if (!isFollowable && !isSeen) {
    const keepsItems = !first && machine.libraries.some(({ itemKeepers }) => itemKeepers?.test(name));
    const handles: (Handle | undefined)[] = [
      ...(keepsItems ? args.slice(0, 1) : args),
      ...(receiver && (first !== undefined || isBlind || isUnread) ? [receiver] : []),
    ].flatMap(trackedIn);
    const isAlias = needs.some((need) => need.kind === "writers" && guidance.aliases.has(holderName(need.holder)));
    // An untyped member of a known class is no method of another.
    const mayBeWrapper =
      first !== undefined || (isBlind && (!callee || callee.type !== undefined || receiver !== undefined));
    const mayBind =
      isAlias || (mayBeWrapper && guidance.isWrapperName(name, isBlind && (!callee || receiver !== undefined)));
    if (isBlind && (mayBind || handles.length > 0)) machine.demand(cause, "required");
    if (mayBind && handles.length === 0) handles.push(undefined);
    reportEscapes(machine, handles, gap, call);
  }
  runClosures(machine, call, cause);
  for (const [index, argument] of args.entries()) {
    const parameters = declared.map((one) =>
      argument.name ? one.parameters.find((other) => other.name === argument.name) : one.parameters[index],
    );
    forgetArgument(machine, argument, parameters, cause);
    if (argument.value.kind === "pointer") forgetMembers(machine, argument.value.cell, declared, cause);
  }
  if (receiver?.cell) forgetMembers(machine, receiver.cell, declared, cause);
  forgetOutputs(machine, receiver?.cell, cause);
  if (receiver?.cell && !(first && declared.every(({ isReadOnly }) => isReadOnly)) && !holdsHandle(receiver)) {
    machine.heap.forget(receiver.cell, cause);
  }
  machine.globals.skippedCalls.push(...declared);

  const type = first?.returns && machine.program.complete(first.returns, machine.frame.callable);
  const provenance = (receiver && partProvenance(receiver)) ?? args[0]?.provenance;
  const guess =
    gap.cause === "missing-code" ? machine.ask((library) => library.guessResult?.(call, machine)) : undefined;
  const result = { value: guess?.value ?? cause, type: declared.length === 1 ? type : undefined, provenance };
  return first?.returnsReference ? withCell(result, machine.locate(result)) : result;
}

export function skipInert(machine: Machine, call: Call): Operand {
  const { receiver, args, name, place } = call;
  const cause = machine.values.fromGap({
    cause: "untraced-call",
    reason: `what \`${name}\` does is not followed`,
    place,
  });
  runClosures(machine, call, cause);
  for (const argument of args) forgetArgument(machine, argument, [], cause);
  if (receiver?.cell && !holdsHandle(receiver)) machine.heap.forget(receiver.cell, cause);
  return { value: cause };
}

/** A library's object that is just a handle keeps it through any method that has no model. */
function holdsHandle({ value }: Operand): boolean {
  return handlesIn(value).length > 0;
}

/** Code that could not be read may do anything to what it names. */
export function skipUnread(machine: Machine, node: UnknownExpression, touched: readonly Operand[]): Operand {
  const gap: Gap = { cause: "untraced-call", reason: node.reason, place: node.place };
  const cause = machine.values.fromGap(gap);
  const handles = touched.flatMap(trackedIn);
  reportEscapes(
    machine,
    handles.length === 0 && node.mentions?.some((name) => machine.guidance.leadsToApi(name)) ? [undefined] : handles,
    gap,
  );
  for (const operand of touched) {
    forgetPointee(machine, operand, cause);
    if (operand.cell && !holdsHandle(operand)) machine.heap.forget(operand.cell, cause);
  }
  return { value: cause, type: node.type };
}
