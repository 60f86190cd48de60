// Tells an embedded kernel that a tool made from a device file, whose findings would double that file's.
import { addTo, groupBy, remember } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { kernelHeadsIn } from "../c/as-written";
import type { Lexicon } from "../parsing/lexicon";
import { codeOnly } from "../parsing/scanner";
import { codeOf } from "./runs";

type Shelves<Key> = ReadonlyMap<Key, readonly SourceFile[]>;

const kernelNames: WeakMap<SourceFile, readonly string[]> = new WeakMap();
const statementSets: WeakMap<SourceFile, ReadonlySet<string>> = new WeakMap();
const parameterLists: WeakMap<SourceFile, ReadonlyMap<string, readonly string[]>> = new WeakMap();
const sizeClasses: WeakMap<SourceFile, number> = new WeakMap();
const generatorOutputs: WeakMap<SourceFile, boolean> = new WeakMap();

function kernelsOf(source: SourceFile): readonly string[] {
  return remember(kernelNames, source, () => [...new Set(kernelHeadsIn(source.text).map(({ name }) => name))]);
}

/** Without includes and white space. */
function readStatements({ text }: SourceFile): Set<string> {
  const code = codeOf(text)
    .replace(/^[ \t]*#\s*include.*/gm, "")
    .replace(/[\s\\]+/g, "");
  return new Set(code.split(/[;{}]/).filter((statement) => statement !== ""));
}

function statementsOf(source: SourceFile): ReadonlySet<string> {
  return remember(statementSets, source, () => readStatements(source));
}

/** Twice the statements are one class higher. This is asked of every file, so the statements are not kept. */
function sizeClassOf(source: SourceFile): number {
  return remember(sizeClasses, source, () => 32 - Math.clz32(readStatements(source).size));
}

function shareOf(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size === 0 ? 0 : [...part].filter((item) => whole.has(item)).length / part.size;
}

/** A generator's output has nothing but the strings: no function and no struct of its own. */
function holdsOnlyStrings(host: SourceFile, lexicon: Lexicon): boolean {
  return remember(generatorOutputs, host, () => {
    const code = codeOnly(host.text, lexicon);
    return !/\)\s*[{:]|\bstruct\b|\bimport\b/.test(code);
  });
}

/** A copy may be stale only in a file that holds nothing else: beside host code, one that differs is the one that runs. */
function isCopyOf(embedded: SourceFile, file: SourceFile, lexicon: Lexicon): boolean {
  const hasKernels = kernelsOf(embedded).length > 0;
  const typeName = hasKernels ? "" : (/\}\s*(\w+)\s*;/.exec(embedded.text)?.[1] ?? "{");
  if (file.path === embedded.path || !file.text.includes(typeName)) return false;
  const [copy, original] = [statementsOf(embedded), statementsOf(file)];
  const [kept, inherited] = [shareOf(original, copy), shareOf(copy, original)];
  const mayInline = (): boolean => hasKernels && /#\s*include/.test(codeOf(file.text));
  if (kept === 1 && (inherited === 1 || mayInline())) return true;
  const isAlike = kept >= 0.5 && (hasKernels || inherited >= 0.5);
  return isAlike && embedded.embedding !== undefined && holdsOnlyStrings(embedded.embedding.host, lexicon);
}

/** The parameters of each kernel of a name, without comments and white space. */
function readParameterLists({ text }: SourceFile): Map<string, string[]> {
  const code = codeOf(text);
  const lists = new Map<string, string[]>();
  for (const { name, start } of kernelHeadsIn(text))
    addTo(lists, name, code.slice(start, code.indexOf(")", start)).replace(/[\s\\]+/g, ""));
  return lists;
}

function parameterListsOf(source: SourceFile): ReadonlyMap<string, readonly string[]> {
  return remember(parameterLists, source, () => readParameterLists(source));
}

/** A copy keeps at least half of a file's statements, and so one of any larger part. The rarest are taken. */
function byRareStatements(files: readonly SourceFile[]): Shelves<string> {
  const holders = groupBy(files, statementsOf);
  const countOf = (statement: string): number => holders.get(statement)?.length ?? 0;
  return groupBy(files, (file) => {
    const statements = [...statementsOf(file)].sort((a, b) => countOf(a) - countOf(b));
    return statements.slice(0, Math.floor(statements.length / 2) + 1);
  });
}

/** The device files, indexed so that a search meets only those that share rare statements with the embedded code. */
export class Originals {
  private byKernel: Shelves<string> | undefined = undefined;
  private bySizeClass: Shelves<number> | undefined = undefined;
  private readonly byStatement: WeakMap<readonly SourceFile[], Shelves<string>> = new WeakMap();
  private readonly found: WeakMap<SourceFile, SourceFile | undefined> = new WeakMap();

  constructor(private readonly files: readonly SourceFile[]) {}

  /** A device file that the embedded code is a copy of, perhaps with its includes inlined. */
  of(embedded: SourceFile, hostLexicon: Lexicon): SourceFile | undefined {
    return remember(this.found, embedded, () => this.search(embedded, hostLexicon));
  }

  private search(embedded: SourceFile, hostLexicon: Lexicon): SourceFile | undefined {
    const tried = new Set<SourceFile>();
    for (const shelf of this.shelvesFor(embedded)) {
      const index = remember(this.byStatement, shelf, () => byRareStatements(shelf));
      for (const statement of statementsOf(embedded)) {
        for (const file of index.get(statement) ?? []) {
          if (!tried.has(file) && isCopyOf(embedded, file, hostLexicon)) return file;
          tried.add(file);
        }
      }
    }
    return undefined;
  }

  /** Those that no device file has with the same parameters. */
  outdatedKernelsIn(copy: SourceFile): string[] {
    return [...parameterListsOf(copy)].flatMap(([name, lists]) => {
      const written = this.withKernel(name).flatMap((file) => parameterListsOf(file).get(name) ?? []);
      return lists.every((list) => written.includes(list)) ? [] : name;
    });
  }

  private withKernel(name: string): readonly SourceFile[] {
    return (this.byKernel ??= groupBy(this.files, kernelsOf)).get(name) ?? [];
  }

  /** An original has one of its copy's kernels. If there are none, it is from half to twice as long. */
  private shelvesFor(embedded: SourceFile): (readonly SourceFile[])[] {
    const kernels = kernelsOf(embedded);
    if (kernels.length > 0) return kernels.map((name) => this.withKernel(name));
    const bySizeClass = (this.bySizeClass ??= groupBy(this.files, (file) => [sizeClassOf(file)]));
    return [-1, 0, 1].map((step) => bySizeClass.get(sizeClassOf(embedded) + step) ?? []);
  }
}
