// The values that declarations start: variables, parameters and members whose type leads to the struct.
import { splitAtCommas } from "../../languages/c/brackets";
import { memberScopes } from "../../languages/c/symbols";
import type { Variable } from "../../model/declarations";
import type { DeclareStatement } from "../../model/syntax";
import type { RecordType, Type } from "../../model/types";
import { declareCallback } from "./callbacks";
import { instanceOf, methodsOf } from "./callees";
import { noteContainer } from "./containers";
import type { Flow } from "./flow";
import { receive } from "./lists";
import type { Routine } from "./routine";
import { fieldStorage, variableStorage } from "./values";
import { walk } from "../../model/walk";
import { between } from "../editing/rewrite";
import { writtenIn } from "../editing/written";

function declare(flow: Flow, variable: Variable, routine: Routine): void {
  const { type, place } = variable;
  flow.ledger.accountForDeclaration(variable);
  declareCallback(flow, variable);
  if (!flow.subject.holderIn(type)) return;
  flow.isInBulk ||= flow.subject.bare(type).kind === "array" && flow.subject.is(flow.subject.holderIn(type));
  noteContainer(flow, type, place);
  enterInstance(flow, type, routine);
  flow.keep(variableStorage(variable), { kind: "object", type }, routine);
}

/** Constructors, destructors and operators run without being named, so all of an instance's methods are read. */
function enterInstance(flow: Flow, type: Type, user: Routine): void {
  const record = flow.subject.holderIn(type);
  if (!record?.name.includes("<") || !flow.isFirst(record.name, "instance")) return;
  flow.ledger.watchArguments(memberScopes.get(record)?.parent, record.bodyPlace);
  const names = new Set(flow.sources.routinesIn(record).flatMap(({ declaration }) => declaration?.name ?? []));
  for (const method of [...names].flatMap((name) => methodsOf(user, record, name))) {
    const instance = instanceOf(flow, user, method, record);
    if (instance) flow.add(instance);
  }
}

/** In a base's methods, `this` may be the struct. */
export function enterBase(flow: Flow, base: RecordType): void {
  for (const routine of flow.sources.routinesIn(base)) {
    enterInstance(flow, base, routine);
    for (const method of routine.declaration ? flow.sources.definitionsOf(routine.declaration, false) : [])
      flow.add(method);
  }
}

export function startDeclaration(flow: Flow, node: DeclareStatement): void {
  declare(flow, node.variable, flow.routineOf(node));
  if (node.initializer) receive(flow, node.initializer, node.variable.type);
}

export function enterRoutine(flow: Flow, routine: Routine): void {
  const { subject, ledger } = flow;
  const { declaration, owner, parameters, returns, place } = routine;
  for (const parameter of parameters) declare(flow, parameter, routine);
  enterLambdas(flow, routine);
  if (routine.isGeneric) ledger.watchArguments(declaration?.scope, place);
  if (owner && subject.holderIn(owner)) ledger.watchMembers(owner, place);
  if (!declaration) {
    for (const field of owner?.fields.filter((each) => each.declarationPlace === place) ?? []) {
      ledger.accountForDeclaration(field);
      declareCallback(flow, field);
      if (!subject.holderIn(field.type)) continue;
      noteContainer(flow, field.type, field.place);
      enterInstance(flow, field.type, routine);
      flow.keep(fieldStorage(field), { kind: "object", type: field.type }, routine);
    }
    return;
  }
  ledger.accountForFunction(routine, declaration);
  const result = returns && subject.holderIn(returns) ? ({ kind: "object", type: returns } as const) : undefined;
  const takesHolder = parameters.some(({ type }) => subject.holderIn(type));
  if ((!result && !takesHolder) || declaration.name.startsWith("operator")) return;
  ledger.watchFunction(declaration.name, result);
  for (const [index, { type }] of declaration.body && !routine.isGeneric ? parameters.entries() : []) {
    if (subject.holderIn(type)) ledger.noteTypedParameter(declaration.name, index);
  }
  flow.read(declaration.name);
  if (result && returns) receiveResults(flow, routine);
}

/** Lists and pointers that are returned take the function's type, unless a lambda returns them. */
function receiveResults(flow: Flow, { roots, returns }: Routine): void {
  for (const root of roots) {
    walk(root, (node) => {
      if (node.kind === "jump" && node.jump === "return" && node.value) receive(flow, node.value, returns);
      return node.kind !== "lambda";
    });
  }
}

/** The tree has a lambda's parameters, but not its captures or its `-> Type`. */
function enterLambdas(flow: Flow, routine: Routine): void {
  const { unit, scope, roots } = routine;
  for (const root of roots) {
    walk(root, (node) => {
      if (node.kind !== "lambda") return;
      for (const parameter of node.parameters) declare(flow, parameter, routine);
      const written = writtenIn(node.place.source);
      const head = written.tokens.slice(written.indexAt(node.place.start), written.indexAt(node.body.place.start));
      const captures = head.slice(
        0,
        head.findIndex(({ text }) => text === "]"),
      );
      // A capture with an initialiser is a new variable, which the tree does not have.
      for (const capture of splitAtCommas(captures.slice(1), false)) {
        if (capture.length <= 2) for (const token of capture) flow.ledger.mark(token);
      }
      const tokens = head.slice(head.findLastIndex(({ text }) => text === "->") + 1);
      const returns = tokens.length < head.length ? unit.readType(tokens, scope) : undefined;
      if (!returns || !tokens[0] || !flow.subject.holderIn(returns)) return;
      flow.ledger.mark(between(node.place.source, tokens[0].start, node.body.place.start));
      receiveResults(flow, { ...routine, roots: [node.body], returns });
    });
  }
}
