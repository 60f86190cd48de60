// How well Java's arguments suit a method's parameters.
import { type Type, withoutAliases } from "../../model/types";
import { namedClassIn } from "../linking/lowered-file";
import { type Hierarchy, simpleSpellingOf } from "../linking/methods";
import { rank } from "../overloads";

/** Each widens to those after it, but none to `char`. */
const widening: readonly string[] = ["schar", "short", "ushort", "int", "int64", "float", "double"];

export function rankOf(given: Type, wanted: Type | undefined, hierarchy: Hierarchy): number {
  if (!wanted || (wanted.kind === "opaque" && wanted.name === "void")) return rank.userConversion;
  if (simpleSpellingOf(given) === simpleSpellingOf(wanted)) return rank.exact;
  const [from, to] = [withoutAliases(given), withoutAliases(wanted)];
  if (from.kind === "scalar" && to.kind === "scalar") {
    const [start, end] = [widening.indexOf(from.name), widening.indexOf(to.name)];
    return start >= 0 && end >= start && to.name !== "ushort"
      ? rank.promotion + (end - start) / widening.length
      : rank.none;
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
