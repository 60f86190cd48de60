// The values that a dtype or a ctypes structure is written with.
import { foldIntegers } from "../../../base/integers";
import type { Argument, Expression } from "../../../model/ir";
import { dictType } from "../builtin-types";
import type { PythonModule } from "../module";
import { valueOf } from "../module";

/** The most items that `*` may make. */
const maxRepeated = 4096;

/** A size, an offset or a count, which is never negative. */
export function integerOf(module: PythonModule, expression: Expression): number | undefined {
  const value = signedOf(module, expression);
  return value !== undefined && value >= 0 ? value : undefined;
}

export function signedOf(module: PythonModule, expression: Expression, depth: number = 0): number | undefined {
  const value = valueOf(module, expression);
  if (value.kind === "constant") return typeof value.value === "number" ? value.value : undefined;
  if (depth > 8) return undefined;
  if (value.kind === "unary" && value.operator === "-")
    return foldIntegers("-", 0, signedOf(module, value.operand, depth + 1));
  if (value.kind !== "binary") return undefined;
  const left = signedOf(module, value.left, depth + 1);
  const right = signedOf(module, value.right, depth + 1);
  return foldIntegers(value.operator, left, right);
}

export function stringOf(module: PythonModule, expression: Expression | undefined): string | undefined {
  const value = expression && valueOf(module, expression);
  return value?.kind === "constant" && typeof value.value === "string" ? value.value : undefined;
}

/** False for an absent flag, and undefined for one whose value is not written out. */
export function flagOf(module: PythonModule, expression: Expression | undefined): boolean | undefined {
  const value = expression && valueOf(module, expression);
  if (!value) return false;
  if (value.kind === "symbol" && /^(?:True|False)$/.test(value.path)) return value.path === "True";
  return value.kind === "constant" ? Boolean(value.value) : undefined;
}

/** The items of a list or tuple, through `+` and `*`. */
export function itemsOf(module: PythonModule, expression: Expression, depth: number = 0): Expression[] | undefined {
  const value = valueOf(module, expression);
  if (depth > 6) return undefined;
  if (value.kind === "aggregate") {
    const runs = value.items.map((item) => (item.spread ? itemsOf(module, item.value, depth + 1) : [item.value]));
    return value.type !== dictType && runs.every((run) => run !== undefined) ? runs.flat() : undefined;
  }
  if (value.kind !== "binary") return undefined;
  const left = itemsOf(module, value.left, depth + 1);
  const right = value.operator === "+" ? itemsOf(module, value.right, depth + 1) : undefined;
  if (left && right) return [...left, ...right];
  const times = value.operator === "*" ? (integerOf(module, value.right) ?? Infinity) : Infinity;
  return left && Math.max(left.length, 1) * times <= maxRepeated
    ? Array.from({ length: times }, () => left).flat()
    : undefined;
}

/** An argument by keyword or by position. */
export function argumentOf(args: readonly Argument[], position: number, name: string): Argument | undefined {
  return args.find((arg) => arg.name === name) ?? (args[position]?.name === undefined ? args[position] : undefined);
}
