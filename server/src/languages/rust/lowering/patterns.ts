// A pattern becomes a test of its subject, and the declarations of what it binds.
import type { Place } from "../../../base/source";
import type { Expression, Statement } from "../../../model/ir";
import {
  binary,
  call,
  constant,
  declaration,
  element,
  member,
  read,
  symbol,
  unknownValue,
} from "../../parsing/ir-nodes";
import { variantOf } from "../items";
import { nameOf, segmentsOf, type Syntax } from "../syntax";
import {
  argumentOf,
  fresh,
  headOf,
  markOpen,
  named,
  open,
  reference,
  type Term,
  unify,
  withoutReferences,
} from "../terms";
import { lowerExpression } from "./expressions";
import { type Lowering, type Typed } from "./lowering";
import { type Shape, shapeAt } from "./paths";

export interface Matched {
  /** Absent if it always matches. */
  readonly test?: Expression;
  readonly bindings: readonly Statement[];
}

export function allOf(
  tests: readonly (Expression | undefined)[],
  operator: "&&" | "||" = "&&",
): Expression | undefined {
  const [first, ...others] = tests.filter((test) => test !== undefined);
  return others.reduce((left, right) => left && binary(operator, left, right, left.place), first);
}

function together(parts: readonly Matched[], own?: Expression): Matched {
  return { test: allOf([own, ...parts.map(({ test }) => test)]), bindings: parts.flatMap(({ bindings }) => bindings) };
}

export function itemAt(object: Expression, index: number, place: Place): Expression {
  return element(object, constant(index, place), place);
}

/** The value in a variable, so that a pattern may read it several times. */
export function held(lowering: Lowering, { ir, type }: Typed): { subject: Typed; setup: Statement } {
  const local = lowering.temporary(type, ir.place, true);
  return { subject: { ir: read(local), type }, setup: declaration(local, ir) };
}

/** A part of a subject that is a reference is a reference too. */
function partOf(lowering: Lowering, subject: Typed, ir: Expression, type: Term): Typed {
  const outer = headOf(subject.type);
  // Of a subject that is not known, it is not known either whether it is a reference.
  if (!outer) markOpen(type);
  return lowering.retyped(ir, outer?.name === "&" ? reference(type, outer.isMutable) : type);
}

function matchShape(lowering: Lowering, node: Syntax, subject: Typed, shape: Shape | undefined): Matched {
  const { place } = node;
  const patterns = node.parts.filter(({ role, type }) => role !== "type" && type !== "remaining_field_pattern");
  const skipped = patterns.findIndex(({ type }) => type === "..");
  if (shape) unify(withoutReferences(subject.type), shape.type);
  else markOpen(subject.type);
  const parts = (/^(?:tuple_)?struct_pattern$/.test(node.type) ? patterns : []).map((part, index) => {
    const [label, pattern = label ?? part] = [part.field("name"), part.field("pattern")];
    const name = part.type === "field_pattern" ? nameOf(label) : `${index}`;
    if (!shape || (skipped >= 0 && index >= skipped)) return matchPattern(lowering, pattern, notKnown(place));
    const ir =
      shape.wrapper === undefined
        ? member(subject.ir, shape.memberOf(name), place)
        : shape.wrapper === "Err"
          ? unknownValue("an error is not followed", place)
          : call(symbol("std::Option.unwrap", place), [subject.ir], place);
    return matchPattern(
      lowering,
      pattern,
      partOf(lowering, subject, ir, shape.typeOf(name)),
      part.child("mutable_specifier") !== undefined,
    );
  });
  return together(parts, shape ? testOf(shape, subject.ir, place) : notKnown(place).ir);
}

function testOf({ wrapper, tag }: Shape, subject: Expression, place: Place): Expression | undefined {
  if (wrapper) return call(symbol(`std::Option.is_${wrapper.toLowerCase()}`, place), [subject], place);
  return tag && binary("==", subject, tag, place);
}

function notKnown(place: Place): Typed {
  return { ir: unknownValue("what a pattern matches is not known", place), type: open() };
}

function matchSequence(lowering: Lowering, node: Syntax, subject: Typed): Matched {
  const { parts, place } = node;
  const skipped = parts.findIndex(({ text }) => text.endsWith(".."));
  const isTuple = node.type === "tuple_pattern";
  const whole = withoutReferences(subject.type);
  if (isTuple && skipped < 0) unify(whole, named("tuple", ...parts.map(fresh)));
  const matched = parts.map((part, index) => {
    if (skipped >= 0 && index >= skipped) return matchPattern(lowering, part, notKnown(place));
    const type = isTuple ? argumentOf(whole, "tuple", index) : lowering.types.itemTypeOf(whole);
    return matchPattern(lowering, part, partOf(lowering, subject, itemAt(subject.ir, index, place), type));
  });
  return together(matched, isTuple || headOf(whole)?.name === "array" ? undefined : notKnown(place).ir);
}

export function isBinding({ type, text }: Syntax): boolean {
  return /^(?:shorthand_field_)?identifier$/.test(type) && !/^[A-Z]/.test(text);
}

function matchName(lowering: Lowering, node: Syntax, subject: Typed, isMutable: boolean): Matched {
  const segments = segmentsOf(node);
  const shape = isBinding(node) ? undefined : shapeAt(lowering, segments);
  if (shape) return matchShape(lowering, node, subject, shape);
  const { item } = lowering.types.names.resolve([node.text], lowering.context.scope, "value");
  const isConstant = segments.length > 1 || item?.kind === "const" || (item && variantOf(item, node.text));
  if (!isBinding(node) && (isConstant ?? /^[A-Z].*[A-Za-z\d]/.test(node.text)))
    return matchValue(lowering, node, subject);
  return { bindings: [declaration(lowering.declare(node, subject.type, isMutable), subject.ir)] };
}

function matchValue(lowering: Lowering, node: Syntax, subject: Typed): Matched {
  const { ir, type } = lowerExpression(lowering, node);
  unify(withoutReferences(subject.type), withoutReferences(type));
  return { test: binary("==", subject.ir, ir, node.place), bindings: [] };
}

export function matchPattern(lowering: Lowering, node: Syntax, subject: Typed, isMutable: boolean = false): Matched {
  const [first, last = node] = [node.parts[0], node.parts.at(-1)];
  switch (node.type) {
    case "_":
    case "..":
    case "remaining_field_pattern":
      return { bindings: [] };
    case "identifier":
    case "shorthand_field_identifier":
    case "scoped_identifier":
      return matchName(lowering, node, subject, isMutable);
    case "mut_pattern":
      return matchPattern(lowering, last, subject, true);
    case "ref_pattern": {
      const isUnique = last.type === "mut_pattern";
      return matchPattern(lowering, (isUnique && last.parts.at(-1)) || last, {
        ...subject,
        type: reference(subject.type, isUnique),
      });
    }
    case "reference_pattern":
      return matchPattern(lowering, last, { ...subject, type: argumentOf(subject.type, "&") });
    case "captured_pattern":
      return together(node.parts.map((part) => matchPattern(lowering, part, subject)));
    case "tuple_pattern":
      // Without a comma, the parentheses only group.
      return first === last && !/,\s*\)$/.test(node.text)
        ? matchPattern(lowering, last, subject)
        : matchSequence(lowering, node, subject);
    case "slice_pattern":
      return matchSequence(lowering, node, subject);
    case "tuple_struct_pattern":
    case "struct_pattern":
      return matchShape(lowering, node, subject, shapeAt(lowering, segmentsOf(node.field("type"))));
    case "or_pattern": {
      const tests = node.parts.map((part) => matchPattern(lowering, part, subject).test);
      const { bindings } = matchPattern(lowering, last, { ...notKnown(node.place), type: subject.type });
      return { test: tests.includes(undefined) ? undefined : allOf(tests, "||"), bindings };
    }
    default:
      if (/^(?:integer|string|boolean)_literal$/.test(node.type)) return matchValue(lowering, node, subject);
      markOpen(subject.type);
      return { test: notKnown(node.place).ir, bindings: [] };
  }
}
