// What one file says, as it is written: before any preprocessing, and so with every branch of every conditional.
// It is plain data. Comments leave no trace in it but for the offsets, and the content of a string is never a name.
import type { Limit } from "../base/budget";
import { countLeading } from "../base/collections";

/** UTF-16 offsets into the file's text. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface IndexedString extends Range {
  /** With its escapes undone, unless it is too long to be a name or an option. */
  readonly value: string;
  /** It is printed, logged or thrown, so it says nothing of what the program does. */
  readonly isMessage: boolean;
}

export interface IndexedInclude extends Range {
  /** A header as it is spelled; of a computed one, the file name that it shows; or a module's qualified name. */
  readonly name: string;
}

/** The range is what follows the name: the parameters and the body. */
export interface IndexedMacro extends Range {
  readonly name: string;
  readonly identifiers: readonly string[];
}

/** The text from one `#if`, `#elif` or `#else` to the next of its conditional, or to the `#endif`. */
export interface Branch extends Range {
  /** `if`, `ifdef`, `ifndef`, `elif`, `else` and the like. */
  readonly directive: string;
  /** What follows the directive's name on its line. */
  readonly condition: Range;
  /** The identifiers of the condition, without `defined`. */
  readonly tested: readonly string[];
  /** The index of the branch around its conditional, or -1. */
  readonly outer: number;
  /** The index of the branch before it in its conditional, or -1. */
  readonly previous: number;
  /** An `#ifndef` whose first line defines what it tests, as nothing. */
  readonly isGuard: boolean;
}

export interface FileIndex {
  /** Each once. Keywords, and the words of conditions and of macros, are among them. */
  readonly identifiers: readonly string[];
  /** Of C and C++: the names that it may define, and among them those of classes and their bases. */
  readonly outerNames: readonly string[];
  readonly typeNames: readonly string[];
  /** The `Ray` of each `__global const Ray *`. */
  readonly pointees: readonly string[];
  /** The identifiers that stand before `::`. */
  readonly qualifiers: readonly string[];
  readonly includes: readonly IndexedInclude[];
  /** Each list is in the order of the file. Adjacent literals are separate strings. */
  readonly strings: readonly IndexedString[];
  readonly macros: readonly IndexedMacro[];
  readonly branches: readonly Branch[];
  /** The limit at which the list of strings was cut short. */
  readonly passedLimit?: Limit;
  /** The start of a comment or string that takes in the rest of the file for want of its closer. */
  readonly unclosed?: { readonly what: "comment" | "string"; readonly start: number };
}

export const emptyIndex: FileIndex = {
  identifiers: [],
  outerNames: [],
  typeNames: [],
  pointees: [],
  qualifiers: [],
  includes: [],
  strings: [],
  macros: [],
  branches: [],
};

/** The branches that hold an offset, innermost first, without include guards. */
export function branchesAround({ branches }: FileIndex, offset: number): Branch[] {
  const around: Branch[] = [];
  const last = countLeading(branches, ({ start }) => start <= offset) - 1;
  for (let branch = branches[last]; branch; branch = branches[branch.outer]) {
    if (offset < branch.end && !branch.isGuard) around.push(branch);
  }
  return around;
}

/** Those of its conditional that must fail for it to be read, nearest first. */
export function branchesBefore({ branches }: FileIndex, branch: Branch): Branch[] {
  const before: Branch[] = [];
  for (let other = branches[branch.previous]; other; other = branches[other.previous]) before.push(other);
  return before;
}

export function rangeAt<Item extends Range>(items: readonly Item[], offset: number): Item | undefined {
  const item = items[countLeading(items, ({ start }) => start <= offset) - 1];
  return item && offset < item.end ? item : undefined;
}
