// Whole procedures: a function with its member initialisers, a constructor that the compiler writes, and a global's
// initialiser.
import { anchorKey } from "../../../base/anchors";
import type { Place } from "../../../base/source";
import type { Expression, Parameter, Procedure, Statement } from "../../../model/ir";
import { withoutAliases, type Field, type RecordType, type Type } from "../../../model/types";
import { isDirect } from "../body/functions";
import { closingBracket, splitAtCommas } from "../brackets";
import { placeOfRange } from "../cursor";
import { expandPacks } from "../packs";
import type { Token } from "../preprocess/token";
import type { Signature, VariableDeclaration } from "../unit";
import { lowerArguments, lowerInitializer } from "./calls";
import { lowerParameters } from "./lambdas";
import { declareLocal } from "./locals";
import { block, evaluation, type Lowering } from "./lowering";
import { lowerBlock } from "./statements";
import { declared, declaredOrInferred, hasConstructors } from "./types";

interface MemberInitializer {
  readonly target: readonly Token[];
  /** With its brackets. */
  readonly list: readonly Token[];
}

function memberInitializersIn(tokens: readonly Token[]): MemberInitializer[] {
  return splitAtCommas(tokens, true).map((part) => {
    const open = part.findIndex(
      ({ text }, index) => /^[({]$/.test(text) && closingBracket(part, index) >= part.length - 1,
    );
    return { target: part.slice(0, open), list: part.slice(open) };
  });
}

/** `what` says whether parentheses around the whole hold arguments. */
function lowerValue(
  lowering: Lowering,
  tokens: readonly Token[],
  what: "expression" | "arguments",
  written: Type,
): Expression {
  const place = placeOfRange(tokens);
  const { type, isReference } = declared(lowering.settle(written));
  return lowering.parse(tokens, what, ([node]) =>
    node
      ? lowerInitializer(lowering, node, isReference ? undefined : type, place)
      : { kind: "unknown", place, reason: "a value is missing" },
  );
}

/** Whether making one runs any code of the program or of a library. */
export function needsConstruction(type: Type): boolean {
  const bare = withoutAliases(type);
  if (bare.kind !== "record") return bare.kind === "library" && hasConstructors(bare);
  const parts = [...bare.bases, ...bare.fields].map((part) => part.type);
  return hasConstructors(bare) || bare.fields.some(({ initializer }) => initializer) || parts.some(needsConstruction);
}

function defaultValueOf(lowering: Lowering, { initializer, type, place }: Field): Expression | undefined {
  if (initializer) {
    const tokens = lowering.unit.tokensOf({ place: initializer, stretch: initializer, macroChanges: 0 });
    return lowerValue(lowering, tokens, "expression", type);
  }
  if (!needsConstruction(type)) return undefined;
  return { kind: "construct", place, type: lowering.settle(type), args: [], storage: "temporary" };
}

function fieldsOf(record: RecordType): Field[] {
  return record.fields.flatMap((field) =>
    field.name === "" && field.type.kind === "record" ? fieldsOf(field.type) : field,
  );
}

function isSameClass(one: Type, other: Type): boolean {
  const [a, b] = [withoutAliases(one), withoutAliases(other)];
  if (a.kind === "record" && b.kind === "record") return anchorKey(a.place) === anchorKey(b.place);
  return "name" in a && "name" in b && a.name === b.name;
}

/** The bases and then the members, or else the constructor that this one delegates to. */
export function lowerMemberInitializers(
  lowering: Lowering,
  record: RecordType,
  tokens: readonly Token[],
  origin: Place,
): Statement[] {
  const written = memberInitializersIn(expandPacks(tokens, lowering.scope));
  const fields = fieldsOf(record);
  const byField = new Map(
    fields.map((field) => [field, written.find(({ target }) => target.length === 1 && target[0]?.text === field.name)]),
  );
  const ofFields = new Set(byField.values());
  const bases = written
    .filter((one) => !ofFields.has(one))
    .map(({ target, list }): Expression & { kind: "construct" } => ({
      kind: "construct",
      place: placeOfRange([...target, ...list]),
      type: lowering.typeOf(target),
      args: lowering.parse(list, "arguments", ([node]) => lowerArguments(lowering, node)),
      storage: "base",
      isBraced: list[0]?.text === "{",
    }));
  if (bases.some(({ type }) => isSameClass(type, record) && (withoutAliases(type) as RecordType).name === record.name))
    return bases.map(evaluation);
  const implicit = record.bases
    .filter(({ type }) => needsConstruction(type) && !bases.some((base) => isSameClass(base.type, type)))
    .map(({ type }): Expression => ({ kind: "construct", place: origin, type, args: [], storage: "base" }));
  const stores = [...byField].flatMap(([field, given]): Expression[] => {
    const value = given ? lowerValue(lowering, given.list, "arguments", field.type) : defaultValueOf(lowering, field);
    if (!value) return [];
    const namePlace = given ? placeOfRange(given.target) : field.place;
    const place = given ? placeOfRange([...given.target, ...given.list]) : field.declaratorPlace;
    const target: Expression = {
      kind: "member",
      place: namePlace,
      object: { kind: "self", place },
      name: field.name,
      namePlace,
    };
    return [{ kind: "store", place, target, value }];
  });
  return [...implicit, ...bases, ...stores].map(evaluation);
}

/** `lowering` starts in the signature's scope. `constructed` is a constructor's class. */
export function lowerFunction(
  lowering: Lowering,
  signature: Signature,
  tokens: readonly Token[],
  place: Place,
  constructed: RecordType | undefined,
): Procedure {
  const parameters = lowerParameters(lowering, signature.parameters);
  if (signature.ellipsis) {
    const rest: Parameter = { name: "...", place: signature.ellipsis, gathers: "positional" };
    declareLocal(lowering, rest);
    parameters.push(rest);
  }
  const initializers = lowering.unit.expand(signature.memberInitializers);
  const opening = constructed ? lowerMemberInitializers(lowering, constructed, initializers, place) : [];
  const statements = lowering.reading.inNewScope(() => lowerBlock(lowering, tokens));
  const { type: returns, isReference: returnsReference } = declaredOrInferred(lowering.settle(signature.returns));
  const body = block(tokens.length > 0 ? placeOfRange(tokens) : place, [...opening, ...statements]);
  return { parameters, returns, returnsReference, body };
}

/** `lowering` starts in the variable's scope. */
export function lowerGlobalValue(lowering: Lowering, variable: VariableDeclaration): Expression | undefined {
  const { initializer, type, place } = variable;
  if (initializer) {
    const tokens = lowering.unit.expand(initializer);
    return lowerValue(lowering, tokens, isDirect(lowering.unit, tokens, variable) ? "arguments" : "expression", type);
  }
  const settled = lowering.settle(type);
  return needsConstruction(settled)
    ? { kind: "construct", place, type: settled, args: [], storage: "temporary" }
    : undefined;
}
