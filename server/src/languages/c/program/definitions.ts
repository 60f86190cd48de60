// Finds the body of a callable, in its own unit or else in the nearest that defines it, and binds its templates.
import { anchorKey } from "../../../base/anchors";
import { best } from "../../../base/collections";
import type { RecordType } from "../../../model/types";
import { Cursor } from "../cursor";
import { matchLists } from "../deduction";
import { findFunction, qualifierStart } from "../functions";
import { settledArguments } from "../lower/types";
import { readName, type Name } from "../names";
import type { Reading } from "../reading";
import { enclosingRecord, namespaceScope } from "../symbols";
import { bind, placeholderFor, type Binding, type TemplateParameter } from "../template-parameters";
import { instanceOf, readTemplateArguments, type TemplateInstance } from "../templates";
import type { FunctionDeclaration, Scope } from "../unit";
import { definersOf } from "./callables";
import {
  firstDeclarationOf,
  homeOf,
  isSameSignature,
  isSpecialisation,
  keyOf,
  likeness,
  ownHead,
  shapeOf,
  shapeOfBound,
  type Instance,
} from "./signatures";
import { qualifiedName, scopeOf } from "./classes";
import { instanceArguments, patternIdOf } from "./type-keys";
import type { UnitCode } from "./units";

export interface Definition {
  readonly code: UnitCode;
  /** Its scope binds the parameters of its templates. */
  readonly declaration: FunctionDeclaration;
}

function bound(
  reading: Reading,
  head: readonly TemplateParameter[],
  bindings: readonly Binding[] | undefined,
  outer: Scope,
): Scope {
  return bind(
    reading,
    head,
    head.map((parameter, index) => bindings?.[index] ?? placeholderFor(parameter)),
    outer,
  ).scope;
}

/** The class itself, or one that it is nested in. */
function nearestInstance(record: RecordType | undefined): TemplateInstance | undefined {
  return record && (instanceOf(record) ?? nearestInstance(enclosingRecord(scopeOf(record).parent)));
}

/** A definition has parameter names of its own, which take the instance's arguments by their position. */
function rebound(code: UnitCode, definition: FunctionDeclaration, instance: Instance): FunctionDeclaration {
  const { declaration, record, bindings } = instance;
  const heads = definition.templateHeads ?? [];
  if (heads.length === 0 && (!record || instanceArguments(record) === "")) return definition;
  const own = ownHead(declaration) && heads.at(-1);
  const outer = record ? scopeOf(record) : namespaceScope(homeOf(code, definition).path);
  const read = (reading: Reading): Scope => {
    const [ofClass] = own ? heads.slice(0, -1) : heads;
    const inClass = ofClass && record ? bound(reading, ofClass, nearestInstance(record)?.bindings, outer) : outer;
    return own ? bound(reading, own, bindings, inClass) : inClass;
  };
  return { ...definition, qualifier: undefined, scope: code.unit.ask(read, () => outer) };
}

function writtenName(code: UnitCode, declaration: FunctionDeclaration): Name | undefined {
  const cursor = new Cursor(code.unit.tokensOf(declaration.head));
  cursor.index = qualifierStart(
    cursor.tokens,
    findFunction(cursor.tokens, { isCpp: true, isDevice: false })?.nameIndex ?? 0,
  );
  return readName(cursor, true);
}

/** Whether an explicit specialisation is for these arguments, as far as it spells them out. */
function specialises(code: UnitCode, definition: FunctionDeclaration, { record, bindings = [] }: Instance): boolean {
  const parts = writtenName(code, definition)?.parts ?? [];
  const actual = [(record && instanceOf(record)?.args) ?? [], bindings.flat()];
  return [parts.at(-2)?.args, parts.at(-1)?.args].every((tokens, index) => {
    const test = (reading: Reading): boolean => {
      const written = settledArguments(reading, readTemplateArguments(reading, tokens ?? [], definition.scope));
      const given = actual[index] ?? [];
      return written.length <= given.length && matchLists(written, given, undefined, reading) === true;
    };
    return code.unit.ask(test, () => false);
  });
}

function belongsTo(code: UnitCode, other: FunctionDeclaration, { record }: Instance, path: string): boolean {
  const home = homeOf(code, other);
  if (!record || !home.record) return !record && !home.record && home.path === path;
  if (patternIdOf(home.record) === patternIdOf(record)) return true;
  // The qualifier of a specialisation's method leads only to the primary template.
  return (
    !enclosingRecord(other.scope) &&
    instanceOf(record) !== undefined &&
    qualifiedName(home.record) === qualifiedName(record)
  );
}

/** `origin` has the first declaration. */
function definitionIn(
  code: UnitCode,
  origin: UnitCode,
  instance: Instance,
  wantsSpecialisation: boolean,
): Definition | undefined {
  const { declaration } = instance;
  const { path } = homeOf(origin, declaration);
  const isC = code.unit.language === "c" || origin.unit.language === "c";
  const all = code.unit
    .functionsNamed(declaration.name)
    .filter(
      (other) =>
        other.body &&
        isSpecialisation(other) === wantsSpecialisation &&
        (code === origin || !other.isStatic || instance.record),
    )
    .filter((other) => belongsTo(code, other, instance, path));
  const own = all.find((other) => keyOf(other) === keyOf(declaration));
  if (own || (isC && all[0])) return { code, declaration: rebound(code, own ?? all[0] ?? declaration, instance) };
  const shape = shapeOf(origin, instance);
  const candidates = all.flatMap((other) => {
    const first = wantsSpecialisation ? undefined : firstDeclarationOf(code, other).declaration;
    const isItsOwn = first !== undefined && keyOf(first) === keyOf(declaration);
    if (
      wantsSpecialisation
        ? !specialises(code, other, instance)
        : !isItsOwn && instance.record && !instanceOf(instance.record)
    )
      return [];
    if (
      enclosingRecord(other.scope) ||
      (!wantsSpecialisation && !instance.record && !other.templateHeads !== !declaration.templateHeads)
    )
      return [];
    const definition = rebound(code, other, instance);
    const its = shapeOfBound(code, definition);
    // With the arguments bound, a definition must be for just these types, unless it is known to be this function's.
    const score = isItsOwn ? likeness(shape, its) + 1000 : isSameSignature(shape, its) ? likeness(shape, its) : -1;
    return score < 0 ? [] : { definition, score };
  });
  const [chosen] = best(candidates, ({ score }) => score);
  return chosen && { code, declaration: chosen.definition };
}

export function findDefinition(origin: UnitCode, instance: Instance): Definition | undefined {
  const { declaration, record, bindings } = instance;
  const { units } = origin;
  const isInstance = bindings !== undefined || (record !== undefined && instanceOf(record) !== undefined);
  const search = (code: UnitCode): Definition | undefined =>
    (isInstance || isSpecialisation(declaration) ? definitionIn(code, origin, instance, true) : undefined) ??
    definitionIn(code, origin, instance, false);
  const here = search(origin);
  if (declaration.isStatic && !record) return here;
  // A specialisation that the unit only declares comes before the template's own body.
  const isSpecialisedElsewhere =
    isInstance && origin.unit.functionsNamed(declaration.name).some((other) => isSpecialisation(other) && !other.body);
  if (here && !isSpecialisedElsewhere) return here;
  const { path: home } = declaration.place.source;
  const definers = definersOf(origin, instance).map(({ root }) => units.codeOf(root));
  // Of many programs with the same names, the one that shares the declaration is meant.
  const sharing = definers.filter((code) => code.reads(home));
  for (const code of record ? sharing : new Set([...sharing, ...definers])) {
    const found = here ? definitionIn(code, origin, instance, true) : search(code);
    if (found) return found;
  }
  return here;
}

/** The same declaration in the unit as it is now open, which may be another target's. */
export function refound(code: UnitCode, instance: Instance): Instance {
  const { name, place } = instance.declaration;
  const namesakes = code.unit.functionsNamed(name);
  if (namesakes.includes(instance.declaration)) return instance;
  const same = namesakes.find((other) => keyOf(other) === keyOf(instance.declaration));
  const inPlace = same ?? namesakes.find((other) => anchorKey(other.place) === anchorKey(place));
  // Another platform may declare it in another branch.
  const declaration = inPlace ?? namesakes.find((other) => other.scope.path === instance.declaration.scope.path);
  return declaration ? { ...instance, declaration } : instance;
}
