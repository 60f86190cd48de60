// What OpenCL C's built-in functions return, from the specification's section "Built-in Functions".
import { scalar, withoutAliases, type ScalarName, type Type } from "../../../model/types";
import { asVector, isFloating, lanesOf, withLanes, type Lanes } from "../../../model/vectors";
import { integerLike, truthType } from "./arithmetic";
import { pointeeOf } from "./members";

type Arguments = readonly (Type | undefined)[];
type Result = (args: Arguments, match: RegExpExecArray) => Type | undefined;

/** The type of a call whose arguments all have one generic type, or are scalars beside a vector. */
function generic(args: Arguments): Lanes | undefined {
  const vector = args.map(asVector).find(Boolean);
  if (vector) return vector;
  const [first, ...rest] = args.map(lanesOf);
  return rest.every((other) => other?.element === first?.element) ? first : undefined;
}

/** Integers beside floating arguments are converted, as in `pow(x, 2)`. With integers alone the call is ambiguous. */
function floating(args: Arguments): Lanes | undefined {
  const isIntegerScalar = (arg: Lanes | undefined): boolean => arg?.lanes === 1 && !isFloating(arg.element);
  const result = generic(args.filter((arg) => !isIntegerScalar(lanesOf(arg))));
  return result && isFloating(result.element) ? result : undefined;
}

function typeOf(lanes: Lanes | undefined): Type | undefined {
  return lanes && withLanes(lanes.element, lanes.lanes);
}

function named(element: string | undefined, lanes: string | undefined): Type {
  return withLanes(scalar(element as ScalarName), Number(lanes ?? 1));
}

function unsignedOf(operand: Lanes | undefined): Type | undefined {
  if (!operand || isFloating(operand.element)) return undefined;
  return withLanes(integerLike(operand.element, "unsigned"), operand.lanes);
}

function relanes(element: Lanes | undefined, lanes: number | undefined): Type | undefined {
  return element && lanes !== undefined ? withLanes(element.element, lanes) : undefined;
}

function upsampled(high: Lanes | undefined): Type | undefined {
  const wider = { char: "short", uchar: "ushort", short: "int", ushort: "uint", int: "long", uint: "ulong" };
  const name = Object.entries(wider).find(([narrower]) => narrower === high?.element.name)?.[1];
  return name === undefined ? undefined : named(name, String(high?.lanes));
}

function pixel([image]: Arguments, [, suffix]: RegExpExecArray): Type | undefined {
  const bare = image && withoutAliases(image);
  if (bare?.kind !== "opaque") return undefined;
  const element = suffix === "f" ? "float" : suffix === "h" ? "half" : suffix === "i" ? "int" : "uint";
  return named(element, bare.name.includes("depth") ? "1" : "4");
}

const lanes = "(2|3|4|8|16)";
const oneArgumentMath: string =
  "a?(?:cos|sin|tan)(?:h|pi)?|cbrt|ceil|erfc?|exp(?:2|10|m1)?|fabs|floor|[lt]gamma|log(?:2|10|1p|b)?|rint|round|" +
  "r?sqrt|trunc|degrees|radians|sign|(?:fast_)?normalize|recip|fract|frexp|ldexp|lgamma_r|modf|pown|rootn|sincos";
const severalArgumentMath: string =
  "atan2(?:pi)?|copysign|fdim|fma|fmax|fmin|fmod|hypot|mad|(?:max|min)mag|nextafter|powr?|remainder|divide|mix|" +
  "(?:smooth)?step|cross";

const table: readonly (readonly [RegExp, Result])[] = (
  [
    ["get_(?:global|local|group|global_linear|local_linear)_id", () => scalar("size_t")],
    ["get_(?:(?:global|local|enqueued_local|image_array)_size|num_groups|global_offset)", () => scalar("size_t")],
    ["get_(?:work_dim|(?:max_)?sub_group_size|num_sub_groups|sub_group(?:_local)?_id)", () => scalar("uint")],
    ["get_image_(?:width|height|depth|channel_order|channel_data_type)|any|all|printf|vec_step", () => scalar("int")],
    [
      `(?:convert|as)_(u?(?:char|short|int|long)|half|float|double)${lanes}?(?:_sat)?(?:_rt[ezpn])?`,
      (_, match) => named(match[1], match[2]),
    ],
    [`vloada?_half${lanes}?`, (_, match) => named("float", match[1])],
    [`vload${lanes}`, ([, pointer], match) => relanes(lanesOf(pointeeOf(pointer)), Number(match[1]))],
    [`(?:native_|half_)?(?:${oneArgumentMath})`, (args) => typeOf(floating(args.slice(0, 1)))],
    [`(?:native_|half_)?(?:${severalArgumentMath})`, (args) => typeOf(floating(args))],
    ["remquo", (args) => typeOf(floating(args.slice(0, 2)))],
    ["ilogb", (args) => relanes(lanesOf(scalar("int")), floating(args)?.lanes)],
    ["dot|(?:fast_)?(?:length|distance)", (args) => floating(args)?.element],
    [
      "min|max|clamp|(?:add|sub|mad)_sat|r?hadd|c[lt]z|popcount|rotate|(?:mul|mad)(?:_hi|24)|bitselect",
      (args) => typeOf(generic(args)),
    ],
    ["select", (args) => typeOf(generic(args.slice(0, 2)))],
    ["abs|abs_diff", (args) => unsignedOf(generic(args))],
    ["upsample", ([high]) => upsampled(lanesOf(high))],
    [
      "is(?:(?:not|greater|less)?equal|greater|less|lessgreater|finite|inf|nan|normal|(?:un)?ordered)|signbit",
      (args) => truthType(args, "opencl"),
    ],
    ["shuffle2?", (args) => relanes(asVector(args[0]), asVector(args.at(-1))?.lanes)],
    ["read_image(f|h|i|ui)", pixel],
    [
      "atom(?:ic)?_(?:add|sub|xchg|inc|dec|cmpxchg|min|max|and|or|xor)",
      ([pointer]) => typeOf(lanesOf(pointeeOf(pointer))),
    ],
    ["(?:work|sub)_group_(?:all|any)", () => scalar("int")],
    ["(?:work|sub)_group_(?:broadcast|(?:reduce|scan_(?:in|ex)clusive)_(?:add|min|max))", ([value]) => value],
  ] satisfies [string, Result][]
).map(([names, result]) => [new RegExp(`^(?:${names})$`), result]);

/** Undefined if OpenCL C has no function of that name. */
export function builtinFunction(name: string): ((args: Arguments) => Type | undefined) | undefined {
  for (const [pattern, result] of table) {
    const match = pattern.exec(name);
    if (match) return (args) => result(args, match);
  }
  return undefined;
}

const constants: readonly (readonly [RegExp, ScalarName])[] = [
  [/^(M_\w+_F|MAXFLOAT|HUGE_VALF|INFINITY|NAN|FLT_(MAX|MIN|EPSILON))$/, "float"],
  [/^(M_(E|PI|PI_[24]|[12]_PI|2_SQRTPI|LOG(2|10)E|LN(2|10)|SQRT(1_)?2)|HUGE_VAL|DBL_(MAX|MIN|EPSILON))$/, "double"],
  [/^((S?CHAR|SHRT|INT)_(MAX|MIN)|(UCHAR|USHRT)_MAX|CHAR_BIT)$/, "int"],
  [/^UINT_MAX$/, "uint"],
  [/^LONG_(MAX|MIN)$/, "long"],
  [/^ULONG_MAX$/, "ulong"],
];

export function builtinConstantType(name: string): Type | undefined {
  const found = constants.find(([pattern]) => pattern.test(name));
  return found && scalar(found[1]);
}
