// The instances that a program asks for outright, and the overriders of a virtual method.
import { distinctBy } from "../../../base/collections";
import type { RecordType } from "../../../model/types";
import { Cursor } from "../cursor";
import { exportKey, instantiatedName } from "../exports";
import { findFunction, qualifierStart, readParameters } from "../functions";
import { declared, settled, settledArguments, writtenType } from "../lower/types";
import { readName } from "../names";
import { innerScope } from "../symbols";
import { readTemplateArguments } from "../templates";
import type { ExplicitInstantiation, FunctionDeclaration } from "../unit";
import { callableOf, isSameSignature, likeness, shapeOf, type CCallable, type Instance } from "./callables";
import { codeWith, isPattern, lineageOf, ownMethods, recordOf, subclassesOf, tagOf } from "./classes";
import { instantiate } from "./instantiation";
import { patternIdOf } from "./type-keys";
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

function functionInstance(
  code: UnitCode,
  { tokens, scope }: ExplicitInstantiation,
  pattern: Instance,
): Instance | undefined {
  const shape = findFunction(tokens, { isCpp: true, isDevice: false });
  if (!shape) return undefined;
  const cursor = new Cursor(tokens);
  cursor.index = qualifierStart(tokens, shape.nameIndex);
  const written = readName(cursor, true)?.parts.at(-1)?.args ?? [];
  const call = code.unit.ask(
    (reading) => ({
      typeArguments: settledArguments(reading, readTemplateArguments(reading, written, scope)),
      args: readParameters(reading, tokens.slice(shape.open + 1, shape.close), innerScope(scope)).map(({ type }) => ({
        type: declared(settled(reading, type)).type,
        isLocation: true,
        isNull: false,
      })),
    }),
    () => undefined,
  );
  const deduction = call && instantiate(code, pattern, call.args, call.typeArguments);
  const isMeant = deduction?.succeeds && shapeOf(code, deduction.instance).parameters.length === call?.args.length;
  return isMeant ? deduction.instance : undefined;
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
      : instantiationsOf(origin, declaration.name, home).flatMap(([code, instantiation]) => {
          const instance = functionInstance(code, instantiation, { declaration, record });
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
