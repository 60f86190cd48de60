// Integer constant expressions, from tokens. `#if` and declarations differ only in their operands.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { requireWithin } from "../../../base/limit-error";
import { binaryOperation, converted, integer, unaryOperation, type Integer } from "../../../base/integers";
import { unknown, type Unknown } from "../../../base/unknown";
import { characterValue, integerLiteral } from "./literals";
import { operatorOf } from "./operator-words";
import { placeOf, spell, type Token } from "./token";

export type Value = Integer | Unknown;

const precedence: ReadonlyMap<string, number> = new Map(
  [
    ["||"],
    ["&&"],
    ["|"],
    ["^"],
    ["&"],
    ["==", "!="],
    ["<", ">", "<=", ">="],
    ["<<", ">>"],
    ["+", "-"],
    ["*", "/", "%"],
  ].flatMap((operators, level) => operators.map((operator) => [operator, level + 1] as const)),
);

export abstract class Arithmetic {
  protected index: number = 0;
  private depth: number = 0;
  private isSkipping: boolean = false;
  protected failure: Unknown | undefined = undefined;

  constructor(protected readonly tokens: readonly Token[]) {}

  /** The width of `int`, `long` and `long long`, by the number of `l`s. */
  protected abstract bitsOf(longs: number): number;
  protected abstract charIsSigned(): boolean;
  /** An operand that starts with a word or `::`, or a cast. Undefined leaves the token to the common rules. */
  protected abstract special(token: Token): Value | undefined;

  evaluate(): Value {
    const value = this.conditional();
    if (this.index < this.tokens.length && value.kind === "integer") this.fail();
    return this.failure ?? value;
  }

  protected fail(reason?: string): Unknown {
    const [first] = this.tokens;
    this.index = this.tokens.length;
    const text = spell(this.tokens.slice(0, 20)).slice(0, 200);
    return (this.failure ??= unknown(reason ?? `\`${text}\` is not an integer constant`, first && placeOf(first)));
  }

  protected accept(text: string): boolean {
    if (this.tokens[this.index]?.text !== text) return false;
    this.index++;
    return true;
  }

  protected truth(value: boolean): Integer {
    return integer(value ? 1n : 0n, this.bitsOf(0), false);
  }

  private nested(read: () => Value): Value {
    requireWithin(preprocessorLimits.expressionNesting, ++this.depth, this.tokens[0]);
    const value = read();
    this.depth--;
    return value;
  }

  protected conditional(): Value {
    const condition = this.binary(1);
    if (!this.accept("?")) return condition;
    const isFalse = condition.kind === "integer" && condition.value === 0n;
    const whenTrue = this.branch(isFalse);
    if (!this.accept(":")) return this.fail();
    const whenFalse = this.branch(!isFalse);
    if (condition.kind === "unknown") return condition;
    const [chosen, other] = isFalse ? [whenFalse, whenTrue] : [whenTrue, whenFalse];
    return chosen.kind === "integer" && other.kind === "integer" ? converted(chosen, other) : chosen;
  }

  private branch(isSkipped: boolean): Value {
    const outer = this.isSkipping;
    this.isSkipping ||= isSkipped;
    const value = this.nested(() => this.conditional());
    this.isSkipping = outer;
    return value;
  }

  private binary(lowest: number): Value {
    let left = this.unary();
    for (;;) {
      const operator = this.tokens[this.index];
      const level = precedence.get(operatorOf(operator?.text ?? "")) ?? 0;
      if (!operator || level < lowest) return left;
      this.index++;
      const right = this.binary(level + 1);
      left = level <= 2 ? this.logical(level === 1, left, right) : this.apply(operator, left, right);
    }
  }

  /** One side can decide it, even when the other is unknown. */
  private logical(isOr: boolean, left: Value, right: Value): Value {
    const decides = (value: Value): boolean => value.kind === "integer" && (value.value !== 0n) === isOr;
    if (decides(left) || decides(right)) return this.truth(isOr);
    return left.kind === "unknown" ? left : right.kind === "unknown" ? right : this.truth(!isOr);
  }

  private apply(operator: Token, left: Value, right: Value): Value {
    if (left.kind === "unknown") return left;
    if (right.kind === "unknown") return right;
    const result = binaryOperation(operatorOf(operator.text), left, right, this.bitsOf(0));
    if (typeof result !== "string") return result;
    // In a branch that is not taken the value does not matter, but its type still does.
    if (this.isSkipping) return operator.text === "<<" || operator.text === ">>" ? left : converted(left, right);
    return unknown(result, placeOf(operator));
  }

  protected unary(): Value {
    return this.nested(() => {
      const token = this.tokens[this.index];
      if (!token) return this.fail();
      const operator = operatorOf(token.text);
      if (!["-", "+", "~", "!"].includes(operator)) return this.special(token) ?? this.primary(token);
      this.index++;
      const operand = this.unary();
      return operand.kind === "unknown" ? operand : unaryOperation(operator, operand, this.bitsOf(0));
    });
  }

  private character(spelling: string): Integer {
    const value = characterValue(spelling);
    const isNegative = value >> 7n === 1n && spelling.startsWith("'") && this.charIsSigned();
    return integer(isNegative ? value - 256n : value, this.bitsOf(0), false);
  }

  private primary(token: Token): Value {
    this.index++;
    if (token.text === "(") {
      const value = this.conditional();
      return this.accept(")") || value.kind === "unknown" ? value : this.fail();
    }
    if (token.doubt) return token.doubt;
    if (token.kind === "character") return this.character(token.text);
    const literal = token.kind === "number" ? integerLiteral(token.text) : undefined;
    if (!literal) return this.fail();
    for (let longs = literal.longs; longs <= 2; longs++) {
      const bits = this.bitsOf(longs);
      if (!literal.isUnsigned && literal.value >> BigInt(bits - 1) === 0n) return integer(literal.value, bits, false);
      const mayBeUnsigned = literal.isUnsigned || !literal.isDecimal || longs === 2;
      if (mayBeUnsigned && literal.value >> BigInt(bits) === 0n) return integer(literal.value, bits, true);
    }
    return this.fail();
  }
}
