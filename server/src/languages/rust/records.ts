// Rust's types as the model's: as bytes in memory, and as the values that the interpreter follows.
import { remember } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import { span, textAt } from "../../base/source";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import { measure } from "../../layout/measure";
import {
  type Field,
  innermostElement,
  type LayoutScheme,
  type LibraryType,
  type RecordType,
  scalar,
  type ScalarName,
  type Type,
  withoutAliases,
} from "../../model/types";
import { numbersNamed } from "./crates/vectors";
import { DeclaredTypes, laneOf } from "./declared-types";
import { fieldsOf, isDeclared, type Item, variantsOf } from "./items";
import { compact, switchOf } from "./syntax";
import { named, payloadOf, type Settled, settled, unsettled } from "./terms";

const scalarNames: ReadonlyMap<string, ScalarName> = new Map(
  Object.entries({
    u8: "uchar",
    i8: "schar",
    u16: "ushort",
    i16: "short",
    u32: "uint",
    i32: "int",
    u64: "uint64",
    i64: "int64",
    u128: "uint128",
    i128: "int128",
    usize: "size_t",
    isize: "ptrdiff_t",
    f16: "half",
    f32: "float",
    f64: "double",
    "half::f16": "half",
    // Unlike C's, these two have one size everywhere.
    bool: "uchar",
    char: "uint",
  } as const),
);

const scheme: LayoutScheme = { algorithm: "sequential", noun: "struct", packSetting: "repr(packed(N))" };
const voidType: Type = { kind: "opaque", name: "void" };
const containers = /^(?:str|slice|std::(?:Vec|Box|HashMap|Iter|Entry)|opencl3::SvmVec)$/;
const primitives: Map<string, Type> = new Map();
/** The type that each record was made for. */
export const recordOrigins: WeakMap<RecordType, Settled> = new WeakMap();
/** The records that are being made, one inside the other. */
const unfinished: Set<string> = new Set();

function primitive(name: string, alias: string = name): Type | undefined {
  const target = scalarNames.get(name);
  return (
    target && remember(primitives, `${alias} ${name}`, () => ({ kind: "alias", name: alias, target: scalar(target) }))
  );
}

/** Equal for one type, whatever aliases it was written with. */
export function keyOf(types: Settled | readonly Settled[]): string {
  return JSON.stringify(types, (key, value: unknown) => (key === "alias" ? undefined : value));
}

function spell({ name, args, alias }: Settled): string {
  const inner = args.map(spell);
  const form = {
    "&": `&${inner[0]}`,
    "*": `*mut ${inner[0]}`,
    slice: `[${inner[0]}]`,
    array: `[${inner.join("; ")}]`,
    tuple: `(${inner.join(", ")})`,
    "?": "_",
  }[name];
  return form ?? (alias ?? name.replace(/^.*[.:]/s, "")) + (inner.length > 0 ? `<${inner.join(", ")}>` : "");
}

/** What its `repr` attributes list, such as `C` and `align(16)`. */
function reprOf({ attributes }: Item): string[] {
  return attributes.flatMap((attribute) => /^repr\((.*)\)$/.exec(compact(attribute))?.[1]?.split(",") ?? []);
}

function switchProblem(item: Item): Unknown | undefined {
  const parts = item.kind === "enum" ? variantsOf(item) : fieldsOf(item.node);
  const found =
    item.attributes.find((one) => /^cfg_attr\(.*\brepr\(/.test(compact(one))) ?? parts.map(switchOf).find(Boolean);
  const broken = item.node.field("body")?.child("ERROR") ?? item.node.child("ERROR");
  if (broken) return unknown("its declaration has a syntax error", broken.place);
  return found && unknown(`its layout depends on \`${compact(found)}\``, found.place);
}

function hasSpareValues(type: Type): boolean {
  for (; type.kind === "alias" || type.kind === "array"; type = type.kind === "alias" ? type.target : type.element)
    if (type.kind === "alias" && /^(?:bool|char|NonZero\w+)$/.test(type.name)) return true;
  return type.kind === "record" ? type.fields.some((field) => hasSpareValues(field.type)) : type.kind === "enum";
}

/**
 * Whether today's rustc leaves members without `repr(C)` in their order. It sorts them by the largest power of two in their
 * size, and also moves one that has values to spare for an enum's tag.
 */
function staysInOrder(fields: readonly Field[]): boolean {
  const groups = fields.map(({ type }) => {
    const measured = measure(type, "linux-x64");
    return isUnknown(measured) ? NaN : Math.max(measured.size & -measured.size, measured.align);
  });
  const spare = fields.findIndex(({ type }) => hasSpareValues(type));
  const areScalars = fields.every(({ type }) => /^(?:scalar|enum)$/.test(withoutAliases(type).kind));
  if (spare >= 0 && (spare < fields.length - 1 || !areScalars || groups[spare] === groups[spare - 1])) return false;
  return groups.every((group, index) => group <= (groups[index - 1] ?? Infinity));
}

export class ModelTypes {
  /** `recordWith` gives one object for each key of `keyOf`, which it has from `makeRecord`. */
  constructor(
    private readonly types: DeclaredTypes,
    private readonly recordWith: (key: string) => Type,
  ) {}

  /** Undefined if it is not known. */
  valueType(whole: Settled): Type | undefined {
    const type = payloadOf(whole);
    const { name, args } = type;
    const [first, length] = args;
    if (name === "array" && first) {
      const element = this.valueType(first) ?? unknown("the type of an array's elements is not known");
      return { kind: "array", element, length: /^\d+$/.test(length?.name ?? "") ? Number(length?.name) : undefined };
    }
    if (name === "*" && first) return { kind: "pointer", to: this.valueType(first) ?? voidType };
    if (name === "std::c_void" || name === "fn" || this.types.itemOf(type)?.kind === "trait") return undefined;
    if (containers.test(name) || name === "tuple") {
      const known = args.map((arg) => this.valueType(arg) ?? voidType);
      return {
        kind: "library",
        name: name === "str" || name === "slice" ? name : spell({ name, args: [] }).replace("()", name),
        args: known,
        role: "container",
      };
    }
    const data = this.dataType(type);
    const isTagged = isUnknown(data) && this.types.itemOf(type)?.kind === "enum";
    return isTagged
      ? { kind: "library", name: spell(type), args: [], role: "handle" }
      : isUnknown(data)
        ? undefined
        : data;
  }

  dataType(type: Settled): Type {
    const { name, args, alias } = type;
    const [first, length] = args;
    const simple = primitive(name, alias ?? spell(type));
    if (simple) return simple;
    if (name === "?") return unknown("a type is inferred from code that is not modelled");
    if (name === "array" && first) {
      const count = /^\d+$/.test(length?.name ?? "")
        ? Number(length?.name)
        : unknown(
            length?.name.startsWith("-") ? `a size is negative: ${length.name}` : "the length of an array is not known",
          );
      return { kind: "array", element: this.dataType(first), length: count };
    }
    if (name === "std::Transparent" && first) return this.dataType(first);
    // What they lead to may hold the type that is being made.
    if (containers.test(name) || (name === "&" && /^(?:str|slice)$/.test(first?.name ?? "")))
      return { kind: "library", name: spell(type), args: [], role: "container" };
    if ((name === "&" || name === "*") && first)
      return { kind: "pointer", to: { kind: "opaque", name: spell(first) }, isReference: name === "&" };
    const item = this.types.itemOf(type);
    if (item && isDeclared(item) && !name.startsWith("std::")) {
      const spelled = item.name.startsWith("cl_") ? item.name : name;
      return { kind: "library", name: spelled, args: args.map((arg) => this.dataType(arg)), role: "handle" };
    }
    if (!item || isDeclared(item) || item.kind === "trait")
      return this.numbers(type) ?? unknown(`Rust promises no layout for \`${spell(type)}\``);
    if (item.kind === "enum") return this.enumeration(item);
    const key = keyOf(type);
    if (unfinished.has(key) || unfinished.size > layoutLimits.structNesting.most)
      return unknown(
        `\`${item.name}\` holds itself, or structs that are nested more than ${layoutLimits.structNesting.most} deep`,
        item.node.place,
      );
    return this.recordWith(key);
  }

  private numbers(type: Settled): LibraryType | undefined {
    const [numbers, lane] = [numbersNamed(type.name), laneOf(type)];
    const element = lane && innermostElement(this.dataType(settled(lane)));
    const lanes = numbers?.lanes ?? type.args.slice(1).reduce((count, { name }) => count * Number(name), 1);
    if (element?.kind !== "scalar" || !lanes) return undefined;
    const fixed = numbers?.isSimd ? { size: Math.ceil(lanes / 4) * 16, align: 16 } : undefined;
    return { kind: "library", name: spell(type), args: [], role: "numbers", element, lanes, fixed };
  }

  /** Without a `repr`, rustc takes the smallest integer that holds all values. */
  private enumeration(item: Item): Type {
    const place = (item.node.field("name") ?? item.node).place;
    const repr = reprOf(item);
    const values = [...this.types.discriminantsOf(item).values()].flatMap((value) => value ?? []);
    const given = repr.map((name) => primitive(name)).find(Boolean);
    const problem =
      given && !item.attributes.some(({ text }) => text.startsWith("cfg_attr")) ? undefined : switchProblem(item);
    if (problem) return problem;
    if (variantsOf(item).some(({ node }) => node.field("body")))
      return unknown(`\`${item.name}\` is an enum with fields`, place);
    const isKnown = values.length === variantsOf(item).length && values.length > Number(repr.length === 0);
    if ((!given && !isKnown) || repr.some((one) => one.startsWith("align")))
      return unknown(`the size of \`${item.name}\` is not known`, place);
    const [min = 0n, max = 0n] = values
      .sort((a, b) => Number(a - b))
      .filter((_, at) => at === 0 || at === values.length - 1);
    const fits = (bits: number): boolean =>
      values.every((value) => (min < 0n ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value);
    const bits = (repr.includes("C") ? [32] : [8, 16, 32]).find(fits) ?? 64;
    const underlying = given ?? primitive(`${min < 0n || repr.includes("C") ? "i" : "u"}${bits}`);
    return { kind: "enum", name: item.name, underlying, range: { min, max }, packed: false, place };
  }

  makeRecord(key: string): Type {
    const type = JSON.parse(key) as Settled;
    const item = this.types.itemOf(type);
    if (!item) return unknown(`\`${spell(type)}\` is not declared`);
    unfinished.add(key);
    try {
      const record = this.record(item, type);
      recordOrigins.set(record, type);
      return record;
    } finally {
      unfinished.delete(key);
    }
  }

  private fields(item: Item, type: Settled): Field[] {
    const context = this.types.instanceOf(item, type.args.map(unsettled));
    return fieldsOf(item.node).flatMap(({ name, node, type: written }): Field[] => {
      const own = settled(this.types.typeOf(written, context));
      if (own.name === "std::PhantomData" || keyOf(own) === keyOf(settled(named("tuple")))) return [];
      const [place, typePlace] = [(node === written ? node : (node.field("name") ?? node)).place, written.place];
      const spelling = typePlace.fromMacro ? spell(own) : textAt(typePlace).replace(/\s+/g, " ");
      const data = this.dataType(own);
      const isUndefined = keyOf(own).includes('"?"') && isUnknown(innermostElement(data));
      const fieldType = isUndefined ? unknown(`the type \`${spelling}\` is not known`, typePlace) : data;
      return [
        {
          name,
          type: fieldType,
          spelling,
          access: "public",
          place,
          typePlace,
          declaratorPlace: place,
          declarationPlace: node.place,
        },
      ];
    });
  }

  private record(item: Item, type: Settled): RecordType {
    const { node, attributes } = item;
    const [repr, fields] = [reprOf(item), this.fields(item, type)];
    const setting = (name: string): number[] =>
      repr.flatMap((one) =>
        one.startsWith(`${name}(`) ? Number(one.slice(name.length + 1, -1).replaceAll("_", "")) : [],
      );
    const place = (node.field("name") ?? node).place;
    const isOpen = !repr.includes("C") && !repr.includes("transparent") && fields.length > 1 && item.kind === "struct";
    const isPacked = repr.some((one) => one.startsWith("packed"));
    const isSound = [...setting("packed"), ...setting("align")].every((bytes) => /^10*$/.test(bytes.toString(2)));
    const problem =
      switchProblem(item) ??
      (isSound
        ? this.featureProblem(item, fields)
        : unknown("its `repr` has a number that is not a power of two", place));
    const cause = "it has no `#[repr(C)]`";
    const isMoved = isOpen && (isPacked || !staysInOrder(fields));
    return {
      kind: "record",
      keyword: item.kind === "union" ? "union" : "struct",
      language: "rust",
      scheme,
      name: type.args.some(({ name }) => name !== "?") ? spell(type) : item.name,
      aliases: [],
      within: "",
      bases: [],
      fields,
      packed: repr.includes("packed"),
      pack: setting("packed")[0],
      aligned: setting("align").sort((a, b) => b - a)[0],
      openOrder: isOpen && !problem ? { cause, remedy: "Add `#[repr(C)]`." } : undefined,
      problem:
        problem ?? (isMoved ? unknown(`rustc chooses the order of \`${item.name}\`, as ${cause}`, place) : undefined),
      place,
      keywordPlace: node.place,
      bodyPlace: (node.field("body") ?? node).place,
      declarationPlace: attributes[0]
        ? span({ ...attributes[0].place, start: attributes[0].place.start - "#[".length }, node.place)
        : node.place,
    };
  }

  /** Two of glam's features change its alignments. */
  private featureProblem({ scope }: Item, fields: readonly Field[]): Unknown | undefined {
    const vector = fields.find(
      ({ type }) =>
        innermostElement(type).kind === "library" &&
        /Vec|Mat|Quat|Affine/.test(type.kind === "library" ? type.name : "Vec"),
    );
    const manifests = vector ? this.types.names.workspace.projectFilesOf(scope.source.path) : [];
    const feature = manifests.flatMap(
      ({ text }) => /\bglam\b(?:\/|[^[\]]*\[[^\]]*?")(scalar-math|cuda)"/.exec(text)?.[1] ?? [],
    )[0];
    return feature === undefined
      ? undefined
      : unknown(`glam's feature \`${feature}\` changes its alignments`, vector?.typePlace);
  }
}
