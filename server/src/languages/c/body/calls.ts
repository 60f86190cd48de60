// The parameters and result types of calls in a body.
import type { Variable } from "../../../model/declarations";
import { describeType } from "../../../model/describe";
import type { Expression, Item } from "../../../model/syntax";
import { namesOf, scalar, withoutAliases, type RecordType, type Type } from "../../../model/types";
import type { FunctionDeclaration, Signature } from "../unit";
import { isSameType } from "./arithmetic";
import { builtinFunction } from "./builtin-functions";
import { libraryMethodType, pointeeOf, withBases } from "./members";
import type { BodyReading } from "./body-reading";

/** A call of a function with more overloads has no known type. */
const mostOverloads = 256;

/** Overloads are not resolved, so the type is known only if all that could take the arguments agree on it. */
function agreed(types: readonly (Type | undefined)[]): Type | undefined {
  const [first] = types;
  return first && types.every((type) => type && isSameType(type, first)) ? first : undefined;
}

function returnTypes(
  reading: BodyReading,
  functions: readonly FunctionDeclaration[],
  args: readonly Item[],
): (Type | undefined)[] {
  if (functions.length > mostOverloads) return [undefined];
  const signatures = functions.map((declaration) => reading.signatureOf(declaration));
  const exact = signatures.filter(
    ({ parameters }) =>
      parameters.length === args.length &&
      parameters.every(({ type }, index) => agreed([reading.valueType(type), args[index]?.value.type])),
  );
  return (exact.length > 0 ? exact : signatures).map(({ returns }) => reading.valueType(returns));
}

function methodsOf(reading: BodyReading, object: RecordType, name: string): readonly FunctionDeclaration[] {
  const { unit } = reading;
  for (const record of withBases(object)) {
    for (const recordName of namesOf(record)) {
      const methods = unit.overloads(`${record.within}${recordName}::${name}`, unit.globalScope);
      if (methods.length > 0) return methods;
    }
  }
  return [];
}

function hostLibraryCall(
  reading: BodyReading,
  callee: Expression & { kind: "name" },
  args: readonly Item[],
): Type | undefined {
  const [first] = callee.args ?? [];
  const smartPointer = /^(?:std::)?make_(unique|shared)$/.exec(callee.name)?.[1];
  if (smartPointer && first)
    return { kind: "library", name: `std::${smartPointer}_ptr`, args: [first], role: "container" };
  if (/^std::(move|min|max)$/.test(callee.name)) {
    return typeof first === "object" ? reading.valueType(first) : agreed(args.map(({ value }) => value.type));
  }
  return /^(std::)?strlen$/.test(callee.name) ? scalar("size_t") : undefined;
}

export function calleeParameters(reading: BodyReading, callee: Expression): readonly Variable[] | undefined {
  if (callee.kind !== "name" || callee.variable || callee.field) return undefined;
  const functions = reading.overloads(callee.name);
  if (functions.length > mostOverloads) return undefined;
  const [first, ...rest] = functions.map((one) => reading.signatureOf(one));
  const spell = ({ parameters }: Signature): string => parameters.map(({ type }) => describeType(type)).join();
  return first && !first.doubt && rest.every((other) => spell(other) === spell(first)) ? first.parameters : undefined;
}

export function callType(reading: BodyReading, callee: Expression, args: readonly Item[]): Type | undefined {
  if (callee.kind === "member") {
    const object = reading.valueType(callee.isArrow ? pointeeOf(callee.object.type) : callee.object.type);
    const bare = object && withoutAliases(object);
    if (bare?.kind === "record") return agreed(returnTypes(reading, methodsOf(reading, bare, callee.name), args));
    return bare?.kind === "library" ? reading.valueType(libraryMethodType(bare, callee.name)) : undefined;
  }
  if (callee.kind !== "name" || callee.variable || callee.field) return undefined;
  const own = returnTypes(reading, reading.overloads(callee.name), args);
  const builtin = reading.isDevice ? builtinFunction(callee.name) : undefined;
  if (builtin) return agreed([...own, builtin(args.map(({ value }) => value.type))]);
  return own.length > 0 || reading.isDevice ? agreed(own) : hostLibraryCall(reading, callee, args);
}
