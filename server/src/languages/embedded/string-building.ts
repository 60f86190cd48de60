// How programs in one language put strings together. With its lexicon, this is all that finding its kernels needs.

/** How a template marks its fields: `%d` or `{name}`. */
export type FieldStyle = "percent" | "braces";

export interface StringBuilding {
  /** Literals side by side are one. */
  readonly joinsAdjacentLiterals?: boolean;
  /** The text goes through C's preprocessor, so a macro may stand among literals, or turn its argument into one. */
  readonly hasMacros?: boolean;
  /** A literal that is a statement by itself is documentation. */
  readonly hasDocstrings?: boolean;
  /** Arrays of lines are passed with their length, so an edit may not change their number. */
  readonly countsLines?: boolean;
  /** The bracket that opens a list. */
  readonly listOpener: "[" | "{";
  /** The operators that join two strings. */
  readonly joiningOperators: readonly string[];
  /** The operator that fills `%` fields, if there is one. */
  readonly formatOperator?: string;
  /** The methods that add text to a string or a stream. */
  readonly appendMethods: readonly string[];
  /** The methods that add a line to a list. */
  readonly lineMethods: readonly string[];
  /** The methods of a template that fill its fields. */
  readonly formatMethods: ReadonlyMap<string, FieldStyle>;
  /** For a function whose first string is a template. `qualifier` is the class or namespace before its name, if any. */
  formatFunction?(name: string, qualifier: string): FieldStyle | undefined;
}
