// Brace lists, each item with the member or element that it initialises.
import { asAggregate, ListCursor } from "../../../model/list-cursor";
import { span } from "../../../base/source";
import type { Expression, Item, ListExpression } from "../../../model/syntax";
import { withoutAliases, type BareType, type Type } from "../../../model/types";
import { readExpression } from "./expressions";
import { containedType } from "./members";
import { childAt, type Outline } from "./outline";
import type { BodyReading } from "./body-reading";

/** In a chain such as `.a.b[2].c`. */
const deepestDesignator = 16;

function takesWhole(reading: BodyReading, value: Expression, type: BareType): boolean | undefined {
  const given = value.type && withoutAliases(value.type);
  if (type.kind === "unknown" || type.kind === "incomplete") return undefined;
  if (!asAggregate(type)) {
    // A host's `cl_float4` is a union around an array, which a flat list runs through.
    const mayBeEntered = type.kind === "library" || type.kind === "record" || type.kind === "vector";
    return mayBeEntered && !reading.isDevice && given?.kind === "scalar" ? undefined : true;
  }
  if (!given) return undefined;
  if (type.kind === "record") return given === type;
  const isText = value.kind === "literal" && given.kind === "array";
  return isText && type.kind === "array" && withoutAliases(type.element).kind === "scalar";
}

/** A container's list holds its elements. `std::array` may have a second pair of braces around them. */
function shapeOf(type: Type | undefined, items: readonly Outline[]): Type | undefined {
  const element = containedType(type);
  if (!type || !element) return type;
  const elements: Type = { kind: "array", element, length: undefined };
  const bare = withoutAliases(type);
  const isDoubled = bare.kind === "library" && bare.name === "std::array" && items.length === 1;
  return isDoubled && items[0]?.type === "initializer_list" ? { ...elements, element: elements } : elements;
}

function readSlot(reading: BodyReading, cursor: ListCursor, read: Outline | ((type?: Type) => Expression)): Item {
  if (typeof read === "function" || read.type === "initializer_list") {
    const slot = cursor.next(() => true);
    const type = typeof slot === "object" ? reading.valueType(slot.type) : undefined;
    return { value: typeof read === "function" ? read(type) : readExpression(reading, read, type), slot };
  }
  const value = readExpression(reading, read);
  return { value, slot: cursor.next((type) => takesWhole(reading, value, type)) };
}

/** `.a.b = 1` reads as `.a = {.b = 1}`. */
function readDesignated(
  reading: BodyReading,
  cursor: ListCursor,
  designators: readonly Outline[],
  value: Outline,
): Item {
  const [designator, ...deeper] = designators;
  if (!designator) return readSlot(reading, cursor, value);
  const inner = designator.children[0] ?? designator;
  const isMember = designator.type === "field_designator";
  const name = isMember ? reading.textOf(designator.last) : undefined;
  const key = isMember ? undefined : readExpression(reading, inner);
  const index =
    designator.type === "subscript_designator" && reading.unit.evaluate(reading.tokensOf(inner), reading.scope);
  cursor.designate(name ?? (typeof index === "bigint" ? Number(index) : undefined));
  const readDeeper = (type?: Type): Expression => ({
    kind: "list",
    place: { ...span(reading.at(designator).place, reading.at(value).place), fromMacro: true },
    type,
    items: [readDesignated(reading, new ListCursor(type), deeper, value)],
  });
  const item = readSlot(reading, cursor, deeper.length > 0 ? readDeeper : value);
  // What follows would go on inside the deeper object.
  if (deeper.length > 0) cursor.designate(undefined);
  return { ...item, name, key, namePlace: isMember ? reading.at(inner).place : undefined };
}

export function readList(reading: BodyReading, node: Outline, type: Type | undefined): ListExpression {
  const cursor = new ListCursor(shapeOf(type, node.children));
  const items = node.children.map((child) => {
    const value = child.type === "initializer_pair" ? childAt(child, "value") : undefined;
    if (!value) return readSlot(reading, cursor, child);
    const designators = child.children.filter((part) => part !== value);
    if (designators.length <= deepestDesignator) return readDesignated(reading, cursor, designators, value);
    cursor.designate(undefined);
    return { value: reading.other(child) };
  });
  return { kind: "list", ...reading.at(node), type, items };
}
