// Which of the project's own functions a call may run. Overloads are told apart only by the number of arguments and by
// whether they take the struct, so the answer may be too wide, but is never too narrow.
import { remember } from "../../base/collections";
import { isUnknown } from "../../base/unknown";
import { pointeeOf, withBases } from "../../languages/c/body/members";
import { memberScopes } from "../../languages/c/symbols";
import type { Entity, FunctionDeclaration, Scope } from "../../languages/c/unit";
import { describeType } from "../../model/describe";
import type {
  CallExpression,
  ConstructExpression,
  Expression,
  Item,
  LambdaExpression,
  ListExpression,
} from "../../model/syntax";
import { type BareType, isCpp, namesOf, type RecordType, type Type, withoutAliases } from "../../model/types";
import { type SyntaxNode, withoutParentheses } from "../../model/walk";
import type { Flow } from "./flow";
import { tokensIn } from "../editing/written";
import { type Routine, routineOfFunction } from "./routine";
import { lastName, typeArguments } from "./subject";
import { storageOf } from "./values";

/** A list is one where it goes to a constructor. */
export type Invocation = CallExpression | ConstructExpression | ListExpression;

export interface Callee {
  /** A prototype's has no body. */
  readonly routine: Routine;
  readonly parameters: Routine["parameters"];
  readonly isDefined: boolean;
  readonly lambda?: LambdaExpression;
}

export function argumentsOf(call: Invocation): readonly Item[] {
  return call.kind === "list" ? call.items : call.args;
}

/** With its qualifiers, as written. */
export function nameOf(call: Invocation): string {
  if (call.kind !== "call") return call.kind === "construct" ? call.typeName : "";
  const callee = withoutParentheses(call.callee);
  return callee.kind === "name" || callee.kind === "member" ? callee.name : "";
}

/** As in `make<Body>()`. */
export function typesGivenTo(call: Invocation): Type[] {
  const callee = call.kind === "call" ? call.callee : undefined;
  const args = callee?.kind === "name" || callee?.kind === "member" ? callee.args : undefined;
  return (args ?? []).filter((each) => typeof each === "object");
}

/** The object whose method is called, or the type that is constructed. */
export function receiverOf(flow: Flow, call: Invocation): BareType | undefined {
  let type: Type | undefined;
  if (call.kind === "list") type = flow.listTypes.get(call) ?? call.type;
  else if (call.kind === "construct") type = call.form === "value" ? call.type : pointeeOf(call.type);
  else if (call.callee.kind !== "member") type = call.callee.type;
  else {
    const object = flow.typeOf(call.callee.object);
    type = call.callee.isArrow ? pointeeOf(object && flow.subject.bare(object)) : object;
  }
  return type && completed(flow, call, type);
}

/** A template is instantiated only where its members are needed. */
export function completed(flow: Flow, at: SyntaxNode, type: Type): BareType {
  const bare = flow.subject.bare(type);
  return bare.kind === "incomplete" && bare.args ? withoutAliases(flow.routineOf(at).unit.complete(bare)) : bare;
}

export function methodsOf({ unit }: Routine, record: RecordType, name: string | undefined): FunctionDeclaration[] {
  const owners = name === undefined ? [record] : [...withBases(record)];
  for (const owner of owners) {
    const scope = memberScopes.get(owner);
    const names = name === undefined ? namesOf(owner).map(lastName) : [name];
    const found = names.flatMap((each) => (scope ? unit.overloads(each, scope) : []));
    const methods = found.filter(({ scope, qualifier }) => qualifier !== undefined || scope.names !== undefined);
    if (methods.length > 0) return methods;
  }
  return [];
}

function declarationsOf(flow: Flow, call: Invocation): readonly FunctionDeclaration[] {
  const caller = flow.routineOf(call);
  const receiver = receiverOf(flow, call);
  const name = nameOf(call);
  if (receiver?.kind === "record") {
    const method = call.kind !== "call" ? undefined : call.callee.kind === "member" ? name : "operator()";
    return methodsOf(caller, receiver, method);
  }
  if (call.kind !== "call" || name === "" || storageOf(call.callee)) return [];
  if (call.callee.kind === "name") {
    const declared = caller.unit.overloads(name, caller.scope);
    // C may call what it has not declared, and so may a kernel that is joined from several files.
    return declared.length > 0 || isCpp(caller.unit) ? declared : flow.sources.definitionsNamed(name);
  }
  if (receiver && receiver.kind !== "incomplete" && !isUnknown(receiver)) return [];
  // On an object of unknown type it may be any class's method.
  const all = flow.sources.filesWith(name).flatMap((file) => flow.sources.functionsIn(file));
  return all.filter((each) => each.name === name && (each.qualifier !== undefined || each.scope.names !== undefined));
}

function lambdasCalledBy(flow: Flow, call: Invocation): LambdaExpression[] {
  if (call.kind !== "call") return [];
  const storage = storageOf(call.callee);
  const values = (storage ? flow.storesTo(storage) : [call.callee]).map(withoutParentheses);
  return values.every((value) => value.kind === "lambda") ? values : [];
}

/** The type parameters that a template's own scope leaves open. */
function openParameters({ names, record }: Scope): [string, Type][] {
  const entities = record ? [] : [...(names ?? [])];
  return entities.flatMap(([name, entity]) =>
    entity.kind === "type" && isUnknown(entity.type) ? [[name, entity.type]] : [],
  );
}

/** A template as it is written, with nothing bound. Its instances speak for it. */
export function isPattern({ declaration, isGeneric }: Routine): boolean {
  for (let scope = declaration?.scope; scope && !isGeneric; scope = scope.parent) {
    if (openParameters(scope).length > 0) return true;
  }
  return false;
}

function deduce(flow: Flow, declared: Type, actual: Type | undefined, found: Map<Type, Type>): void {
  const [wanted, given] = [withoutAliases(declared), actual && flow.subject.bare(actual)];
  if (!actual || !given) return;
  if (isUnknown(wanted)) {
    if (!found.has(wanted) || flow.subject.holderIn(actual)) found.set(wanted, actual);
  } else if (wanted.kind === "pointer") {
    deduce(flow, wanted.to, wanted.isReference ? actual : pointeeOf(given), found);
  } else if (wanted.kind === "array") {
    deduce(flow, wanted.element, pointeeOf(given), found);
  } else {
    const args = typeArguments(given);
    for (const [index, each] of typeArguments(wanted).entries()) deduce(flow, each, args[index], found);
  }
}

const instances: WeakMap<Flow, Map<string, Routine>> = new WeakMap();

/** A template's function, read again with its parameters bound. Undefined if it is none, or the struct is not among them. */
export function instanceOf(
  flow: Flow,
  caller: Routine,
  declaration: FunctionDeclaration,
  receiver: Type | undefined,
  call?: Invocation,
): Routine | undefined {
  const { unit } = caller;
  const open = openParameters(declaration.scope);
  const owner = receiver?.kind === "record" && receiver.name.includes("<") ? receiver : undefined;
  const classScope = owner && memberScopes.get(owner);
  const found = new Map<Type, Type>();
  const args = call ? argumentsOf(call) : [];
  if (open.length > 0) {
    const { parameters } = unit.signatureOf(declaration);
    // The last parameter may be a pack, which takes all the rest.
    for (const [index, { value }] of args.entries()) {
      const reached = isSpread(value) ? parameters.slice(index) : [parameters[index] ?? parameters.at(-1)];
      for (const parameter of reached) if (parameter) deduce(flow, parameter.type, flow.typeOf(value), found);
    }
  }
  const ofClass = owner && declaration.qualifier !== undefined ? typeArguments(owner) : [];
  const given = [...ofClass, ...(call ? typesGivenTo(call) : [])];
  const bound = open.map(([name, type], index) => [name, given[index] ?? found.get(type) ?? type] as const);
  const types = [...bound.map(([, type]) => type), ...(owner ? [owner] : [])];
  if (!types.some((type) => flow.subject.holderIn(type))) return undefined;

  const key = `${declaration.place.source.path} ${declaration.place.start} ${types.map(describeType).join()}`;
  return remember(
    remember(instances, flow, () => new Map<string, Routine>()),
    key,
    () => {
      const own = declaration.scope.record ? [] : (declaration.scope.names ?? []);
      const names = new Map<string, Entity>([
        ...own,
        ...bound.map(([name, type]) => [name, { kind: "type", type }] as const),
      ]);
      const parent = classScope ?? declaration.scope;
      const scope: Scope = { parent, path: parent.path, names };
      return routineOfFunction(
        unit,
        { ...declaration, scope, qualifier: owner ? undefined : declaration.qualifier },
        true,
      );
    },
  );
}

export function isSpread(argument: Expression | undefined): boolean {
  return argument?.kind === "unary" && argument.operator === "...";
}

/** Those that can take so many arguments, or all if none can. Only one declaration of a function has its defaults. */
function withArity(
  { unit }: Routine,
  all: readonly FunctionDeclaration[],
  args: readonly Item[],
): readonly FunctionDeclaration[] {
  if (all.length < 2 || args.some(({ value }) => isSpread(value))) return all;
  const counts = new Map(all.map((each) => [each, unit.signatureOf(each).parameters.length]));
  const defaultsOf = ({ head }: FunctionDeclaration): number =>
    tokensIn(head.place).filter(({ text }) => text === "=").length;
  const fitting = all.filter((declaration) => {
    const count = counts.get(declaration) ?? 0;
    if (tokensIn(declaration.head.place).some(({ text }) => text === "...")) return args.length >= count - 1;
    return (
      count >= args.length && all.some((each) => counts.get(each) === count && count - defaultsOf(each) <= args.length)
    );
  });
  return fitting.length > 0 ? fitting : all;
}

export function calleesOf(flow: Flow, call: Invocation): Callee[] {
  const caller = flow.routineOf(call);
  const lambdas = lambdasCalledBy(flow, call);
  if (lambdas.length > 0) {
    return lambdas.map((lambda) => ({
      routine: flow.routineOf(lambda),
      parameters: lambda.parameters,
      isDefined: true,
      lambda,
    }));
  }
  const receiver =
    receiverOf(flow, call) ?? (call.kind === "call" && call.callee.kind === "name" ? caller.owner : undefined);
  const isVirtual = receiver?.kind === "record" && [...withBases(receiver)].some((each) => each.virtualFunction);
  const routines = withArity(caller, declarationsOf(flow, call), argumentsOf(call)).flatMap((declaration) => {
    const isMethod = declaration.qualifier !== undefined || declaration.scope.path !== "";
    const instance = instanceOf(flow, caller, declaration, isMethod ? receiver : undefined, call);
    if (instance) return [instance];
    const count = caller.unit.signatureOf(declaration).parameters.length;
    const definitions = flow.sources
      .definitionsOf(declaration, isVirtual && call.kind === "call")
      .filter(({ parameters }) => parameters.length === count || (count === 0 && !isCpp(caller.unit)));
    return definitions.length > 0 ? definitions : [flow.sources.signatureOf(caller.unit, declaration)];
  });
  const fitting = [...new Set(routines)];
  const defined = fitting.filter(({ declaration }) => declaration?.body);
  return (defined.length > 0 ? defined : fitting).map((routine) => ({
    routine,
    parameters: routine.parameters,
    isDefined: defined.length > 0,
  }));
}

export function isPack(spelling: string | undefined): boolean {
  return spelling?.endsWith("...") === true;
}

export function indexOfArgument(call: Invocation, node: Expression): number {
  return argumentsOf(call).findIndex(({ value }) => value === node);
}
