// The overloads that a call chooses among, each instantiated for its arguments, and the choice by the rules of C++.
import { distinctBy } from "../../../base/collections";
import type { ArgumentType, CallQuery } from "../../../model/program";
import type { Type } from "../../../model/types";
import { bestOverloads, rank, takesCount, type Overload } from "../../overloads";
import { conversionName } from "../functions";
import { declared } from "../lower/types";
import { firstDeclarationOf, shapeOfBound, ownHead, shapeOf, type Instance, type Shape } from "./signatures";
import { codeWith, constructorsOf, derivesFrom, lineageOf, methodsNamed, recordOf } from "./classes";
import { rankOf } from "./conversions";
import { type Deduction, instantiate, isMoreSpecialised } from "./instantiation";
import { typeKey } from "./type-keys";
import type { UnitCode } from "./units";

export type Query = Omit<CallQuery, "from">;

export interface Candidate extends Overload, Deduction {
  /** A unit that reads its declaration. */
  readonly code: UnitCode;
  readonly shape: Shape;
  /** 1 where the call's first argument is the method's object. */
  readonly skipped: number;
}

function requiredCountOf({ parameters }: Shape): number {
  const optional = parameters.findIndex(({ initializer, isPack }) => initializer ?? isPack);
  return optional < 0 ? parameters.length : optional;
}

export function candidateOf(
  from: UnitCode,
  pattern: Instance,
  { args, typeArguments }: Query,
  skipped: number = 0,
): Candidate {
  const code = pattern.record ? codeWith(from, pattern.record) : from;
  const { instance, succeeds, mayFail } = instantiate(code, pattern, args.slice(skipped), typeArguments);
  const shape = shapeOf(code, instance);
  const { parameters, isVariadic } = shape;
  let required = requiredCountOf(shape);
  // A later declaration may add defaults.
  for (const other of required + skipped > args.length ? code.unit.functionsNamed(pattern.declaration.name) : []) {
    if (other !== pattern.declaration && firstDeclarationOf(code, other).declaration === pattern.declaration) {
      required = Math.min(required, requiredCountOf(shapeOfBound(code, other)));
    }
  }
  return {
    code,
    instance,
    shape,
    succeeds,
    mayFail,
    skipped,
    parameterCount: parameters.length + skipped,
    requiredCount: required + skipped,
    isVariadic: isVariadic || parameters.some(({ isPack }) => isPack),
  };
}

export function isWritten({ shape: { specifiers } }: Candidate): boolean {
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

export function conversionsOf(code: UnitCode, { args: [object] }: Query, to: Type): Candidate[] {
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

export function chooseAmong(code: UnitCode, candidates: readonly Candidate[], { args }: Query): Candidate[] {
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
export function choose(code: UnitCode, candidates: readonly Candidate[], query: Query): Candidate[] {
  const roomy = candidates.filter((candidate) => takesCount(candidate, query.args.length));
  if (roomy.length < 2)
    return roomy.length === 0 && candidates.length === 1 && code.unit.language === "c" ? [...candidates] : roomy;
  const chosen = chooseAmong(code, roomy, query);
  if (chosen.length === 0) return roomy;
  const others = chosen.every(({ mayFail }) => mayFail) ? roomy.filter(({ mayFail }) => !mayFail) : [];
  return [...chosen, ...chooseAmong(code, others, query)];
}
