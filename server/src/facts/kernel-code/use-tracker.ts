// Follows one parameter or member through a kernel and its helpers, and notes how it is used.
// It climbs from each mention to the expression around it, and ignores control flow: any use counts, in any order.
import { Budget, limitGap } from "../../base/budget";
import { remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import type { Variable } from "../../model/declarations";
import type { CallExpression, CastExpression, Expression } from "../../model/syntax";
import { innermostElement, withoutAliases, type Type } from "../../model/types";
import type { Use } from "../../model/uses";
import { someNode, withoutParentheses, type SyntaxNode } from "../../model/walk";
import { argumentIndex, calleeName, isChangeOf, isReference, type Body, type DeviceCode } from "./body";
import { builtinAccess, isBitCast } from "./builtin-accesses";
import { isInteger } from "./constants";
import { exchangesOf } from "./exchanges";
import { inactiveMentions, memberAfter } from "./inactive-code";
import { isCounted, unitsOf } from "./lengths";
import { pointeeType } from "./residues";
import { type Frame, Switches } from "./switches";

/** How an expression stands to the tracked memory. */
interface Link {
  /** It points into the memory, is a part of it, or is a copy of a value from it. */
  readonly role: "pointer" | "memory" | "copy";
  /** Inside an element, where a step is not one to the next element. */
  readonly within?: "member" | "array";
  readonly isCast?: boolean;
  /** It may be other memory instead. */
  readonly isShared?: boolean;
}

interface Step {
  readonly node: Expression;
  readonly link: Link;
  readonly frame: Frame;
}

type Kind = Exclude<keyof Use, "gap" | "isGapInMembers" | "imageCalls" | "uncounted" | "units" | "exchanges">;

export function parameterUse(parameter: Variable, body: Body, code: DeviceCode): Use {
  const tracker = new UseTracker(code);
  const isPointer = pointeeType(parameter.type) !== undefined && !isReference(parameter);
  tracker.followVariable(parameter, { role: isPointer ? "pointer" : "memory" }, { body });
  const named = body.usesOf(parameter).find((use) => !isDiscarded(body.contextOf(use).parent));
  const units = isInteger(parameter) ? unitsOf(parameter, body, code) : [];
  return {
    ...tracker.finish(),
    named: named?.place,
    units: units.length > 0 ? units : undefined,
    exchanges: exchangesOf(parameter, body, code),
  };
}

/** `mentions` are the expressions that name one member, each with its function. */
export function memberUse(mentions: readonly (readonly [Expression, Body])[], code: DeviceCode): Use {
  const tracker = new UseTracker(code);
  for (const [node, body] of mentions) tracker.add({ node, link: { role: "memory" }, frame: { body } });
  return tracker.finish();
}

function isDiscarded(parent: SyntaxNode | undefined): boolean {
  const type = parent?.kind === "cast" && parent.type ? withoutAliases(parent.type) : undefined;
  return type?.kind === "opaque" && type.name === "void";
}

function isZero(expression: Expression): boolean {
  const node = withoutParentheses(expression);
  return node.kind === "literal" && node.value === 0n;
}

function comparesElements(node: SyntaxNode): boolean {
  if (node.kind !== "binary" || (node.operator !== "==" && node.operator !== "!=")) return false;
  return [node.left, node.right].every((side) => withoutParentheses(side).kind === "index" && isInteger(side));
}

function isOfKind(type: Type | undefined, kind: Type["kind"]): boolean {
  return type !== undefined && withoutAliases(type).kind === kind;
}

/** A cast that only changes the address space or a qualifier does not. */
function changesPointee({ type, operand }: CastExpression): boolean {
  const [to, from] = [pointeeType(type), pointeeType(operand.type)].map((one) => one && innermostElement(one));
  if (to?.kind === "vector" && from?.kind === "vector") return to.element !== from.element || to.lanes !== from.lanes;
  return to === undefined || to !== from;
}

/** Whether a pointer variable is given values that are not made from its own, beside the one that is followed. */
function holdsOthers(variable: Variable, body: Body): boolean {
  const isOwn = (node: SyntaxNode): boolean => node.kind === "name" && node.variable === variable;
  const isFresh = (change: Expression): boolean =>
    change.kind === "assign" && change.operator === "=" && !someNode(change.value, isOwn);
  const declaration = body.declarationOf(variable);
  const starts = Number(!declaration || declaration.initializer !== undefined);
  return starts + (body.changesOf(variable)?.filter(isFresh).length ?? Infinity) > 1;
}

class UseTracker {
  private readonly use: { -readonly [Key in keyof Use]: Use[Key] } = {};
  private readonly steps: Step[] = [];
  private readonly switches: Switches = new Switches();
  private readonly followed: Map<Variable, Set<string>> = new Map();
  /** How each helper's result stands to the memory, and the calls that hand that memory to it. */
  private readonly results: Map<Body, Link[]> = new Map();
  private readonly calls: Map<Body, NonNullable<Frame["caller"]>[]> = new Map();

  constructor(private readonly code: DeviceCode) {}

  add(step: Step): void {
    this.steps.push(step);
  }

  finish(): Use {
    const budget = new Budget(kernelCodeLimits.usesFollowed);
    for (const step of this.steps) {
      if (!budget.spend()) return { ...this.use, gap: limitGap(budget.limit, step.node.place), isGapInMembers: false };
      this.climb(step);
    }
    return this.use;
  }

  followVariable(variable: Variable, given: Link, frame: Frame): void {
    const link = given.role === "pointer" && holdsOthers(variable, frame.body) ? { ...given, isShared: true } : given;
    const seen = remember(this.followed, variable, () => new Set<string>());
    const key = [link.role, link.within, link.isCast, link.isShared].join();
    if (seen.has(key)) return;
    seen.add(key);
    const { body } = frame;
    for (const node of body.usesOf(variable)) this.add({ node, link, frame });
    const unseen = body.hides(variable.name) ? [variable.place] : inactiveMentions(body, variable.name);
    const [place] = unseen;
    if (!place) return;
    if (link.role === "copy") {
      this.use.asDeclared ??= place;
      return;
    }
    const members = unseen.map(memberAfter);
    for (const name of members) if (name !== undefined) this.noteUncounted(name);
    const reason = `\`${variable.name}\` is used in code that was not read`;
    this.lose({ cause: "unknown-type", reason, place }, link.within === "array" || !members.includes(undefined));
  }

  private note(kind: Kind, { place }: Expression): void {
    this.use[kind] ??= place;
  }

  private noteAccess(kind: "read" | "write", { node, link, frame }: Step): void {
    const sure = kind === "read" ? "sureRead" : "sureWrite";
    this.note(kind, node);
    if (!this.use[sure] && !link.isShared && !this.switches.isSwitched(node, frame)) this.note(sure, node);
  }

  private noteArray({ node, frame }: Step): void {
    const array = withoutParentheses(node);
    if (array.kind !== "member" || this.use.uncounted?.includes(array.name)) return;
    if (!isCounted(array, frame.body, this.code)) this.noteUncounted(array.name);
  }

  private noteUncounted(name: string): void {
    this.use.uncounted = [...new Set(this.use.uncounted).add(name)];
  }

  private lose(gap: Gap, isInMembers: boolean = false): void {
    this.use.isGapInMembers = isInMembers && this.use.isGapInMembers !== false;
    this.use.gap ??= gap;
  }

  private climb(step: Step): void {
    const { outer, parent } = step.frame.body.contextOf(step.node);
    if (!parent || parent.kind === "sizeof" || parent.kind === "expression" || isDiscarded(parent)) return;
    const next = { ...step, node: outer };
    if (parent.kind === "group" && parent.items.at(-1) === outer && !this.isVectorLiteral(parent, step.frame)) {
      this.add({ ...step, node: parent });
    } else if (parent.kind === "conditional" && parent.condition !== outer)
      this.add({ ...step, node: parent, link: { ...step.link, isShared: true } });
    else if (step.link.role === "pointer") this.climbPointer(next, parent);
    else if (step.link.role === "memory") this.climbMemory(next, parent);
    else this.climbCopy(next, parent);
  }

  private isVectorLiteral(group: Expression, { body }: Frame): boolean {
    return body.contextOf(group).parent?.kind === "cast";
  }

  /** Notes that a pointer moves off the element or member that it points at. */
  private move({ node, link }: Step): void {
    if (link.within === undefined) this.note("indexed", node);
    else if (link.within === "member") this.note("cast", node);
  }

  private climbPointer(step: Step, parent: SyntaxNode): void {
    const { node, link, frame } = step;
    const go = (to: Expression, change: Partial<Link> = {}): void =>
      this.add({ node: to, link: { ...link, ...change }, frame });
    switch (parent.kind) {
      case "member":
        return go(parent, { role: "memory", within: "member" });
      case "index":
        if (!isZero(parent.index)) this.move(step);
        return go(parent, { role: "memory" });
      case "unary":
        if (parent.operator === "*") return go(parent, { role: "memory" });
        if (parent.operator === "&") return this.escape(node);
        if (!isChangeOf(parent, node)) return;
        this.move(step);
        return go(parent);
      case "binary":
        // A comparison or a difference of two pointers reaches no memory.
        if (parent.operator !== "+" && (parent.operator !== "-" || pointeeType(parent.right.type))) return;
        if (!isZero(parent.right)) this.move(step);
        return go(parent);
      case "cast":
        if (!changesPointee(parent)) return go(parent);
        this.note("cast", parent);
        if (link.within === undefined) this.note("whole", parent);
        return parent.type && !pointeeType(parent.type) ? this.escape(node) : go(parent, { isCast: true });
      case "assign":
        if (parent.target === node) return parent.operator === "=" ? undefined : this.move(step);
        if (!this.store(parent.target, step)) this.escape(node);
        return go(parent);
      case "declare":
        return this.followVariable(parent.variable, link, frame);
      case "call":
        return this.passPointer(step, parent);
      case "jump":
        return this.leave(step);
      case "list":
      case "construct":
        return this.escape(node);
      default:
        return;
    }
  }

  private climbMemory(step: Step, parent: SyntaxNode): void {
    const { node, link, frame } = step;
    const go = (to: Expression, change: Partial<Link>): void =>
      this.add({ node: to, link: { ...link, ...change }, frame });
    if (parent.kind === "call" && isOfKind(node.type, "opaque")) return this.passImage(step, parent);
    if (isOfKind(node.type, "array")) {
      this.noteArray(step);
      return go(node, { role: "pointer", within: "array" });
    }
    if (parent.kind === "member" && !parent.isArrow) return go(parent, { within: "member" });
    if (parent.kind === "unary" && parent.operator === "&") return go(parent, { role: "pointer" });
    if (parent.kind === "index" && parent.object === node && !isOfKind(node.type, "pointer")) return go(parent, {});
    if (parent.kind === "declare" && isReference(parent.variable))
      return this.followVariable(parent.variable, link, frame);
    if (parent.kind === "call" && isReference(parent.parameters?.[argumentIndex(parent, node)])) {
      return this.passPointer(step, parent);
    }
    if (isOfKind(node.type, "record")) this.note("whole", node);
    const isStore = parent.kind === "assign" && parent.target === node && parent.operator === "=";
    if (isChangeOf(parent, node)) {
      const value = isStore ? withoutParentheses(parent.value) : undefined;
      this.noteAccess("write", step);
      if (value?.kind === "call" && isBitCast(calleeName(value))) this.note("bits", node);
      else if (!link.isCast) this.note("asDeclared", node);
    }
    if (isStore) return;
    this.noteAccess("read", step);
    if (!link.isCast) go(node, { role: "copy", within: undefined });
  }

  private climbCopy(step: Step, parent: SyntaxNode): void {
    const { node, link, frame } = step;
    if (this.use.bits && this.use.asDeclared) return;
    if (parent.kind === "call" && isBitCast(calleeName(parent))) return this.note("bits", node);
    if (comparesElements(parent)) return this.note("compared", node);
    if (parent.kind === "member" && !parent.isArrow) return this.add({ ...step, node: parent });
    if (parent.kind === "declare") return this.followVariable(parent.variable, link, frame);
    if (
      parent.kind === "assign" &&
      parent.operator === "=" &&
      (parent.target === node || this.store(parent.target, step))
    )
      return;
    // Helpers are worth parsing only while every use may yet turn out to be of bits.
    if (parent.kind === "call" && !this.use.asDeclared && this.enter(step, parent)) return;
    this.note("asDeclared", node);
    for (const ancestor of frame.body.ancestorsOf(node)) {
      if (ancestor.kind === "index") break;
      if (ancestor.kind === "call" && isBitCast(calleeName(ancestor))) this.note("bits", node);
    }
  }

  /** Follows an assignment, if it is to a variable of this function. */
  private store(target: Expression, { link, frame }: Step): boolean {
    const name = withoutParentheses(target);
    const variable = name.kind === "name" ? name.variable : undefined;
    const isOwn = variable && (frame.body.declarationOf(variable) ?? frame.body.owner?.parameters.includes(variable));
    if (isOwn) this.followVariable(variable, link, frame);
    return Boolean(isOwn);
  }

  /** Follows an argument into the project's own function, if that is at hand. */
  private enter({ node, link, frame }: Step, call: CallExpression): boolean {
    const body = this.code.definitionOf(calleeName(call) ?? "");
    const parameter = body?.owner?.parameters[argumentIndex(call, node)];
    if (!body || !parameter) return false;
    const caller = { call, frame };
    remember(this.calls, body, () => []).push(caller);
    for (const result of this.results.get(body) ?? []) this.add({ node: call, link: result, frame });
    this.followVariable(parameter, link, { body, caller });
    return true;
  }

  /** A returned pointer comes out of every call that passed the memory in. */
  private leave({ node, link: returned, frame: { body, caller } }: Step): void {
    if (!caller) return this.escape(node);
    const link = { ...returned, isShared: true };
    remember(this.results, body, () => []).push(link);
    for (const { call, frame } of this.calls.get(body) ?? []) this.add({ node: call, link, frame });
  }

  private passPointer(step: Step, call: CallExpression): void {
    const { node, link } = step;
    if (this.enter(step, call)) return;
    const name = calleeName(call) ?? "";
    if (/^to_(?:global|local|private)$/.test(name)) return this.add({ ...step, node: call });
    const access = builtinAccess(name, argumentIndex(call, node));
    if (!access) {
      const reason = `it is passed to ${name === "" ? "a function" : `\`${name}\``}, which has no one definition in sight`;
      return this.lose({ cause: "missing-code", reason, place: call.place });
    }
    if (access.reads) this.noteAccess("read", step);
    if (access.writes) this.noteAccess("write", step);
    if (access.steps) this.move(step);
    if (access.movesBits) this.note("bits", node);
    if ((access.reads === true || access.writes === true) && !link.isCast) this.note("asDeclared", node);
  }

  private passImage(step: Step, call: CallExpression): void {
    const name = calleeName(call) ?? "";
    if (this.enter(step, call) || name.startsWith("get_image_")) return;
    if (!/^(?:read|write)_image(?:[fhi]|ui)$/.test(name) || call.isDoubtful)
      return this.lose({
        cause: "missing-code",
        reason: "it is not known what a call does with it",
        place: call.place,
      });
    const pixel = name.startsWith("write") ? call.args.at(-1)?.value.place : undefined;
    this.use.imageCalls = [
      ...(this.use.imageCalls ?? []),
      { name, place: call.place, namePlace: call.callee.place, pixel },
    ];
  }

  /** A pointer that is kept elsewhere may be moved there. */
  private escape(node: Expression): void {
    this.note("indexed", node);
    this.lose({ cause: "untraced-call", reason: "the pointer is stored where it is not followed", place: node.place });
  }
}
