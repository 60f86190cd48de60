// A struct as the runtime keeps it in memory, which is what a kernel sees of one that is pinned. The marshaller lays out
// `bool`, `char` and arrays in another way, so each record has a second form.
import { remember } from "../../../base/collections";
import { type Unknown, unknown } from "../../../base/unknown";
import { describeTemplate, describeType } from "../../../model/describe";
import type { Expression } from "../../../model/ir";
import { type Field, type LayoutScheme, type RecordType, type Type } from "../../../model/types";
import { namesIn } from "../../linking/lowered-file";
import type { Attribute, CSharpClass, StoredMember } from "../file";
import { bindingsOf, type Resolution } from "../resolution";
import { anyObject, arrayOf, builtInType, stringType } from "../types";
import { dottedName } from "../../parsing/ir-nodes";
import { integerOf } from "./constants";

const scheme: LayoutScheme = {
  algorithm: "sequential",
  noun: "struct",
  packSetting: "Pack = N",
  sizeSetting: "Size",
  sizeIsLeast: true,
};

export interface StructOrigin {
  readonly declared: CSharpClass;
  readonly args: readonly Type[];
  /** The record itself, if the marshaller copies it as it is. */
  readonly marshalled: RecordType;
}

const origins: WeakMap<Type, StructOrigin> = new WeakMap();
/** A record stays one object while nothing about it changes, whoever asks for it. */
const made: WeakMap<CSharpClass, Map<string, RecordType>> = new WeakMap();

export function originOf(type: Type | undefined): StructOrigin | undefined {
  return type && origins.get(type);
}

function attributeNamed(attributes: readonly Attribute[], name: string): Attribute | undefined {
  return attributes.find((attribute) => attribute.name === name);
}

function argumentOf(attribute: Attribute | undefined, name?: string): Expression | undefined {
  return attribute?.args.find((argument) => argument.name === name)?.value;
}

/** The last part of an enumerator's name. */
function optionOf(attribute: Attribute | undefined, name?: string): string | undefined {
  const value = argumentOf(attribute, name);
  return value && (dottedName(value)?.split(".").at(-1) ?? "?");
}

const unmanagedTypes: Readonly<Record<string, string>> = {
  ...{ I1: "sbyte", U1: "byte", I2: "short", U2: "ushort", I4: "int", U4: "uint" },
  ...{ Bool: "int", VariantBool: "short" },
};

/** The type that `Marshal.SizeOf` measures. `option` is from `MarshalAs`, and `charSet` from the struct. */
export function marshalledType(type: Type, option?: string, charSet: string = "Ansi"): Type {
  const name = type.kind === "alias" ? type.name : "";
  if (name !== "bool" && name !== "char") return originOf(type)?.marshalled ?? type;
  const usual = name === "bool" ? "Bool" : { Ansi: "U1", None: "U1", Unicode: "U2" }[charSet];
  const target = builtInType(unmanagedTypes[option ?? usual ?? ""] ?? "");
  if (!target) return unknown(`how a \`${name}\` is marshalled here depends on the platform`);
  return target === builtInType("ushort") && name === "char" ? type : target;
}

function isSameType(a: Type, b: Type): boolean {
  if (a.kind === "array" && b.kind === "array") return a.length === b.length && isSameType(a.element, b.element);
  if (a.kind === "unknown" && b.kind === "unknown") return a.reason === b.reason;
  return (
    a === b ||
    (a.kind === b.kind &&
      a.kind !== "record" &&
      a.kind !== "enum" &&
      a.kind !== "library" &&
      describeType(a) === describeType(b))
  );
}

function isSameRecord(a: RecordType, b: RecordType): boolean {
  const isSameField = ({ type, offset }: Field, index: number): boolean =>
    offset === b.fields[index]?.offset && isSameType(type, b.fields[index]?.type ?? anyObject);
  return (
    a.size === b.size && a.pack === b.pack && a.problem?.reason === b.problem?.reason && a.fields.every(isSameField)
  );
}

export function recordOf(declared: CSharpClass, args: readonly Type[], types: Resolution): RecordType {
  const { type: own, stored, place, keywordPlace, bodyPlace, declarationPlace } = declared;
  const parts = types.names.partsOf(declared);
  const attributes = parts.flatMap((part) => part.attributes);
  const layout = attributeNamed(attributes, "StructLayout");
  const [kind = "Sequential", charSet] = [optionOf(layout), optionOf(layout, "CharSet")];
  const bindings = bindingsOf(declared.typeParameters, args);
  let problem = declared.problem;
  if (kind !== "Sequential" && kind !== "Explicit")
    problem ??= unknown(`with \`LayoutKind.${kind}\` the runtime chooses the order of its fields`, layout?.place);
  if (kind === "Sequential" && parts.filter((part) => part.stored.length > 0).length > 1)
    problem ??= unknown("its fields are in several partial declarations, whose order is not defined", place);

  const integer = (value: Expression | undefined): number | undefined => {
    const result = integerOf(value, `${declared.id}.`, types);
    if (value && result === undefined) problem ??= unknown("a constant in its declaration is not known", value.place);
    return result;
  };
  const repeats = integer(argumentOf(attributeNamed(attributes, "InlineArray")));
  const repeated = (element: Type, length: number | undefined): Type =>
    length === undefined ? element : { kind: "array", element, length };
  const resolved = (written: Type): Type => {
    const type = types.resolve(written, bindings);
    if (type.kind === "pointer" || type === stringType || type === anyObject) return holdsReference;
    return type.kind === "opaque" ? { ...own, name: type.name, within: "", args: undefined } : type;
  };
  const formsOf = ({ attributes, length: fixedLength, doubt, ...member }: StoredMember): readonly [Field, Field] => {
    const { type: written, spelling } = member;
    problem ??= doubt;
    const marshalAs = attributeNamed(attributes, "MarshalAs");
    const [option, count] = [optionOf(marshalAs), integer(argumentOf(marshalAs, "SizeConst"))];
    const length = integer(fixedLength) ?? repeats;
    const one = spelling.endsWith("*") ? arrayOf(anyObject) : spelling.endsWith("?") ? nullable : resolved(written);
    const item =
      option === "ByValTStr"
        ? builtInType("char")
        : option === "ByValArray" && written.kind === "pointer" && resolved(written.to);
    const copied = item
      ? repeated(marshalledType(item, optionOf(marshalAs, "ArraySubType"), charSet), count ?? 1)
      : repeated(marshalledType(one, option, charSet), length);
    const offset = kind === "Explicit" ? integer(argumentOf(attributeNamed(attributes, "FieldOffset"))) : undefined;
    const type = repeated(one, length);
    const field = { ...member, type, offset, spelling: length === undefined ? spelling : `${spelling}[${length}]` };
    // The marshaller takes a fixed buffer for its first element and some bytes.
    if (fixedLength && !isSameType(copied, type)) return [field, { ...field, type: fixedBuffer }];
    return [field, isSameType(copied, type) ? field : { ...field, type: copied }];
  };

  const forms = stored.map(formsOf);
  const [pack, size] = ["Pack", "Size"].map((name) => integer(argumentOf(layout, name)) || undefined);
  const within = namesIn(own.within).join("::");
  const record: RecordType = {
    ...{ kind: "record", keyword: "struct", language: "C#", scheme, aliases: [], bases: [], within },
    name: describeTemplate(own.name, args),
    fields: forms.map(([field]) => field),
    size: size ?? (forms.length === 0 ? 1 : undefined),
    hasConstructor: declared.constructors.length > 0,
    ...{ pack, problem, place, keywordPlace, bodyPlace, declarationPlace },
  };
  const isBlittable = forms.every(([field, copied]) => field === copied);
  const marshalled = isBlittable ? record : { ...record, fields: forms.map(([, copied]) => copied) };
  const known = remember(made, declared, () => new Map<string, RecordType>());
  const before = known.get(record.name);
  if (before && isSameRecord(before, record) && isSameRecord(origins.get(before)?.marshalled ?? before, marshalled))
    return before;
  known.set(record.name, record);
  for (const form of [record, marshalled]) origins.set(form, { declared, args, marshalled });
  return record;
}

export const holdsReference: Unknown = unknown("it holds a reference to an object, so it cannot be pinned");
const nullable: Unknown = unknown("the layout of a nullable value is not modelled");
const fixedBuffer: Unknown = unknown("a fixed buffer of `bool` or `char` is not marshalled element by element");
