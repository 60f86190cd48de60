// What the tokens of a host file say about its structs, where no call was traced: which it sizes, and for which kernel.
import { groupBy } from "../../base/collections";
import { sameItems, sameSet, type Memo } from "../../base/memo";
import type { HostUnits } from "../../builds/host-units";
import type { Files } from "../../index/files";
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

/** The last part of the qualified name that follows. Ends on the token after it. */
function readTypeName(scanner: Scanner): string | undefined {
  let name: string | undefined;
  for (;;) {
    const kind = scanner.nextCode();
    const { spelling } = scanner;
    if (kind !== "word" && spelling !== ":") return name;
    if (kind === "word" && !beforeTypeName.has(spelling)) name = spelling;
  }
}

/** The `T` of each `sizeof(T)` and `Buffer<T>`. */
function sizedNames(text: string, lexicon: Lexicon): string[] {
  const names = new Set<string>();
  const scanner = new Scanner(text, lexicon);
  let [start, end] = [0, 0];
  for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
    const opener = kind === "punctuator" && end > start ? text[scanner.start] : "";
    const isSized =
      (opener === "(" && end - start === "sizeof".length && text.startsWith("sizeof", start)) ||
      (opener === "<" && deviceContainer.test(text.slice(start, end)));
    const name = isSized ? readTypeName(scanner) : undefined;
    if (name) names.add(name);
    [start, end] = kind === "word" ? [scanner.start, scanner.end] : [0, 0];
  }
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
    [beforeLast, last] = [last, spelling];
  }
  return numbers;
}

export class HostCode {
  /** The types whose size a file takes, or that it keeps in device memory. */
  readonly sizedIn: (path: string) => readonly string[];
  /** The roots that read a file which does so for a type of that name, and which calls OpenCL. */
  readonly rootsTransferring: (name: string) => ReadonlySet<string>;
  readonly macrosIn: (path: string) => readonly string[];
  /** The numbers that a file gives a name in capitals. */
  readonly numbersIn: (path: string) => readonly number[];

  constructor({ memo, files, index, inventory, hosts }: HostCodeInputs) {
    const scan = <Result>(path: string, read: (text: string, lexicon: Lexicon) => Result): Result | undefined => {
      const [source, language] = [files.source(path), inventory.languageOf(path)];
      return source && language && read(source.text, language.lexicon);
    };
    this.sizedIn = memo.keyed((path) => scan(path, sizedNames) ?? [], sameItems);
    const filesTransferring = memo.index(() =>
      groupBy(inventory.hostFiles(), (path) => (inventory.facts(path).usesOpenCl ? this.sizedIn(path) : [])),
    );
    this.rootsTransferring = memo.keyed(
      (name) => new Set(filesTransferring(name).flatMap(hosts.rootsReading)),
      sameSet,
    );
    this.macrosIn = memo.keyed((path) => index.of(path).macros.map(({ name }) => name), sameItems);
    this.numbersIn = memo.keyed((path) => scan(path, namedNumbers) ?? [], sameItems);
  }
}
