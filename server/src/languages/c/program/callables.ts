// The functions of C and C++ as the interpreter holds them. A callable is made from a function's first declaration, which
// gives it its id, and remembers the unit that it was found in and the arguments of its template.
import { anchorKey } from "../../../base/anchors";
import { isUnknown } from "../../../base/unknown";
import type { Callable } from "../../../model/program";
import type { RecordType } from "../../../model/types";
import { exportKey } from "../exports";
import { pathOf } from "../function-index";
import { conversionName } from "../functions";
import { parameterOf } from "../lower/lambdas";
import { declaredOrInferred } from "../lower/types";
import { type Binding } from "../template-parameters";
import type { FunctionDeclaration, VariableDeclaration } from "../unit";
import { isPattern, lineageOf, ownMethods, qualifiedName, tagOf } from "./classes";
import { instanceArguments, patternIdOf, typeIdentity, typeKey } from "./type-keys";
import type { Definer, UnitCode } from "./units";
import {
  type Instance,
  type Shape,
  keyOf,
  ownHead,
  instanceKey,
  shapeOf,
  familyOf,
  namesakesOf,
  firstDeclarationOf,
} from "./signatures";

export interface CCallable extends Callable {
  /** A unit that has the declaration. */
  readonly root: string;
  /** Equal for all instances of a template. */
  readonly patternId: string;
  /** Absent for a constructor that the compiler writes, and for a global's initialiser. */
  readonly declaration?: FunctionDeclaration;
  /** The class of any method, static or not. */
  readonly record?: RecordType;
  /** Of its own template's parameters. */
  readonly bindings?: readonly Binding[];
  /** The global that it initialises. */
  readonly variable?: VariableDeclaration;
}

export function definersOf(code: UnitCode, { declaration, record }: Instance): Definer[] {
  const { name, place } = declaration;
  const path = pathOf(declaration).slice(0, -2);
  const keys = record
    ? [exportKey("function", name, tagOf(record))]
    : [exportKey("function", name), ...(path === "" ? [] : [exportKey("function", name, path)])];
  return code.units.definersNear(keys, record ? place.source.path : code.root);
}

/**
 * A function that one file defines is known by that file, whichever header or prototype declares it. In C++ its
 * parameters tell it from its overloads.
 */
function patternIdOfFunction(code: UnitCode, instance: Instance): string {
  const { declaration, record } = instance;
  if (record || declaration.templateHeads) return keyOf(declaration);
  if (declaration.isStatic) {
    // A header may declare a static function that each of its includers defines for itself.
    const [own, overload] = namesakesOf(code, declaration).filter(({ body }) => body);
    return keyOf(own && !overload ? own : declaration);
  }
  const shape = shapeOf(code, instance);
  const isOverloaded =
    code.unit.language !== "c" &&
    !namesakesOf(code, declaration).every((other) => firstDeclarationOf(code, other).declaration === declaration);
  if (isOverloaded) return keyOf(declaration);
  const own = namesakesOf(code, declaration).find(({ body }) => body);
  const path =
    own?.place.source.path ??
    code.units.onlyCandidateFor(exportKey("function", declaration.name)) ??
    definersOf(code, instance)[0]?.path ??
    "";
  return `${path} ${familyOf(instance)} ${shape.parameters.length}`;
}

function isVirtual(code: UnitCode, { declaration, record }: Instance, shape: Shape): boolean {
  const says = ({ specifiers }: Shape): boolean => specifiers.has("virtual") || specifiers.has("override");
  if (!record || declaration.isStatic || shape.specifiers.has("final")) return false;
  return (
    says(shape) ||
    lineageOf(record)
      .slice(1)
      .some(
        (base) =>
          base.virtualFunction &&
          ownMethods(code, base, declaration.name).some((other) => {
            const inherited = shapeOf(code, { declaration: other, record: base });
            return says(inherited) && inherited.parameters.length === shape.parameters.length;
          }),
      )
  );
}

/** `instance` has a first declaration, which `code` reads. */
export function callableOf(code: UnitCode, instance: Instance): CCallable {
  const { declaration, record, bindings } = instance;
  const make = (): CCallable => {
    const shape = shapeOf(code, instance);
    const patternId = patternIdOfFunction(code, instance);
    const isConstructor = record !== undefined && declaration.name === tagOf(record);
    const result = declaredOrInferred(shape.returns);
    const isUnbound = ownHead(declaration) !== undefined && (!bindings || bindings.flat().some(isUnknown));
    return {
      id:
        patternId +
        (record ? instanceArguments(record) : "") +
        (bindings ? `<${bindings.map(typeKey).join(";")}>` : ""),
      family: familyOf(instance),
      name: declaration.name === conversionName ? `operator ${typeKey(shape.returns)}` : declaration.name,
      place: declaration.place,
      owner: declaration.isStatic ? undefined : record,
      isConstructor,
      isVirtual: isVirtual(code, instance, shape),
      isReadOnly: shape.specifiers.has("const"),
      isGeneric: isUnbound || (record !== undefined && isPattern(record)),
      takesAnyTypes: bindings?.length === shape.parameters.length,
      parameters: shape.parameters.map((parameter) => parameterOf(parameter, parameter.type)),
      returns: result.type,
      returnsReference: result.isReference,
      root: code.root,
      patternId,
      ...instance,
    };
  };
  return code.cell(`callable ${instanceKey(instance)}`, make);
}

/** The constructor that the compiler writes: it makes the bases, and stores the members' defaults. */
export function implicitConstructorOf(code: UnitCode, record: RecordType): CCallable {
  const name = tagOf(record);
  const patternId = `${patternIdOf(record)} constructor`;
  const id = patternId + instanceArguments(record);
  const family = `${qualifiedName(record)}::${name}`;
  const traits = { isConstructor: true, isGeneric: isPattern(record), parameters: [] };
  return code.kept(`implicit ${typeIdentity(record)}`, () => ({
    id,
    patternId,
    family,
    name,
    place: record.place,
    owner: record,
    record,
    root: code.root,
    ...traits,
  }));
}

export function initializerOf(code: UnitCode, variable: VariableDeclaration): CCallable {
  const id = `${anchorKey(variable.place)} ${variable.name} initialiser`;
  const { name, place } = variable;
  return code.kept(id, () => ({
    id,
    patternId: id,
    family: id,
    name,
    place,
    parameters: [],
    root: code.root,
    variable,
  }));
}
