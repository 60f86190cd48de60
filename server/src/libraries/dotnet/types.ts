// .NET's types at run time: `typeof`, `GetType`, `is`, and the names of enumerators.
import type { Place } from "../../base/source";
import { CSharpProgram } from "../../languages/csharp/program";
import { builtInType, declarable, stringType } from "../../languages/csharp/types";
import { simpleSpellingOf } from "../../languages/linking/methods";
import type { Type } from "../../model/types";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf, pointerType } from "../../trace/types";
import { handlesIn, integerOf, numberValue, singleOf, type TextValue, type Value } from "../../trace/values";
import { unknownText } from "../unknowns";

export const intType: Type | undefined = builtInType("int");

/** A variable without a declared type has that of what it holds. */
export function typeOf(operand: Operand | undefined): Type | undefined {
  return declarable(operand?.type) ?? declarable(operand?.cell?.type);
}

/** The name of a type that is not read, or of an object's. */
export function unreadNameOf(operand: Operand | undefined): string | undefined {
  const type = typeOf(operand);
  return type?.kind === "opaque" || (type?.kind === "alias" && type.target.kind === "library") ? type.name : undefined;
}

/** The class before the name of a static method that the workspace does not declare. Empty if none is written. */
export function staticOwnerOf({ receiver, callee, path, form }: Call): string | undefined {
  return receiver || callee || form !== "call" || path.includes("::") ? undefined : (path.split(".").at(-2) ?? "");
}

/** What a generic function does not know of its type parameters, its callers do. */
export function unknownType(interpreter: Interpreter, place: Place, madeFrom: readonly Value[] = []): Value {
  const unknown = interpreter.unknown("a type is not known", place, madeFrom);
  return interpreter.root.isGeneric ? { ...unknown, needs: [{ kind: "caller" }] } : unknown;
}

/** The classes of one kind of handle count as one, since a variable rarely has its object's own. */
function typeKey(type: Type): string {
  return type.kind === "alias" && type.target.kind === "library" ? type.target.name : simpleSpellingOf(type);
}

export function typeValue(interpreter: Interpreter, type: Type | undefined, place: Place, of?: Operand): Value {
  return type && declarable(type)
    ? { kind: "handle", sort: "type", key: `type ${typeKey(type)}`, data: type, isData: true }
    : unknownType(interpreter, place, of && [of.value]);
}

export function typeIn(operand: Operand | undefined): Type | undefined {
  const single = singleOf(operand?.value);
  return single?.kind === "handle" && single.sort === "type" ? (single.data as Type) : undefined;
}

/** The type of the value itself, which for an object may be a subclass of what it is declared as. */
export function dynamicTypeOf(operand: Operand): Type | undefined {
  const [single, type] = [singleOf(operand.value), typeOf(operand)];
  if (single?.kind === "text") return stringType;
  if (type && type.kind !== "pointer") return type;
  if (single?.kind === "pointer" && single.cell.type) return pointerType(single.cell.type);
  return type?.kind === "pointer" && type.to.kind !== "incomplete" ? type : undefined;
}

export function isInstance({ program }: Interpreter, operand: Operand, wanted: Type | undefined): boolean | undefined {
  const [given, target] = [dynamicTypeOf(operand) ?? typeOf(operand), declarable(wanted)];
  if (singleOf(operand.value)?.kind === "null") return false;
  if (!target || (target.kind === "opaque" && target !== stringType)) return undefined;
  if (!given)
    return handlesIn(operand.value, "memory").length > 0 && libraryNameOf(target) === "cl_mem" ? true : undefined;
  if (typeKey(given) === typeKey(target) || program.derivesFrom(given, target)) return true;
  const isOpen = (type: Type): boolean => type.kind === "pointer" && type.to.kind === "incomplete";
  const isExact = operand.value.kind === "pointer" && operand.value.cell.whole.birth > 0;
  const isLibraryClass = target.kind === "pointer" && isOpen(target) && program.classIdOf(target.to) === undefined;
  if (given.kind === "opaque" && given !== stringType) return undefined;
  return given.kind === "pointer" && isOpen(target) && (isLibraryClass || (isOpen(given) && !isExact))
    ? undefined
    : false;
}

export function enumeratorsOf(
  { program }: Interpreter,
  type: Type | undefined,
): { readonly name: TextValue; readonly value: Value }[] | undefined {
  const all = program instanceof CSharpProgram ? program.enumeratorsOf(type) : undefined;
  return all?.map(({ name, place, value }) => ({
    name: { kind: "text", text: name, place },
    value: numberValue(value),
  }));
}

/** As `ToString` gives it. */
export function shown(interpreter: Interpreter, operand: Operand, place: Place): Value {
  const type = typeOf(operand);
  const unknown = (option: Value): Value => unknownText(interpreter, place, [option]);
  // A character and a truth are not spelt as integers.
  if (type?.kind === "alias" && /^(?:char|bool)$/.test(type.name)) return unknown(operand.value);
  if (bareOf(type)?.kind !== "enum") return operand.value;
  const all = enumeratorsOf(interpreter, type);
  return interpreter.map(
    operand.value,
    (option) => all?.find(({ value }) => integerOf(value) === integerOf(option))?.name ?? unknown(option),
  );
}
