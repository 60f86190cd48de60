// The type traits of the standard library that choose among overloads, specialisations and `if constexpr` branches.
// A trait is an opaque class with a member `type` or `value`. One whose answer is not known has that unknown as its member.
import { declarationLimits } from "../../base/limits/declarations";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import { scalar, withoutAliases, type BareType, type TemplateArgument, type Type } from "../../model/types";
import { isFloating } from "../../model/vectors";
import { basesOf } from "./bases";
import { complete } from "./complete";
import { isOpen, match } from "./deduction";
import type { Reading } from "./reading";
import { voidType } from "./specifiers";
import { memberScopes } from "./symbols";
import { isPlaceholder } from "./template-parameters";
import type { Entity } from "./unit";

type Predicate = (type: BareType, other: BareType, reading: Reading) => boolean | undefined;

/** What `enable_if` gives for a false condition. A declaration that holds it is no candidate. */
export const substitutionFailure: Unknown = unknown("the condition of an `enable_if` is false");

/** What it gives for a condition that is not known. Such a candidate rules out no other. */
export const undecidedCondition: Unknown = unknown("the condition of an `enable_if` is not known");

const open: Unknown = unknown("a type trait is applied to a type that is not known");

const isHandle = (type: BareType): boolean => type.kind === "library" && /^cl_\D+$/.test(type.name);
const isPointer = (type: BareType): boolean => (type.kind === "pointer" && !type.isReference) || isHandle(type);
const isClass = (type: BareType): boolean => type.kind === "record" || (type.kind === "library" && !isHandle(type));

function derives(derived: BareType, base: BareType, reading: Reading): boolean | undefined {
  const answers = [derived, ...basesOf(derived)].map((one) => match(base, one, undefined, reading));
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

/** Containers and wrapped handles own something. What a class of the program does is not worked out. */
function isPlainData(type: BareType): boolean | undefined {
  if ([type, ...basesOf(type)].some((one) => one.kind === "record" && one.virtualFunction)) return false;
  if (type.kind === "record") return type.specialMembers ? undefined : allPlain([...type.bases, ...type.fields]);
  if (type.kind === "array") return isPlainData(withoutAliases(type.element));
  return type.kind === "library" ? type.role === "numbers" || isHandle(type) : !isUnknown(type) || undefined;
}

function allPlain(fields: readonly { readonly type: Type }[]): boolean | undefined {
  const answers = fields.map(({ type }) => isPlainData(withoutAliases(type)));
  return !answers.includes(false) && (!answers.includes(undefined) || undefined);
}

const predicates: Readonly<Record<string, Predicate>> = {
  is_same: (type, other, reading) => match(type, other, undefined, reading),
  is_base_of: (base, derived, reading) => isClass(derived) && derives(derived, base, reading),
  is_convertible: (from, to, reading) =>
    (from.kind === "scalar" && to.kind === "scalar") || derives(from, to, reading) || undefined,
  is_void: (type) => type.kind === "opaque" && type.name === "void",
  is_pointer: isPointer,
  is_array: (type) => type.kind === "array",
  is_enum: (type) => type.kind === "enum",
  is_class: (type) => (type.kind === "library" && type.role === "numbers" ? undefined : isClass(type)),
  is_arithmetic: (type) => type.kind === "scalar",
  is_fundamental: (type) => type.kind === "scalar" || (type.kind === "opaque" && type.name === "void"),
  is_scalar: (type) => type.kind === "scalar" || type.kind === "enum" || isPointer(type),
  is_integral: (type) => type.kind === "scalar" && !isFloating(type),
  is_floating_point: (type) => type.kind === "scalar" && isFloating(type),
  is_pod: isPlainData,
  is_trivial: isPlainData,
  is_trivially_copyable: isPlainData,
};

export function withoutReference(type: Type): Type {
  const bare = withoutAliases(type);
  return bare.kind === "pointer" && bare.isReference ? bare.to : type;
}

/** The type of a value that is passed as one: an array gives a pointer, but a `std::array` is a class. */
export function decayed(written: Type): Type {
  const type = withoutReference(written);
  let inner = type;
  for (; inner.kind === "alias"; inner = inner.target) if (inner.name.startsWith("std::")) return type;
  return inner.kind === "array" ? { kind: "pointer", to: inner.element } : type;
}

const transformations: Readonly<Record<string, (type: Type, bare: BareType) => Type>> = {
  decay: decayed,
  remove_reference: withoutReference,
  remove_cvref: withoutReference,
  remove_cv: (type) => type,
  remove_const: (type) => type,
  add_const: (type) => type,
  type_identity: (type) => type,
  add_pointer: (type) => ({ kind: "pointer", to: withoutReference(type) }),
  remove_pointer: (type, bare) => (bare.kind === "pointer" ? bare.to : isHandle(bare) ? open : type),
  remove_extent: (type, bare) => (bare.kind === "array" ? bare.element : type),
  underlying_type: (_, bare) => (bare.kind === "enum" && bare.underlying) || open,
};

function traitClass(name: string, member: string, entity: Entity): Type {
  const type: Type = { kind: "opaque", name };
  memberScopes.set(type, { path: `${name}::`, names: new Map([[member, entity]]) });
  return type;
}

function truthValue(value: boolean | undefined): Entity {
  return { kind: "enumerator", name: "value", value: value === undefined ? open : BigInt(value), type: scalar("bool") };
}

/** `auto` is the opaque type that matches nothing for certain. */
const truthClasses: ReadonlyMap<boolean | undefined, Type> = new Map(
  [true, false, undefined].map((value) => [
    value,
    traitClass(value === undefined ? "auto" : `std::${value}_type`, "value", truthValue(value)),
  ]),
);

function asType(argument: TemplateArgument | undefined): Type {
  return typeof argument === "object" ? argument : open;
}

function transformed(name: string, [first, second, third]: readonly TemplateArgument[]): Type | undefined {
  if (name !== "enable_if" && name !== "conditional") {
    const type = asType(first);
    const transform = Object.hasOwn(transformations, name) ? transformations[name] : undefined;
    // A placeholder must not come through, as nothing is deduced from within a trait.
    return transform && (isUnknown(withoutAliases(type)) ? open : transform(type, withoutAliases(type)));
  }
  if (typeof first !== "bigint") return name === "enable_if" ? undecidedCondition : open;
  if (name === "conditional") return asType(first === 0n ? third : second);
  return first === 0n ? substitutionFailure : asType(second ?? voidType);
}

function tested(reading: Reading, name: string, args: readonly TemplateArgument[]): boolean | undefined {
  const [type, other] = [args[0], args[1] ?? voidType].map((one) => withoutAliases(complete(reading, asType(one))));
  return type && other && !isOpen(type) && !isOpen(other) ? predicates[name]?.(type, other, reading) : undefined;
}

function indicesOf(name: string, args: readonly TemplateArgument[]): readonly TemplateArgument[] | undefined {
  if (name === "index_sequence") return args;
  const count =
    name === "index_sequence_for" ? BigInt(args.length) : name === "make_index_sequence" ? args[0] : undefined;
  const isKnown = typeof count === "bigint" && count <= declarationLimits.parameters.most && !args.some(isUnboundPack);
  return isKnown ? Array.from({ length: Number(count) }, (_, index) => BigInt(index)) : undefined;
}

function isUnboundPack(argument: TemplateArgument): boolean {
  return isPlaceholder(argument) && argument.parameter.isPack;
}

function tupleSize(type: Type): bigint | Unknown {
  const bare = withoutAliases(withoutReference(type));
  const args = bare.kind === "incomplete" || bare.kind === "library" ? bare.args : undefined;
  return args && !args.some(isUnboundPack) ? BigInt(args.length) : open;
}

/** `name` is qualified. */
export function findTrait(reading: Reading, name: string, args: readonly TemplateArgument[] = []): Entity | undefined {
  const [, base = "", suffix] = /^std::(\w+?)(_t|_v)?$/.exec(name) ?? [];
  const truth = (value: boolean | undefined): Entity => ({ kind: "type", type: truthClasses.get(value) ?? open });
  if (base === "true_type" || base === "false_type") return truth(base === "true_type");
  const indices = indicesOf(base, args);
  if (indices)
    return { kind: "type", type: { kind: "library", name: "std::index_sequence", args: indices, role: "container" } };
  if (args.length === 0) return undefined;
  if (base === "tuple_size") {
    const value = tupleSize(asType(args[0]));
    const entity: Entity = { kind: "enumerator", name: "value", value, type: scalar("size_t") };
    return suffix ? entity : { kind: "type", type: traitClass(name, "value", entity) };
  }
  if (base === "bool_constant") return truth(typeof args[0] === "bigint" ? args[0] !== 0n : undefined);
  if (Object.hasOwn(predicates, base)) return (suffix ? truthValue : truth)(tested(reading, base, args));
  const type = transformed(base, args);
  return type && { kind: "type", type: suffix ? type : traitClass(name, "type", { kind: "type", type }) };
}

/** Whether a `<` after the name opens the arguments of a trait. */
export function isTraitName(name: string): boolean {
  const base = name.replace(/^std::|_[tv]$/g, "");
  return base === "tuple_size" || Object.hasOwn(predicates, base) || Object.hasOwn(transformations, base);
}
