// Constant expressions in declarations: enumerators, constants, casts, `sizeof` and `alignof`.
import { measure } from "../../layout/measure";
import { abiOf } from "../../layout/targets";
import { unknown, type Unknown } from "../../base/unknown";
import { withoutAliases, type Type } from "../../model/types";
import { integer, type Integer } from "../../base/integers";
import { Arithmetic, type Value } from "./preprocess/arithmetic";
import { placeOf, type Token } from "./preprocess/token";
import { closingAngle, insideAngles } from "./brackets";
import { complete } from "./complete";
import { callConstantFunction, isConstantFunction } from "./constant-functions";
import { Cursor } from "./cursor";
import { readTypeId } from "./declarators";
import { typeKeywords } from "./keywords";
import { lookUp, nameText, readName } from "./names";
import type { Reading } from "./reading";
import { memberScopes } from "./symbols";
import { isTraitName, withoutReference } from "./traits";
import type { Scope } from "./unit";

const alignofKeywords = /^(?:alignof|_Alignof|__alignof|__alignof__)$/;
const unsignedScalars = /^(?:u\w+|size_t|bool)$/;

export function evaluate(reading: Reading, tokens: readonly Token[], scope: Scope): bigint | Unknown {
  const value = evaluateTyped(reading, tokens, scope);
  return value.kind === "integer" ? value.value : value;
}

export function evaluateTyped(reading: Reading, tokens: readonly Token[], scope: Scope): Value {
  return tokens.find((token) => token.doubt)?.doubt ?? new Constant(tokens, reading, scope).evaluate();
}

/** For lengths, widths and alignments. */
export function evaluateCount(reading: Reading, tokens: readonly Token[], scope: Scope): number | Unknown {
  const value = evaluate(reading, tokens, scope);
  if (typeof value !== "bigint") return value;
  const [first] = tokens;
  return value < 0n ? unknown(`a size is negative: ${value}`, first && placeOf(first)) : Number(value);
}

/** The operands of a length that is written as a product. */
export function factorsOf(
  reading: Reading,
  tokens: readonly Token[],
  scope: Scope,
  length: number,
): number[] | undefined {
  if (!tokens.some(({ text }) => text === "*")) return undefined;
  const operands: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === "*") operands.push([]);
    else if (token.text !== "(" && token.text !== ")") operands.at(-1)?.push(token);
  }
  if (operands.some((operand) => operand.length !== 1)) return undefined;
  const factors = operands.map((operand) => Number(evaluate(reading, operand, scope)));
  return factors.reduce((product, factor) => product * factor) === length ? factors : undefined;
}

/** The value in an integer type, promoted as an operand would be. Undefined for any other type. */
export function convert(reading: Reading, value: bigint, type: Type): Integer | undefined {
  const bare = withoutAliases(type);
  if (bare.kind === "enum") return bare.underlying ? convert(reading, value, bare.underlying) : smallest(value);
  if (bare.kind === "opaque" && bare.name === "auto") return smallest(value);
  if (bare.kind !== "scalar" || /half|float|double/.test(bare.name)) return undefined;
  if (bare.name === "bool") return integer(value === 0n ? 0n : 1n, 32, false);
  if (bare.name === "int" || bare.name === "uint") return integer(value, 32, bare.name === "uint");
  const measured = measure(bare, reading.targetFor(bare));
  if (measured.kind === "unknown") return undefined;
  const isUnsigned = bare.name === "char" ? !abiOf(reading.target).charIsSigned : unsignedScalars.test(bare.name);
  const narrow = integer(value, measured.size * 8, isUnsigned);
  return narrow.bits < 32 ? integer(narrow.value, 32, false) : narrow;
}

function smallest(value: bigint): Integer {
  if (BigInt.asIntN(32, value) === value) return integer(value, 32, false);
  return BigInt.asUintN(32, value) === value ? integer(value, 32, true) : integer(value, 64, value >= 1n << 63n);
}

class Constant extends Arithmetic {
  constructor(
    tokens: readonly Token[],
    private readonly reading: Reading,
    private readonly scope: Scope,
  ) {
    super(tokens);
  }

  protected bitsOf(longs: number): number {
    return longs === 0 ? 32 : longs === 1 ? abiOf(this.reading.target).longSize * 8 : 64;
  }

  protected charIsSigned(): boolean {
    return abiOf(this.reading.target).charIsSigned;
  }

  protected special(token: Token): Value | undefined {
    const { text } = token;
    if (text === "(") return this.cast();
    if (token.kind !== "word" && text !== "::") return undefined;
    if (text === "true" || text === "false") return this.accept(text) ? this.truth(text === "true") : undefined;
    if (text === "sizeof" || alignofKeywords.test(text)) return this.measureOperand(text === "sizeof");
    if (text === "static_cast") return this.staticCast();
    return this.named(token);
  }

  private advance<T>(read: (cursor: Cursor) => T): T {
    const cursor = new Cursor(this.tokens);
    cursor.index = this.index;
    const result = read(cursor);
    this.index = cursor.index;
    return result;
  }

  private cast(): Value | undefined {
    if (this.tokens[this.index + 1]?.kind !== "word") return undefined;
    const start = this.index;
    const type = readTypeId(
      this.reading,
      this.advance((cursor) => cursor.takeBracketed()),
      this.scope,
    );
    if (type) return this.converted(this.unary(), type);
    this.index = start;
    return undefined;
  }

  private staticCast(): Value {
    const open = this.index + 1;
    const close = closingAngle(this.tokens, open);
    const type = close < 0 ? undefined : readTypeId(this.reading, insideAngles(this.tokens, open, close), this.scope);
    this.index = close + 1;
    return type ? this.converted(this.unary(), type) : this.fail();
  }

  private converted(value: Value, type: Type): Value {
    return value.kind === "unknown" ? value : (convert(this.reading, value.value, type) ?? this.fail());
  }

  private named(token: Token): Value {
    const { reading, scope } = this;
    if (typeKeywords.has(token.text)) {
      const type = readTypeId(reading, [token], scope);
      this.index++;
      return type ? this.converted(this.unary(), type) : this.fail();
    }
    const name = this.advance((cursor) => {
      const start = cursor.index;
      const plain = readName(cursor, false);
      if (!plain || !cursor.is("<")) return plain;
      const entity = lookUp(reading, plain, scope);
      if (entity ? entity.kind !== "template" : !isTraitName(nameText(plain))) return plain;
      cursor.index = start;
      return readName(cursor, true);
    });
    if (!name) return this.fail();
    const entity = lookUp(reading, name, scope);
    const isCall = this.tokens[this.index]?.text === "(";
    if (entity?.kind === "type" && isCall) return this.converted(this.unary(), entity.type);
    if (isCall) {
      const args = this.advance((cursor) => cursor.takeBracketed());
      const result = isConstantFunction(entity) ? callConstantFunction(reading, entity, args, scope) : undefined;
      if (result) return result;
      reading.found.missing.push(nameText(name));
      return this.fail(`the value of \`${nameText(name)}(...)\` is not known`);
    }
    if (!entity) return reading.notDefined("macro", nameText(name), name.place);
    if (entity.kind === "enumerator") {
      const { value, type } = entity;
      if (typeof value !== "bigint") return value;
      return (type && convert(reading, value, type)) || smallest(value);
    }
    if (entity.kind !== "variable" || entity.value === undefined) {
      return unknown(`\`${nameText(name)}\` is not an integer constant`, name.place);
    }
    return typeof entity.value === "bigint"
      ? (entity.deduced ?? convert(reading, entity.value, entity.type) ?? this.fail())
      : entity.value;
  }

  private measureOperand(wantsSize: boolean): Value {
    const { reading, scope } = this;
    const keyword = this.tokens[this.index++];
    const operand = this.advance((cursor) => (cursor.is("(") ? cursor.takeBracketed() : [cursor.take()]));
    const named = readTypeId(reading, operand, scope);
    const type = named ?? typeOfObject(reading, operand, scope);
    // An object may be aligned further than its type.
    if (type && !named && !wantsSize) return this.fail();
    const [first] = operand;
    if (!type)
      return operand.length === 1 && first?.kind === "word"
        ? reading.notDefined("type", first.text, placeOf(first))
        : this.fail();
    const measured = measure(complete(reading, withoutReference(type)), reading.target);
    if (measured.kind === "unknown") return measured;
    // GNU's spelling gives the preferred alignment, which on 32-bit x86 is not the one that members get.
    if (keyword?.text.startsWith("__") && reading.target === "linux-x86") return this.fail();
    return integer(BigInt(wantsSize ? measured.size : measured.align), abiOf(reading.target).pointerSize * 8, true);
  }
}

/** The type of a variable or member, or of a part of it: `table`, `table[0]`, `p->salt`. */
export function typeOfObject(reading: Reading, tokens: readonly Token[], scope: Scope): Type | undefined {
  const cursor = new Cursor(tokens);
  const name = readName(cursor, reading.isCpp);
  const entity = name && lookUp(reading, name, scope);
  let type = entity?.kind === "variable" ? entity.type : entity?.kind === "field" ? entity.field.type : undefined;
  while (type && !cursor.atEnd) {
    const step = cursor.is("[") ? (cursor.takeBracketed(), "[") : cursor.take().text;
    const outer = withoutAliases(type);
    const element = outer.kind === "array" ? outer.element : outer.kind === "pointer" ? outer.to : undefined;
    type = step === "." ? type : step === "[" || step === "->" ? element : undefined;
    if (!type || step === "[") continue;
    const member = memberScopes.get(withoutAliases(complete(reading, type)))?.names?.get(cursor.take().text);
    type = member?.kind === "field" ? member.field.type : undefined;
  }
  const bare = type && withoutAliases(type);
  return cursor.atEnd && !(bare?.kind === "array" && bare.length === undefined) ? type : undefined;
}
