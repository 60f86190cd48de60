// Looks up the names in a body, with their qualifiers and template arguments.
import type { Expression, NameExpression } from "../../../model/syntax";
import { unknown } from "../../../base/unknown";
import { scalar, type TemplateArgument } from "../../../model/types";
import { insideAngles } from "../brackets";
import { enclosingRecord } from "../symbols";
import type { Entity } from "../unit";
import { builtinConstantType } from "./builtin-functions";
import { memberOf } from "./members";
import type { Outline } from "./outline";
import { doubtfulVariables, type BodyReading } from "./body-reading";
import type { Piece } from "./render";

export interface WrittenName {
  /** Without its last template arguments. */
  readonly name: string;
  readonly args?: readonly TemplateArgument[];
}

function templateArgument(reading: BodyReading, start: number, end: number): TemplateArgument {
  const { unit, scope } = reading;
  const tokens = insideAngles(reading.tokens, start - 1, end);
  const type = unit.readType(tokens, scope);
  if (type) return unit.complete(type);
  const value = unit.evaluate(tokens, scope);
  const spelling = tokens.map((token) => token.text).join("");
  return typeof value === "bigint" ? value : unknown(`\`${spelling}\` is not defined`, tokens[0]);
}

/** `open` is the `<`, and `close` the `>`. */
function templateArguments(reading: BodyReading, open: number, close: number): TemplateArgument[] {
  const { scanner } = reading;
  const args: TemplateArgument[] = [];
  let start = open + 1;
  for (let index = start; index < close; index = scanner.afterTemplateArguments(index) ?? scanner.after(index)) {
    if (scanner.text(index) !== ",") continue;
    args.push(templateArgument(reading, start, index));
    start = index + 1;
  }
  return start < close ? [...args, templateArgument(reading, start, close)] : args;
}

export function writtenName(reading: BodyReading, { start, end }: Pick<Piece, "start" | "end">): WrittenName {
  const { scanner } = reading;
  let name = "";
  for (let index = start; index < end; index++) {
    if (scanner.afterTemplateArguments(index) === end)
      return { name, args: templateArguments(reading, index, end - 1) };
    if (scanner.text(index) === "template" && scanner.isCpp) continue;
    name += (scanner.isName(index) && /\w$/.test(name) ? " " : "") + scanner.text(index);
  }
  return { name };
}

type Meaning = Pick<NameExpression, "type" | "variable" | "field" | "constant">;

function meaningOf(reading: BodyReading, name: string, entity: Entity | undefined): Meaning {
  const constant = entity && "value" in entity && typeof entity.value === "bigint" ? entity.value : undefined;
  if (entity?.kind === "variable") return { variable: entity, constant, type: reading.valueType(entity.type) };
  if (entity?.kind === "enumerator") {
    // In C++ it has its enum's type, whose size may be any.
    const isInt = constant !== undefined && BigInt.asIntN(32, constant) === constant && !reading.scanner.isCpp;
    return { constant, type: isInt ? scalar("int") : undefined };
  }
  if (entity) return entity.kind === "field" ? { field: entity.field, type: reading.valueType(entity.field.type) } : {};
  const record = enclosingRecord(reading.scope);
  if (name === "this") return { type: record && { kind: "pointer", to: record } };
  const { field } = memberOf(record, name);
  if (field) return { field, type: reading.valueType(field.type) };
  return { type: reading.isDevice ? builtinConstantType(name) : undefined };
}

export function readName(reading: BodyReading, node: Outline): Expression {
  const { name, args } = writtenName(reading, reading.piece(node.first));
  const { place, isDoubtful } = reading.at(node);
  const entity = reading.unit.lookup(name, reading.scope);
  if (!entity && (name === "nullptr" || name === "NULL")) return { kind: "literal", place, isDoubtful, value: null };
  if (!entity && (name === "true" || name === "false")) {
    return { kind: "literal", place, isDoubtful, value: name === "true", type: scalar("bool") };
  }
  const { type, variable, field, constant } = meaningOf(reading, name, entity);
  const isInDoubt = isDoubtful || (variable !== undefined && doubtfulVariables.has(variable));
  return { kind: "name", place, isDoubtful: isInDoubt, name, args, type, variable, field, constant };
}
