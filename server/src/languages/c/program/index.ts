// The host code of C and C++ as a `Program`, for one target. With no build to say which files are linked together, a
// name means the nearest definition that shares its declaration.
import type { Limit } from "../../../base/budget";
import { textAt } from "../../../base/source";
import { remember } from "../../../base/collections";
import type { Gap } from "../../../base/gap";
import { LimitError } from "../../../base/limit-error";
import type { Expression, Global, Procedure } from "../../../model/ir";
import type { Callable, CallQuery, Holder, MemberMeaning, Program, Search } from "../../../model/program";
import { innermostElement, withoutAliases, type RecordType, type Type } from "../../../model/types";
import type { ProgramWorkspace } from "../../language";
import { memberOf } from "../body/members";
import { declared, isSettled, settle } from "../lower/types";
import { initializerOf, type CCallable } from "./callables";
import { instanceKey, type Instance } from "./signatures";
import { callersOf } from "./callers";
import { derivesFrom, findClass, lineageOf, recordOf, scopeOf, subclassesOf } from "./classes";
import { findDefinition, refound, type Definition } from "./definitions";
import { findVariable, globalOf, type CGlobal } from "./globals";
import { instancesOf, overridersOf } from "./instances";
import { mentioning } from "./mentions";
import { Platforms } from "./platform";
import { initialValueOf, lowerDefinition, lowerImplicitConstructor, lowerInitializer } from "./procedures";
import { resolve } from "./resolution";
import { mentionOf } from "./search";
import { classIdOf, typeIdentity } from "./type-keys";
import { ProgramUnits, type UnitCode } from "./units";
import { flagsOf } from "./uses";
import { mayChange, writersOf } from "./writers";

interface Located {
  readonly origin: UnitCode;
  readonly instance?: Instance;
  readonly definition?: Definition;
}

function queryKey({ target, args, typeArguments }: CallQuery): string {
  const subject =
    target.kind === "function"
      ? target.path
      : target.kind === "method"
        ? `${target.name} ${typeIdentity(target.receiver)}`
        : target.kind === "operator"
          ? target.operator
          : typeIdentity(target.kind === "constructor" ? target.type : target.to);
  const given = args.map(
    ({ type, isLocation, isNull }) => `${typeIdentity(type)}${isLocation ? "&" : ""}${isNull ? "0" : ""}`,
  );
  return `${target.kind} ${subject} ${typeIdentity(typeArguments)} ${given.join(" ")}`;
}

export class CProgram implements Program {
  private readonly units: ProgramUnits;
  private readonly platforms: Platforms;
  private readonly locations: WeakMap<Callable, () => Located> = new WeakMap();

  constructor(private readonly workspace: ProgramWorkspace) {
    this.units = new ProgramUnits(workspace);
    this.platforms = new Platforms(workspace);
  }

  private locate(callable: Callable): Located {
    const { root, declaration, record, bindings } = callable as CCallable;
    const find = (): Located => {
      const origin = this.units.codeOf(root);
      if (!declaration) return { origin };
      const instance = refound(origin, { declaration, record, bindings });
      return {
        origin,
        instance,
        definition: origin.cell(`definition ${instanceKey(instance)}`, () => findDefinition(origin, instance)),
      };
    };
    return remember(this.locations, callable, () => this.workspace.memo.cell(find))();
  }

  /** The unit in which the function's names are looked up. */
  private codeFor(callable: Callable): UnitCode {
    const { origin, definition } = this.locate(callable);
    return definition?.code ?? origin;
  }

  private originOf(callable: Callable): UnitCode {
    return this.units.codeOf((callable as CCallable).root);
  }

  private homeOf(record: RecordType): UnitCode {
    return this.units.homeOf(record.place.source.path);
  }

  mentioning(names: readonly string[]): Search {
    return mentioning(this.units, names);
  }

  callersOf(callable: Callable, fileLimit?: Limit): Search {
    const code = this.originOf(callable);
    return code.cell(`callers ${(callable as CCallable).patternId} ${fileLimit?.most}`, () =>
      callersOf(code, callable as CCallable, fileLimit),
    );
  }

  writersOf(holder: Holder): Search {
    return writersOf(this.units, holder);
  }

  mentions(callable: Callable, name: string): boolean {
    const { definition } = this.locate(callable);
    return definition !== undefined && flagsOf(mentionOf(definition.code, definition.declaration).uses, name) !== 0;
  }

  resolve(query: CallQuery): readonly Callable[] {
    const code = this.codeFor(query.from);
    return code.cell(queryKey(query), () => resolve(code, query));
  }

  implementationsOf(method: Callable, receiver: Type): readonly Callable[] {
    const { declaration, record, id } = method as CCallable;
    const [code, object] = [this.originOf(method), recordOf(receiver) ?? record];
    if (!declaration || !object) return [method];
    return code.cell(`overriders ${id} ${typeIdentity(object)}`, () =>
      overridersOf(code, { declaration, record }, object),
    );
  }

  instancesOf(generic: Callable): readonly Callable[] {
    const code = this.originOf(generic);
    return code.cell(`instances ${generic.id}`, () => instancesOf(code, generic as CCallable));
  }

  procedureOf(given: Callable): Procedure | Gap {
    try {
      return this.lower(given as CCallable);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      return { cause: "limit", reason: error.problem.reason, place: given.place };
    }
  }

  bodyLengthOf(callable: Callable): number {
    const place = this.locate(callable).definition?.declaration.body?.place;
    return place ? place.end - place.start : 0;
  }

  private lower(callable: CCallable): Procedure | Gap {
    const { origin, instance, definition } = this.locate(callable);
    if (instance && definition) return lowerDefinition(this.platforms, origin, callable, instance, definition);
    if (callable.variable) return lowerInitializer(origin, callable, callable.variable);
    if (!instance && callable.record) return lowerImplicitConstructor(origin, callable, callable.record);
    const reason = `\`${callable.family}\` is declared, but not defined in the workspace`;
    return { cause: "missing-code", reason, place: callable.place };
  }

  constantOf(given: Global): { readonly value: Expression; readonly from: Callable } | undefined {
    const global = given as CGlobal;
    const origin = this.units.codeOf(global.root);
    if (global.within) return undefined;
    return origin.cell(`constant ${global.id}`, () => {
      const { code, variable } = findVariable(origin, global.declaration) ?? {};
      if (!code || !variable?.initializer) return undefined;
      // One that starts as null is there to be set.
      const isNull = /^(?:0|NULL|nullptr)$/.test(textAt(variable.initializer.at(-1) ?? variable.place));
      if (!variable.isConst && isNull && innermostElement(variable.type).kind !== "scalar") return undefined;
      if (!variable.isConst && mayChange(this.units, global)) return undefined;
      const from = initializerOf(code, variable);
      const value = initialValueOf(code, from, variable);
      return value && { value, from };
    });
  }

  memberOf(owner: Type | undefined, name: string): MemberMeaning | undefined {
    const record = recordOf(owner);
    if (!record) return undefined;
    const { field, record: declaring = record } = memberOf(record, name);
    if (field) {
      const { type, isReference } = declared(
        isSettled(field.type) ? field.type : this.settled(this.homeOf(declaring), field.type),
      );
      return { kind: "field", type, isReference, isFinal: field.isConst };
    }
    for (const base of lineageOf(record)) {
      const entity = scopeOf(base).names?.get(name);
      if (entity?.kind === "variable") return { kind: "global", global: globalOf(this.homeOf(base), entity) };
    }
    return undefined;
  }

  private settled(code: UnitCode, type: Type): Type {
    return remember(code.completed, type, () => settle(code.unit, type));
  }

  complete(type: Type, from: Callable): Type {
    if (isSettled(type)) return type;
    const code = this.codeFor(from);
    const here = this.settled(code, type);
    const bare = withoutAliases(here);
    if (bare.kind !== "incomplete" || bare.args) return here;
    return code.cell(`class ${bare.name}`, () => findClass(code, bare.name)) ?? here;
  }

  classIdOf(type: Type): string | undefined {
    const record = recordOf(type);
    return record && classIdOf(record);
  }

  derivesFrom(type: Type, base: Type): boolean {
    const [record, other] = [recordOf(type), recordOf(base)];
    return record !== undefined && other !== undefined && derivesFrom(record, other);
  }

  subclassesOf(type: Type): readonly Type[] {
    const record = recordOf(type);
    return record ? subclassesOf(this.homeOf(record), record) : [];
  }
}
