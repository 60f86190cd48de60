// How well an argument suits a parameter in C++. Where a type is unread, a conversion is taken to be possible.
import type { ArgumentType } from "../../../model/program";
import { withoutAliases, type BareType, type ScalarName, type Type } from "../../../model/types";
import { rank } from "../../overloads";
import { basesOf } from "../bases";
import { fundamental, match, type ForTarget } from "../deduction";
import { declared } from "../lower/types";
import { decayed } from "../traits";

/** Whether the program has a constructor or a conversion function for it. */
export type UserConversion = (from: ArgumentType, to: Type) => boolean;

const promotedToInt: ReadonlySet<ScalarName> = new Set(["bool", "char", "schar", "uchar", "short", "ushort"] as const);
const text = /^std::(?:string|string_view|basic_string)$/;
/** These take more than can be told here. */
const acceptsMuch = /^std::(?:function|span)$|^cl::(?:NDRange|EnqueueArgs)$/;

/** The types of the C API are pointers. */
function isHandle(type: BareType): boolean {
  return type.kind === "library" && type.role === "handle" && type.name.startsWith("cl_");
}

function isNamed(type: BareType, name: string): boolean {
  return (type.kind === "opaque" || type.kind === "scalar") && type.name === name;
}

/** A nearer base is the better one. */
function toBase(from: BareType, to: BareType, context: ForTarget): number | undefined {
  const distance = basesOf(from).findIndex((base) => match(to, base, undefined, context));
  return distance < 0 ? undefined : rank.conversion + distance / 1000;
}

function toScalar(from: BareType, to: ScalarName, context: ForTarget): number | undefined {
  if (from.kind === "pointer" || isHandle(from)) return to === "bool" ? rank.conversion + 0.9 : undefined;
  if (from.kind === "enum") {
    const underlying = from.underlying && withoutAliases(from.underlying);
    const promoted = underlying?.kind === "scalar" ? underlying.name : "int";
    return fundamental(promoted, context) === fundamental(to, context) ? rank.promotion : rank.conversion;
  }
  if (from.kind !== "scalar") return undefined;
  const isPromoted = (to === "int" && promotedToInt.has(from.name)) || (to === "double" && from.name === "float");
  return isPromoted ? rank.promotion : rank.conversion;
}

function toPointer(from: BareType, pointee: BareType, context: ForTarget): number | undefined {
  if (isNamed(pointee, "void")) return from.kind === "pointer" || isHandle(from) ? rank.conversion + 0.5 : undefined;
  if (from.kind !== "pointer") return undefined;
  const given = withoutAliases(from.to);
  return (
    toBase(given, pointee, context) ??
    (match(pointee, given, undefined, context) === undefined ? rank.userConversion : undefined)
  );
}

function toLibrary(from: BareType, name: string): boolean {
  if (text.test(name))
    return from.kind === "library"
      ? text.test(from.name)
      : from.kind === "pointer" && isNamed(withoutAliases(from.to), "char");
  if (name.endsWith("_ptr")) return from.kind === "library" && from.name.endsWith("_ptr");
  // Boost.Compute's objects convert to their handles, and its vectors to nothing.
  if (name.startsWith("cl_")) return from.kind === "library" && from.name.startsWith("boost::compute::");
  return acceptsMuch.test(name) && (name !== "cl::NDRange" || from.kind === "scalar");
}

/** Undefined if the argument's type is not known. `written` may be a reference. */
export function rankOf(
  argument: ArgumentType,
  written: Type,
  context: ForTarget,
  converts?: UserConversion,
): number | undefined {
  const { type: wanted, isReference } = declared(written);
  if (!wanted) return rank.exact;
  const to = withoutAliases(wanted);
  const takesNull = to.kind === "pointer" || isHandle(to);
  if (argument.isNull && takesNull) return rank.conversion;
  if (!argument.type || withoutAliases(argument.type).kind === "unknown") {
    return argument.isNull && to.kind === "record" ? rank.userConversion : undefined;
  }
  const from = withoutAliases(isReference && to.kind === "array" ? argument.type : decayed(argument.type));
  const isSame = match(to, from, undefined, context);
  if (isSame) return rank.exact;
  const standard =
    to.kind === "scalar"
      ? toScalar(from, to.name, context)
      : to.kind === "pointer"
        ? toPointer(from, withoutAliases(to.to), context)
        : toBase(from, to, context);
  if (standard !== undefined) return standard;
  const isUnread = [to, from].some(({ kind }) => kind === "incomplete" || kind === "unknown");
  const isPossible = isUnread || (to.kind === "library" && toLibrary(from, to.name)) || converts?.(argument, wanted);
  return isPossible ? rank.userConversion : rank.none;
}
