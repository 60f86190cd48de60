// What a path means in an expression or a pattern: a variable, a constant, a function, or the shape of a struct or variant.
import type { Place } from "../../../base/source";
import type { Expression, Global } from "../../../model/ir";
import { assign, constant, member, read, symbol, call, declaration, unknownValue } from "../../parsing/ir-nodes";
import { type Instance, laneOf } from "../declared-types";
import { intrinsics } from "../intrinsics";
import { genericsOf, isDeclared, type Item, variantOf } from "../items";
import { keyOf } from "../records";
import { type Segment, segmentsOf, type Syntax } from "../syntax";
import { floats, headOf, integers, markOpen, named, open, type Settled, settled, type Term, unify } from "../terms";
import { after, type Lowering, type Mutable, placed, type Typed } from "./lowering";

/** A struct, or a variant of an enum. An enum's value is its tag, and each variant has members of its own. */
export interface Shape {
  readonly type: Term;
  readonly tag?: Expression;
  /** `Some`, `None`, `Ok` or `Err`. */
  readonly wrapper?: string;
  typeOf(field: string): Term;
  memberOf(field: string): string;
}

export function shapeAt({ types, context }: Lowering, segments: readonly Segment[]): Shape | undefined {
  const last = segments.at(-1);
  if (!last) return undefined;
  const meaning = types.names.resolve(
    segments.map(({ name }) => name),
    context.scope,
    "type",
  );
  const isImported = segments.length === 1 && meaning.rest.length === 1;
  const args = last.args?.map((arg) => types.typeOf(arg, context)) ?? [];
  const owner = isImported ? types.typeMeant(meaning, []) : types.typeAt(segments.slice(0, -1), context);
  const enumeration = types.itemOf(owner);
  const variant = enumeration && variantOf(enumeration, last.name);
  const type = variant ? owner : types.typeAt(segments, context);
  const typeOf = (field: string): Term => types.fieldType(type, field, variant) ?? open();
  if (!variant)
    return /^(?:struct|union)$/.test(types.itemOf(type)?.kind ?? "")
      ? { type, typeOf, memberOf: (field) => field }
      : undefined;
  for (const [index, arg] of args.entries()) unify(arg, headOf(type)?.args[index] ?? open());
  const { place } = last.node;
  const value = types.discriminantsOf(enumeration).get(last.name);
  const tag = value === undefined ? symbol(`${enumeration.id} ${last.name}`, place) : constant(Number(value), place);
  return {
    type,
    tag,
    wrapper: isDeclared(enumeration) ? last.name : undefined,
    typeOf,
    memberOf: (field) => `${last.name} ${field}`,
  };
}

/** `base` has the fields that are not given. */
export function make(
  lowering: Lowering,
  shape: Shape,
  fields: readonly (readonly [string, Expression])[],
  place: Place,
  base?: Expression,
): Typed {
  const { type, tag, wrapper } = shape;
  const values = fields.map(([, value]) => value);
  if (wrapper === "Err") return { ir: call(symbol(intrinsics.failure, place), values, place), type };
  if (wrapper) return lowering.retyped(placed(values[0] ?? constant(null, place), place), type);
  if (tag && fields.length === 0) return lowering.retyped({ ...tag, place }, type);
  const local = lowering.temporary(type, place);
  const stores = fields.map(([name, value]) => assign(member(read(local), shape.memberOf(name), place), value, place));
  return { ir: after([declaration(local, tag ?? base), ...stores], read(local)), type };
}

/** The id of a function with those generic arguments. */
export function instanceId({ id }: Item, args: readonly Settled[]): string {
  return args.every(({ name }) => name === "?") ? id : `${id}<${keyOf(args)}>`;
}

export function functionSymbol(lowering: Lowering, { item, args }: Instance, place: Place): Expression {
  const ir: Mutable<Expression> = { kind: "symbol", path: item.id, place };
  lowering.later(() => {
    if (isDeclared(item)) ir.typeArguments = args.map((arg) => lowering.model.dataType(settled(arg)));
    else ir.path = instanceId(item, args.map(settled));
  });
  return ir;
}

export function globalOf(lowering: Lowering, { id, name, node }: Item, type: Term): Global {
  return lowering.typed<Global>({ id, name, place: (node.field("name") ?? node).place }, type);
}

/** Whether the arguments after `::<` could be given to the function's own parameters. */
export function applyTypeArguments(
  lowering: Lowering,
  { item, generics }: Instance,
  written: readonly Syntax[] | undefined,
): boolean {
  const own = genericsOf({ ...item, owner: undefined });
  if (written?.length !== own.length) return written === undefined;
  for (const [index, parameter] of own.entries())
    unify(
      generics.get(parameter.field("name")?.text ?? "") ?? open(),
      lowering.types.typeOf(written[index], lowering.context),
    );
  return true;
}

export interface Callee {
  /** A function or a constant. */
  readonly instance?: Instance;
  /** Otherwise its name for the libraries, and the type that it belongs to. */
  readonly path: string;
  readonly owner?: Term;
}

export function calleeAt(lowering: Lowering, segments: readonly Segment[]): Callee {
  const { types, context } = lowering;
  const names = segments.map(({ name }) => name);
  const { item, external = "", rest, isSwitched } = types.names.resolve(names, context.scope, "value");
  const isFree = item && rest.length === 0 && /^(?:function|const|static)$/.test(item.kind);
  const owner = isFree ? undefined : types.typeAt(segments.slice(0, -1), context);
  const instance = isFree ? types.instanceOf(item) : owner && types.memberOf([owner], names.at(-1) ?? "", false);
  const isUsable =
    instance && !(isSwitched && instance.item.kind !== "function" && !headOf(types.resultType(instance)));
  if (isUsable && !applyTypeArguments(lowering, instance, segments.at(-1)?.args)) markOpen(...instance.args);
  if (isUsable) types.applyBounds(instance);
  const path = item && !external ? `${item.id}.${rest.join(".")}` : [external, ...rest].join(".");
  return { instance: isUsable ? instance : undefined, path, owner };
}

/** Of a number's or a vector's constant or constructor, which no declaration states. */
export function impliedType({ owner, path }: Callee): Term {
  const head = headOf(owner);
  const isNumbers = head && (laneOf(head) !== undefined || integers.test(head.name) || floats.test(head.name));
  return isNumbers && /\.(?:new|splat|zeros?|identity|from_(?!str)\w+|(?!BITS)[A-Z_]+)$/.test(path) ? head : open();
}

export function lowerPath(lowering: Lowering, node: Syntax): Typed {
  const { types, context } = lowering;
  const { place } = node;
  const segments = segmentsOf(node);
  const name = segments.length === 1 ? (segments[0]?.name ?? "") : "";
  const variable = lowering.variable(name, place, node.origin.markAt(node.start));
  if (variable) return variable;
  if (name !== "Self" && context.generics.has(name)) {
    const value = Number(headOf(context.generics.get(name))?.name);
    const ir = Number.isNaN(value) ? unknownValue(`\`${name}\` is a generic parameter`, place) : constant(value, place);
    return { ir, type: open() };
  }
  const shape = shapeAt(lowering, segments);
  if (shape && (shape.wrapper ?? "None") === "None") return make(lowering, shape, [], place);
  const callee = calleeAt(lowering, segments);
  const { instance } = callee;
  if (!instance) return lowering.retyped(symbol(callee.path, place), impliedType(callee));
  const type = types.resultType(instance);
  if (instance.item.kind === "function")
    return {
      ir: functionSymbol(lowering, instance, place),
      type: named("fn", type, ...types.parameterTypes(instance).map(open)),
    };
  return { ir: { kind: "global", global: globalOf(lowering, instance.item, type), place }, type };
}
