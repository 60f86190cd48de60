// What the tokens of a host file say about its structs, where no call was traced: which it sizes, and for which kernel.
import { groupBy } from "../../base/collections";
import { sameItems, sameSet } from "../../base/equality";
import type { Memo } from "../../base/memo";
import type { HostUnits } from "../../builds/host-units";
import type { Files } from "../../index/files";
import { openClWord } from "../../index/host-traits";
import type { Inventory } from "../../index/inventory";
import type { WorkspaceIndex } from "../../index/workspace-index";
import type { Lexicon } from "../../languages/parsing/lexicon";
import { Scanner } from "../../languages/parsing/scanner";

export interface HostCodeInputs {
  readonly memo: Memo;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "of">;
  readonly inventory: Pick<Inventory, "hostFiles" | "facts" | "languageOf">;
  readonly hosts: Pick<HostUnits, "rootsReading">;
}

/** The templates in which programs keep device memory: `CLWBuffer`, `b3OpenCLArray`, `DeviceVector`. */
const deviceContainer = /buffer|(?:cl|gpu|dev|device)_?(?:array|vector|mem|memory|ptr)$/i;
const constantName = /^[A-Z][A-Z\d_]+$/;
const beforeTypeName: ReadonlySet<string> = new Set(["const", "struct", "union", "class", "typename"]);

/** The functions through which programs wrap transfers, as in `allocBufferRO`. */
const transferCall = /buffer|kernel_?arg/i;

/** A type's name with the scope right around it, which is empty for the global one. */
export function scopedName(scope: string, name: string): string {
  return `${scope}::${name}`;
}

/** The parts of the qualified name that follows. Ends on the token after it. */
function readQualifiedName(scanner: Scanner): string[] {
  const parts: string[] = [];
  for (;;) {
    const kind = scanner.nextCode();
    const { spelling } = scanner;
    if (kind !== "word" && spelling !== ":") return parts;
    if (kind === "word" && !beforeTypeName.has(spelling)) parts.push(spelling);
  }
}

/**
 * The `T` of each `sizeof(T)` and `Buffer<T>`, plain and as each `scopedName` that it may mean.
 * With `inTransfers`, only of the statements that call a function for buffers or arguments.
 */
function sizedNames(text: string, lexicon: Lexicon, inTransfers: boolean): string[] {
  const [names, unqualified, scopes] = [new Set<string>(), new Set<string>(), new Set([""])];
  const add = ([name, scope]: readonly string[]): void => {
    if (name === undefined) return;
    names.add(name);
    if (scope === undefined) unqualified.add(name);
    else names.add(scopedName(scope, name));
  };
  const scanner = new Scanner(text, lexicon);
  let word = "";
  let counts = !inTransfers;
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const mark = kind === "punctuator" ? text[scanner.start] : "";
    if (inTransfers && mark !== "") counts = mark === "(" ? counts || transferCall.test(word) : counts && mark !== ";";
    const isSized = (mark === "(" && word === "sizeof" && counts) || (mark === "<" && deviceContainer.test(word));
    if (isSized) add(readQualifiedName(scanner).reverse());
    word = kind === "word" ? scanner.spelling : "";
    if (word === "namespace") scopes.add(readQualifiedName(scanner).at(-1) ?? "");
  }
  for (const name of unqualified) for (const scope of scopes) names.add(scopedName(scope, name));
  return [...names];
}

/** The value of each `NAME = 500` and `#define NAME 500`. */
function namedNumbers(text: string, lexicon: Lexicon): number[] {
  const numbers: number[] = [];
  const scanner = new Scanner(text, lexicon);
  let [beforeLast, last] = ["", ""];
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const spelling = kind === "string" ? "" : scanner.spelling;
    if (kind === "number" && (beforeLast === "define" || (last === "=" && constantName.test(beforeLast))))
      numbers.push(parseInt(spelling));
    beforeLast = last;
    last = spelling;
  }
  return numbers;
}

export class HostCode {
  /** The types whose size a file takes, or that it keeps in device memory. */
  readonly sizedIn: (path: string) => readonly string[];
  /** The roots that read a file which does so for a name, plain or scoped, and which calls OpenCL or a wrapper of it. */
  readonly rootsTransferring: (name: string) => ReadonlySet<string>;
  readonly macrosIn: (path: string) => readonly string[];
  /** The numbers that a file gives a name in capitals. */
  readonly numbersIn: (path: string) => readonly number[];

  constructor({ memo, files, index, inventory, hosts }: HostCodeInputs) {
    const scan = <Result>(path: string, read: (text: string, lexicon: Lexicon) => Result): Result | undefined => {
      const [source, language] = [files.source(path), inventory.languageOf(path)];
      return source && language && read(source.text, language.lexicon);
    };
    this.sizedIn = memo.keyed(
      (path) => scan(path, (text, lexicon) => sizedNames(text, lexicon, false)) ?? [],
      sameItems,
    );
    const transferredIn = memo.keyed((path) => {
      if (inventory.facts(path).usesOpenCl) return this.sizedIn(path);
      const { identifiers } = index.of(path);
      const isNearOpenCl = identifiers.includes("sizeof") && identifiers.some((name) => openClWord.test(name));
      return (isNearOpenCl && scan(path, (text, lexicon) => sizedNames(text, lexicon, true))) || [];
    }, sameItems);
    const filesTransferring = memo.index(() => groupBy(inventory.hostFiles(), transferredIn));
    this.rootsTransferring = memo.keyed(
      (name) => new Set(filesTransferring(name).flatMap(hosts.rootsReading)),
      sameSet,
    );
    this.macrosIn = memo.keyed((path) => index.of(path).macros.map(({ name }) => name), sameItems);
    this.numbersIn = memo.keyed((path) => scan(path, namedNumbers) ?? [], sameItems);
  }
}
