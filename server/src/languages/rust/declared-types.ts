// The types that declarations state: written types, fields, signatures, and which `impl` has a method.
import { remember } from "../../base/collections";
import { binaryOperation, integer } from "../../base/integers";
import { requireWithin } from "../../base/limit-error";
import { inferenceLimits } from "../../base/limits/inference";
import { declaredCrates } from "./crates";
import { numbersNamed } from "./crates/vectors";
import {
  fieldsOf,
  genericsOf,
  isDeclared,
  type Item,
  itemsOf,
  parametersOf,
  type Scope,
  takesSelf,
  variantsOf,
} from "./items";
import type { Meaning, Names } from "./names";
import { nameOf, numberIn, type Segment, segmentsOf, switchOf, type Syntax } from "./syntax";
import {
  argumentOf,
  dereferences,
  floats,
  fresh,
  headOf,
  integers,
  isNumber,
  markOpen,
  mayUnify,
  named,
  type Named,
  open,
  reference,
  type Term,
  unify,
} from "./terms";

/** Where a type is written. */
export interface Context {
  readonly scope: Scope;
  /** What the generic parameters stand for, and `Self`. */
  readonly generics: ReadonlyMap<string, Term>;
}

/** A function or constant, with a term for each generic parameter, and for `Self` last in a trait. */
export interface Instance extends Context {
  readonly item: Item;
  readonly args: readonly Term[];
}

/** Bounds that many number types meet, so that they do not decide a literal's. */
const commonBound =
  /^(?:\w+::)*(?:OclPrm|OclScl|OclVec|Copy|Clone|Debug|Default|Display|Send|Sync|Sized|Partial\w+|Pod|'\w+)$/;

export class DeclaredTypes {
  private readonly membersByName: Map<string, readonly Item[]> = new Map();
  private readonly constants: Map<Item, bigint | undefined> = new Map();
  private depth: number = 0;

  constructor(readonly names: Names) {}

  typeOf(node: Syntax | undefined, context: Context): Term {
    const inner = (part: Syntax | undefined): Term => this.typeOf(part, context);
    switch (node?.type) {
      case undefined:
        return open();
      case "reference_type":
        return reference(inner(node.field("type")), node.child("mutable_specifier") !== undefined);
      case "pointer_type":
        return named("*", inner(node.field("type")));
      case "array_type": {
        const [element, length] = [inner(node.field("element")), node.field("length")];
        return length ? named("array", element, this.constantTerm(length, context)) : named("slice", element);
      }
      case "tuple_type":
      case "unit_type":
        return named("tuple", ...node.parts.map(inner));
      case "function_type": {
        const result = node.field("return_type");
        return named("fn", result ? inner(result) : fresh(), ...(node.field("parameters")?.parts.map(inner) ?? []));
      }
      case "abstract_type":
        return node.field("trait")?.type === "function_type" ? inner(node.field("trait")) : open();
      case "dynamic_type":
      case "bounded_type":
      case "bracketed_type":
      case "qualified_type":
        return inner(node.parts[0]);
      case "integer_literal":
      case "block":
        return this.constantTerm(node, context);
      default:
        return this.typeAt(segmentsOf(node), context);
    }
  }

  typeAt(segments: readonly Segment[], context: Context): Term {
    const [first] = segments;
    const name = segments.length === 1 ? (first?.name ?? "") : "";
    if (first?.node.type === "bracketed_type" && name) return this.typeOf(first.node, context);
    const generic = context.generics.get(name);
    if (generic) return generic;
    if (integers.test(name) || floats.test(name) || /^(?:bool|char|str)$/.test(name)) return named(name);
    const owner = segments.length === 2 ? headOf(context.generics.get(first?.name ?? "")) : undefined;
    if (owner) return this.associatedType(owner, segments[1]?.name ?? "");
    if (!first || name === "_" || context.generics.has(first.name)) return open();
    const path = segments.map((segment) => segment.name);
    const meaning = this.names.resolve(path, context.scope, "type");
    const args = segments.at(-1)?.args?.map((arg) => this.typeOf(arg, context)) ?? [];
    if (meaning.rest.length > 0) return open();
    // A constant that is given as an argument is written like a type.
    const isConstant = !meaning.item && name !== "" && /^[A-Z\d_]+$/.test(name);
    return isConstant ? this.constantTerm(first.node, context) : this.typeMeant(meaning, args);
  }

  /** Several `impl`s may each have one of that name, as operators have an `Output`. They must then agree. */
  private associatedType(owner: Named, name: string): Term {
    const types = this.membersNamed(name).flatMap((item) => {
      const instance = item.kind === "type" ? this.instanceOf(item) : undefined;
      const self = headOf(instance?.generics.get("Self"));
      if (!instance || !self || !mayUnify(self, owner)) return [];
      unify(self, owner);
      return this.deeper(() => this.typeOf(item.node.field("type"), instance));
    });
    const [first] = types;
    return first && types.every((type) => headOf(type) && mayUnify(type, first)) ? first : open();
  }

  /** Arguments that are left out are inferred. */
  typeMeant({ item, external, isSwitched }: Meaning, given: readonly Term[]): Term {
    if (isSwitched || (!item && (external === undefined || !isModelled(external)))) {
      markOpen(...given);
      return open();
    }
    if (!item)
      return named(external ?? "", ...(given.length > 0 || numbersNamed(external ?? "")?.element ? given : [open()]));
    const args = genericsOf(item).map((parameter, index) => {
      const fallback = parameter.field("default_type");
      return given[index] ?? (fallback ? this.typeOf(fallback, { scope: item.scope, generics: new Map() }) : fresh());
    });
    if (item.kind !== "type") return named(item.id, ...args);
    const target = this.deeper(() => this.typeOf(item.node.field("type"), this.instanceOf(item, args)));
    const head = headOf(target);
    return head && (head.args.length === 0 || isDeclared(item)) ? { ...head, alias: item.name } : target;
  }

  /** `args` are those of `Instance`. Without them each is a new variable. */
  instanceOf(item: Item, args?: readonly Term[]): Instance {
    const { owner } = item;
    const parameters = genericsOf(item);
    const all = [...parameters, ...(owner?.kind === "trait" ? [owner.node] : [])].map(
      (_, index) => args?.[index] ?? fresh(),
    );
    const generics = new Map(parameters.map((one, index) => [nameOf(one.field("name")), all[index] ?? open()]));
    const instance = { item, args: all, generics, scope: item.inner ?? item.scope };
    if (owner)
      generics.set("Self", (owner.kind === "trait" && all.at(-1)) || this.typeOf(owner.node.field("type"), instance));
    else if (/^(?:struct|union|enum)$/.test(item.kind)) generics.set("Self", named(item.id, ...all));
    return instance;
  }

  /** A bound that is a signature gives a closure its parameters. Any other may decide a type in ways that are not modelled. */
  applyBounds(instance: Instance): void {
    const { item, generics } = instance;
    const clauses = [item, item.owner].flatMap((one) => one?.node.child("where_clause")?.parts ?? []);
    for (const bounded of [...genericsOf(item), ...clauses]) {
      const term = generics.get(nameOf(bounded.parts[0])) ?? open();
      for (const bound of bounded.field("bounds")?.parts ?? []) {
        if (bound.type === "function_type") unify(term, this.typeOf(bound, instance));
        else if (!commonBound.test(bound.text)) markOpen(term);
      }
    }
  }

  /** `self` has its type without the reference. */
  parameterTypes(instance: Instance): Term[] {
    return parametersOf(instance.item).map((parameter, index) =>
      index === 0 && takesSelf(instance.item)
        ? (instance.generics.get("Self") ?? open())
        : this.typeOf(parameter.field("type"), instance),
    );
  }

  /** Of a function, a constant or a static. */
  resultType(instance: Instance): Term {
    const { node, kind } = instance.item;
    const written = node.field(kind === "function" ? "return_type" : "type");
    return written ? this.typeOf(written, instance) : named("tuple");
  }

  itemOf(term: Term | undefined): Item | undefined {
    const head = headOf(term);
    return head && this.names.itemWith(head.name);
  }

  /** Of a struct or a tuple, or with `variant` of an enum. */
  fieldType(term: Term, name: string, variant?: Syntax): Term | undefined {
    const [head, item] = [headOf(term), this.itemOf(term)];
    if (head?.name === "tuple") return head.args[Number(name)];
    if (!item) return head && /^[xyzw]$/.test(name) ? laneOf(head) : undefined;
    const [field, rival] =
      item.kind === "enum" && !variant ? [] : fieldsOf(variant ?? item.node).filter((one) => one.name === name);
    return field && (rival ? open() : this.typeOf(field.type, this.instanceOf(item, head?.args)));
  }

  /** The functions and constants of that name, the workspace's first. */
  membersNamed(name: string): readonly Item[] {
    return remember(this.membersByName, name, () => {
      const declaration = new RegExp(
        `\\b(?:fn|const|type)\\s+(?:r#)?${name.replace(/\W/gu, ".")}(?!\\w)|\\bmacro_rules\\b`,
        "u",
      );
      const own = this.names.workspace.sourcesWithIdentifier(name).filter(({ text }) => declaration.test(text));
      const crates = [...declaredCrates].flatMap(([crate, source]) =>
        crate === "std" || this.names.uses(crate) || this.names.uses(`${crate}_core`) ? source : [],
      );
      return [...own, ...crates].flatMap((source) => itemsOf(source).members.get(name) ?? []);
    });
  }

  /** The member of a type itself. An inherent one comes before a trait's, and one for any type last. */
  memberOf(types: readonly Term[], name: string, isMethod: boolean): Instance | undefined {
    const candidates = this.membersNamed(name)
      .filter((item) => item.kind !== "type" && (!isMethod || takesSelf(item)))
      .map((item) => ({ instance: this.instanceOf(item), isInherent: !item.owner?.node.field("trait") }))
      .sort((a, b) => Number(b.isInherent) - Number(a.isInherent))
      .map(({ instance }) => ({ instance, self: instance.generics.get("Self") ?? open() }));
    const chosen = (found: typeof candidates, type: Term): Instance | undefined => {
      const [first, rival] = found;
      // Which `impl` of one generic trait is meant depends on the arguments.
      const trait = first?.instance.item.owner?.node.field("trait");
      if (!first || (rival && trait?.field("type_arguments"))) return undefined;
      unify(first.self, type);
      return first.instance;
    };
    const known = types.filter((type) => headOf(type) ?? isNumber(type));
    for (const type of known) {
      const fitting = candidates.filter(({ self }) => headOf(self) && headOf(type) && mayUnify(self, type));
      if (fitting.length > 0) return chosen(fitting, type);
    }
    for (const type of known.filter((one) => headOf(one)?.name !== "&")) {
      const own = this.itemOf(type);
      const general = candidates.filter(({ instance: { item }, self }) =>
        item.owner?.kind === "trait"
          ? own && !isDeclared(own)
          : !headOf(self) &&
            genericsOf(item).length > 0 &&
            [...(item.owner ? genericsOf(item.owner) : [])].some(
              (one) => nameOf(one.field("name")) === item.owner?.name,
            ),
      );
      if (general.length > 0) return chosen(general.slice(0, 1), type);
    }
    return undefined;
  }

  methodOf(receiver: Term, name: string): Instance | undefined {
    return this.memberOf(dereferences(receiver), name, true);
  }

  /** What `for` takes from it. */
  itemTypeOf(iterable: Term): Term {
    const outer = headOf(iterable);
    const sequence = dereferences(iterable).find((step) => /^(?:slice|std::Iter)$/.test(headOf(step)?.name ?? ""));
    const head = headOf(sequence);
    if (!head) markOpen(iterable);
    const item = head ? argumentOf(head, head.name) : open();
    return head?.name === "slice" && outer?.name === "&" ? reference(item, outer.isMutable) : item;
  }

  /** The value of each variant. One that follows a variant under `cfg` has none. */
  discriminantsOf(item: Item): Map<string, bigint | undefined> {
    let next: bigint | undefined = 0n;
    const entries = variantsOf(item).map((variant) => {
      const written = variant.node.field("value");
      const value = written ? this.constantOf(written, this.instanceOf(item)) : next;
      next = value === undefined || switchOf(variant) ? undefined : value + 1n;
      return [nameOf(variant.node.field("name")), value] as const;
    });
    return new Map(entries);
  }

  constantTerm(node: Syntax, context: Context): Term {
    const value = this.constantOf(node, context);
    return value === undefined ? open() : named(`${value}`);
  }

  /** An integer that the compiler works out. Overflow does not compile, so widths matter only in a cast. */
  private constantOf(node: Syntax | undefined, context: Context): bigint | undefined {
    const inner = (part: Syntax | undefined): bigint | undefined => this.constantOf(part, context);
    switch (node?.type) {
      case undefined:
        return undefined;
      case "integer_literal":
        return numberIn(node.text)?.integer;
      case "block":
      case "parenthesized_expression":
        return node.parts.length === 1 ? inner(node.parts[0]) : undefined;
      case "unary_expression": {
        const operand = node.text.startsWith("-") ? inner(node.parts[0]) : undefined;
        return operand && -operand;
      }
      case "type_cast_expression": {
        const [value, type] = [
          inner(node.field("value")),
          headOf(this.typeOf(node.field("type"), context))?.name ?? "",
        ];
        if (value === undefined || !integers.test(type)) return undefined;
        return integer(value, Number(type.slice(1)) || 64, type.startsWith("u")).value;
      }
      case "binary_expression": {
        const [left, right] = [inner(node.field("left")), inner(node.field("right"))];
        if (left === undefined || right === undefined) return undefined;
        return calculated(node.field("operator")?.text ?? "", left, right);
      }
      case "call_expression": {
        const callee = segmentsOf(node.field("function")).at(-1);
        const type = callee?.name === "size_of" ? headOf(this.typeOf(callee.args?.[0], context)) : undefined;
        return type && /^[iuf]\d+$/.test(type.name) ? BigInt(type.name.slice(1)) / 8n : undefined;
      }
      default:
        return this.deeper(() => this.constantAt(segmentsOf(node), context));
    }
  }

  private constantAt(segments: readonly Segment[], context: Context): bigint | undefined {
    const name = segments.at(-1)?.name ?? "";
    if (segments.length === 1 && context.generics.has(name))
      return numberIn(headOf(context.generics.get(name))?.name ?? "")?.integer;
    const path = segments.map((segment) => segment.name);
    const { item, rest, isSwitched } = this.names.resolve(path, context.scope, "value");
    const owner = item?.kind === "const" ? undefined : this.typeAt(segments.slice(0, -1), context);
    if (item?.kind === "enum" && rest.length === 1) return this.discriminantsOf(item).get(name);
    const instance = owner ? this.memberOf([owner], name, false) : item && this.instanceOf(item);
    if (!instance || isSwitched) return undefined;
    const evaluate = (): bigint | undefined => this.constantOf(instance.item.node.field("value"), instance);
    // A constant that names the one before it twice would otherwise double the work.
    return instance.args.length === 0 ? remember(this.constants, instance.item, evaluate) : evaluate();
  }

  private deeper<Result>(work: () => Result): Result {
    requireWithin(inferenceLimits.definitions, ++this.depth);
    const result = work();
    this.depth--;
    return result;
  }
}

/** Undefined where no integer type holds the result. It is worked out in twice the widest width, so that nothing wraps. */
function calculated(operator: string, left: bigint, right: bigint): bigint | undefined {
  const fits = (value: bigint): boolean => -(2n ** 127n) <= value && value < 2n ** 128n;
  if (!fits(left) || !fits(right) || (operator === "<<" && right >= 128n)) return undefined;
  const result = binaryOperation(operator, integer(left, 257, false), integer(right, 257, false), 8);
  return typeof result !== "string" && fits(result.value) ? result.value : undefined;
}

function isModelled(external: string): boolean {
  return external === "half::f16" || numbersNamed(external) !== undefined;
}

/** The type of one number of a crate's vector or matrix. */
export function laneOf({ name, args }: Named): Term | undefined {
  const numbers = numbersNamed(name);
  return numbers && (numbers.element ? named(numbers.element) : args[0]);
}
