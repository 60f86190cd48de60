// The values that a dtype or a ctypes structure is written with.
import { holeWord } from "../../base/source";
import type { Expression, Item } from "../../model/syntax";
import type { PythonModule } from "./module";
import { valueOf } from "./module";

const arithmetic: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "//": (a, b) => Math.floor(a / b),
  "**": (a, b) => a ** b,
  "<<": (a, b) => a * 2 ** b,
};

/** The most items that `*` may make. */
const maxRepeated = 4096;

export function integerOf(module: PythonModule, expression: Expression, depth: number = 0): number | undefined {
  const value = valueOf(module, expression);
  if (value.kind === "literal") return typeof value.value === "bigint" ? Number(value.value) : undefined;
  if (value.kind !== "binary" || depth > 8) return undefined;
  const left = integerOf(module, value.left, depth + 1);
  const right = integerOf(module, value.right, depth + 1);
  const result = left === undefined || right === undefined ? undefined : arithmetic[value.operator]?.(left, right);
  return Number.isSafeInteger(result) ? result : undefined;
}

export function stringOf(module: PythonModule, expression: Expression | undefined): string | undefined {
  const value = expression && valueOf(module, expression);
  const text = value?.kind === "literal" ? value.value : undefined;
  return typeof text === "string" && !text.includes(holeWord) ? text : undefined;
}

/** False for an absent flag, and undefined for one whose value is not written out. */
export function flagOf(module: PythonModule, expression: Expression | undefined): boolean | undefined {
  const value = expression && valueOf(module, expression);
  if (!value) return false;
  return value.kind === "literal" ? Boolean(value.value) : undefined;
}

/** The items of a list or tuple, through `+` and `*`. */
export function itemsOf(module: PythonModule, expression: Expression, depth: number = 0): Expression[] | undefined {
  const value = valueOf(module, expression);
  if (depth > 6) return undefined;
  if (value.kind === "list")
    return value.items.some(({ key }) => key) ? undefined : value.items.map((item) => item.value);
  if (value.kind !== "binary") return undefined;
  const left = itemsOf(module, value.left, depth + 1);
  const right = value.operator === "+" ? itemsOf(module, value.right, depth + 1) : undefined;
  if (left && right) return [...left, ...right];
  const times = value.operator === "*" ? (integerOf(module, value.right) ?? Infinity) : Infinity;
  return left && Math.max(left.length, 1) * times <= maxRepeated
    ? Array.from({ length: times }, () => left).flat()
    : undefined;
}

export function isStarred(expression: Expression): boolean {
  return expression.kind === "unary" && expression.operator === "...";
}

/** An argument by keyword or by position. */
export function argumentOf<Argument extends Pick<Item, "name">>(
  args: readonly Argument[],
  position: number,
  name: string,
): Argument | undefined {
  return args.find((arg) => arg.name === name) ?? (args[position]?.name === undefined ? args[position] : undefined);
}
