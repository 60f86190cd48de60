// The struct under audit, and which types lead to it. A holder is the struct itself or a record whose layout or
// initialisers depend on it.
import { remember } from "../../base/collections";
import { withBases } from "../../languages/c/body/members";
import { writtenArgumentsOf } from "../../languages/c/complete";
import { memberScopes } from "../../languages/c/symbols";
import { type AliasType, type BareType, namesOf, type RecordType, type Type, withoutAliases } from "../../model/types";
import { takesPositions } from "../editing/list-parts";
import { recordKey } from "../plan/relatives";

/** These hold their elements in place. */
const inlineContainers = /^std::(?:pair|optional)$/;

export function lastName(name: string): string {
  return name.replace(/<.*/, "").split("::").at(-1) ?? "";
}

export function typeArguments(type: BareType): Type[] {
  if (type.kind === "record") {
    const bound = type.name.includes("<") ? memberScopes.get(type)?.parent?.names?.values() : undefined;
    return [...(bound ?? [])].flatMap((entity) => (entity.kind === "type" ? entity.type : []));
  }
  const args = type.kind === "library" || type.kind === "incomplete" ? type.args : undefined;
  return (args ?? []).filter((each) => typeof each === "object");
}

function partsOf({ bases, fields }: RecordType): Type[] {
  return [...bases, ...fields].map(({ type }) => type);
}

export class Subject {
  private readonly key: string;
  private readonly byName: Map<string, Type> = new Map();
  private readonly takers: Set<string> = new Set();
  private readonly containing: Map<RecordType, boolean> = new Map();
  private readonly holding: Map<RecordType, boolean> = new Map();

  /** The records and aliases give a meaning to names that were used ahead of their definitions. */
  constructor(
    readonly record: RecordType,
    records: Iterable<RecordType>,
    aliases: Iterable<AliasType>,
  ) {
    this.key = recordKey(record);
    // An alias is known once its target is, so none leads back to itself.
    const isKnown = (type: Type): boolean => {
      const bare = withoutAliases(type);
      if (bare.kind === "pointer" || bare.kind === "array")
        return isKnown(bare.kind === "pointer" ? bare.to : bare.element);
      if (bare.kind === "incomplete" && !bare.args) return this.byName.has(lastName(bare.name));
      return bare.kind === "record" || typeArguments(bare).every(isKnown);
    };
    for (const each of [...records, record]) for (const name of namesOf(each)) this.byName.set(name, each);
    for (const alias of aliases) if (!this.byName.has(alias.name) && isKnown(alias)) this.byName.set(alias.name, alias);
  }

  /** A class that a list of the struct's values may be converted to, or given to by an operator, is a holder too. */
  addTaker(record: RecordType): void {
    this.takers.add(recordKey(record));
    this.holding.clear();
  }

  /** The classes that the struct derives from, at any depth. Their methods may be run on it. */
  get bases(): RecordType[] {
    return [...withBases(this.record)].slice(1);
  }

  /** For messages. */
  get name(): string {
    return this.record.name === "" ? "the struct" : `\`${this.record.name}\``;
  }

  is(type: Type | undefined): boolean {
    const bare = type && this.bare(type);
    return bare?.kind === "record" && recordKey(bare) === this.key;
  }

  /** Without aliases and references, and completed where a name is enough. */
  bare(type: Type): BareType {
    const bare = withoutAliases(type);
    if (bare.kind === "pointer" && bare.isReference) return this.bare(bare.to);
    if (bare.kind !== "incomplete") return bare;
    if (bare.args) return bare;
    // `std::optional` has no known layout, so it is left as a name.
    const args = writtenArgumentsOf(bare);
    const held =
      /^(?:std::)?optional$/.test(bare.name) && args?.every(({ kind, text }) => kind === "word" || text === "::")
        ? args.at(-1)
        : undefined;
    const named = args && !held ? undefined : this.byName.get(held?.text ?? lastName(bare.name));
    if (!named) return bare;
    return held ? { kind: "library", name: "std::optional", args: [named], role: "container" } : this.bare(named);
  }

  /** Whether the bytes of a value of the type include the struct's. */
  isIn(type: Type): boolean {
    const bare = this.bare(type);
    if (bare.kind === "array") return this.isIn(bare.element);
    if (bare.kind === "library")
      return inlineContainers.test(bare.name) && typeArguments(bare).some((each) => this.isIn(each));
    if (bare.kind !== "record") return false;
    const isByValue = (part: Type): boolean => withoutAliases(part).kind !== "pointer" && this.isIn(part);
    return this.once(this.containing, bare, () => this.is(bare) || partsOf(bare).some(isByValue));
  }

  /** The holder that the type is, points to, or has as its elements. */
  holderIn(type: Type | undefined): RecordType | undefined {
    const bare = type && this.bare(type);
    if (!bare) return undefined;
    if (bare.kind === "pointer") return this.holderIn(bare.to);
    if (bare.kind === "array") return this.holderIn(bare.element);
    if (bare.kind === "record") return this.isHolder(bare) ? bare : undefined;
    return typeArguments(bare)
      .map((each) => this.holderIn(each))
      .find(Boolean);
  }

  /**
   * Whether a program could copy the holder as bytes and expect the same values back. One with pointers, handles or
   * containers may go to code that is not seen, as `this` does to a window system, without its layout being exposed.
   */
  isPlainData(holder: RecordType): boolean {
    const isPlain = (type: Type): boolean => {
      const bare = withoutAliases(type);
      if (bare.kind === "array") return isPlain(bare.element);
      if (bare.kind === "record") return !bare.virtualFunction && partsOf(bare).every(isPlain);
      return bare.kind === "library" ? bare.role === "numbers" : /^(?:scalar|enum|vector)$/.test(bare.kind);
    };
    return this.is(holder) || (this.isIn(holder) && isPlain(holder));
  }

  /** Whether one is the other, or derives from it. */
  isSameOrDerived(record: RecordType, base: RecordType): boolean {
    if (recordKey(record) === recordKey(base)) return true;
    return record.bases.some(({ type }) => {
      const bare = this.bare(type);
      return bare.kind === "record" && this.isSameOrDerived(bare, base);
    });
  }

  private isHolder(record: RecordType): boolean {
    const leads = (type: Type): boolean => this.holderIn(type) !== undefined;
    // A brace list for an aggregate fills its containers too.
    const isListed = (part: Type): boolean => withoutAliases(part).kind !== "pointer" && leads(part);
    return this.once(
      this.holding,
      record,
      () =>
        this.isIn(record) ||
        this.takers.has(recordKey(record)) ||
        typeArguments(record).some(leads) ||
        (takesPositions(record) && partsOf(record).some(isListed)),
    );
  }

  /** A record that leads back to itself does not lead to the struct by that way. */
  private once(answers: Map<RecordType, boolean>, record: RecordType, ask: () => boolean): boolean {
    return remember(answers, record, () => {
      answers.set(record, false);
      return ask();
    });
  }
}
