// Which functions a call may mean. It needs declarations only.
import { distinctBy } from "../../../base/collections";
import type { ArgumentType, CallQuery } from "../../../model/program";
import { withoutAliases, type RecordType, type Type } from "../../../model/types";
import { bestOverloads, rank, takesCount, type Overload } from "../../overloads";
import { match } from "../deduction";
import { exportKey } from "../exports";
import { conversionName } from "../functions";
import { needsConstruction } from "../lower/procedures";
import { declared } from "../lower/types";
import { enclosingRecord, namespaceScope } from "../symbols";
import type { FunctionDeclaration } from "../unit";
import {
  callableOf,
  firstDeclarationOf,
  homeOf,
  implicitConstructorOf,
  isSpecialisation,
  ownHead,
  shapeOf,
  type CCallable,
  type Instance,
  type Shape,
} from "./callables";
import { codeWith, constructorsOf, derivesFrom, lineageOf, methodsNamed, recordOf } from "./classes";
import { rankOf } from "./conversions";
import { instantiate, isMoreSpecialised } from "./instantiation";
import { patternIdOf, typeKey } from "./type-keys";
import type { UnitCode } from "./units";

type Query = Omit<CallQuery, "from">;

interface Candidate extends Overload {
  /** A unit that reads its declaration. */
  readonly code: UnitCode;
  readonly instance: Instance;
  readonly shape: Shape;
  readonly succeeds: boolean;
  /** 1 where the call's first argument is the method's object. */
  readonly skipped: number;
}

function candidateOf(
  from: UnitCode,
  pattern: Instance,
  { args, typeArguments }: Query,
  skipped: number = 0,
): Candidate {
  const code = pattern.record ? codeWith(from, pattern.record) : from;
  const { instance, succeeds } = instantiate(code, pattern, args.slice(skipped), typeArguments);
  const shape = shapeOf(code, instance);
  const { parameters, isVariadic } = shape;
  const optional = parameters.findIndex(({ initializer, isPack }) => initializer ?? isPack);
  return {
    code,
    instance,
    shape,
    succeeds,
    skipped,
    parameterCount: parameters.length + skipped,
    requiredCount: (optional < 0 ? parameters.length : optional) + skipped,
    isVariadic: isVariadic || parameters.some(({ isPack }) => isPack),
  };
}

function isWritten({ shape: { specifiers } }: Candidate): boolean {
  return !specifiers.has("delete") && !specifiers.has("default");
}

/** Through a converting constructor or a conversion function. Neither may need another. */
function converts(code: UnitCode, from: ArgumentType, to: Type): boolean {
  const record = recordOf(to);
  const query = { target: { kind: "conversion", to }, args: [from], typeArguments: [] } as const;
  const takes = (candidate: Candidate): boolean => {
    const [first] = candidate.shape.parameters;
    const isUsable =
      candidate.succeeds &&
      isWritten(candidate) &&
      takesCount(candidate, 1) &&
      !candidate.shape.specifiers.has("explicit");
    return isUsable && first !== undefined && rankOf(from, first.type, code.unit) !== rank.none;
  };
  if (record && constructorsOf(code, record).some((one) => takes(candidateOf(code, one, query)))) return true;
  return conversionsOf(code, query, to).some(({ shape }) => !shape.specifiers.has("explicit"));
}

function conversionsOf(code: UnitCode, { args: [object] }: Query, to: Type): Candidate[] {
  const record = recordOf(object?.type);
  const methods =
    record && record.language !== "c"
      ? lineageOf(record).flatMap((one) => methodsNamed(code, one, conversionName))
      : [];
  const candidates = distinctBy(methods, ({ declaration }) => declaration).map((method) =>
    candidateOf(code, method, {
      target: { kind: "conversion", to },
      args: [],
      typeArguments: ownHead(method.declaration) ? [to] : [],
    }),
  );
  return bestOverloads(candidates, 0, { rankOf: () => rank.exact, takeSameType: () => true, isPreferred: () => false })
    .map((candidate) => {
      const type = declared(candidate.shape.returns).type;
      return {
        candidate,
        fit: rankOf({ type, isLocation: false, isNull: false }, to, code.unit) ?? rank.userConversion,
      };
    })
    .filter(({ fit }) => fit < rank.userConversion)
    .sort((a, b) => a.fit - b.fit)
    .slice(0, 1)
    .map(({ candidate }) => candidate);
}

/** How many references bind as they are meant to. An argument does not say whether it is `const`, so this comes last. */
function bindingFit({ shape, skipped }: Candidate, args: readonly ArgumentType[]): number {
  const fits = shape.parameters.map(({ spelling, isReadOnly }, index) => {
    const isLocation = args[index + skipped]?.isLocation;
    if (spelling.endsWith("&&")) return isLocation ? -1 : 1;
    return spelling.endsWith("&") && !isReadOnly ? (isLocation ? 1 : -1) : Number(!isReadOnly) / 100;
  });
  return fits.reduce((sum, fit) => sum + fit, shape.specifiers.has("const") ? 0 : 0.5);
}

function chooseAmong(code: UnitCode, candidates: readonly Candidate[], { args }: Query): Candidate[] {
  const typeAt = ({ shape, skipped }: Candidate, index: number): Type | undefined =>
    shape.parameters[index - skipped]?.type;
  const keyAt = (candidate: Candidate, index: number): string => {
    const type = typeAt(candidate, index);
    return type ? typeKey(declared(type).type ?? type) : "";
  };
  const isTemplate = ({ instance }: Candidate): boolean => instance.bindings !== undefined;
  const isMoreSpecific = (one: Candidate, other: Candidate): boolean =>
    isTemplate(other) &&
    (!isTemplate(one) ||
      (one.code === other.code && isMoreSpecialised(one.code, one.instance, other.instance, args.length)));
  // What a subclass declares hides the same from a base that it takes over.
  const hides = ({ instance: { record } }: Candidate, { instance: { record: base } }: Candidate): boolean =>
    record !== undefined && base !== undefined && record !== base && derivesFrom(record, base);
  const tieBreaks = [
    isMoreSpecific,
    hides,
    (one: Candidate, other: Candidate) => bindingFit(one, args) > bindingFit(other, args),
  ];
  return bestOverloads(
    candidates.filter(({ succeeds }) => succeeds),
    args.length,
    {
      rankOf: (candidate, index) => {
        const [type, argument] = [typeAt(candidate, index), args[index]];
        if (index < candidate.skipped) return rank.exact;
        if (!type || !argument) return rank.ellipsis;
        return rankOf(argument, type, code.unit, (from, to) => converts(code, from, to));
      },
      takeSameType: (one, other, index) => keyAt(one, index) === keyAt(other, index),
      isPreferred: (one, other) =>
        tieBreaks.find((test) => test(one, other) || test(other, one))?.(one, other) === true,
    },
  );
}

/** A call that compiles means something, so where no overload seems to fit, all with room for the arguments are kept. */
function choose(code: UnitCode, candidates: readonly Candidate[], query: Query): Candidate[] {
  const roomy = candidates.filter((candidate) => takesCount(candidate, query.args.length));
  if (roomy.length < 2)
    return roomy.length === 0 && candidates.length === 1 && code.unit.language === "c" ? [...candidates] : roomy;
  const chosen = chooseAmong(code, roomy, query);
  return chosen.length > 0 ? chosen : roomy;
}

function distinctFunctions(code: UnitCode, declarations: readonly FunctionDeclaration[]): Instance[] {
  const firsts = declarations.filter((one) => !isSpecialisation(one)).map((one) => firstDeclarationOf(code, one));
  return distinctBy(firsts, ({ declaration }) => declaration);
}

/** Those outside classes: in the namespace of the path, and in those of the arguments' types. */
function freeFunctions(code: UnitCode, path: string, { args }: Query): Instance[] {
  const name = path.replace(/^.*::/, "");
  const namesakes = code.unit.functionsNamed(name).filter(({ scope }) => !enclosingRecord(scope));
  if (namesakes.length === 0) return [];
  const spaces = new Set([path.slice(0, -name.length)]);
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
  const name = path.replace(/^.*::/, "");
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
  const name = path.replace(/^.*::/, "");
  const record = classAt(code, path) ?? (receiver ? recordOf(receiver) : onlyClassWith(code, name));
  const methods = record && record.language !== "c" ? methodsNamed(code, record, name) : [];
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
