// The values of a kernel's expressions as polynomials: integers, and addresses behind the kernel's pointer parameters.
// It has no effects, and gives nothing for what is not a sum of products.
import { isUnknown } from "../../base/unknown";
import type { Place } from "../../base/source";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import { layoutOf, measure } from "../../layout/measure";
import type { Variable } from "../../model/declarations";
import {
  difference,
  fromNumber,
  fromSymbol,
  numberIn,
  type Polynomial,
  product,
  scaled,
  sum,
} from "../../model/polynomial";
import { kernelSymbol, type KernelValue } from "../../model/reach";
import type { BinaryExpression, CallExpression, Expression, MemberExpression } from "../../model/syntax";
import { type Type, withoutAliases } from "../../model/types";
import { withoutParentheses } from "../../model/walk";
import { type Body, calleeName, type DeviceCode } from "./body";
import { withGlobalIds } from "./bounds";
import { integerValue, isInteger } from "./constants";
import { pointeeType } from "./residues";

export interface Address {
  readonly parameter: number;
  /** In bytes. */
  readonly offset: Polynomial;
  /** What lies there. */
  readonly type: Type;
  /** The element that it is, or is a part of. */
  readonly element: Type;
  readonly cast?: Place;
}

export type KernelOperand = Polynomial | Address;

export function isAddress(value: KernelOperand | undefined): value is Address {
  return value !== undefined && "parameter" in value;
}

const workItemFunction = /^get_((?:global|local|group)_id|(?:global|local)_size|num_groups)$/;

/** The expressions of one function, with what is known of its variables at one point. */
export class Evaluator {
  constructor(
    readonly body: Body,
    readonly code: DeviceCode,
    readonly variables: Map<Variable, KernelOperand>,
    readonly depth: number,
  ) {}

  fork(): Evaluator {
    return new Evaluator(this.body, this.code, new Map(this.variables), this.depth);
  }

  /** A variable that may change in unseen ways has no value. */
  set(variable: Variable, value: KernelOperand | undefined): void {
    const converted = value && this.converted(value, variable.type, variable.typePlace);
    if (converted && this.body.changesOf(variable)) this.variables.set(variable, converted);
    else this.variables.delete(variable);
  }

  sizeOf(type: Type | undefined): number | undefined {
    const measured = type && measure(type, this.code.target);
    return measured?.kind === "known" ? measured.size : undefined;
  }

  integer(expression: Expression | undefined): Polynomial | undefined {
    const value = expression && this.value(expression);
    return isAddress(value) ? undefined : value;
  }

  pointer(expression: Expression | undefined): Address | undefined {
    const value = expression && this.value(expression);
    return isAddress(value) ? value : undefined;
  }

  value(expression: Expression): KernelOperand | undefined {
    const node = withoutParentheses(expression);
    if (node.isDoubtful) return undefined;
    const bare = node.type && withoutAliases(node.type);
    const array = bare?.kind === "array" ? this.location(node) : undefined;
    if (array && bare?.kind === "array") return { ...array, type: bare.element };
    switch (node.kind) {
      case "name":
        return (node.variable && this.variables.get(node.variable)) ?? this.constant(node);
      case "cast":
        return node.type && this.converted(this.value(node.operand), node.type, node.place);
      case "unary":
        return node.operator === "&" ? this.location(node.operand) : this.constant(node);
      case "binary":
        return this.calculated(node) ?? this.constant(node);
      case "call":
        return this.result(node);
      default:
        return this.constant(node);
    }
  }

  /** Of an expression that names memory. A lane counts as its whole vector. */
  location(expression: Expression): Address | undefined {
    const node = withoutParentheses(expression);
    if (node.isDoubtful) return undefined;
    if (node.kind === "unary" && node.operator === "*") return this.pointer(node.operand);
    if (node.kind === "index") return this.moved(this.pointer(node.object), this.integer(node.index));
    return node.kind === "member" ? this.member(node) : undefined;
  }

  moved(address: Address | undefined, steps: Polynomial | undefined): Address | undefined {
    const size = this.sizeOf(address?.type);
    return address && steps && size ? { ...address, offset: sum(address.offset, scaled(steps, size)) } : undefined;
  }

  /** The helper that a call runs, with the call's arguments. */
  enter(call: CallExpression): Evaluator | undefined {
    const body =
      this.depth < kernelCodeLimits.helperDepth.most ? this.code.definitionOf(calleeName(call) ?? "") : undefined;
    if (!body?.owner) return undefined;
    const inner = new Evaluator(body, this.code, new Map(), this.depth + 1);
    for (const [index, parameter] of body.owner.parameters.entries())
      inner.set(parameter, call.args[index] && this.value(call.args[index].value));
    return inner;
  }

  private constant(node: Expression): Polynomial | undefined {
    const value = integerValue(node, this.body, this.code);
    return value === undefined ? undefined : fromNumber(value);
  }

  /** An integer that is narrower than `int` may wrap. */
  private converted(value: KernelOperand | undefined, type: Type, place: Place): KernelOperand | undefined {
    if (!isAddress(value)) return isInteger({ type }) && (this.sizeOf(type) ?? 0) >= 4 ? value : undefined;
    const to = pointeeType(type);
    if (!to || withoutAliases(to) === withoutAliases(value.type)) return to && value;
    return { ...value, type: to, element: to, cast: this.sizeOf(to) === this.sizeOf(value.type) ? value.cast : place };
  }

  private member({ object, isArrow, field }: MemberExpression): Address | undefined {
    const whole = isArrow ? this.pointer(object) : this.location(object);
    const bare = whole && withoutAliases(whole.type);
    if (bare?.kind !== "record") return bare?.kind === "vector" ? whole : undefined;
    const layout = layoutOf(bare, this.code.target);
    const member = isUnknown(layout) ? undefined : layout.members.find((one) => one.field === field);
    return (
      whole && member && { ...whole, offset: sum(whole.offset, fromNumber(member.offset)), type: member.field.type }
    );
  }

  private calculated({ operator, left, right }: BinaryExpression): KernelOperand | undefined {
    const a = /^(?:[-+*]|<<)$/.test(operator) ? this.value(left) : undefined;
    const b = a && this.value(right);
    return a && b && this.combined(operator, a, b);
  }

  combined(operator: string, a: KernelOperand, b: KernelOperand): KernelOperand | undefined {
    if (isAddress(b)) return operator === "+" && !isAddress(a) ? this.moved(b, a) : undefined;
    if (isAddress(a)) return this.moved(a, operator === "+" ? b : operator === "-" ? scaled(b, -1) : undefined);
    if (a.length * b.length > kernelCodeLimits.indexTerms.most) return undefined;
    if (operator === "+") return withGlobalIds(sum(a, b));
    if (operator === "-") return difference(a, b);
    const shift = operator === "<<" ? numberIn(b) : undefined;
    return operator === "*" ? product(a, b) : shift === undefined ? undefined : scaled(a, 2 ** shift);
  }

  private result(call: CallExpression): KernelOperand | undefined {
    const name = calleeName(call) ?? "";
    const argument = (index: number): Polynomial | undefined => this.integer(call.args[index]?.value);
    const queried = workItemFunction.exec(name)?.[1];
    if (queried) {
      const axis = numberIn(argument(0));
      return axis === undefined ? undefined : fromSymbol(kernelSymbol(queried as KernelValue, axis));
    }
    if (name === "mul24" || name === "mad24") {
      const [a, b, c] = [argument(0), argument(1), name === "mad24" ? argument(2) : []];
      return a && b && c && withGlobalIds(sum(product(a, b), c));
    }
    const inner = isInteger(call) ? this.enter(call) : undefined;
    const [only] = inner?.body.owner?.body.statements ?? [];
    return only?.kind === "jump" ? inner?.integer(only.value) : undefined;
  }
}
