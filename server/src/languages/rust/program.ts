// Rust's host code as a `Program`. A function is lowered for each set of generic arguments that it is called with, and
// its id holds them. Searches go by the words in each function, and then by what its IR names.
import { limitGap } from "../../base/budget";
import { remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import { LimitError } from "../../base/limit-error";
import { linkingLimits } from "../../base/limits/linking";
import { sameSet } from "../../base/equality";
import type { Place } from "../../base/source";
import type { Expression, Global, Procedure } from "../../model/ir";
import type { Callable, CallQuery, Holder, MemberMeaning, Program, Search } from "../../model/program";
import { type Type, withoutAliases } from "../../model/types";
import type { ProgramWorkspace, SourceSearch } from "../language";
import { visitNodes } from "../parsing/ir-nodes";
import { declaredCrates } from "./crates";
import { DeclaredTypes, type Instance } from "./declared-types";
import { isDeclared, type Item, itemsOf, parametersOf, takesSelf } from "./items";
import { lowerItem } from "./lowering/control";
import { Lowering } from "./lowering/lowering";
import { instanceId } from "./lowering/paths";
import { Names } from "./names";
import { ModelTypes, recordOrigins } from "./records";
import { headOf, open, referenceIn, type Settled, settled, unsettled } from "./terms";
import { sourceSearchIn } from "../linking/linked-program";

const words: WeakMap<Item, ReadonlySet<string>> = new WeakMap();

/** Its identifiers, and its strings without their quotes. */
function wordsOf(item: Item): ReadonlySet<string> {
  return remember(words, item, () => new Set(item.node.tokens.map(({ text }) => text.replaceAll('"', ""))));
}

function hasCode({ kind, node }: Item): boolean {
  return kind === "function" ? node.field("body") !== undefined : kind === "static" || kind === "const";
}

function isOfTrait({ owner }: Item): boolean {
  return owner?.kind === "trait" || owner?.node.field("trait") !== undefined;
}

function familyOf(id: string): string {
  return id.replace(/<\[\{.*/s, "");
}

function originOf(type: Type | undefined): Settled | undefined {
  const bare = type && withoutAliases(type);
  return bare?.kind === "record" ? recordOrigins.get(bare) : undefined;
}

export class RustProgram implements Program {
  private readonly search: SourceSearch;
  private readonly records: (key: string) => Type;
  private readonly callables: (id: string) => Callable | undefined;
  private readonly procedures: (id: string) => Procedure | Gap | undefined;
  /** The families of the functions and the ids of the globals that a function names, and the names of its members. */
  private readonly namedIn: (id: string) => ReadonlySet<string>;
  private readonly fields: (key: string) => MemberMeaning | undefined;
  private readonly methods: (key: string) => readonly Callable[];

  constructor(private readonly workspace: ProgramWorkspace) {
    const { memo } = workspace;
    this.search = sourceSearchIn(workspace);
    this.records = memo.keyed((key) => this.reader().model.makeRecord(key));
    this.callables = memo.keyed((id) => this.unlessLimited(() => this.declare(id)));
    this.procedures = memo.keyed((id) => this.withinLimits(() => this.lower(id)));
    this.namedIn = memo.keyed((id) => {
      const [procedure, names] = [this.procedures(id), new Set<string>()];
      if (!procedure || "reason" in procedure) return names.add("");
      visitNodes(procedure, (node) => {
        if (node.kind === "symbol") names.add(familyOf(node.path));
        else if (node.kind === "global") names.add(node.global.id);
        else if (node.kind === "member") names.add(node.name);
        else if (node.kind === "unknown") for (const name of node.mentions ?? []) names.add(name);
      });
      return names;
    }, sameSet);
    this.fields = memo.keyed((key) => this.unlessLimited(() => this.field(...(JSON.parse(key) as [Settled, string]))));
    this.methods = memo.keyed(
      (key) => this.unlessLimited(() => this.findMethods(...(JSON.parse(key) as [string, Settled | null]))) ?? [],
    );
  }

  private reader(): { readonly types: DeclaredTypes; readonly model: ModelTypes } {
    const types = new DeclaredTypes(new Names(this.search));
    return { types, model: new ModelTypes(types, this.records) };
  }

  private withinLimits<Result>(work: () => Result, place?: Place): Result | Gap {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const gap: Gap = { cause: "limit", reason: error.message, place: error.problem.place ?? place };
      this.workspace.memo.noteGap(gap);
      return gap;
    }
  }

  private unlessLimited<Result extends object>(work: () => Result | undefined): Result | undefined {
    const result = this.withinLimits(work);
    return result && "reason" in result ? undefined : result;
  }

  private instanceWith(id: string, types: DeclaredTypes): Instance | undefined {
    const family = familyOf(id);
    const item = types.names.itemWith(family);
    if (!item || isDeclared(item)) return undefined;
    const args = id === family ? undefined : (JSON.parse(id.slice(family.length + 1, -1)) as Settled[]);
    return types.instanceOf(item, args?.map(unsettled) ?? types.instanceOf(item).args.map(open));
  }

  private declare(id: string): Callable | undefined {
    const { types, model } = this.reader();
    const instance = this.instanceWith(id, types);
    if (!instance) return undefined;
    const { item, args } = instance;
    const [written, result] = [parametersOf(item), types.resultType(instance)];
    const parameters = types.parameterTypes(instance).map((type, index) => ({
      name: written[index]?.field("pattern")?.text ?? "",
      place: (written[index] ?? item.node).place,
      type: model.valueType(settled(type)),
      isReference: referenceIn(type) !== undefined,
      isReadOnly: referenceIn(type)?.isMutable !== true && headOf(type)?.name !== "*",
    }));
    const self = takesSelf(item) ? parameters.shift() : undefined;
    return {
      id,
      family: item.id,
      name: item.name,
      place: (item.node.field("name") ?? item.node).place,
      owner: self && (self.type ?? { kind: "incomplete", name: "Self", within: "", isTag: false }),
      takesObjectFirst: true,
      isReadOnly: !/&.*\bmut\b/.test(written[0]?.text ?? ""),
      isGeneric: JSON.stringify(args.map(settled)).includes('"?"'),
      parameters,
      returns: model.valueType(settled(result)),
      returnsReference: referenceIn(result) !== undefined,
    };
  }

  private lower(id: string): Procedure | undefined {
    const { types, model } = this.reader();
    const instance = this.instanceWith(id, types);
    if (!instance || !hasCode(instance.item)) return undefined;
    const lowering = new Lowering(types, model, instance);
    const procedure = lowerItem(lowering, instance);
    lowering.finish();
    return procedure;
  }

  private field(owner: Settled, name: string): MemberMeaning | undefined {
    const { types, model } = this.reader();
    const type = types.fieldType(unsettled(owner), name);
    return type && { kind: "field", type: model.valueType(settled(type)) };
  }

  /** That type's method, or without a type the methods of that name in every trait's `impl`. */
  private findMethods(name: string, owner: Settled | null): Callable[] {
    const { types } = this.reader();
    const instance = owner && types.methodOf(unsettled(owner), name);

    const ids = owner
      ? [instance ? instanceId(instance.item, instance.args.map(settled)) : ""]
      : types.membersNamed(name).flatMap((item) => (isOfTrait(item) && hasCode(item) ? item.id : []));
    return ids.flatMap((id) => this.callables(id) ?? []);
  }

  private itemWith(id: string): Item | undefined {
    return new Names(this.search).itemWith(familyOf(id));
  }

  /** The functions and statics that have one of these words, also through a macro. */
  private having(names: readonly string[], isWanted: (item: Item) => boolean = () => true): Search {
    const { workspace } = this;
    const [wanted, found] = [new Set(names), new Set<Item>()];
    const paths = new Set<string>();
    let gap: Gap | undefined;
    for (const name of wanted) {
      const own = [...workspace.filesWithIdentifier(name), ...workspace.filesWithString(name)];
      for (const path of own) paths.add(path);
      if (paths.size > linkingLimits.files.most) return { callables: [], gap: limitGap(linkingLimits.files) };
      const sources = own.flatMap((path) => workspace.source(path) ?? []);
      for (const source of [
        ...sources,
        ...(workspace.filesWithIdentifier("ocl_macros").length > 0 ? declaredCrates.values() : []),
      ]) {
        const items = this.withinLimits(() => [...itemsOf(source).items.values()], { source, start: 0, end: 0 });
        if ("reason" in items) gap = items;
        for (const item of "reason" in items ? [] : items) {
          const isMacro = item.kind === "macro_definition";
          if ((!isMacro && !hasCode(item)) || !wordsOf(item).has(name)) continue;
          if (isMacro) wanted.add(item.name);
          else found.add(item);
        }
      }
    }
    return { callables: [...found].filter(isWanted).flatMap(({ id }) => this.callables(id) ?? []), gap };
  }

  private names(user: Item, ...keys: string[]): boolean {
    const named = this.namedIn(user.id);
    return [...keys, ""].some((key) => named.has(key));
  }

  mentioning(names: readonly string[]): Search {
    return this.having(names);
  }

  mentions({ id }: Callable, name: string): boolean {
    const item = this.itemWith(id);
    return item !== undefined && wordsOf(item).has(name);
  }

  callersOf({ family, name }: Callable): Search {
    const item = this.itemWith(family);
    if (!item) return { callables: [] };
    const { owner } = item;

    const declarations = isOfTrait(item)
      ? this.reader()
          .types.membersNamed(name)
          .filter((one) => one.owner?.kind === "trait")
      : [];
    const keys = [family, ...declarations.map(({ id }) => id), ...(owner && !takesSelf(item) ? [] : [name])];
    // Lowering every function that has a name as common as `new` would take long.
    const mayCall = (user: Item): boolean =>
      !owner ||
      isOfTrait(item) ||
      takesSelf(item) ||
      !wordsOf(user).has(name) ||
      wordsOf(user).has(owner.name) ||
      user.owner?.name === owner.name;
    return this.having([name], (user) => mayCall(user) && this.names(user, ...keys));
  }

  writersOf(holder: Holder): Search {
    if (holder.kind === "global")
      return this.having([holder.global.name], (user) => this.names(user, holder.global.id));
    // A variant's member starts with the variant's name. A tuple's is a number, which the index does not have.
    const [word = ""] = holder.name.split(" ");
    const owner = this.itemWith(originOf(holder.owner)?.name ?? "");
    if (!/^\d/.test(word) || !owner) return this.having([word], (user) => this.names(user, holder.name));
    const isNear = (user: Item): boolean => wordsOf(user).has(owner.name) || user.owner?.name === owner.name;
    return this.having([owner.name, "Self", "self"], (user) => isNear(user) && this.names(user, holder.name));
  }

  resolve({ target, args }: CallQuery): readonly Callable[] {
    const methodOf = (name: string, type: Type | undefined): readonly Callable[] =>
      this.methods(JSON.stringify([name, originOf(type) ?? null]));
    if (target.kind === "method") return originOf(target.receiver) ? methodOf(target.name, target.receiver) : [];
    const callable = target.kind === "function" && target.path.includes("/") ? this.callables(target.path) : undefined;
    if (!callable?.owner || originOf(callable.owner)) return callable ? [callable] : [];
    // The object of a trait's method may be of any type that implements it.
    return this.itemWith(callable.family)?.owner?.kind === "trait"
      ? methodOf(callable.name, args[0]?.type)
      : [callable];
  }

  implementationsOf(method: Callable): readonly Callable[] {
    return [method];
  }

  instancesOf(): readonly Callable[] {
    return [];
  }

  procedureOf({ id, name, place }: Callable): Procedure | Gap {
    return this.procedures(id) ?? { cause: "missing-code", reason: `\`${name}\` has no body in the workspace`, place };
  }

  constantOf({ id }: Global): { readonly value: Expression; readonly from: Callable } | undefined {
    const [item, from] = [this.itemWith(id), this.callables(id)];
    const mayChange =
      item?.kind === "static" &&
      (item.node.child("mutable_specifier") ??
        /Mutex|Cell|RwLock|OnceLock|Atomic/.test(item.node.field("type")?.text ?? ""));
    // `cfg` chooses among several of one name.
    const isSwitched = !item?.owner && (item?.scope.items.get(item.name)?.length ?? 0) > 1;
    const procedure = mayChange || isSwitched ? undefined : this.procedures(id);
    const store =
      procedure && "body" in procedure && procedure.body.kind === "evaluate" ? procedure.body.expression : undefined;
    return from && store?.kind === "store" ? { value: store.value, from } : undefined;
  }

  memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined {
    const origin = originOf(owner);
    return origin && this.fields(JSON.stringify([origin, name]));
  }

  complete(type: Type): Type {
    return type;
  }

  classIdOf(type: Type): string | undefined {
    return originOf(type)?.name;
  }

  derivesFrom(type: Type, base: Type): boolean {
    return this.classIdOf(type) !== undefined && this.classIdOf(type) === this.classIdOf(base);
  }

  subclassesOf(): readonly Type[] {
    return [];
  }
}
