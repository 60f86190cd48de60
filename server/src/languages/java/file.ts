// A lowered Java file.
import type { Expression } from "../../model/ir";
import type { IncompleteType } from "../../model/types";
import type { ClassDeclaration, LoweredFile } from "../linking/lowered-file";

export interface JavaClass extends ClassDeclaration {
  /** What it extends and implements, as written in the scope around it. */
  readonly bases: readonly IncompleteType[];
  /** The id of the class around it. */
  readonly outerId?: string;
  /** Its objects keep one of the class around it, in the field `outerField`. */
  readonly isInner: boolean;
  /** The initialisers of its static fields that always have the same value, by name. */
  readonly constants: ReadonlyMap<string, Expression>;
}

export interface JavaFile extends LoweredFile<JavaClass> {
  readonly packageName: string;
  /** Dotted names, of which one that imports everything ends in `*`. */
  readonly imports: readonly string[];
  readonly staticImports: readonly string[];
}

// Names that no Java code can spell.
export const outerField: string = "<outer>";
export const staticInitializer: string = "<static>";

/** The functions that syntax is lowered to. A type argument is the element's type, or the one that is tested for. */
export const intrinsics = {
  /** A brace list. */
  array: "<array>",
  /** The array that a parameter with `...` holds. */
  gathered: "<gathered>",
  /** Gives an enum's new constant its name and its ordinal. */
  enumerator: "<enumerator>",
  length: "<length>",
  /** What `for (item : items)` goes through. */
  items: "<items>",
  instanceTest: "<instanceof>",
} as const;
