// A lowered Java file.
import type { LoweredFile } from "../linking/lowered-file";
import type { StaticClass } from "../linking/open-class";

export interface JavaClass extends StaticClass {
  /** Its objects keep one of the class around it, in the field `outerField`. */
  readonly isInner: boolean;
}

export interface JavaFile extends LoweredFile<JavaClass> {
  readonly packageName: string;
  /** Dotted names, of which one that imports everything ends in `*`. */
  readonly imports: readonly string[];
  readonly staticImports: readonly string[];
}

/** A name that no Java code can spell. */
export const outerField: string = "<outer>";
