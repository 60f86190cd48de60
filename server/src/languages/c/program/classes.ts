// Classes: their methods, members, bases and subclasses. A method is declared once, in the class or its template, and
// serves every instance: it is read again in the instance's scope.
import { distinctBy, remember } from "../../../base/collections";
import { withoutAliases, type RecordType, type Type } from "../../../model/types";
import { basesOf } from "../bases";
import { baseNamesOf, exportKey, plainName, plainNamesOf } from "../exports";
import { enclosingRecord, memberScopes, usingKey } from "../symbols";
import { isDependent } from "../template-parameters";
import type { FunctionDeclaration, Scope } from "../unit";
import { classIdOf, instanceArguments, patternIdOf, withoutArguments } from "./type-keys";
import type { UnitCode } from "./units";

export interface Method {
  readonly declaration: FunctionDeclaration;
  /** The class that declares it. */
  readonly record: RecordType;
}

const lineages: WeakMap<RecordType, readonly RecordType[]> = new WeakMap();

export function recordOf(type: Type | undefined): RecordType | undefined {
  const bare = type && withoutAliases(type);
  return bare?.kind === "record" ? bare : undefined;
}

/** The class and its bases, nearest first. */
export function lineageOf(record: RecordType): readonly RecordType[] {
  return remember(lineages, record, () => [record, ...basesOf(record).filter((base) => base.kind === "record")]);
}

/** A template with nothing bound stands for any of its instances. */
export function derivesFrom(record: RecordType, base: RecordType): boolean {
  if (record === base) return true;
  const id = patternIdOf(base);
  const isAnyInstance = (): boolean => isPattern(base) || isPattern(record);
  return lineageOf(record).some(
    (one) => patternIdOf(one) === id && (classIdOf(one) === classIdOf(base) || isAnyInstance()),
  );
}

export function scopeOf(record: RecordType): Scope {
  return memberScopes.get(record) ?? { path: `${record.within}${record.name}::`, names: new Map(), record };
}

export function isPattern(record: RecordType): boolean {
  return isDependent(memberScopes.get(record));
}

/** Qualified, and without template arguments. */
export function qualifiedName({ within, name }: RecordType): string {
  return withoutArguments(within + name);
}

/** A path by which the unit's lowered code names the class. */
export function pathOfClass(code: UnitCode, record: RecordType): string {
  const path = `${qualifiedName(record)}${instanceArguments(record)}::`;
  code.classesByPath.set(path, record);
  return path;
}

/** The unit itself if it reads the class, and else the class's own. */
export function codeWith(code: UnitCode, record: RecordType): UnitCode {
  const { path } = record.place.source;
  return code.reads(path) ? code : code.units.homeOf(path);
}

/** Those that the class itself declares. `code` reads the class. */
export function ownMethods(code: UnitCode, record: RecordType, name: string): readonly FunctionDeclaration[] {
  const id = patternIdOf(record);
  return code.kept(`methods ${id} ${name}`, () =>
    code.unit.functionsNamed(name).filter(({ scope }) => {
      const owner = enclosingRecord(scope);
      return owner !== undefined && patternIdOf(owner) === id;
    }),
  );
}

/** Those that a call by that name chooses from: a class's own hide its bases', unless it says `using`. */
export function methodsNamed(code: UnitCode, record: RecordType, name: string): Method[] {
  const own = ownMethods(codeWith(code, record), record, name).map((declaration) => ({ declaration, record }));
  if (own.length > 0 && !scopeOf(record).names?.has(usingKey(name))) return own;
  const bases = record.bases.flatMap(({ type }) => recordOf(type) ?? []);
  return distinctBy([...own, ...bases.flatMap((base) => methodsNamed(code, base, name))], (one) => one.declaration);
}

/** The name that its constructors have. */
export function tagOf(record: RecordType): string {
  const names = plainNamesOf(record);
  return names.find((name) => scopeOf(record).names?.has(name)) ?? names[0] ?? "";
}

export function constructorsOf(code: UnitCode, record: RecordType): Method[] {
  if (record.language === "c") return [];
  const own = ownMethods(codeWith(code, record), record, tagOf(record)).map((declaration) => ({ declaration, record }));
  const bases = scopeOf(record).names?.has(usingKey(undefined)) ? record.bases : [];
  const inherited = bases.flatMap(({ type }) => recordOf(type) ?? []).flatMap((base) => constructorsOf(code, base));
  return [...own, ...inherited];
}

/** The classes and class templates that are defined in one file. */
export function classesIn(code: UnitCode, path: string): readonly RecordType[] {
  return code.kept(`classes ${path}`, () =>
    code.unit.parts.flatMap(({ records, patterns }) =>
      [...records, ...patterns].filter(({ place, name }) => place.source.path === path && !name.includes("<")),
    ),
  );
}

/** A class that is only declared in the unit. */
export function findClass(code: UnitCode, name: string): RecordType | undefined {
  const { units } = code;
  const plain = plainName(name);
  for (const { path } of units.definersNear([exportKey("class", plain)], code.root)) {
    const found = classesIn(units.homeOf(path), path).find(
      (record) => plainNamesOf(record).includes(plain) && !isPattern(record) && !scopeOf(record).parent?.names,
    );
    if (found) return found;
  }
  return undefined;
}

function directSubclassesOf(code: UnitCode, base: RecordType): RecordType[] {
  const { units } = code;
  const names = plainNamesOf(base);
  const { path: home } = base.place.source;
  return names
    .flatMap((name) => units.definersOf(exportKey("subclass", name)))
    .flatMap(({ path }) => {
      const reader = units.readingBoth(path, [home]);
      return reader ? classesIn(reader, path) : [];
    })
    .filter(
      (record) => patternIdOf(record) !== patternIdOf(base) && baseNamesOf(record).some((name) => names.includes(name)),
    )
    .filter(
      (record) => derivesFrom(record, base) || (isPattern(record) && record.bases.some(({ type }) => !recordOf(type))),
    );
}

/** Direct and indirect ones, in the whole workspace. */
export function subclassesOf(code: UnitCode, base: RecordType): readonly RecordType[] {
  const home = code.units.homeOf(base.place.source.path);
  return home.cell(`subclasses ${classIdOf(base)}`, () => {
    const found = new Map([[patternIdOf(base), base]]);
    for (const record of found.values()) {
      for (const subclass of directSubclassesOf(home, record)) {
        if (!found.has(patternIdOf(subclass))) found.set(patternIdOf(subclass), subclass);
      }
    }
    return [...found.values()].slice(1);
  });
}
