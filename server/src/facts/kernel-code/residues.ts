// What is certain about the low bits of an integer or an address: that it is `rest` more than a multiple of `modulus`.
import { Budget } from "../../base/budget";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import { layoutOf, measure } from "../../layout/measure";
import type { Variable } from "../../model/declarations";
import type { BinaryExpression, Expression, MemberExpression } from "../../model/syntax";
import { withoutAliases, type Type } from "../../model/types";
import { withoutParentheses } from "../../model/walk";
import { valuesPassedFor, type Body, type DeviceCode } from "./body";
import { fixedValue, integerValue, isInteger } from "./constants";

export interface Residue {
  readonly rest: number;
  /** A power of two. 1 says nothing. */
  readonly modulus: number;
}

/** The widest vector, and the least alignment of a buffer. */
const widest = 128;
const anything: Residue = { rest: 0, modulus: 1 };

function residue(value: number, modulus: number = widest): Residue {
  return { rest: ((value % modulus) + modulus) % modulus, modulus };
}

/** The largest power of two, up to the widest, that divides the value. */
function evenness(value: number): number {
  return (value | widest) & -(value | widest);
}

function add(a: Residue, b: Residue, sign: number = 1): Residue {
  return residue(a.rest + sign * b.rest, Math.min(a.modulus, b.modulus));
}

function multiply(a: Residue, b: Residue): Residue {
  return residue(a.rest * b.rest, evenness((a.rest * b.modulus) | (b.rest * a.modulus) | (a.modulus * b.modulus)));
}

function either(a: Residue, b: Residue): Residue {
  return residue(a.rest, Math.min(a.modulus, b.modulus, evenness(a.rest - b.rest)));
}

/** A bit is known where both operands know it, or where one of them settles it. */
function bitwise(operator: string, a: Residue, b: Residue): Residue {
  const settling = ({ rest, modulus }: Residue): number => (operator === "&" ? ~rest : rest) & (modulus - 1);
  const known = ((a.modulus - 1) & (b.modulus - 1)) | settling(a) | settling(b);
  return residue(operator === "&" ? a.rest & b.rest : a.rest | b.rest, evenness(~known));
}

export function pointeeType(type: Type | undefined): Type | undefined {
  const bare = type && withoutAliases(type);
  if (bare?.kind === "pointer") return bare.to;
  return bare?.kind === "array" ? bare.element : undefined;
}

/** Buffers and arrays are taken to start aligned: code that needs them to start otherwise cannot be right either. */
export class Residues {
  private readonly steps: Budget = new Budget(kernelCodeLimits.valueSteps);
  private readonly open: Set<Variable> = new Set();

  constructor(private readonly code: DeviceCode) {}

  /** Of an integer's value, a pointer's value, or an array's address. */
  of(expression: Expression, body: Body): Residue {
    const node = withoutParentheses(expression);
    if (!this.steps.spend()) return anything;
    if (node.isDoubtful && (node.kind === "name" || node.kind === "literal")) return anything;
    if (node.type && withoutAliases(node.type).kind === "array") return this.ofAddress(node, body);
    const isPointer = pointeeType(node.type) !== undefined;
    if (node.type && !isPointer && !isInteger(node)) return anything;
    const constant = isPointer ? undefined : integerValue(node, body, this.code);
    if (constant !== undefined) return residue(constant);
    if (node.kind === "cast") return this.of(node.operand, body);
    if (node.kind === "binary") return this.ofBinary(node, body);
    if (node.kind === "conditional") return either(this.of(node.whenTrue, body), this.of(node.whenFalse, body));
    if (node.kind === "unary" && node.operator === "&") return this.ofAddress(node.operand, body);
    if (node.kind === "name" && node.variable) return this.ofVariable(node.variable, body);
    return this.byType(node.type);
  }

  private byType(pointer: Type | undefined): Residue {
    const pointee = pointeeType(pointer);
    const measured = pointee && measure(pointee, this.code.target);
    return measured?.kind === "known" ? residue(0, Math.min(measured.align, widest)) : anything;
  }

  /** In bytes if `base` is a pointer. */
  private scaled(offset: Residue, base: Type | undefined): Residue {
    const pointee = pointeeType(base);
    if (!pointee) return base ? offset : anything;
    const bare = withoutAliases(pointee);
    const measured = measure(pointee, this.code.target);
    if (bare.kind === "opaque" && bare.name === "void") return offset;
    return measured.kind === "known" ? multiply(offset, residue(measured.size)) : anything;
  }

  private ofBinary({ operator, left, right }: BinaryExpression, body: Body): Residue {
    if (!/^([-+*&|]|<<)$/.test(operator) || (operator === "-" && pointeeType(right.type))) return anything;
    const [a, b] = [this.of(left, body), this.of(right, body)];
    if (operator === "*") return multiply(a, b);
    if (operator === "&" || operator === "|") return bitwise(operator, a, b);
    if (operator === "<<") {
      const shift = integerValue(right, body, this.code) ?? -1;
      return shift >= 0 && shift < 32 ? multiply(a, residue(2 ** shift)) : anything;
    }
    if (pointeeType(right.type)) return add(b, this.scaled(a, right.type));
    return add(a, this.scaled(b, left.type), operator === "-" ? -1 : 1);
  }

  private ofAddress(expression: Expression, body: Body): Residue {
    const node = withoutParentheses(expression);
    if (node.kind === "name") return node.variable && !node.isDoubtful ? this.ofStorage(node.variable) : anything;
    if (node.kind === "unary" && node.operator === "*") return this.of(node.operand, body);
    if (node.kind === "member") return this.ofMember(node, body);
    if (node.kind !== "index" || !pointeeType(node.object.type)) return anything;
    return add(this.of(node.object, body), this.scaled(this.of(node.index, body), node.object.type));
  }

  private ofStorage({ type }: Variable): Residue {
    return type.kind === "pointer" && type.isReference ? this.byType(type) : residue(0);
  }

  private ofMember({ object, isArrow, record, field }: MemberExpression, body: Body): Residue {
    const holder = isArrow ? pointeeType(object.type) : object.type;
    const layout = record && holder && withoutAliases(holder) === record && layoutOf(record, this.code.target);
    const member = layout && layout.kind === "known" ? layout.members.find((each) => each.field === field) : undefined;
    return member
      ? add(isArrow ? this.of(object, body) : this.ofAddress(object, body), residue(member.offset))
      : anything;
  }

  /** All the values that it takes anywhere in the function. */
  private ofVariable(variable: Variable, body: Body): Residue {
    const changes = body.changesOf(variable);
    if (!changes || changes.length > kernelCodeLimits.valueChanges.most || this.open.has(variable))
      return this.byType(variable.type);
    this.open.add(variable);
    const assigned = changes.flatMap((change) =>
      change.kind === "assign" && change.operator === "=" ? change.value : [],
    );
    const starts = [...this.firstValues(variable, body), ...assigned.map((value) => this.of(value, body))];
    let result = starts.length > 0 ? starts.reduce(either) : anything;
    for (const change of changes) {
      if (change.kind === "assign" && change.operator === "=") continue;
      result = either(result, add(result, this.scaled(this.ofStep(change, body), variable.type)));
    }
    this.open.delete(variable);
    return result;
  }

  /** What an increment or a compound assignment adds or takes away. */
  private ofStep(change: Expression, body: Body): Residue {
    if (change.kind === "unary") return residue(1);
    return change.kind === "assign" && /^[-+]=$/.test(change.operator) ? this.of(change.value, body) : anything;
  }

  private firstValues(variable: Variable, body: Body): Residue[] {
    const local = body.declarationOf(variable);
    if (local) return local.initializer ? [this.of(local.initializer, body)] : [];
    if (!body.owner?.parameters.includes(variable)) {
      const value = fixedValue(variable, body, this.code);
      return [value ? this.of(value, body) : this.byType(variable.type)];
    }
    if (body.owner.isKernel) return [pointeeType(variable.type) ? residue(0) : anything];
    const passed = valuesPassedFor(variable, body, this.code);
    return passed?.map((each) => this.of(each.value, each.body)) ?? [this.byType(variable.type)];
  }
}
