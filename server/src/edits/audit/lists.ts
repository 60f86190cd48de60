// Gives a type to each brace list that may fill the struct, so that the fix can rewrite it, and follows the values in
// lists. Any list that reaches the struct does so from a typed place: a variable, a parameter, a container, a return.
import type { FunctionDeclaration } from "../../languages/c/unit";
import type { Expression, ListExpression } from "../../model/syntax";
import type { Type } from "../../model/types";
import { takesPositions } from "../editing/list-parts";
import { fieldsOfItems, isAllZero, typesOfItems } from "../editing/lists";
import { methodsOf } from "./callees";
import { passArgument, startCall } from "./calls";
import type { Flow } from "./flow";
import { checkOrigin } from "./origins";
import { store } from "./stores";
import { fieldStorage, type Value } from "./values";

/** The expression initialises, or is assigned to, something of that type. */
export function receive(flow: Flow, node: Expression, type: Type | undefined, isGuess: boolean = false): void {
  const { subject } = flow;
  if (!type) return;
  if (node.kind !== "list") return checkOrigin(flow, node, type);
  const bare = subject.bare(type);
  const hasConstructor = bare.kind === "record" && !takesPositions(bare);
  if ((!hasConstructor && !subject.holderIn(type)) || !flow.isFirst(node, "receive")) return;
  const listed = node.type ?? (bare.kind === "array" ? type : bare);
  flow.listTypes.set(node, listed);
  const isAssigned = bare.kind === "record" && flow.parentOf(node)?.kind === "assign";
  const operators = isAssigned && !subject.is(bare) ? methodsOf(flow.routineOf(node), bare, "operator=") : [];
  const takesStruct = (declaration: FunctionDeclaration): boolean =>
    flow
      .routineOf(node)
      .unit.signatureOf(declaration)
      .parameters.some((each) => subject.is(each.type));
  if (operators.some(takesStruct)) return noteFixedList(flow, node);
  if (hasConstructor) return startCall(flow, node);
  if (subject.is(bare) && (isGuess || flow.routineOf(node).isGeneric)) {
    flow.listTypes.delete(node);
    return noteFixedList(flow, node);
  }
  const typed = new Map(typesOfItems(node, listed));
  for (const { value } of node.items) {
    const itemType = typed.get(value);
    if (itemType) receive(flow, value, itemType, isGuess);
    // Where an aggregate's braces are left out, the rewriting puts them back first.
    else if (value.kind === "list" && bare.kind !== "record" && bare.kind !== "array") noteFixedList(flow, value);
  }
}

/** A list that may fill the struct by position, and cannot be rewritten. */
export function noteFixedList(flow: Flow, node: Expression): void {
  const { subject } = flow;
  if (isAllZero(node)) return;
  const reason = `values that may fill ${subject.name} by position are in a template, or of a type that is not certain`;
  flow.depend("positions", reason, node.place);
  for (const field of subject.record.fields) flow.note({ on: "member", field, reason, place: node.place });
}

export function storeInList(flow: Flow, node: Expression, value: Value, list: ListExpression): void {
  const type = flow.listTypes.get(list) ?? list.type;
  const parent = flow.parentOf(list);
  if (!type && value.kind === "object" && parent?.kind === "loop") {
    return flow.pass(list, { ...value, type: { kind: "array", element: value.type, length: undefined } });
  }
  const bare = type && flow.subject.bare(type);
  if (bare?.kind === "record" && !takesPositions(bare)) return passArgument(flow, list, node, value);
  const { slot } = list.items.find((item) => item.value === node) ?? {};
  const given =
    bare?.kind === "record" ? fieldsOfItems(list, bare)?.find(({ item }) => item.value === node) : undefined;
  const field = given?.field ?? (typeof slot === "object" && slot.type === slot.field?.type ? slot.field : undefined);
  const listed = type && new Map(typesOfItems(list, type)).get(node);
  const itemType = field?.type ?? (typeof slot === "object" ? slot.type : undefined) ?? listed ?? type;
  store(flow, node, value, itemType, field && fieldStorage(field), flow.routineOf(node));
}
