// Function pointers and `std::function`. The model has no function types, so their parameters are read as written.
// Whatever such a variable holds takes the struct as that type too, and is audited where it is defined.
import { remember } from "../../base/collections";
import type { Place } from "../../base/source";
import { closingBracket, splitAtCommas } from "../../languages/c/brackets";
import type { Variable } from "../../model/declarations";
import type { CallExpression } from "../../model/syntax";
import type { AliasType, Field, Type } from "../../model/types";
import { withoutParentheses } from "../../model/walk";
import { between } from "../editing/rewrite";
import { statementAround, writtenIn } from "../editing/written";
import type { Flow } from "./flow";
import { noteFixedList } from "./lists";

/** The parameter list of the function type that is written at a place, with its parentheses. */
function parameterList({ source, start, end }: Place): Place | undefined {
  const written = writtenIn(source);
  for (let index = written.indexAt(start); index < written.indexAt(end); index++) {
    if (written.text(index) !== "(") continue;
    const open = written.text(index + 1) === "*" ? closingBracket(written.tokens, index) + 1 : index;
    const [first, last] = [written.tokens[open], written.tokens[closingBracket(written.tokens, open)]];
    return first?.text === "(" && last ? between(source, first.start, last.end) : undefined;
  }
  return undefined;
}

function isCallable(type: Type): boolean {
  if (type.kind === "alias") return isCallable(type.target);
  if (type.kind === "pointer") return isCallable(type.to);
  return (
    (type.kind === "library" && type.name === "std::function") || (type.kind === "opaque" && type.name === "function")
  );
}

function listOfAlias({ place, target }: AliasType): Place | undefined {
  return (
    (place && parameterList(statementAround(place))) ?? (target.kind === "alias" ? listOfAlias(target) : undefined)
  );
}

function listOf({ type, typePlace, place }: Variable | Field): Place | undefined {
  if (!isCallable(type) || typePlace.fromMacro) return undefined;
  const named = type.kind === "pointer" ? type.to : type;
  return named.kind === "alias"
    ? listOfAlias(named)
    : parameterList({ ...typePlace, end: Math.max(place.end, typePlace.end) });
}

const parametersByList: WeakMap<Flow, Map<string, boolean[]>> = new WeakMap();

/** Whether each parameter is of the struct's type. Those are accounted for. */
function readList(flow: Flow, list: Place): boolean[] {
  const known = remember(parametersByList, flow, () => new Map<string, boolean[]>());
  return remember(known, `${list.source.path} ${list.start}`, () => {
    const written = writtenIn(list.source);
    flow.ledger.mark(list);
    const inside = written.tokens.slice(written.indexAt(list.start) + 1, written.indexAt(list.end) - 1);
    return splitAtCommas(inside, true).map((tokens) => tokens.some(({ text }) => flow.ledger.types.has(text)));
  });
}

/** Each call of a callback that takes the struct is read, for the lists that it may be given. */
export function declareCallback(flow: Flow, declared: Variable | Field): void {
  const list = listOf(declared);
  if (!list || !readList(flow, list).includes(true)) return;
  flow.ledger.watchFunction(declared.name, undefined);
  flow.read(declared.name);
}

export function declareCallbackType(flow: Flow, alias: AliasType): void {
  const list = isCallable(alias) ? listOfAlias(alias) : undefined;
  if (list && readList(flow, list).includes(true)) flow.read(alias.name);
}

function parametersAt(flow: Flow, { callee }: CallExpression): boolean[] | undefined {
  let node = withoutParentheses(callee);
  if (node.kind === "unary" && node.operator === "*") node = withoutParentheses(node.operand);
  const declared =
    node.kind === "name" ? (node.variable ?? node.field) : node.kind === "member" ? node.field : undefined;
  const list = declared && listOf(declared);
  return list && readList(flow, list);
}

export function takesAsTyped(flow: Flow, call: CallExpression, index: number): boolean {
  return parametersAt(flow, call)?.[index] === true;
}

/** False if the call is not of a callback that takes the struct. */
export function callThroughVariable(flow: Flow, call: CallExpression): boolean {
  const parameters = parametersAt(flow, call) ?? [];
  for (const [index, { value }] of call.args.entries()) {
    if (value.kind === "list" && parameters[index]) noteFixedList(flow, value);
  }
  return parameters.includes(true);
}
