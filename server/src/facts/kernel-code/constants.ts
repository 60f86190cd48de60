// The integer that an expression in kernel code is before the kernel runs. Variables that never change are looked through.
import { Budget } from "../../base/budget";
import { binaryOperation, integer, unaryOperation, type Integer } from "../../base/integers";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import { measure } from "../../layout/measure";
import { scalarSize } from "../../layout/scalars";
import { abiOf } from "../../layout/targets";
import type { Variable } from "../../model/declarations";
import type { Expression } from "../../model/syntax";
import type { Target } from "../../model/targets";
import { isFloating, lanesOf } from "../../model/vectors";
import { withoutParentheses } from "../../model/walk";
import type { Body, DeviceCode } from "./body";

const intBits = 32;

/** All that a constant needs of the code around it, on either side. */
type Constants = Pick<DeviceCode, "globalValue"> & { readonly target: Target };

/** The only value that a variable ever has: a constant global's, or that of a local that never changes. */
export function fixedValue(variable: Variable, body: Body, code: Constants): Expression | undefined {
  const local = body.declarationOf(variable);
  if (local) return body.changesOf(variable)?.length === 0 ? local.initializer : undefined;
  return variable.isConst || variable.space === "constant" ? code.globalValue(variable) : undefined;
}

export function isInteger({ type }: Pick<Expression, "type">): boolean {
  const lanes = lanesOf(type);
  return lanes?.lanes === 1 && !isFloating(lanes.element);
}

export function integerValue(expression: Expression, body: Body, code: Constants): number | undefined {
  const result = evaluate(expression, body, code, new Budget(kernelCodeLimits.valueSteps));
  return result && Number.isSafeInteger(Number(result.value)) ? Number(result.value) : undefined;
}

/** The value in the expression's type, promoted. Without a type it is taken as a `long`. */
function typed(value: bigint, { type }: Expression, code: Constants): Integer {
  const name = lanesOf(type)?.element.name ?? "long";
  const bits = 8 * scalarSize(name, abiOf(code.target));
  const own = integer(name === "bool" ? BigInt(value !== 0n) : value, bits, name.startsWith("u") || name === "size_t");
  return bits < intBits ? integer(own.value, intBits, false) : own;
}

function evaluate(expression: Expression, body: Body, code: Constants, budget: Budget): Integer | undefined {
  const node = withoutParentheses(expression);
  const valueOf = (part: Expression | undefined): Integer | undefined => part && evaluate(part, body, code, budget);
  const converted = (value: bigint | undefined): Integer | undefined =>
    value === undefined ? undefined : typed(value, node, code);
  if (node.isDoubtful || !budget.spend()) return undefined;
  switch (node.kind) {
    case "literal":
      return typeof node.value === "bigint" ? converted(node.value) : undefined;
    case "cast":
      return isInteger(node) ? converted(valueOf(node.operand)?.value) : undefined;
    case "sizeof": {
      const size = node.of && measure(node.of, code.target);
      return size?.kind === "known" ? converted(BigInt(size.size)) : undefined;
    }
    case "unary": {
      const operand = /^[-+~!]$/.test(node.operator) ? valueOf(node.operand) : undefined;
      return operand && unaryOperation(node.operator, operand, intBits);
    }
    case "binary": {
      const left = valueOf(node.left);
      const right = left && valueOf(node.right);
      const result = left && right && binaryOperation(node.operator, left, right, intBits);
      return typeof result === "object" ? result : undefined;
    }
    case "name":
      if (node.constant !== undefined) return converted(node.constant);
      return node.variable && isInteger(node)
        ? converted(valueOf(fixedValue(node.variable, body, code))?.value)
        : undefined;
    default:
      return undefined;
  }
}
