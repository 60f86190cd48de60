// A lowered C# file. Its types are as written: whether a name is a struct, which variables hold, or a class, which they
// point at, depends on other files.
import type { Place } from "../../base/source";
import type { Unknown } from "../../base/unknown";
import type { Argument, Expression, Statement } from "../../model/ir";
import type { Field, RecordType, Type } from "../../model/types";
import type { Definition, LoweredFile } from "../linking/lowered-file";
import type { StaticClass } from "../linking/open-class";

/** What each type parameter stands for. */
export type TypeBindings = ReadonlyMap<string, Type>;

export interface Method extends Definition {
  readonly typeParameters?: readonly string[];
  /** Its first parameter is marked `this`. */
  readonly isExtension?: boolean;
  /** It is a constructor that the compiler adds. */
  readonly isImplicit?: boolean;
  /** Of an instance, whose parameters and result are resolved with them. */
  readonly bindings?: TypeBindings;
}

export interface Attribute {
  /** Without its namespace and without `Attribute`. */
  readonly name: string;
  readonly args: readonly Argument[];
  readonly place: Place;
}

/** What takes room in each object: a field, an automatic property, or a parameter that is kept. */
export interface CSharpField extends Field {
  readonly form: "field" | "property" | "parameter";
}

export interface StoredMember extends CSharpField {
  readonly attributes: readonly Attribute[];
  /** Of a fixed buffer. */
  readonly length?: Expression;
  /** It is there only in some builds. */
  readonly doubt?: Unknown;
}

export interface CSharpClass
  extends StaticClass, Pick<RecordType, "place" | "keywordPlace" | "bodyPlace" | "declarationPlace"> {
  readonly keyword: "class" | "struct" | "interface" | "enum" | "delegate";
  readonly typeParameters: readonly string[];
  readonly isPartial: boolean;
  readonly attributes: readonly Attribute[];
  /** In the order of memory. */
  readonly stored: readonly StoredMember[];
  /** The stores of its members' initialisers. */
  readonly opening: readonly Statement[];
  /** Of an enum. */
  readonly underlying?: Type;
  /** Why its members or attributes cannot be trusted. */
  readonly problem?: Unknown;
}

export interface Using {
  readonly target: Type;
  readonly alias?: string;
  readonly isStatic: boolean;
  /** It holds for every file of the project. */
  readonly isGlobal: boolean;
}

export interface CSharpFile extends LoweredFile<CSharpClass> {
  readonly usings: readonly Using[];
}

/** With a method's name after it, the path of the extension methods of that name. */
export const extensionScope: string = "<extension>.";
/** The name of an indexer's accessors, as of the operator that calls them. */
export const indexerName: string = "[]";
/** With an entry point after it, the path of a function in a native library. */
export const nativeScope: string = "<native>.";
export const conversionName: string = "<conversion>";
