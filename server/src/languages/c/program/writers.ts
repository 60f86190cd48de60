// The functions that may store in a member or a global. A number is only written where it is assigned or passed by
// reference. Anything else may be a handle or hold one, so it also counts where it is handed on.
import { programLimits, programThresholds } from "../../../base/limits/program";
import type { Holder } from "../../../model/program";
import { innermostElement, withoutAliases, type RecordType, type Type } from "../../../model/types";
import { memberOf } from "../body/members";
import { plainNamesOf } from "../exports";
import { needsConstruction } from "../lower/procedures";
import { declared } from "../lower/types";
import { callableOf, implicitConstructorOf, initializerOf, type CCallable } from "./callables";
import { firstDeclarationOf, shapeOf } from "./signatures";
import { allConstructors } from "./callers";
import { derivesFrom, isPattern, lineageOf, recordOf } from "./classes";
import { findVariable, globalOf, variablesNamed, type CGlobal } from "./globals";
import { mayBeMemberOf } from "./receivers";
import { search, union, type Found, type Mention } from "./search";
import { patternIdOf } from "./type-keys";
import type { ProgramUnits, UnitCode } from "./units";
import { use } from "./uses";

const whereWritersLie = { fileLimit: programLimits.writerFiles, skipsOtherApis: true } as const;

const writingLibraryFunction = /^(?:swap|tie|ref|getline|exchange)$/;

/** Whether some function of that name can write through a parameter of that kind. */
function mayWrite(code: UnitCode, callee: string, through: "reference" | "pointer"): boolean {
  return code.kept(`writes ${callee} ${through}`, () => {
    const functions = code.unit.functionsNamed(callee);
    if (functions.length === 0) return through === "pointer" || writingLibraryFunction.test(callee);
    return functions.some((one) =>
      shapeOf(code, firstDeclarationOf(code, one)).parameters.some(({ type, isReadOnly }) => {
        const isIndirect = through === "pointer" ? withoutAliases(type).kind === "pointer" : declared(type).isReference;
        return isIndirect && !isReadOnly;
      }),
    );
  });
}

function isPlainValue(type: Type | undefined): boolean {
  const element = type && innermostElement(type);
  return (
    element?.kind === "scalar" ||
    element?.kind === "enum" ||
    (element?.kind === "library" && (element.role === "numbers" || element.name === "std::string"))
  );
}

function isHandle(type: Type): boolean {
  const element = innermostElement(type);
  return element.kind === "library" && element.role === "handle";
}

/** `keys` are the spellings that may mean the holder. `isValue` says that a copy of it can change nothing. */
function writes({ code, uses }: Mention, keys: readonly string[], type: Type | undefined, isValue: boolean): boolean {
  const flags = keys.reduce((all, key) => all | (uses.flags.get(key) ?? 0), 0);
  if (flags & (use.stored | use.changed)) return true;
  if (!isValue) return (flags & (use.passed | use.copied)) !== 0;
  const through = type && withoutAliases(type).kind === "array" ? "pointer" : "reference";
  return keys.some((key) => uses.callees.get(key)?.some((callee) => mayWrite(code, callee, through)));
}

/** A method of a class template is run for the instance that was asked about. */
function forInstance(units: ProgramUnits, callable: CCallable, owner: RecordType): CCallable {
  const { declaration, record: pattern } = callable;
  const record =
    pattern && isPattern(pattern)
      ? lineageOf(owner).find((one) => patternIdOf(one) === patternIdOf(pattern))
      : undefined;
  if (!record) return callable;
  const code = units.codeOf(callable.root);
  return declaration ? callableOf(code, { declaration, record }) : implicitConstructorOf(code, record);
}

function writersOfField(units: ProgramUnits, name: string, owner: RecordType | undefined): Found {
  const { field, record } = memberOf(owner, name);
  if (!owner || !field || !record) {
    const accepts = (mention: Mention): boolean =>
      writes(
        mention,
        [`.${name}`, ...(mention.record && memberOf(mention.record, name).field ? [name] : [])],
        undefined,
        false,
      );
    return search(units, { names: [name], ...whereWritersLie, accepts });
  }
  const { path } = record.place.source;
  const isInside = ({ record: own }: Mention): boolean =>
    own !== undefined && (derivesFrom(own, record) || own.bases.some(({ type }) => type.kind === "unknown"));
  const { numberWriters } = programThresholds;
  const enough = withoutAliases(field.type).kind === "scalar" ? numberWriters.most + 1 : undefined;
  const typeNames = record.hasConstructor ? [] : plainNamesOf(record);
  const isListed = ({ uses, item }: Mention): boolean =>
    item.kind === "variable"
      ? item.initializer !== undefined &&
        patternIdOf(recordOf(innermostElement(item.type)) ?? owner) === patternIdOf(record) &&
        innermostElement(item.type).kind === "record"
      : typeNames.some((one) => ((uses.flags.get(one) ?? 0) | (uses.flags.get(`::${one}`) ?? 0)) & use.listed);
  const found = search(units, {
    names: [name, ...typeNames],
    enough,
    ...whereWritersLie,
    seeing: [path],
    accepts: (mention) => {
      const isOwn = isInside(mention);
      // A member initialiser looks like a call.
      const isInitialised = isOwn && mention.uses.flags.has(name) && plainNamesOf(record).includes(mention.item.name);
      const writesAs = (...keys: string[]): boolean => writes(mention, keys, field.type, isPlainValue(field.type));
      if (isInitialised || isListed(mention) || (isOwn && writesAs(name, `::${name}`))) return true;
      return writesAs(`.${name}`) && mayBeMemberOf(mention, name, [record]);
    },
  });
  if (found.callables.length === enough) {
    const reason = `\`${name}\` is assigned in more than ${numberWriters.most} functions`;
    return { callables: [], gap: { cause: "untraced-call", reason, place: field.place } };
  }
  const isMadeUnnamed =
    field.initializer !== undefined || (recordOf(field.type) !== undefined && needsConstruction(field.type));
  const { callables, gap } = union([
    found,
    { callables: isMadeUnnamed ? allConstructors(units.homeOf(path), record) : [] },
  ]);
  return { callables: callables.map((one) => forInstance(units, one, owner)), gap };
}

/** Those other than its initialiser. */
function assignersOf(units: ProgramUnits, global: CGlobal, isValue: boolean, enough?: number): Found {
  const { name, place, declaration, type, id } = global;
  const { record } = declaration.scope;
  const means = (code: UnitCode): boolean =>
    variablesNamed(code, name).length === 0 ||
    record !== undefined ||
    variablesNamed(code, name).some((one) => !one.scope.names && globalOf(code, one).id === id);
  return search(units, {
    names: [name],
    enough,
    ...whereWritersLie,
    seeing: declaration.isStatic ? [place.source.path] : undefined,
    accepts: (mention) => {
      const isInside = !record || (mention.record !== undefined && derivesFrom(mention.record, record));
      const keys = [`::${name}`, ...(isInside ? [name] : []), ...(record ? [`.${name}`] : [])];
      return (
        writes(mention, keys, type, isValue) &&
        means(mention.code) &&
        (record !== undefined || variablesNamed(mention.code, name).length > 0 || declaresExtern(mention))
      );
    },
  });
}

/** An object with a constructor of its own is taken to have methods that change it. */
export function mayChange(units: ProgramUnits, global: CGlobal): boolean {
  if (recordOf(global.type)?.hasConstructor) return true;
  // Rows that have room for a handle are filled through a pointer that walks them.
  const holdsHandle = recordOf(global.type && innermostElement(global.type))?.fields.some(({ type }) => isHandle(type));
  const { callables, gap } = assignersOf(units, global, !holdsHandle, 1);
  return callables.length > 0 || gap !== undefined;
}

/** A block may declare a global for itself. */
function declaresExtern({ uses }: Mention): boolean {
  return uses.flags.has("extern");
}

function writersOfGlobal(units: ProgramUnits, global: CGlobal): Found {
  if (global.within) return { callables: [global.within] };
  const definition = findVariable(units.codeOf(global.root), global.declaration);
  const isInitialised =
    definition &&
    (definition.variable.initializer !== undefined ||
      (global.type && recordOf(global.type) && needsConstruction(global.type)));
  const callables = isInitialised ? [initializerOf(definition.code, definition.variable)] : [];
  return union([{ callables }, assignersOf(units, global, isPlainValue(global.type))]);
}

export function writersOf(units: ProgramUnits, holder: Holder): Found {
  // A lane of a vector or a part of a pair is written through whatever holds the whole.
  if (holder.kind === "field" && holder.owner && withoutAliases(holder.owner).kind === "library")
    return { callables: [] };
  return holder.kind === "global"
    ? writersOfGlobal(units, holder.global as CGlobal)
    : writersOfField(units, holder.name, recordOf(holder.owner));
}
