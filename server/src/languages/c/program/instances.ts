// The instances that a program asks for outright or defines itself, and the overriders of a virtual method.
import { distinctBy } from "../../../base/collections";
import type { ArgumentType } from "../../../model/program";
import type { RecordType, TemplateArgument } from "../../../model/types";
import { Cursor } from "../cursor";
import { exportKey, instantiatedName } from "../exports";
import { findFunction, qualifierStart, readParameters } from "../functions";
import { declared, settled, settledArguments, writtenType } from "../lower/types";
import { readName } from "../names";
import type { Token } from "../preprocess/token";
import type { Reading } from "../reading";
import { innerScope } from "../symbols";
import { readTemplateArguments } from "../templates";
import type { ExplicitInstantiation, FunctionDeclaration, Scope } from "../unit";
import { callableOf, type CCallable } from "./callables";
import {
  firstDeclarationOf,
  isSameSignature,
  likeness,
  namesakesOf,
  ownHead,
  shapeOf,
  type Instance,
} from "./signatures";
import { codeWith, isPattern, lineageOf, ownMethods, recordOf, scopeOf, subclassesOf, tagOf } from "./classes";
import { instantiate } from "./instantiation";
import { patternIdOf, typeKey } from "./type-keys";
import type { UnitCode } from "./units";

function instantiationsOf({ units }: UnitCode, name: string, home: string): [UnitCode, ExplicitInstantiation][] {
  const readers = units.definersOf(exportKey("instance", name)).map(({ root }) => units.codeOf(root));
  return readers
    .filter((code) => code.reads(home))
    .flatMap((code) =>
      code.unit.parts.flatMap(({ instantiations }) =>
        instantiations
          .filter((one) => instantiatedName(one) === name)
          .map((one): [UnitCode, ExplicitInstantiation] => [code, one]),
      ),
    );
}

/** What a declaration that has no parameters of a template spells out: `void Stack<int>::push<char>(char *)`. */
interface Spelt {
  readonly record?: RecordType;
  readonly typeArguments: readonly TemplateArgument[];
  readonly args: readonly ArgumentType[];
}

function readSpelt(reading: Reading, tokens: readonly Token[], outer: Scope): Spelt | undefined {
  const shape = findFunction(tokens, reading);
  if (!shape) return undefined;
  const cursor = new Cursor(tokens);
  const start = (cursor.index = qualifierStart(tokens, shape.nameIndex));
  const written = readName(cursor, true)?.parts.at(-1)?.args ?? [];
  const record =
    start < shape.nameIndex
      ? recordOf(writtenType(reading, tokens.slice(start, shape.nameIndex - 1), outer))
      : undefined;
  const parameters = readParameters(
    reading,
    tokens.slice(shape.open + 1, shape.close),
    innerScope(record ? scopeOf(record) : outer),
  );
  return {
    record,
    typeArguments: settledArguments(reading, readTemplateArguments(reading, written, outer)),
    args: parameters.map(({ type }) => ({
      type: declared(settled(reading, type)).type,
      isLocation: true,
      isNull: false,
    })),
  };
}

function instanceFor(
  code: UnitCode,
  { record, args, typeArguments }: Spelt,
  declaration: FunctionDeclaration,
): Instance | undefined {
  const { instance, succeeds } = instantiate(code, { declaration, record }, args, typeArguments);
  const types = shapeOf(code, instance).parameters.map(({ type }) => declared(type).type ?? type);
  const isMeant =
    succeeds &&
    types.length === args.length &&
    types.every((type, index) => typeKey(type) === typeKey(args[index]?.type ?? type));
  return isMeant ? instance : undefined;
}

function speltIn({ unit }: UnitCode, tokens: readonly Token[], scope: Scope): Spelt | undefined {
  return unit.ask(
    (reading) => readSpelt(reading, tokens, scope),
    () => undefined,
  );
}

/** The instance that an explicit specialisation defines. */
export function specialisedBy(code: UnitCode, definition: FunctionDeclaration): Instance | undefined {
  const spelt = speltIn(code, code.unit.tokensOf(definition.head), definition.scope);
  if (!spelt) return undefined;
  const all = spelt.record
    ? ownMethods(code, spelt.record, definition.name)
    : namesakesOf(code, definition).filter(ownHead);
  const instances = all.flatMap(
    (one) => instanceFor(code, spelt, spelt.record ? one : firstDeclarationOf(code, one).declaration) ?? [],
  );
  return instances.find(({ bindings }) => bindings) ?? instances[0];
}

export function instancesOf(origin: UnitCode, { declaration, record }: CCallable): CCallable[] {
  if (!declaration) return [];
  const home = declaration.place.source.path;
  const found =
    record && isPattern(record)
      ? instantiationsOf(origin, tagOf(record), home).flatMap(([code, { tokens, scope }]) => {
          const instance = recordOf(
            code.unit.ask(
              (reading) => writtenType(reading, tokens.slice(1), scope),
              () => undefined,
            ),
          );
          return instance && patternIdOf(instance) === patternIdOf(record)
            ? callableOf(code, { declaration, record: instance })
            : [];
        })
      : instantiationsOf(origin, declaration.name, home).flatMap(([code, { tokens, scope }]) => {
          const spelt = speltIn(code, tokens, scope);
          const instance = spelt && instanceFor(code, spelt, declaration);
          return instance ? callableOf(code, instance) : [];
        });
  return distinctBy(found, ({ id }) => id);
}

/** What a call of the method on an object of just that class runs. */
function finalOverrider(origin: UnitCode, method: Instance, record: RecordType): CCallable | undefined {
  const shape = shapeOf(origin, method);
  for (const base of lineageOf(record)) {
    const code = codeWith(origin, base);
    const shapeOfOwn = (declaration: FunctionDeclaration): ReturnType<typeof shapeOf> =>
      shapeOf(code, { declaration, record: base });
    const namesakes = ownMethods(code, base, method.declaration.name).filter(
      (one) => likeness(shape, shapeOfOwn(one)) >= 0,
    );
    // An unread or unbound type may spell one parameter in two ways.
    const declaration =
      namesakes.find((one) => isSameSignature(shape, shapeOfOwn(one))) ??
      namesakes.find((one) => shapeOfOwn(one).specifiers.has("override") && namesakes.length === 1) ??
      (isPattern(base) ? namesakes[0] : undefined);
    if (declaration)
      return shapeOfOwn(declaration).specifiers.has("0") ? undefined : callableOf(code, { declaration, record: base });
  }
  return undefined;
}

export function overridersOf(origin: UnitCode, method: Instance, receiver: RecordType): CCallable[] {
  const all = [receiver, ...subclassesOf(origin, receiver)].flatMap(
    (record) => finalOverrider(origin, method, record) ?? [],
  );
  return distinctBy(all, ({ id }) => id);
}
