import type { Expression } from "../../../model/syntax";
import { scalar, unknown, type TemplateArgument } from "../../../model/types";
import { Token } from "../../../preprocess/token";
import { enclosingRecord } from "../symbols";
import { builtinConstantType } from "./builtin-functions";
import { memberOf } from "./members";
import type { Outline } from "./outline";
import { doubtfulVariables, type Reading } from "./reading";
import type { Piece } from "./render";

export interface WrittenName {
  /** Without its last template arguments. */
  readonly name: string;
  readonly args?: readonly TemplateArgument[];
}

function templateArgument(reading: Reading, start: number, end: number): TemplateArgument {
  const { unit, scope } = reading;
  const tokens = reading.tokens.slice(start, end);
  // In `a<b<c>>` one token closes both lists.
  const last = reading.tokens[end];
  if (last?.text === ">>") tokens.push(new Token("punctuator", ">", last.source, last.start, last.start + 1));
  const type = unit.readType(tokens, scope);
  if (type) return unit.complete(type);
  const value = unit.evaluate(tokens, scope);
  const spelling = tokens.map((token) => token.text).join("");
  return typeof value === "bigint" ? value : unknown(`\`${spelling}\` is not defined`, tokens[0]);
}

/** `open` is the `<`, and `close` the `>`. */
function templateArguments(reading: Reading, open: number, close: number): TemplateArgument[] {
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

export function writtenName(reading: Reading, { start, end }: Pick<Piece, "start" | "end">): WrittenName {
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

export function readName(reading: Reading, node: Outline): Expression {
  const { name, args } = writtenName(reading, reading.piece(node.first));
  const at = reading.at(node);
  const base = { kind: "name", ...at, name, args } as const;
  const entity = reading.unit.lookup(name, reading.scope);
  if (entity?.kind === "variable") {
    const constant = typeof entity.value === "bigint" ? entity.value : undefined;
    const isDoubtful = at.isDoubtful || doubtfulVariables.has(entity);
    return { ...base, isDoubtful, variable: entity, constant, type: reading.valueType(entity.type) };
  }
  if (entity?.kind === "enumerator") {
    const constant = typeof entity.value === "bigint" ? entity.value : undefined;
    // A host's C++ enumerator has its enum's type, whose size may be any.
    const isInt = constant !== undefined && BigInt.asIntN(32, constant) === constant && !reading.scanner.isCpp;
    return { ...base, constant, type: isInt ? scalar("int") : undefined };
  }
  const record = enclosingRecord(reading.scope);
  const field = entity?.kind === "field" ? entity.field : entity ? undefined : memberOf(record, name).field;
  if (field) return { ...base, field, type: reading.valueType(field.type) };
  if (entity) return base;
  if (name === "true" || name === "false")
    return { kind: "literal", ...at, value: name === "true", type: scalar("bool") };
  if (name === "nullptr" || name === "NULL") return { kind: "literal", ...at, value: null };
  if (name === "this") return { ...base, type: record && { kind: "pointer", to: record } };
  return { ...base, type: reading.isDevice ? builtinConstantType(name) : undefined };
}
