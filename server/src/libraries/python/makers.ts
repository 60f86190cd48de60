// The dtype and shape of the arrays that numpy's functions make.
import { remember } from "../../base/collections";
import type { Quantity } from "../../model/quantity";
import { constant } from "../../model/quantity";
import { textAt } from "../../base/source";
import type { Expression } from "../../model/syntax";
import type { Type } from "../../model/types";
import { withoutAliases } from "../../model/types";
import type { Call, Operand } from "../../trace/previous/api";
import { argumentOf } from "../../trace/previous/api";
import type { Machine } from "../../trace/previous/machine";
import { isFloating } from "../../trace/previous/types";
import { integerOf } from "../../trace/previous/values";
import { pythonTypes } from "../../languages/python/records";
import { valueOf } from "../../languages/python/module";
import { codedType, pythonFloat } from "../../languages/python/scalars";
import type { HostArray, Shape } from "./arrays";
import { arrayOf, dtypeOf, shapeOf, shaped, unknownShape } from "./arrays";

type Maker = (call: Call, machine: Machine) => HostArray;

export const float64: Type | undefined = codedType("float64");
const defaultInteger: Type | undefined = codedType("int");

/** The position of an argument that can only be named. */
const byKeyword = -1;

export function dtypeAt(call: Call, position: number, fallback?: Type): Type | undefined {
  return dtypeOf(argumentOf(call, position, "dtype"), fallback);
}

/** Without a size, numpy's random functions give one Python number. */
function random(sizeAt: number, dtypePosition: number, fallback: Type | undefined): Maker {
  return (call, machine) => {
    const size = argumentOf(call, sizeAt, "size");
    return { ...shapeOf(machine, size?.value), dtype: size && dtypeAt(call, dtypePosition, fallback) };
  };
}

function filled(position: number, fallback?: Type): Maker {
  return (call, machine) => ({
    ...shapeOf(machine, argumentOf(call, 0, "shape")?.value),
    dtype: dtypeAt(call, position, fallback),
  });
}

function like(position: number): Maker {
  return (call, machine) => {
    const model = asArray(call.args[0]);
    const shape = call.args.find(({ name }) => name === "shape");
    return { ...(shape ? shapeOf(machine, shape.value) : model), dtype: dtypeAt(call, position, model.dtype) };
  };
}

function read(fallback: Type | undefined): Maker {
  return (call) => ({ ...unknownShape(), dtype: dtypeAt(call, 1, fallback) });
}

export const makers: readonly (readonly [RegExp, Maker])[] = [
  [/^(?:zeros|ones|empty|ndarray)$/, filled(1, float64)],
  [/^full$/, filled(2)],
  [/^(?:zeros|ones|empty)_like$/, like(1)],
  [/^full_like$/, like(2)],
  [/^(?:array|as(?:any|contiguous)?array|require)$/, converted],
  [/^(?:fromfile|frombuffer|fromiter|loadtxt)$/, read(float64)],
  [/^arange$/, range],
  [
    /^linspace$/,
    (call: Call, machine: Machine): HostArray =>
      random(2, 5, float64)({ ...call, args: call.args.map(sizeForNum) }, machine),
  ],
  [/^(?:column_)?stack$/, columns],
  [/^(?:sin|cos|tan|exp|log|sqrt|abs|floor|ceil|square)$/, elementwise],
  [
    /^random\.randn?$/,
    (call: Call, machine: Machine): HostArray => ({
      ...shapeOfArguments(machine, call),
      dtype: call.args[0] && float64,
    }),
  ],
  [/^random\.(?:random|random_sample|standard_normal)$/, random(0, 1, float64)],
  [/^random\.(?:uniform|normal)$/, random(2, byKeyword, float64)],
  [/^random\.randint$/, random(2, 3, codedType("long"))],
  [/^random\.integers$/, random(2, 3, codedType("int64"))],
];

function sizeForNum(operand: Operand): Operand {
  return operand.name === "num" ? { ...operand, name: "size" } : operand;
}

export function shapeOfArguments(machine: Machine, { args }: Call): Shape {
  const [only, second] = args.filter(({ name }) => name === undefined);
  if (!second) return shapeOf(machine, only?.value);
  return shapeOf(machine, machine.newList({ ...second.expression.place }, args));
}

/** The dtype that numpy gives to a list of written numbers. */
function dtypeOfLiterals(expression: Expression): Type | undefined {
  if (expression.kind === "unary") return expression.operator === "-" ? dtypeOfLiterals(expression.operand) : undefined;
  if (expression.kind === "literal") {
    if (typeof expression.value === "bigint") return defaultInteger;
    return typeof expression.value === "number" ? float64 : undefined;
  }
  const types = new Set(expression.kind === "list" ? expression.items.map(({ value }) => dtypeOfLiterals(value)) : []);
  if (types.size === 0 || types.has(undefined)) return undefined;
  return types.has(float64) ? float64 : defaultInteger;
}

/** What the text of a list or comprehension tells. */
interface WrittenArray {
  readonly dtype?: Type;
  readonly lengths?: readonly Quantity[];
  /** An unknown number of rows comes before those lengths. */
  readonly isOpenEnded: boolean;
}

const writtenArrays: WeakMap<Expression, WrittenArray> = new WeakMap();
const rowsComprehension = /^\[\s*[([]([^()[\]]*[^()[\],\s])\s*[)\]]\s+for\b/;

export function asArray(operand: Operand | undefined): HostArray {
  const known = arrayOf(operand?.value);
  if (known || !operand) return known ?? unknownShape();
  const written = valueOf(pythonTypes(operand.expression.place.source).module, operand.expression);
  const { dtype, lengths, isOpenEnded } = remember(writtenArrays, written, () => readArray(written));
  if (operand.value.kind === "number" || written.kind === "literal") return { ...shaped([]), dtype };
  if (!lengths) return { ...unknownShape(), dtype };
  return { ...shaped(isOpenEnded ? [unknownShape().size, ...lengths] : lengths), dtype };
}

function readArray(written: Expression): WrittenArray {
  const lengths: Quantity[] = [];
  let row: readonly string[] = [];
  for (let list: Expression = written; list.kind === "list" && list.items[0]; list = list.items[0].value) {
    lengths.push(constant(list.items.length));
    row = list.items.map(({ value }) => textAt(value.place));
  }
  const comprehension =
    written.kind === "other" && rowsComprehension.exec(textAt(written.place).replace(/(?<=\w)\([^()]*\)/g, ""));
  if (comprehension) {
    row = comprehension[1]?.split(",") ?? [];
    lengths.push(constant(row.length));
  }
  // An item may be a row itself, unless one beside it is a written number or they are plainly coordinates.
  const holdsNumbers =
    row.some((item) => /^\s*-?\.?\d[\w.]*\s*$/.test(item)) || /x,.*y,.*z\s*$/i.test(row.join().slice(-200));
  return { dtype: dtypeOfLiterals(written), lengths: holdsNumbers ? lengths : undefined, isOpenEnded: !!comprehension };
}

function converted(call: Call): HostArray {
  const array = asArray(argumentOf(call, 0, "object"));
  const dtype = dtypeAt(call, 1, array.dtype);
  const bare = dtype && withoutAliases(dtype);
  // The tuples in a list are the items of a structured or vector dtype, not rows.
  const takesTuples = bare?.kind !== "scalar" && !arrayOf(call.args[0]?.value);
  return { ...(takesTuples ? unknownShape() : array), dtype };
}

function range(call: Call, machine: Machine): HostArray {
  const bounds = call.args.filter(({ name }) => name === undefined).slice(0, 3);
  const isWhole = bounds.length === 1 || bounds.every(({ value }) => integerOf(value) !== undefined);
  const integer = isWhole ? defaultInteger : undefined;
  const inferred = bounds.some(({ type }) => type === pythonFloat) ? float64 : integer;
  const shape = bounds.length === 1 ? shapeOf(machine, bounds[0]?.value) : unknownShape();
  return { ...shaped([shape.size]), dtype: dtypeAt(call, 3, inferred) };
}

/** Three columns side by side, unless one is known to be wider. */
function columns(call: Call, machine: Machine): HostArray {
  const arrays = machine.itemsOf(call.args[0]?.value)?.map(({ value }) => arrayOf(value)) ?? [];
  const axis = call.name === "stack" ? integerOf(argumentOf(call, 1, "axis")?.value) : 1;
  const [first] = arrays;
  const dtype = dtypeAt(
    call,
    byKeyword,
    arrays.every((array) => array?.dtype === first?.dtype) ? first?.dtype : undefined,
  );
  const isThreeWide =
    arrays.length === 3 && Math.abs(axis ?? 0) === 1 && arrays.every((array) => (array?.shape?.length ?? 1) === 1);
  return { ...(isThreeWide ? shaped([(first ?? unknownShape()).size, constant(3)]) : unknownShape()), dtype };
}

function elementwise(call: Call): HostArray {
  const array = call.args.length === 1 ? arrayOf(call.args[0]?.value) : undefined;
  return array && isFloating(array.dtype) ? array : unknownShape();
}
