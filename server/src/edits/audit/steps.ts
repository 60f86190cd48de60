// Where values arise, and what each kind of syntax does with one. Anything that is not listed here loses the value.
import { elementOf, memberOf, pointeeOf } from "../../languages/c/body/members";
import type { CastExpression, Expression, LoopStatement, MemberExpression } from "../../model/syntax";
import type { Variable } from "../../model/declarations";
import type { Type } from "../../model/types";
import { isExpression, type SyntaxNode } from "../../model/walk";
import { completed } from "./callees";
import { passArgument, passResult, phaseOf, startCall } from "./calls";
import { callMethod, elementIn, noteContainer } from "./containers";
import { enterRoutine, startDeclaration } from "./declarations";
import type { Flow, Steps } from "./flow";
import { measuredAt } from "./ledger";
import { noteFixedList, receive, storeInList } from "./lists";
import { stepMemberPointer, useMember } from "./member-pointers";
import { checkOrigin, noteNew } from "./origins";
import { startSize, stepSize } from "./sizes";
import { assign, store } from "./stores";
import { type BytesValue, type ObjectValue, pointerTo, storageOf, type Value, variableStorage } from "./values";

const comparisons = /^(?:[<>]=?|[=!]=)$/;

function start(flow: Flow, node: SyntaxNode): void {
  const { subject, ledger } = flow;
  ledger.account(node);
  if (node.kind === "declare") return startDeclaration(flow, node);
  if (!isExpression(node)) return;
  const type = node.type ?? (node.kind === "group" ? undefined : storageOf(node)?.type);
  if (type && subject.holderIn(type) && node.kind !== "list") flow.pass(node, { kind: "object", type });
  if (node.kind === "list") {
    if (type) receive(flow, node, type);
  } else if (node.kind === "call" || node.kind === "construct") {
    if (node.kind === "construct") noteNew(flow, node);
    if (node.kind === "construct" && type) noteContainer(flow, type, node.place);
    startCall(flow, node);
  } else if (node.kind === "sizeof") {
    if (node.of) startSize(flow, node, node.of);
  } else if (node.kind === "cast") {
    if (type) checkOrigin(flow, node.operand, type);
  } else if (node.kind === "other") {
    const holder = measuredAt(flow, node.place);
    if (holder) flow.pass(node, { kind: "size", holder, isOffset: true });
  } else if (node.kind === "member" && !node.field && !node.object.type) {
    flow.later("settle", () => guessMember(flow, node));
  } else if (node.kind === "index" && node.index.kind === "list") {
    const object = node.object.type && subject.bare(node.object.type);
    if (object?.kind === "record" && subject.holderIn(object)) noteFixedList(flow, node.index);
  } else if (node.kind === "name" && (node.field || node.name === "this")) {
    const { owner } = flow.routineOf(node);
    const isBase = owner !== undefined && !subject.is(owner) && subject.isSameOrDerived(subject.record, owner);
    if (owner && node.field) useMember(flow, node, isBase ? subject.record : owner, node.field);
    else if (isBase) flow.pass(node, pointerTo(subject.record));
  }
}

/** On an object of unknown type, a member that is named like one that leads to the struct may be that one. */
function guessMember(flow: Flow, node: MemberExpression): void {
  if (flow.has(node.object, "object")) return;
  for (const value of flow.ledger.valuesOfMember(node.name)) {
    flow.pass(node, value.kind === "object" ? { ...value, isGuess: true } : value);
  }
}

function step(flow: Flow, node: Expression, value: Value): void {
  const parent = flow.parentOf(node);
  if (!parent) return;
  if (stepAnyValue(flow, node, parent, value)) return;
  if (value.kind === "member") return stepMemberPointer(flow, node, parent, value);
  const isKnown =
    value.kind === "object"
      ? stepObject(flow, node, parent, value)
      : value.kind === "bytes"
        ? stepBytes(flow, parent, value)
        : stepSize(flow, node, parent, value);
  if (isKnown) return;
  const operator = "operator" in parent ? parent.operator : undefined;
  const isRead = value.kind === "bytes" && (operator === "*" || parent.kind === "index" || parent.kind === "member");
  const how = operator ? `is an operand of \`${operator}\`` : "is used in a way that the fix does not know";
  flow.lose(value, isRead ? "is read as another type" : how, parent.place);
}

/** The steps that do not depend on what the value is. */
function stepAnyValue(flow: Flow, node: Expression, parent: SyntaxNode, value: Value): boolean {
  switch (parent.kind) {
    case "expression": {
      const variables = flow.routineOf(parent).bindings.get(parent);
      if (variables && value.kind === "object") takeApart(flow, parent, variables, value.type);
      return true;
    }
    case "if":
      return true;
    case "loop":
      return parent.over !== node;
    case "group":
      if (parent.items.at(-1) === node) flow.pass(parent, value);
      return true;
    case "conditional":
      if (parent.condition !== node) flow.pass(parent, value);
      return true;
    case "declare":
      store(flow, node, value, parent.variable.type, variableStorage(parent.variable), flow.routineOf(node));
      return true;
    case "assign":
      if (parent.operator !== "=") return false;
      flow.pass(parent, value);
      if (parent.value === node) flow.later("settle", () => assign(flow, node, value, parent.target));
      else if (value.kind === "object") receive(flow, parent.value, value.type, value.isGuess);
      return true;
    case "jump":
      passResult(flow, node, value);
      return true;
    case "list":
      flow.later("settle", () => storeInList(flow, node, value, parent));
      return true;
    case "call":
    case "construct":
      if (parent.kind === "call" && parent.callee === node) return false;
      flow.later(phaseOf(parent), () => passArgument(flow, parent, node, value));
      return true;
    case "unary":
      if (parent.operator === "...") flow.pass(parent, value);
      return parent.operator === "!" || parent.operator === "...";
    case "binary":
      return parent.operator === "&&" || parent.operator === "||";
    default:
      return false;
  }
}

/** A structured binding names the parts of a pair, or the members of a struct in their order. */
function takeApart(flow: Flow, at: SyntaxNode, variables: readonly Variable[], type: Type): void {
  const { subject } = flow;
  const bare = subject.bare(type);
  const fields = bare.kind === "record" ? bare.fields : [];
  if (subject.is(bare)) {
    const reason = `a structured binding takes the members of ${subject.name} by position`;
    flow.depend("positions", reason, at.place);
    for (const field of fields) flow.note({ on: "member", field, reason, place: at.place });
  }
  for (const [index, variable] of variables.entries()) {
    const isPair = bare.kind === "library" && bare.name === "std::pair";
    const part = isPair
      ? memberOf(bare, index === 0 ? "first" : "second").type
      : (fields[index]?.type ?? elementOf(bare));
    if (part && subject.holderIn(part)) {
      flow.keep(variableStorage(variable), { kind: "object", type: part }, flow.routineOf(at));
    }
  }
}

function stepObject(flow: Flow, node: Expression, parent: SyntaxNode, value: ObjectValue): boolean {
  const type = flow.subject.bare(value.type);
  const isPointer = type.kind === "pointer" || type.kind === "array";
  const give = (result: Type | undefined): boolean => {
    if (result && isExpression(parent) && flow.subject.holderIn(result)) flow.pass(parent, { ...value, type: result });
    return result !== undefined;
  };
  switch (parent.kind) {
    case "member":
      return selectMember(flow, parent, value);
    case "index":
      if (parent.object !== node) return flow.subject.holderIn(parent.object.type) !== undefined;
      if (type.kind === "library")
        receive(
          flow,
          parent.index,
          type.args.find((each) => typeof each === "object"),
        );
      return type.kind === "record" ? hasOperator(flow, parent, "[]") : give(elementOf(type));
    case "unary":
      if (parent.operator === "&") return give(pointerTo(value.type).type);
      if (parent.operator === "delete") return true;
      if (type.kind === "record") return hasOperator(flow, parent, parent.operator);
      return parent.operator === "*" ? give(pointedTo(flow, type)) : isPointer && give(value.type);
    case "binary":
    case "assign":
      if (type.kind === "record") return hasOperator(flow, parent, parent.operator);
      if (comparisons.test(parent.operator)) return true;
      if (!isPointer || !/^[-+]=?$/.test(parent.operator)) return false;
      flow.later("settle", () => {
        const isDistance =
          parent.kind === "binary" && flow.has(parent.left, "object") && flow.has(parent.right, "object");
        if (!isDistance) give(pointerTo(pointeeOf(type) ?? type).type);
      });
      return true;
    case "cast":
      return cast(flow, parent, value);
    case "sizeof":
      startSize(flow, parent, value.type);
      return true;
    case "loop":
      return type.kind === "record" || loopOver(flow, parent, elementIn(type));
    case "call":
      // A kernel functor, or an object of the project with an `operator()`.
      return type.kind === "library" ? type.role === "handle" : hasOperator(flow, parent, "()");
    default:
      return false;
  }
}

function pointedTo(flow: Flow, type: Type): Type | undefined {
  const bare = flow.subject.bare(type);
  return bare.kind === "library" && bare.name === "std::optional" ? elementIn(bare) : pointeeOf(bare);
}

function selectMember(flow: Flow, node: MemberExpression, value: ObjectValue): boolean {
  const { subject } = flow;
  const object = node.isArrow ? pointedTo(flow, value.type) : value.type;
  const owner = object && completed(flow, node, object);
  if (!owner) return false;
  const call = flow.parentOf(node);
  const { type, field } = memberOf(owner, node.name);
  if (type && subject.holderIn(type)) flow.pass(node, { ...value, type });
  else if (field && owner.kind === "record") useMember(flow, node, owner, field);
  if (type || owner.kind === "record") {
    if (!type && !node.object.type && call?.kind === "call") flow.later("settle", () => startCall(flow, call));
    return true;
  }
  return call?.kind === "call" && call.callee === node && callMethod(flow, call, node.name, owner, value.isGuess);
}

/** The operator's own code is audited where it is written. One that is a template, or a library's, is not. */
function hasOperator(flow: Flow, node: Expression, operator: string): boolean {
  const isComparison = comparisons.test(operator);
  const names = isComparison ? [operator, "<=>", "=="] : [operator];
  const declared = [...flow.routines].filter(
    ({ declaration, owner, parameters }) =>
      names.some((name) => declaration?.name === `operator${name}`) &&
      [owner, ...parameters.map(({ type }) => type)].some((type) => flow.subject.holderIn(type)),
  );
  for (const { returns } of declared) {
    if (returns && flow.subject.holderIn(returns)) flow.pass(node, { kind: "object", type: returns });
  }
  return declared.length > 0 || (isComparison && flow.ledger.comparesByDefault);
}

function loopOver(flow: Flow, loop: LoopStatement, element: Type | undefined): boolean {
  const variables = loop.setup.flatMap((each) => (each.kind === "declare" ? each.variable : []));
  const [only, second] = variables;
  if (!element || !only || !loop.over) return false;
  if (second) takeApart(flow, loop.setup[0] ?? loop, variables, element);
  else
    store(flow, loop.over, { kind: "object", type: element }, only.type, variableStorage(only), flow.routineOf(loop));
  return true;
}

function cast(flow: Flow, node: CastExpression, value: ObjectValue | BytesValue): boolean {
  const { subject } = flow;
  const to = node.type && subject.bare(node.type);
  const from = value.kind === "bytes" ? value.holder : subject.holderIn(value.type);
  if (!to || !from) return false;
  if (to.kind === "opaque" || (to.kind === "scalar" && to.name === "bool")) return true;
  const named = to.kind === "pointer" ? subject.bare(to.to) : to;
  const other = subject.holderIn(to) ?? (named.kind === "record" ? named : undefined);
  if (other && (subject.isSameOrDerived(from, other) || subject.isSameOrDerived(other, from))) return true;
  if (to.kind !== "pointer") return false;
  if (subject.holderIn(to)) flow.lose({ kind: "bytes", holder: from }, "is read as another type", node.place);
  else flow.pass(node, { kind: "bytes", holder: from });
  return true;
}

function stepBytes(flow: Flow, parent: SyntaxNode, value: BytesValue): boolean {
  if (parent.kind === "cast") return cast(flow, parent, value);
  if (parent.kind === "unary" && parent.operator === "&") {
    flow.pass(parent, value);
    return true;
  }
  return parent.kind === "sizeof" || (parent.kind === "binary" && comparisons.test(parent.operator));
}

export const steps: Steps = { enter: enterRoutine, start, step };
