// Evaluates the expressions that name or build a numpy dtype or a ctypes type.
import { remember } from "../../../base/collections";
import { textAt } from "../../../base/source";
import type { CallExpression, Expression } from "../../../model/ir";
import type { RecordType, Type } from "../../../model/types";
import { unknown } from "../../../base/unknown";
import { argumentOf, flagOf, integerOf, itemsOf, signedOf, stringOf } from "./constants";
import { ctypesRecord } from "./ctypes";
import type { Entries, Entry } from "./dtype-fields";
import { changingEntries, entriesOf, fieldOf } from "./dtype-fields";
import { matchFunction, matchedToDevice } from "./matched";
import type { PythonModule } from "../module";
import { qualifiedName, valueOf } from "../module";
import type { Label } from "./labels";
import { labelsIn } from "./labels";
import { codedType, namedType, pointer } from "../scalars";

/** How a dtype is written, for the fixes that rewrite it. */
export interface DtypeSyntax extends Entries {
  readonly spec: Expression;
  /** The `np.dtype(...)` around it, if there is one. */
  readonly call?: CallExpression;
}

const maxDepth = 48;

export const dtypeSyntax: WeakMap<RecordType, DtypeSyntax> = new WeakMap();

export class PythonTypes {
  /** Every record that has been met, but for those that only serve as a pattern for another. */
  readonly records: Set<RecordType> = new Set();
  private readonly labels: ReadonlyMap<Expression, Label>;
  private readonly known: Map<object, Type | undefined> = new Map();
  private readonly keysByCall: WeakMap<CallExpression, WeakMap<Expression, object>> = new WeakMap();
  private readonly results: Map<Expression, Type | undefined> = new Map();
  private depth: number = 0;

  constructor(readonly module: PythonModule) {
    this.labels = labelsIn(module);
  }

  /** Undefined if the expression is not known to be a type. `call` is the `np.dtype` that it is an argument of. */
  typeOf(expression: Expression, call?: CallExpression): Type | undefined {
    const value = valueOf(this.module, expression);
    const entries = entriesOf(this.module, value) ?? (call && changingEntries(this.module, value));
    if (!entries) return this.once(value, () => this.evaluate(value));
    const isOutermost = call !== undefined && argumentOf(call.args, 0, "dtype")?.value === expression;
    const label = (isOutermost ? this.labels.get(call) : undefined) ?? this.labels.get(value);
    const build = (): RecordType =>
      this.dtype({ ...entries, spec: value, call: isOutermost ? call : undefined }, label, call);
    if (!call) return this.once(value, build);
    // The call's `align` decides the layout, so a description gives one dtype for each call that reaches it.
    const keys = remember(this.keysByCall, call, () => new WeakMap<Expression, object>());
    return this.once(
      remember(keys, value, () => ({})),
      build,
    );
  }

  /** Evaluates each definition once, and one that holds itself never. */
  once(key: object, evaluate: () => Type | undefined): Type | undefined {
    if (this.known.has(key) || this.depth > maxDepth) return this.known.get(key);
    this.known.set(key, undefined);
    this.depth++;
    const type = evaluate();
    this.depth--;
    this.known.set(key, type);
    return type;
  }

  typeOrUnknown(expression: Expression, call?: CallExpression): Type {
    const { place } = expression;
    return (
      this.typeOf(expression, call) ?? unknown(`the type \`${textAt(place)}\` is not known before run time`, place)
    );
  }

  private evaluate(value: Expression): Type | undefined {
    const { module } = this;
    switch (value.kind) {
      case "symbol":
      case "member": {
        const definition = value.kind === "symbol" && module.classes.get(value.path);
        if (definition) return ctypesRecord(this, definition);
        const name = qualifiedName(module, value);
        return name === undefined ? undefined : namedType(name);
      }
      case "constant":
        return typeof value.value === "string" ? this.fromCode(value.value, value) : undefined;
      case "aggregate": {
        const [element, shape, more] = itemsOf(module, value) ?? [];
        const type = element && shape && !more ? this.typeOf(element) : undefined;
        return type && this.shaped(type, shape);
      }
      case "binary": {
        if (value.operator !== "*") return undefined;
        const [element, length] = integerOf(module, value.left) ? [value.right, value.left] : [value.left, value.right];
        const type = this.typeOf(element);
        return type && this.arrayOf(type, length);
      }
      case "element":
        return integerOf(module, value.index) === 0 ? this.matched(valueOf(module, value.object)) : undefined;
      case "call":
        return this.fromCall(value);
      default:
        return undefined;
    }
  }

  private fromCall(call: CallExpression): Type | undefined {
    const name = qualifiedName(this.module, call.callee);
    if (name === "ctypes.POINTER") return pointer;
    const isDtype = name === "numpy.dtype";
    if (!isDtype && name !== "pyopencl.tools.get_or_register_dtype") return undefined;
    const spec = argumentOf(call.args, isDtype ? 0 : 1, "dtype")?.value;
    const type = spec && this.typeOf(spec, isDtype ? call : undefined);
    this.results.set(call, type);
    return type;
  }

  /** The dtype that the call makes, if it has been evaluated. */
  resultOf(call: Expression): Type | undefined {
    return this.results.get(call);
  }

  /** The struct that a description, such as a list of fields, was found to stand for where a dtype is expected. */
  describedBy(expression: Expression): Type | undefined {
    const value = valueOf(this.module, expression);
    const type =
      value.kind === "aggregate" || value.kind === "constant" || value.kind === "binary"
        ? this.known.get(value)
        : undefined;
    return type?.kind === "record" ? type : undefined;
  }

  /** The first result of `match_dtype_to_c_struct`, which takes the place of the dtype that was passed. */
  matched(call: Expression): Type | undefined {
    if (call.kind !== "call" || qualifiedName(this.module, call.callee) !== matchFunction) {
      return undefined;
    }
    return this.once(call.args, () => {
      const pattern = argumentOf(call.args, 2, "dtype")?.value;
      const record = pattern && this.typeOf(pattern);
      if (record?.kind !== "record") return undefined;
      const matched = matchedToDevice(record, stringOf(this.module, argumentOf(call.args, 1, "name")?.value));
      this.records.add(matched).delete(record);
      this.results.set(call, matched);
      return matched;
    });
  }

  private fromCode(text: string, { place }: Expression): Type | undefined {
    const [, order = "", dimensions = "", code = ""] = /^([<=|>]?)(\([\d\s,]*\)|\d*)\s*(.*)$/.exec(text.trim()) ?? [];
    const element = codedType(code.replace(/^>/, ""));
    if (element && /^>/.test(order + code) && !/^>?(?:[SaV]\d+|[iub]1|[bB?])$/.test(code)) {
      return unknown(`\`${text}\` is big-endian`, place);
    }
    const lengths = dimensions.match(/\d+/g)?.map(Number) ?? [];
    return (
      element && lengths.reduceRight((inner, length): Type => ({ kind: "array", element: inner, length }), element)
    );
  }

  private shaped(element: Type, shape: Expression | undefined): Type {
    const lengths = shape ? (itemsOf(this.module, shape) ?? [shape]) : [];
    return lengths.slice(0, 32).reduceRight((inner, length) => this.arrayOf(inner, length), element);
  }

  private arrayOf(element: Type, length: Expression): Type {
    const { place } = length;
    const notKnown = unknown(`the length \`${textAt(place)}\` is not known before run time`, place);
    const count = signedOf(this.module, length) ?? notKnown;
    const isNegative = typeof count === "number" && count < 0;
    return { kind: "array", element, length: isNegative ? unknown(`a size is negative: ${count}`, place) : count };
  }

  /** `align=True` reaches the descriptions that are nested in `outer`'s, but not the dtypes that are. */
  private dtype(syntax: DtypeSyntax, label: Label | undefined, outer: CallExpression | undefined): RecordType {
    const { module } = this;
    const { spec, call, entries, itemSize } = syntax;
    const flags = [outer && argumentOf(outer.args, 1, "align")?.value, syntax.aligned].map((flag) =>
      flagOf(module, flag),
    );
    const size = itemSize && integerOf(module, itemSize);
    const isOpen =
      flags.includes(undefined) || outer?.args.some((arg) => arg.spread) || (itemSize && size === undefined);
    const nestsUnderFlag =
      flags[1] && !flags[0] && entries?.some(({ format }) => entriesOf(module, valueOf(module, format)));
    const fields = (entries ?? []).map((entry) => {
      const type = this.shaped(this.typeOrUnknown(entry.format, outer), entry.shape);
      return fieldOf(entry, type, spellingOf(module, entry));
    });
    const { place } = call ?? spec;
    const record: RecordType = {
      kind: "record",
      keyword: "struct",
      language: "numpy",
      scheme: {
        algorithm: "sequential",
        noun: "dtype",
        sizeSetting: "itemsize",
        packsByDefault: "numpy packs a dtype unless it has `align=True`",
      },
      name: label?.name ?? "",
      aliases: label?.aliases ?? [],
      within: "",
      bases: [],
      fields,
      packed: !flags.includes(true),
      size,
      problem:
        !entries || isOpen || nestsUnderFlag ? unknown("the dtype is put together at run time", place) : undefined,
      place: label?.place ?? place,
      keywordPlace: call?.callee.place ?? spec.place,
      bodyPlace: spec.place,
      declarationPlace: label?.statementPlace ?? place,
    };
    dtypeSyntax.set(record, syntax);
    this.records.add(record);
    return record;
  }
}

function spellingOf(module: PythonModule, { format, shape }: Entry): string {
  const lengths = shape ? (itemsOf(module, shape) ?? [shape]) : [];
  const written = format.kind === "constant" ? String(format.value) : textAt(format.place);
  const name = format.kind === "aggregate" && written.length > 24 ? "struct" : written;
  return name + lengths.map((length) => `[${integerOf(module, length) ?? textAt(length.place)}]`).join("");
}
