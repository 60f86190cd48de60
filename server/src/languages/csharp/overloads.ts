// How well C#'s arguments suit a method's parameters, and what they make of its type parameters.
import type { ArgumentType } from "../../model/program";
import { type Type, withoutAliases } from "../../model/types";
import { namedClassIn } from "../linking/lowered-file";
import { type Hierarchy, simpleSpellingOf } from "../linking/methods";
import { rank } from "../overloads";
import type { Method } from "./file";
import { listClass } from "./library-types";
import { originOf } from "./structs/records";
import { anyObject, declarable } from "./types";

/** Where a number has several implicit conversions, the earlier is the better. */
const widening: readonly string[] =
  "schar uchar short ushort int uint ptrdiff_t size_t int64 uint64 float double".split(" ");

function isSigned(position: number): boolean {
  return !/^(?:u|size_t)/.test(widening[position] ?? "");
}

function typeArgumentsOf(type: Type): readonly Type[] {
  const bare = withoutAliases(type);
  if (bare.kind === "pointer") return bare.to.kind === "incomplete" ? typeArgumentsOf(bare.to) : [bare.to];
  const args = bare.kind === "incomplete" || bare.kind === "library" ? bare.args : originOf(bare)?.args;
  return args?.filter((argument) => typeof argument === "object") ?? [];
}

/** Adds what the arguments show of the method's own type parameters. */
export function inferTypes(
  { parameters, typeParameters = [] }: Method,
  args: readonly ArgumentType[],
  bindings: Map<string, Type>,
): void {
  const match = (written: Type | undefined, given: Type | undefined): void => {
    if (!written || !given || !declarable(given)) return;
    if (written.kind === "pointer") return match(written.to, given.kind === "pointer" ? given.to : undefined);
    if (written.kind !== "incomplete") return;
    if (typeParameters.includes(written.name) && !declarable(bindings.get(written.name)))
      bindings.set(written.name, given);
    for (const [index, inner] of typeArgumentsOf(written).entries()) match(inner, typeArgumentsOf(given)[index]);
  };
  for (const [index, { name, type }] of args.entries()) {
    const parameter = name === undefined ? parameters[index] : parameters.find((one) => one.name === name);
    const isItem = parameter?.gathers && type?.kind !== "pointer" && parameter.type?.kind === "pointer";
    match(isItem && parameter.type?.kind === "pointer" ? parameter.type.to : parameter?.type, type);
  }
}

export function rankOf(given: Type, wanted: Type | undefined, hierarchy: Hierarchy): number {
  if (!wanted || wanted === anyObject) return rank.userConversion;
  const [from, to] = [withoutAliases(given), withoutAliases(wanted)];
  const [start, end] = [from, to].map((type) => (type.kind === "scalar" ? widening.indexOf(type.name) : -1));
  if (from.kind === "scalar" && from === to) return rank.exact;
  if (start !== undefined && end !== undefined && start >= 0 && end >= 0) {
    // A constant `int` also suits the smaller types, and any unsigned one.
    const isInt = from.kind === "scalar" && from.name === "int";
    if (end < start) return isInt ? rank.userConversion - 0.5 : rank.none;
    if (!isInt && isSigned(start) && !isSigned(end)) return rank.none;
    return rank.promotion + (end - start) / widening.length;
  }
  if (from.kind === "library" && to.kind === "library" && from.name === to.name) {
    const [own, other] = [from, to].map((type) => typeArgumentsOf(type).map(simpleSpellingOf).join());
    if (own && other && own !== other && typeArgumentsOf(to).every(declarable)) return rank.none;
    return simpleSpellingOf(given) === simpleSpellingOf(wanted) ? rank.exact : rank.conversion;
  }
  if (simpleSpellingOf(given) === simpleSpellingOf(wanted)) return rank.exact;
  // The conversions of a type that is not read are not known, and a library's handle converts to a native integer.
  const isUnread = (type: Type): boolean => type.kind === "opaque" && type.name !== "string";
  if (
    isUnread(to) ||
    (isUnread(from) && to.kind === "scalar") ||
    (from.kind === "library" && to.kind === "scalar" && to.name === "ptrdiff_t")
  )
    return rank.userConversion - 0.25;
  const target = to.kind === "pointer" && to.to.kind === "incomplete" ? to.to : undefined;
  if (target && listClass.test(target.name)) return from.kind === "pointer" ? rank.conversion : rank.none;
  if (target) return hierarchy.derivesFrom(namedClassIn(from) ?? from, target) ? rank.conversion : rank.none;
  if (from.kind !== "pointer" || to.kind !== "pointer" || from.to.kind === "incomplete") return rank.none;
  return from.to === anyObject || to.to === anyObject
    ? rank.conversion
    : from.to.kind === "pointer"
      ? rankOf(from.to, to.to, hierarchy)
      : rank.none;
}
