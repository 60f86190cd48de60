// The functions that may call one. Each kind of call leaves its own tokens: a name, a class that is made, or an object.
import { limitGap, type Limit } from "../../../base/budget";
import { programLimits } from "../../../base/limits/program";
import { extensionOf } from "../../../base/paths";
import { textAt } from "../../../base/source";
import { innermostElement, withoutAliases, type RecordType, type Type } from "../../../model/types";
import { isReference, referenceBehind } from "../complete";
import { cExtensions } from "../extensions";
import { plainName, plainNamesOf } from "../exports";
import { enclosingRecord, memberScopes, usingKey } from "../symbols";
import { readTemplateArguments } from "../templates";
import type { FunctionDeclaration } from "../unit";
import { callableOf, implicitConstructorOf, type CCallable } from "./callables";
import { firstDeclarationOf, homeOf, shapeOfBound } from "./signatures";
import { classesIn, codeWith, constructorsOf, derivesFrom, lineageOf, ownMethods, subclassesOf } from "./classes";
import { mayBeMemberOf } from "./receivers";
import { readersSeeing, search, union, type Found, type Mention } from "./search";
import { classIdOf, patternIdOf } from "./type-keys";
import type { UnitCode } from "./units";
import { flagsOf, use } from "./uses";

/** All that the class has, or else the one that the compiler writes. */
export function allConstructors(from: UnitCode, record: RecordType): CCallable[] {
  const code = codeWith(from, record);
  const own = constructorsOf(code, record).filter((one) => one.record === record);
  const written = own.filter(
    ({ declaration }) => !/^(?:default|delete)$/.test(code.unit.tokensOf(declaration.head).at(-1)?.text ?? ""),
  );
  const callables = written.map((one) => callableOf(code, one));
  return written.length < own.length || own.length === 0
    ? [...callables, implicitConstructorOf(code, record)]
    : callables;
}

function callersOfFunction(code: UnitCode, callable: CCallable, fileLimit: Limit): Found {
  const { units } = code;
  const { name, declaration, patternId } = callable;
  const { place } = declaration ?? callable;
  const isLocal = declaration?.isStatic === true || declaration?.templateHeads !== undefined;
  const means = (reader: UnitCode): boolean => {
    const namesakes = reader.unit.functionsNamed(name).filter(({ scope }) => !enclosingRecord(scope));
    return (
      namesakes.length === 0 ||
      namesakes.some((one) => callableOf(reader, firstDeclarationOf(reader, one)).patternId === patternId)
    );
  };
  const found = search(units, {
    names: [name],
    fileLimit,
    seeing: isLocal ? [place.source.path] : undefined,
    accepts: ({ code: reader, uses: { flags } }) => {
      const bare = (flags.get(name) ?? 0) | (flags.get(`::${name}`) ?? 0);
      const isDeclared = reader.unit.functionsNamed(name).length > 0;
      return (isDeclared ? bare : bare & use.called) !== 0 && means(reader);
    },
  });
  if (found.callables.length > 0 || isLocal) return found;
  const sources = units.workspace
    .filesWithIdentifier(name)
    .filter((path) => !cExtensions.header.some((one) => one === extensionOf(path)));
  return { ...found, isMentioned: sources.length > 1 };
}

function homesOf(records: readonly RecordType[]): string[] {
  return [...new Set(records.map(({ place }) => place.source.path))];
}

function callersOfMethod(code: UnitCode, { name, isVirtual }: CCallable, record: RecordType, fileLimit: Limit): Found {
  const declaring = isVirtual
    ? lineageOf(record).filter((base) => ownMethods(codeWith(code, base), base, name).length > 0)
    : [record];
  // A class template may derive from its parameter, and a nested class sees the static methods around it.
  const isInside = ({ record: own }: Mention): boolean => {
    for (let scope = own && memberScopes.get(own); scope; scope = scope.parent) {
      const around = scope.record;
      if (
        around &&
        (declaring.some((base) => derivesFrom(around, base)) ||
          around.bases.some(({ type }) => type.kind === "unknown"))
      )
        return true;
    }
    return false;
  };
  return search(code.units, {
    names: [name],
    fileLimit,
    seeing: homesOf(declaring),
    accepts: (mention) => {
      const { flags } = mention.uses;
      return (
        (((flags.get(`.${name}`) ?? 0) & use.called) !== 0 && mayBeMemberOf(mention, name, declaring)) ||
        flags.has(`::${name}`) ||
        (flags.has(name) && isInside(mention))
      );
    },
  });
}

/** How a declared type involves the class, going by its names. */
function involvement(code: UnitCode, written: Type, names: readonly string[]): "value" | "indirect" | undefined {
  const element = innermostElement(written);
  const type = element.kind === "unknown" ? (referenceBehind(element) ?? element) : element;
  if (type.kind === "pointer") return involvement(code, type.to, names) && "indirect";
  if ("name" in type && names.includes(plainName(type.name))) return "value";
  const tokens = isReference(type) ? type.written.parts.at(-1)?.args : undefined;
  const args =
    tokens && isReference(type)
      ? code.unit.ask(
          (reading) => readTemplateArguments(reading, tokens, type.scope),
          () => [],
        )
      : "args" in type
        ? type.args
        : [];
  return args?.some((one) => typeof one === "object" && involvement(code, one, names)) ? "indirect" : undefined;
}

interface Holders {
  /** The class's own, and those of its typedefs. */
  readonly typeNames: readonly string[];
  /** The members and globals that hold or point at one. */
  readonly variableNames: readonly string[];
  /** The classes with a member of that class. */
  readonly containing: readonly RecordType[];
  readonly globals: readonly string[];
}

/** All that name the class must be read to find its holders. A class that far code uses widely is no wrapper of OpenCL. */
function gapIfCommon({ units: { workspace } }: UnitCode, record: RecordType, fileLimit: Limit): Found | undefined {
  const { path: home } = record.place.source;
  const paths = plainNamesOf(record)
    .flatMap((name) => workspace.filesWithIdentifier(name))
    .filter((path) => workspace.units.mayInclude(path, home));
  const far = paths.filter((path) => workspace.units.isPutOff(path));
  const passed =
    paths.length > fileLimit.most ? fileLimit : far.length > programLimits.farFiles.most && programLimits.farFiles;
  return passed ? { callables: [], gap: limitGap(passed) } : undefined;
}

/** The same for all instances of a template, whose constructors and operators may be thousands. */
function holdersOf(code: UnitCode, record: RecordType): Holders {
  return code.cell(`holders ${patternIdOf(record)} ${plainNamesOf(record).join()}`, () => findHolders(code, record));
}

function findHolders(code: UnitCode, record: RecordType): Holders {
  const { units } = code;
  const names = plainNamesOf(record);
  const readers = (path: string): readonly UnitCode[] => readersSeeing(units, path, homesOf([record]));
  const [typeNames, variableNames, containing, globals] = [
    new Set(names),
    new Set<string>(),
    new Set<RecordType>(),
    new Set<string>(),
  ];
  for (const name of typeNames) {
    for (const path of units.workspace.filesWithIdentifier(name)) {
      for (const reader of readers(path)) {
        for (const { aliases, variables } of reader.unit.parts) {
          for (const alias of aliases)
            if (alias.place?.source.path === path && involvement(reader, alias.target, names))
              typeNames.add(alias.name);
          for (const variable of variables) {
            const how = variable.place.source.path === path && involvement(reader, variable.type, names);
            if (how) (how === "value" ? globals : variableNames).add(variable.name);
          }
        }
        for (const other of classesIn(reader, path)) {
          for (const field of other.fields) {
            const how = involvement(reader, field.type, names);
            if (how) variableNames.add(field.name);
            if (how === "value" || (how && field.initializer)) containing.add(other);
          }
        }
      }
    }
  }
  return {
    typeNames: [...typeNames],
    variableNames: [...variableNames, ...globals],
    containing: [...containing],
    globals: [...globals],
  };
}

function callersOfConstructor(code: UnitCode, record: RecordType, fileLimit: Limit): Found {
  const tooCommon = gapIfCommon(code, record, fileLimit);
  if (tooCommon) return tooCommon;
  const { typeNames, variableNames, containing, globals } = holdersOf(code, record);
  const subclasses = subclassesOf(code, record).filter(({ bases }) =>
    bases.some(
      ({ type }) =>
        withoutAliases(type).kind !== "record" ||
        plainNamesOf(record).includes(plainName((withoutAliases(type) as RecordType).name)),
    ),
  );
  const inheriting = subclasses.filter((one) => memberScopes.get(one)?.names?.has(usingKey(undefined)));
  const makers = search(code.units, {
    names: [...typeNames, ...variableNames],
    fileLimit,
    seeing: homesOf([record]),
    accepts: ({ uses, item }) =>
      (item.kind === "variable" && globals.includes(item.name)) ||
      typeNames.some((name) => flagsOf(uses, name) & use.constructed) ||
      variableNames.some((name) => flagsOf(uses, name) & use.emplaced),
  });
  const callables = [...subclasses, ...containing].flatMap((other) => allConstructors(code, other));
  return union([makers, { callables }, ...inheriting.map((one) => callersOfConstructor(code, one, fileLimit))]);
}

/** The names of the functions whose result is, holds or points at one of those types. A subscript goes by its objects. */
function functionsGiving({ units }: UnitCode, record: RecordType, typeNames: readonly string[]): string[] {
  const paths = new Set(typeNames.flatMap((name) => units.workspace.filesWithIdentifier(name)));
  const readers = (path: string): readonly UnitCode[] => readersSeeing(units, path, homesOf([record]));
  const gives = (reader: UnitCode, declaration: FunctionDeclaration): boolean => {
    const head = textAt(declaration.head.place);
    if (!typeNames.some((name) => head.includes(name)) || /^operator(?!\[])/.test(declaration.name)) return false;
    const { record: owner } = homeOf(reader, declaration);
    // The class's own methods give back the object that they were called on.
    return (
      !(owner && derivesFrom(owner, record)) &&
      involvement(reader, shapeOfBound(reader, declaration).returns, typeNames) !== undefined
    );
  };
  const namesOf = (reader: UnitCode, declaration: FunctionDeclaration): readonly string[] => {
    if (declaration.name !== "operator[]") return [declaration.name];
    const { record: owner } = homeOf(reader, declaration);
    // A container gives objects that were made elsewhere. Only a class's own proxy is met nowhere else.
    if (!owner || record.place.source !== owner.place.source) return [];
    const holders = holdersOf(reader, owner);
    return [...holders.typeNames, ...holders.variableNames];
  };
  return [...paths].flatMap((path) =>
    readers(path).flatMap((reader) =>
      reader.unit.parts
        .flatMap(({ functions, prototypes }) =>
          [...functions, ...prototypes].filter(({ place }) => place.source.path === path),
        )
        .flatMap((declaration) => (gives(reader, declaration) ? namesOf(reader, declaration) : [])),
    ),
  );
}

/** An operator has no name at its call, so a function counts if it has such an object and the sign. A conversion has none. */
function callersOfOperator(code: UnitCode, record: RecordType, operator: string, fileLimit: Limit): Found {
  const tooCommon = gapIfCommon(code, record, fileLimit);
  if (tooCommon) return tooCommon;
  const holders = [record, ...subclassesOf(code, record)].map((one) => holdersOf(code, one));
  const typeNames = holders.flatMap((one) => one.typeNames);
  const givers = code.cell(`givers ${classIdOf(record)} ${typeNames.join()}`, () =>
    functionsGiving(code, record, typeNames),
  );
  const variableNames = [...new Set([...holders.flatMap((one) => one.variableNames), ...givers])];
  const names = [...new Set([...typeNames, ...variableNames])];
  const mayApply = ({ uses, record: own }: Mention): boolean => {
    if (operator !== "()") return operator === "[]" || operator === "" || uses.flags.has(operator);
    if (own && derivesFrom(own, record)) return true;
    const isOfClass = (type: string): boolean => type === "auto" || typeNames.includes(plainName(type));
    const locals = [...uses.typeNames].flatMap(([name, types]) => (types.some(isOfClass) ? name : []));
    // One that is handed on may be called by a template or a library.
    const handed = typeNames.some((name) => flagsOf(uses, name) & use.passed);
    return handed || [...locals, ...variableNames].some((name) => flagsOf(uses, name) & (use.invoked | use.passed));
  };
  return search(code.units, {
    names,
    fileLimit,
    seeing: homesOf([record]),
    accepts: (mention) =>
      (names.some((name) => flagsOf(mention.uses, name) !== 0) ||
        (mention.record !== undefined && derivesFrom(mention.record, record))) &&
      mayApply(mention),
  });
}

/** The class that a free operator is for. */
function operandClassOf({ parameters }: CCallable): RecordType | undefined {
  return parameters.flatMap(({ type }) =>
    type && withoutAliases(type).kind === "record" ? (withoutAliases(type) as RecordType) : [],
  )[0];
}

export function callersOf(code: UnitCode, callable: CCallable, fileLimit: Limit = programLimits.searchedFiles): Found {
  const { record, variable, isConstructor, name } = callable;
  if (variable || name.startsWith("~")) return { callables: [] };
  if (record && isConstructor) return callersOfConstructor(code, record, fileLimit);
  const operand = /^operator\W/.test(name) ? (record ?? operandClassOf(callable)) : undefined;
  if (operand)
    return callersOfOperator(
      code,
      operand,
      name.startsWith("operator ") ? "" : name.slice("operator".length),
      fileLimit,
    );
  return record ? callersOfMethod(code, callable, record, fileLimit) : callersOfFunction(code, callable, fileLimit);
}
