// How well Java's arguments suit a method's parameters.
import type { ArgumentType } from "../../model/program";
import { type Type, withoutAliases } from "../../model/types";
import { describeType } from "../../model/describe";
import { type Definition, namedClassIn, namesIn } from "../linking/lowered-file";
import { bestOverloads, rank } from "../overloads";

export interface Hierarchy {
  classIdOf(type: Type): string | undefined;
  derivesFrom(type: Type, base: Type): boolean;
}

/** Each widens to those after it. */
const widening: readonly string[] = ["schar", "short", "ushort", "int", "int64", "float", "double"];

function spellingOf(type: Type | undefined): string {
  if (type?.kind === "pointer") return `${spellingOf(type.to)}*`;
  return type?.kind === "incomplete" ? (namesIn(type.name).at(-1) ?? "") : type ? describeType(type) : "";
}

export function haveSameParameters(one: Definition, other: Definition): boolean {
  const isSame = (index: number): boolean => {
    const [a, b] = [one.parameters[index]?.type, other.parameters[index]?.type];
    // A type variable has no type, and a subclass may give it any.
    return !a || !b || spellingOf(a) === spellingOf(b);
  };
  return one.parameters.length === other.parameters.length && one.parameters.every((_, index) => isSame(index));
}

function rankOf(given: Type, wanted: Type | undefined, hierarchy: Hierarchy): number {
  if (!wanted || (wanted.kind === "opaque" && wanted.name === "void")) return rank.userConversion;
  if (spellingOf(given) === spellingOf(wanted)) return rank.exact;
  const [from, to] = [withoutAliases(given), withoutAliases(wanted)];
  if (from.kind === "scalar" && to.kind === "scalar") {
    const [start, end] = [widening.indexOf(from.name), widening.indexOf(to.name)];
    return start >= 0 && end >= start ? rank.promotion + (end - start) / widening.length : rank.none;
  }
  if (from.kind === "pointer" && to.kind === "pointer" && to.to.kind !== "incomplete") {
    return withoutAliases(from.to).kind === "scalar" || from.to.kind === "incomplete"
      ? rank.none
      : rankOf(from.to, to.to, hierarchy);
  }
  const target = to.kind === "pointer" && to.to.kind === "incomplete" ? to.to : undefined;
  if (!target) return rank.none;
  const source = from.kind === "pointer" && from.to.kind === "incomplete" ? namedClassIn(from) : undefined;
  if (source && hierarchy.derivesFrom(source, target)) return rank.conversion;
  // The hierarchy of the libraries' classes is not known.
  const isLibraryClass = hierarchy.classIdOf(target) === undefined && (source !== undefined || from.kind === "library");
  return isLibraryClass ? rank.conversion + 0.5 : rank.none;
}

/** Whether the last argument is the array of a parameter that gathers, rather than one of its items. */
function passesArray({ parameters }: Definition, args: readonly ArgumentType[]): boolean {
  const [last, given] = [parameters.at(-1), args.at(-1)?.type];
  if (!last?.gathers || args.length !== parameters.length || given?.kind !== "pointer") return false;
  return (
    spellingOf(given) === spellingOf(last.type) ||
    (given.to.kind === "pointer" && last.type?.kind === "pointer" && last.type.to.kind !== "pointer")
  );
}

export function chooseOverloads(
  methods: readonly Definition[],
  args: readonly ArgumentType[],
  hierarchy: Hierarchy,
): Definition[] {
  const candidates = methods.map((method) => {
    const { parameters } = method;
    const isVariadic = parameters.at(-1)?.gathers !== undefined && !passesArray(method, args);
    return {
      method,
      isVariadic,
      parameterCount: parameters.length,
      requiredCount: parameters.length - Number(isVariadic),
    };
  });
  const typeAt = (
    { method, isVariadic, requiredCount }: (typeof candidates)[number],
    index: number,
  ): Type | undefined => {
    const type = method.parameters[Math.min(index, requiredCount)]?.type;
    return isVariadic && index >= requiredCount && type?.kind === "pointer" ? type.to : type;
  };
  const chosen = bestOverloads(candidates, args.length, {
    rankOf(candidate, index) {
      const given = args[index]?.type;
      if (!given || methods.length === 1) return undefined;
      return rankOf(given, typeAt(candidate, index), hierarchy) + (candidate.isVariadic ? rank.ellipsis : 0);
    },
    takeSameType: (one, other, index) => spellingOf(typeAt(one, index)) === spellingOf(typeAt(other, index)),
    isPreferred: (one, other) => other.isVariadic && !one.isVariadic,
  });
  return chosen.map(({ method }) => method);
}
