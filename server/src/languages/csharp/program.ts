// C#'s host code as a `Program`. A generic method is linked anew for each list of type arguments. The parts of a partial
// class count as each other's bases.
import { remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import type { SourceFile } from "../../base/source";
import { describeType } from "../../model/describe";
import type { Expression, Global, Procedure } from "../../model/ir";
import type { ArgumentType, Callable, CallQuery, Holder, MemberMeaning, Search } from "../../model/program";
import type { Type } from "../../model/types";
import { ClassProgram } from "../linking/class-program";
import { type Definition, mentionsOf, namedClassIn } from "../linking/lowered-file";
import { chooseOverloads } from "../linking/methods";
import { rank } from "../overloads";
import { block } from "../parsing/ir-nodes";
import {
  type CSharpClass,
  type CSharpFile,
  conversionName,
  extensionScope,
  indexerName,
  type Method,
  type TypeBindings,
} from "./file";
import { CSharpLinker, type LinkContext } from "./linker";
import { lowerCSharp } from "./lowering/classes";
import { Names } from "./names";
import { inferTypes, rankOf } from "./overloads";
import { bindingsOf, declarationOfEnum, Resolution } from "./resolution";
import { integerOf } from "./structs/constants";
import { originOf } from "./structs/records";
import { declarable } from "./types";
import { sourceSearchIn } from "../linking/linked-program";

type Instances = Map<string, { readonly types: readonly Type[]; readonly procedure: Procedure }>;

/** By the linked generic procedure, so that they go when it does. */
const instances: WeakMap<Procedure, Instances> = new WeakMap();

export class CSharpProgram extends ClassProgram<CSharpFile> implements LinkContext {
  readonly types: Resolution = new Resolution(
    new Names(sourceSearchIn(this.workspace), (find) => this.workspace.memo.keyed(find)),
  );

  protected readonly reflectionNames: readonly string[] = ["GetMethod", "GetField", "GetProperty", "InvokeMember"];

  protected lower(source: SourceFile): CSharpFile {
    return lowerCSharp(source, this.workspace);
  }

  protected basesOf(declared: CSharpClass): CSharpClass[] {
    const { names } = this.types;
    return [
      ...names.partsOf(declared).filter((part) => part !== declared),
      ...declared.bases.flatMap((base) => names.classOf(base) ?? []),
    ];
  }

  baseOf(declared: CSharpClass): CSharpClass | undefined {
    const parts = this.types.names.partsOf(declared);
    return this.classes.lineageOf(declared).find((one) => !parts.includes(one) && one.keyword === "class");
  }

  override classOf(type: Type | undefined): CSharpClass | undefined {
    const named = namedClassIn(type);
    return named ? (named.within === "" ? undefined : this.types.names.classOf(named)) : originOf(type)?.declared;
  }

  override complete(type: Type): Type {
    const declared = type.kind === "incomplete" ? this.classOf(type) : undefined;
    return declared?.keyword === "struct" ? this.types.typeOf(declared, []) : type;
  }

  /** Any file can name any class. */
  protected namesLeadingTo(): undefined {
    return undefined;
  }

  protected override isCalledUnnamed(method: Definition): boolean {
    return super.isCalledUnnamed(method) || method.name === indexerName;
  }

  /** Of those that name a property, only the ones that assign it call its setter. */
  override callersOf(callable: Callable): Search {
    const found = super.callersOf(callable);
    const meaning = this.classes
      .classWith(this.classes.definitionWith(callable.id)?.classId)
      ?.members.get(callable.name);
    if (meaning?.kind !== "getter" || meaning.setter?.id !== callable.id) return found;
    return { ...found, callables: found.callables.filter((user) => mentionsOf(user).stored.has(callable.name)) };
  }

  /** A variable's own name, and those of the properties that stand for it. */
  private namesOf(declared: CSharpClass | undefined, name: string): string[] {
    const members = declared ? this.classes.relativesOf(declared).flatMap(({ members }) => [...members]) : [];
    const isAlias = ([, meaning]: [string, MemberMeaning]): boolean =>
      meaning.kind === "field" ? meaning.storedAs === name : meaning.kind === "global" && meaning.global.name === name;
    return [...new Set([name, ...members.filter(isAlias).map(([alias]) => alias)])];
  }

  override writersOf(holder: Holder): Search {
    const holders: Holder[] =
      holder.kind === "field"
        ? this.namesOf(this.classOf(holder.owner), holder.name).map((name) => ({ ...holder, name }))
        : this.namesOf(this.split(holder.global.id).owner, holder.global.name).map((name) => ({
            ...holder,
            global: { ...holder.global, name },
          }));
    const found = holders.map((one) => super.writersOf(one));
    return {
      callables: [...new Set(found.flatMap(({ callables }) => callables))],
      gap: found.find(({ gap }) => gap)?.gap,
    };
  }

  override accessTo(callable: Callable, member: string): "stores" | "uses" | undefined {
    const accesses = this.namesOf(this.classOf(callable.owner), member).map((name) => super.accessTo(callable, name));
    return accesses.includes("stores") ? "stores" : accesses.find(Boolean);
  }

  /** What the type parameters of a class stand for, in an object of that type or of a subclass. */
  private bindingsIn(
    classId: string | undefined,
    type: Type | undefined,
    seen: Set<CSharpClass> = new Set(),
  ): Map<string, Type> {
    const [wanted, declared] = [this.classes.classWith(classId), this.classOf(type)];
    const unbound = bindingsOf(
      [...(wanted?.typeParameters ?? []), ...(this.classes.classWith(wanted?.outerId)?.typeParameters ?? [])],
      [],
    );
    if (!wanted?.typeParameters.length || !declared || seen.has(declared)) return unbound;
    const args = (namedClassIn(type)?.args ?? originOf(type)?.args)?.map(
      (one) => (typeof one === "object" && declarable(one)) || 0n,
    );
    const own = bindingsOf(declared.typeParameters, args);
    if (this.types.names.partsOf(declared).includes(wanted)) return new Map([...unbound, ...own]);
    const base = declared.bases.find((one) => this.derivesFrom(one, wanted.type));
    return base ? this.bindingsIn(classId, this.types.resolve(base, own), seen.add(declared)) : unbound;
  }

  private linkerIn(
    owner: CSharpClass,
    hasSelf: boolean,
    bindings: TypeBindings = this.bindingsIn(owner.id, undefined),
  ): CSharpLinker {
    return new CSharpLinker(this, owner, hasSelf, bindings);
  }

  protected linkConstant(owner: CSharpClass, value: Expression): Expression {
    return this.linkerIn(owner, false).link(value);
  }

  protected link(method: Method, procedure: Procedure): Procedure {
    const declared = this.classes.classWith(method.classId);
    if (!declared) return procedure;
    const bindings =
      method.bindings ??
      new Map([...this.bindingsIn(declared.id, undefined), ...bindingsOf(method.typeParameters ?? [], [])]);
    const linked = this.linkerIn(declared, method.owner !== undefined, bindings).linkProcedure(procedure);
    const others = method.isConstructor ? this.types.names.partsOf(declared).filter((part) => part !== declared) : [];
    const opening = others.flatMap((part) =>
      part.opening.map((store) => this.linkerIn(part, true, bindings).link(store)),
    );
    return opening.length > 0 ? { ...linked, body: block([...opening, linked.body], linked.body.place) } : linked;
  }

  override procedureOf(method: Method): Procedure | Gap {
    const generic = super.procedureOf(method);
    const { bindings, procedure } = method;
    if (!bindings?.size || !procedure || "reason" in generic) return generic;
    const types = [...bindings.values()];
    const known = remember(instances, generic, (): Instances => new Map());
    const key = types.map(describeType).join();
    // Types of one name may differ, and so may a struct from what it was before an edit.
    const isSame = (other: Type, index: number): boolean =>
      this.classOf(other) === this.classOf(types[index]) && (other.kind !== "record" || other === types[index]);
    if (!known.get(key)?.types.every(isSame)) known.set(key, { types, procedure: this.link(method, procedure) });
    return known.get(key)?.procedure ?? generic;
  }

  private instance(
    method: Method,
    receiver: Type | undefined,
    query?: Pick<CallQuery, "args" | "typeArguments">,
  ): Method {
    const bindings = new Map([
      ...this.bindingsIn(method.classId, receiver),
      ...bindingsOf(method.typeParameters ?? [], query?.typeArguments),
    ]);
    if (query) inferTypes(method, query.args, bindings);
    const resolved = (type: Type | undefined): Type | undefined =>
      type && declarable(this.types.resolve(type, bindings));
    const isBound =
      method.owner && receiver && this.classOf(receiver) === this.classOf(method.owner) && method.isGeneric;
    return {
      ...method,
      bindings,
      owner: isBound ? receiver : method.owner,
      parameters: method.parameters.map((parameter) => ({ ...parameter, type: resolved(parameter.type) })),
      returns: resolved(method.returns),
    };
  }

  private choose(methods: readonly Method[], receiver: Type | undefined, query: CallQuery): Method[] {
    const given = query.typeArguments.length;
    const candidates = methods
      .filter(({ typeParameters }) => given === 0 || typeParameters?.length === given)
      .map((method) => this.instance(method, receiver, query));
    const isPlain = ({ typeParameters }: Method): boolean => !typeParameters?.length;
    // Of two generic ones, the one that takes an array of its parameter is the more specific.
    const bareCount = ({ id, typeParameters = [] }: Method): number =>
      this.classes
        .definitionWith(id)
        ?.parameters.filter(({ type }) => type?.kind === "incomplete" && typeParameters.includes(type.name)).length ??
      0;
    return chooseOverloads(
      candidates,
      query.args.map((argument): ArgumentType => ({ ...argument, type: declarable(argument.type) })),
      (from, to) => rankOf(from, to, this),
      (one, other) =>
        (isPlain(one) && !isPlain(other)) ||
        bareCount(one) < bareCount(other) ||
        (one.parameters.length === query.args.length && other.parameters.length > query.args.length),
    );
  }

  resolve(query: CallQuery): readonly Callable[] {
    const { target, args } = query;
    if (target.kind === "conversion") {
      const declared = this.classOf(args[0]?.type);
      const all = declared
        ? this.classes.lineageOf(declared).flatMap(({ methods }) => methods.get(conversionName) ?? [])
        : [];
      const converters = all.map((method) => this.instance(method, args[0]?.type));
      return converters
        .filter(({ returns }) => returns && rankOf(returns, target.to, this) <= rank.conversion)
        .slice(0, 1);
    }
    if (target.kind === "constructor") {
      const declared = this.classOf(target.type);
      const all: readonly Method[] = declared
        ? this.types.names.partsOf(declared).flatMap(({ constructors }) => constructors)
        : [];
      const written = all.filter(({ isImplicit }) => !isImplicit);
      return this.choose(written.length > 0 ? written : all.slice(0, 1), target.type, query);
    }
    if (target.kind === "operator") {
      const isIndexer = target.operator === indexerName;
      const receiver = args.find(({ type }) => this.classOf(type))?.type;
      const declared = this.classOf(receiver);
      return declared
        ? this.choose(
            this.methodsOf(declared, target.operator),
            receiver,
            isIndexer ? { ...query, args: args.slice(1) } : query,
          )
        : [];
    }
    const path = target.kind === "function" ? target.path : target.name;
    if (path.startsWith(extensionScope))
      return this.choose(this.types.names.extensionsNamed(path.slice(extensionScope.length)), undefined, query);
    const receiver = target.kind === "method" ? target.receiver : undefined;
    const { owner, name } = this.split(path);
    if (owner)
      return this.choose(this.methodsOf(owner, name), receiver, query).map((method) => ({
        ...method,
        isVirtual: false,
      }));
    const declared = this.classOf(receiver);
    // A property's accessors are not called by its name.
    return declared && !this.classes.inherited(declared, ({ members }) => members.get(name))
      ? this.choose(this.methodsOf(declared, path), receiver, query)
      : [];
  }

  override implementationsOf(method: Method, receiver: Type): readonly Callable[] {
    const typeArguments = method.typeParameters?.flatMap((name) => method.bindings?.get(name) ?? []) ?? [];
    return super
      .implementationsOf(method, receiver)
      .map((one) => (one === method ? one : this.instance(one, receiver, { args: [], typeArguments })));
  }

  memberIn(declared: CSharpClass, name: string, owner?: Type): MemberMeaning | undefined {
    const holder = this.classes.lineageOf(declared).find(({ members }) => members.has(name));
    const meaning = holder?.members.get(name);
    const resolved = (type: Type | undefined): Type | undefined =>
      type && declarable(this.types.resolve(type, this.bindingsIn(holder?.id, owner)));
    if (meaning?.kind === "field") return { ...meaning, type: resolved(meaning.type) };
    if (meaning?.kind === "global")
      return { ...meaning, global: { ...meaning.global, type: resolved(meaning.global.type) } };
    return (
      meaning && {
        ...meaning,
        callable: this.instance(meaning.callable, owner),
        setter: meaning.setter && this.instance(meaning.setter, owner),
      }
    );
  }

  /** Undefined unless it is an enum whose values are all known. */
  enumeratorsOf(type: Type | undefined): (Global & { readonly value: number })[] | undefined {
    const declared = type && declarationOfEnum(type);
    const all = [...(declared?.members ?? [])].flatMap(([name, meaning]) => {
      const value = integerOf(declared?.constants.get(name), `${declared?.id}.`, this.types);
      return meaning.kind === "global" && value !== undefined ? { ...meaning.global, value } : [];
    });
    return all.length === declared?.members.size ? all : undefined;
  }

  memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined {
    const declared = this.classOf(owner);
    return declared && this.memberIn(declared, name, owner);
  }
}
