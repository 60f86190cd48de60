// Which functions a call may mean. It needs declarations only.
import { distinctBy } from "../../../base/collections";
import { withoutScopes } from "../../../base/name-words";
import { withoutAliases, type RecordType, type Type } from "../../../model/types";
import { match } from "../deduction";
import { exportKey } from "../exports";
import { needsConstruction } from "../lower/procedures";
import { declared } from "../lower/types";
import { enclosingRecord, namespaceScope } from "../symbols";
import type { FunctionDeclaration } from "../unit";
import { callableOf, implicitConstructorOf, type CCallable } from "./callables";
import { firstDeclarationOf, homeOf, isSpecialisation, type Instance } from "./signatures";
import { codeWith, constructorsOf, derivesFrom, methodsNamed, recordOf } from "./classes";
import { patternIdOf, typeKey } from "./type-keys";
import type { UnitCode } from "./units";
import { type Query, type Candidate, candidateOf, isWritten, conversionsOf, chooseAmong, choose } from "./candidates";

function distinctFunctions(code: UnitCode, declarations: readonly FunctionDeclaration[]): Instance[] {
  const firsts = declarations.filter((one) => !isSpecialisation(one)).map((one) => firstDeclarationOf(code, one));
  return distinctBy(firsts, ({ declaration }) => declaration);
}

/** Those outside classes: in the namespace of the path, those that it opens, and those of the arguments' types. */
function freeFunctions(code: UnitCode, path: string, { args }: Query): Instance[] {
  const name = withoutScopes(path);
  const namesakes = code.unit.functionsNamed(name).filter(({ scope }) => !enclosingRecord(scope));
  if (namesakes.length === 0) return [];
  const own = path.slice(0, -name.length);
  const spaces = new Set([own]);
  if (namesakes.some((one) => homeOf(code, one).path === own))
    for (const one of code.unit.overloads(name, namespaceScope(own))) spaces.add(homeOf(code, one).path);
  for (const { type } of args) {
    const bare = type && withoutAliases(type);
    const record = recordOf(bare?.kind === "pointer" ? bare.to : bare);
    for (let scope = record && namespaceScope(record.within); scope; scope = scope.parent)
      if (scope.path !== "") spaces.add(scope.path);
  }
  const isOperator = name.startsWith("operator");
  const visible = namesakes.filter((one) => {
    const home = homeOf(code, one);
    return !home.record && (isOperator || spaces.has(home.path));
  });
  return distinctFunctions(code, visible.length > 0 ? visible : code.unit.overloads(path, code.unit.globalScope));
}

/** The class before the last `::` of a path. */
function classAt(code: UnitCode, path: string): RecordType | undefined {
  const prefix = path.slice(0, path.lastIndexOf("::") + 2);
  if (!prefix.endsWith("::")) return undefined;
  return code.classesByPath.get(prefix) ?? recordOf(code.unit.typeNamed(prefix.slice(0, -2)));
}

function resolveFunction(code: UnitCode, path: string, query: Query): Candidate[] {
  const name = withoutScopes(path);
  const record = classAt(code, path);
  if (record) {
    const methods = methodsNamed(code, record, name);
    const skipped = Number(query.args.length > 0 && methods.every(({ declaration }) => !declaration.isStatic));
    return choose(
      code,
      methods.map((method) => candidateOf(code, method, query, skipped)),
      query,
    );
  }
  let [home, functions] = [code, freeFunctions(code, path, query)];
  // Its declaration may be in a header that was not found, and C needs none.
  const [definer] =
    functions.length === 0 && !/^(?:std|cl|boost)::/.test(path)
      ? code.units.definersNear([exportKey("function", name)], code.root)
      : [];
  if (definer && (code.unit.language === "c" || (code.summary?.missingIncludes.length ?? 0) > 0)) {
    home = code.units.codeOf(definer.root);
    functions = freeFunctions(home, path, query);
  }
  return choose(
    home,
    functions.map((one) => candidateOf(home, one, query)),
    query,
  );
}

/** Without the object's class, a name that only one class and its subclasses have can mean nothing else. */
function onlyClassWith(code: UnitCode, name: string): RecordType | undefined {
  const owners = code.unit.functionsNamed(name).flatMap(({ scope }) => enclosingRecord(scope) ?? []);
  const classes = distinctBy(owners, patternIdOf);
  return classes.find((base) => classes.every((other) => derivesFrom(other, base)));
}

function resolveMethod(code: UnitCode, path: string, receiver: Type | undefined, query: Query): Candidate[] {
  const name = withoutScopes(path);
  const record = classAt(code, path) ?? (receiver ? recordOf(receiver) : onlyClassWith(code, name));
  const own = record && record.language !== "c" ? methodsNamed(code, record, name) : [];
  // A base that depends on a template's parameters is not known.
  const hasOpenBase = own.length === 0 && record?.bases.some(({ type }) => withoutAliases(type).kind === "unknown");
  const base = hasOpenBase ? onlyClassWith(code, name) : undefined;
  const methods = base ? methodsNamed(code, base, name) : own;
  return choose(
    code,
    methods.map((method) => candidateOf(code, method, query)),
    query,
  );
}

function resolveOperator(code: UnitCode, operator: string, query: Query): Candidate[] {
  const name = `operator${operator}`;
  const record = recordOf(query.args[0]?.type);
  if (code.unit.language === "c") return [];
  const methods = (record ? methodsNamed(code, record, name) : []).map((method) => candidateOf(code, method, query, 1));
  if (/^(?:\(\)|\[\]|->)$/.test(operator)) return choose(code, methods, query);
  const functions = freeFunctions(code, name, query).map((one) => candidateOf(code, one, query));
  return chooseAmong(code, [...methods, ...functions], query);
}

function resolveConstructor(code: UnitCode, record: RecordType, query: Query): readonly CCallable[] {
  const all = constructorsOf(code, record).map((one) => candidateOf(code, one, query));
  const [only] = query.args;
  const isCopy = only?.type && query.args.length === 1 && match(record, only.type, undefined, code.unit) === true;
  const isCopier = ({ shape: { parameters } }: Candidate): boolean =>
    parameters.length === 1 &&
    parameters.some(
      ({ type }) => recordOf(declared(type).type) && typeKey(declared(type).type ?? type) === typeKey(record),
    );
  // An argument of unknown type is far more often for another constructor than for a copy.
  const rivals = all.filter((one) => isWritten(one) && (isCopier(one) ? only?.type : !isCopy));
  const own = query.args.length === 0 ? rivals.filter(({ instance }) => instance.record === record) : rivals;
  const chosen = choose(code, own, query).map((one) => callableOf(one.code, one.instance));
  const isImplicit =
    chosen.length === 0 && query.args.length === 0 && record.language !== "c" && needsConstruction(record);
  return isImplicit ? [implicitConstructorOf(codeWith(code, record), record)] : chosen;
}

/** `code` has the body in which the call is written. */
export function resolve(code: UnitCode, query: Query): readonly CCallable[] {
  const { target } = query;
  const callables = (candidates: readonly Candidate[]): CCallable[] =>
    candidates.filter(isWritten).map((one) => callableOf(one.code, one.instance));
  switch (target.kind) {
    case "function":
      return callables(resolveFunction(code, target.path, query)).map((one) =>
        one.owner ? { ...one, takesObjectFirst: true } : one,
      );
    case "method": {
      const found = callables(resolveMethod(code, target.name, target.receiver, query));
      return target.name.includes("::") ? found.map((one) => ({ ...one, isVirtual: false })) : found;
    }
    case "operator":
      return callables(resolveOperator(code, target.operator, query));
    case "conversion":
      return callables(conversionsOf(code, query, target.to));
    case "constructor": {
      const record = recordOf(target.type);
      return record ? resolveConstructor(code, record, query) : [];
    }
  }
}
