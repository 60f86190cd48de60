// Overrides and overloads among methods with declared parameters.
import { describeType } from "../../model/describe";
import type { ArgumentType } from "../../model/program";
import type { Type } from "../../model/types";
import { bestOverloads, rank } from "../overloads";
import type { Definition } from "./lowered-file";

export interface Hierarchy {
  classIdOf(type: Type): string | undefined;
  derivesFrom(type: Type, base: Type): boolean;
}

/** Without what qualifies a class. */
export function simpleSpellingOf(type: Type | undefined): string {
  if (type?.kind === "pointer") return `${simpleSpellingOf(type.to)}*`;
  return type?.kind === "incomplete" ? type.name.slice(type.name.lastIndexOf(".") + 1) : type ? describeType(type) : "";
}

export function haveSameParameters(one: Definition, other: Definition): boolean {
  const isSame = (index: number): boolean => {
    const [a, b] = [one.parameters[index]?.type, other.parameters[index]?.type];
    // A type variable has no type, and a subclass may give it any.
    return !a || !b || simpleSpellingOf(a) === simpleSpellingOf(b);
  };
  return one.parameters.length === other.parameters.length && one.parameters.every((_, index) => isSame(index));
}

/** Whether the last argument is the array of a parameter that gathers, rather than one of its items. */
function passesArray({ parameters }: Definition, args: readonly ArgumentType[]): boolean {
  const [last, given] = [parameters.at(-1), args.at(-1)?.type];
  if (!last?.gathers || args.length !== parameters.length || given?.kind !== "pointer") return false;
  return (
    simpleSpellingOf(given) === simpleSpellingOf(last.type) ||
    (given.to.kind === "pointer" && last.type?.kind === "pointer" && last.type.to.kind !== "pointer")
  );
}

/** `rankOf` is the language's. It is not asked about an argument whose type is not known. */
export function chooseOverloads<Method extends Definition>(
  methods: readonly Method[],
  args: readonly ArgumentType[],
  rankOf: (given: Type, wanted: Type | undefined) => number,
  isPreferred?: (one: Method, other: Method) => boolean,
): Method[] {
  const candidates = methods.map((method) => {
    const { parameters, defaults = [] } = method;
    const isVariadic = parameters.at(-1)?.gathers !== undefined && !passesArray(method, args);
    return {
      method,
      isVariadic,
      parameterCount: parameters.length,
      requiredCount: parameters.length - Number(isVariadic) - defaults.filter(Boolean).length,
    };
  });
  const typeAt = (
    { method: { parameters }, isVariadic }: (typeof candidates)[number],
    index: number,
  ): Type | undefined => {
    const [name, last] = [args[index]?.name, parameters.length - 1];
    const type = (name === undefined ? parameters[Math.min(index, last)] : parameters.find((one) => one.name === name))
      ?.type;
    return isVariadic && index >= last && type?.kind === "pointer" ? type.to : type;
  };
  const chosen = bestOverloads(candidates, args.length, {
    rankOf(candidate, index) {
      const given = args[index]?.type;
      if (!given || methods.length === 1) return undefined;
      return rankOf(given, typeAt(candidate, index)) + (candidate.isVariadic ? rank.ellipsis : 0);
    },
    takeSameType: (one, other, index) =>
      simpleSpellingOf(typeAt(one, index)) === simpleSpellingOf(typeAt(other, index)),
    isPreferred: (one, other) =>
      (other.isVariadic && !one.isVariadic) || isPreferred?.(one.method, other.method) === true,
  });
  return chosen.map(({ method }) => method);
}
