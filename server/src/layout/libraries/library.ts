// What the tables of library types are built from.
import {
  type AliasType,
  type LibraryType,
  type ScalarName,
  type TemplateArgument,
  type Type,
  scalar,
  withoutAliases,
} from "../../model/types";

/** One use of a name. */
export interface Naming {
  readonly name: string;
  readonly args: readonly TemplateArgument[];
  readonly isDefined: (macro: string) => boolean;
}

/** A macro that stands for having included a header. No source can spell it. */
export type HeaderMark = `<${string}>`;

/** Gives the type if the name is one of that library's. */
export type Library = (naming: Naming) => Type | undefined;

/** OpenCL's scalars as a host must store them, whatever its own `char` and `long` are. */
export const openClScalars: ReadonlyMap<string, ScalarName> = scalarTable({
  schar: "char",
  uchar: "uchar",
  short: "short",
  ushort: "ushort",
  int: "int",
  uint: "uint",
  int64: "long",
  uint64: "ulong",
  half: "half",
  float: "float",
  double: "double",
});

export function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

/** From each scalar's names, separated by white space, to the scalar of each name. */
export function scalarTable(names: Partial<Record<ScalarName, string>>): ReadonlyMap<string, ScalarName> {
  const entries = Object.entries(names) as [ScalarName, string][];
  return new Map(entries.flatMap(([name, spellings]) => words(spellings).map((spelling) => [spelling, name] as const)));
}

export function scalarAlias(name: string, target: ScalarName | undefined): AliasType | undefined {
  return target && { kind: "alias", name, target: scalar(target) };
}

/** `switches` are the macros that can change its layout. */
export function numbers(
  { name, args, isDefined }: Naming,
  element: ScalarName | undefined,
  lanes: number,
  switches: readonly string[] = [],
): LibraryType | undefined {
  if (!element || !(lanes > 0)) return undefined;
  const defined = switches.filter((macro) => isDefined(macro));
  const type: LibraryType = { kind: "library", name, args, role: "numbers", element: scalar(element), lanes };
  return defined.length > 0 ? { ...type, switches: defined } : type;
}

export function objectType({ name, args }: Naming, role: "container" | "handle"): LibraryType {
  return { kind: "library", name, args, role };
}

export function scalarArgument(argument: TemplateArgument | undefined): ScalarName | undefined {
  const type = typeof argument === "object" ? withoutAliases(argument) : undefined;
  return type?.kind === "scalar" ? type.name : undefined;
}

/** NaN if it is not a number. */
export function countArgument(argument: TemplateArgument | undefined): number {
  return typeof argument === "bigint" ? Number(argument) : NaN;
}
