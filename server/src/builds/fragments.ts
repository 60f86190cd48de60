// Hosts often join several device files into one program. A file that uses a name which it neither defines nor
// includes is read after the nearest files that define it, provided that they agree on it.
import { best } from "../base/collections";
import { sameSet, sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import { commonDepth } from "../base/nearness";
import type { SourceFile } from "../base/source";
import { declaresKernel, speaksOpenClC } from "../index/dialects";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import { indexOf } from "../index/indexer";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import { writtenNamesIn } from "../languages/c/as-written";
import { soundsLikeLayout } from "../languages/c/keywords";
import { cLexicon } from "../languages/c/lexicon";
import type { OpenUnit } from "../languages/c/open-unit";
import { globalScope } from "../languages/c/symbols";
import { codeOnly } from "../languages/parsing/scanner";
import { describeType } from "../model/describe";
import { withoutAliases, type Type } from "../model/types";
import type { DeviceReader } from "./device-reader";
import type { DeviceRoots } from "./device-roots";
import type { EmbeddedPrograms } from "./embedded-programs";
import type { KernelOptionFinder } from "./kernel-options";

export interface FragmentInputs {
  readonly memo: Memo;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<
    WorkspaceIndex,
    "of" | "identifiersOf" | "filesWithIdentifier" | "filesDefining" | "filesWithString" | "includersOf"
  >;
  readonly inventory: Pick<
    Inventory,
    "deviceFiles" | "meantBy" | "filesNaming" | "filesNamedBy" | "mayBeIncludedOnDevice"
  >;
  readonly embedded: EmbeddedPrograms;
  readonly options: Pick<KernelOptionFinder, "optionsFor">;
  readonly roots: Pick<DeviceRoots, "kernelMacros">;
  readonly reader: Pick<DeviceReader, "openAlone">;
}

const parameterList = /^value (?!\()[^]*\b(?:__)?(?:global|constant)\b[^]*\*/;
const deviceSwitch = /OPENCL|KERNEL|DEVICE|GPU/;

/** In `struct ALIGN16 {` the word is a macro's use, not a tag. */
function namesDefinedIn({ text }: SourceFile): Set<string> {
  const { defined, macros, functions } = writtenNamesIn(text);
  return new Set([...defined].filter((name) => macros.has(name) || !(soundsLikeLayout(name) || functions.has(name))));
}

function definitionText(type: Type): string {
  const bare = withoutAliases(type);
  if (bare.kind !== "record") return describeType(bare);
  const fields = bare.fields.map(({ spelling, name, aligned }) => `${spelling} ${name} ${aligned}`);
  return [bare.keyword, bare.packed, bare.pack, bare.aligned, ...fields].join();
}

/** What a unit means by a name, in a form that is equal for equal definitions. */
function meaningIn(unit: OpenUnit, name: string): string | undefined {
  const macro = unit.macro(name);
  if (macro) return `value ${macro.text.trim()}`;
  const entity = unit.lookup(name, globalScope) ?? unit.lookup(`struct ${name}`, globalScope);
  if (entity?.kind === "type") return `type ${definitionText(entity.type)}`;
  const hasValue = entity?.kind === "enumerator" || entity?.kind === "variable";
  return hasValue ? `value ${typeof entity.value === "bigint" ? entity.value : "?"}` : undefined;
}

export class Fragments {
  private readonly definedIn: (path: string) => ReadonlySet<string>;
  private readonly definers: (name: string) => readonly string[];
  private readonly meanings: (path: string) => ReadonlyMap<string, string | undefined>;
  private readonly lendersOf: (path: string) => readonly string[];
  private readonly includedBefore: (path: string) => readonly string[];
  private readonly hasKernel: (path: string) => boolean;
  private readonly isPureFragment: (path: string) => boolean;

  constructor(private readonly inputs: FragmentInputs) {
    const { memo, index, inventory, embedded, reader } = inputs;
    const mayBeDeviceCode = memo.keyed((path) => this.mayBeDeviceCode(path));
    const wrappedFiles = memo.cell(
      () => inventory.deviceFiles().filter((path) => embedded.writtenIn(path).length > 0),
      sameItems,
    );
    this.definedIn = memo.keyed<ReadonlySet<string>>((path) => namesDefinedIn(this.sourceAt(path)), sameSet);
    const offers = memo.keyedByPair((name, path) => mayBeDeviceCode(path) && this.defines(path, name));
    this.definers = memo.keyed((name) => {
      const mentioning = [...index.filesWithIdentifier(name), ...wrappedFiles()];
      const onDevice = [...new Set(mentioning)].filter((path) => offers(name, path));
      return onDevice.length > 0 ? onDevice : this.constantsHeaderOf(name);
    }, sameItems);
    this.meanings = memo.keyed((path) => {
      const { unit } = reader.openAlone(this.sourceAt(path));
      return new Map([...this.definedIn(path)].map((name) => [name, meaningIn(unit, name)]));
    });
    this.lendersOf = memo.keyed((path) => this.directLenders(reader.openAlone(this.sourceAt(path)).unit), sameItems);
    this.includedBefore = memo.keyed((path) => this.findIncludedBefore(path), sameItems);
    this.hasKernel = memo.keyed((path) => declaresKernel(this.sourceAt(path)));
    this.isPureFragment = memo.keyed((path) => !inventory.mayBeIncludedOnDevice(path) && !this.hasKernel(path));
  }

  /** The files to read before a unit, each after those that it needs itself. */
  preludeFor(unit: OpenUnit): SourceFile[] {
    const prelude: SourceFile[] = [];
    const seen = new Set([unit.root.path]);
    const visit = (path: string): void => {
      if (seen.has(path)) return;
      seen.add(path);
      this.lendersOf(path).forEach(visit);
      prelude.push(this.sourceAt(path));
    };
    this.includedBefore(unit.root.path).forEach(visit);
    this.directLenders(unit).forEach(visit);
    return prelude;
  }

  private defines(path: string, name: string): boolean {
    const { index, embedded } = this.inputs;
    if (!index.identifiersOf(path).includes(name) && embedded.writtenIn(path).length === 0) return false;
    // This only rules a file out, and spares scanning the many that merely use a name.
    // A pattern cannot hold a very long name, and its ends do as well.
    const [head, tail] = [name.slice(0, 200), name.slice(-200)].map((part) => part.replaceAll("$", "\\$&"));
    const mayDefine = new RegExp(
      String.raw`define\s+${head}${name.length > 200 ? "" : "\\b"}|${tail}\s*(?:[;,=[{}/]|__attr)`,
    );
    return mayDefine.test(this.sourceAt(path).text) && this.definedIn(path).has(name);
  }

  /** A device file that is written as one string stands for that string's text. */
  private sourceAt(path: string): SourceFile {
    const { files, embedded } = this.inputs;
    const programs = kindOf(path) === "device" ? embedded.writtenIn(path) : [];
    return (programs.length === 1 ? programs[0] : files.source(path)) ?? { path, text: "" };
  }

  /** A host joins device files that are written as strings by including them in a row. The longest such row is taken. */
  private findIncludedBefore(path: string): string[] {
    const { index, inventory, embedded, files } = this.inputs;
    if (kindOf(path) !== "device" || embedded.writtenIn(path).length === 0) return [];
    const rows = index.includersOf(path).flatMap((host) => {
      const text = files.source(host)?.text ?? "";
      let row: string[] = [];
      let rowEnd = 0;
      for (const { name, start, end } of index.of(host).includes) {
        if (codeOnly(text.slice(rowEnd, start), cLexicon).includes(";")) row = [];
        rowEnd = end;
        const [file] = kindOf(name) === "device" ? inventory.meantBy(name, host) : [];
        if (file === path) return [row];
        if (file !== undefined) row.push(file);
      }
      return [];
    });
    return best(rows, ({ length }) => length)[0] ?? [];
  }

  private mayBeDeviceCode(path: string): boolean {
    const { index, inventory, embedded, options } = this.inputs;
    if (kindOf(path) !== "header") return kindOf(path) === "device";
    if (inventory.filesNaming(path).length > 0 || inventory.mayBeIncludedOnDevice(path)) return true;
    if (embedded.originalsIn(path).length > 0) return false;
    if (speaksOpenClC(this.sourceAt(path))) return true;
    const tested = index.of(path).branches.flatMap((branch) => branch.tested);
    if (!tested.some((name) => deviceSwitch.test(name))) return false;
    const passed = options.optionsFor(path).defines.map(({ name }) => name);
    return tested.some((name) => name.startsWith("__OPENCL_") || passed.includes(name));
  }

  /** A script may put a header of plain constants before the kernels. It is taken if nothing else can give the macro. */
  private constantsHeaderOf(name: string): string[] {
    const { index } = this.inputs;
    const [path, rival] = index.filesDefining(name);
    if (path === undefined || rival !== undefined || index.filesWithString(name).length > 0) return [];
    if (kindOf(path) !== "header" || index.of(path).includes.length > 0) return [];
    const { structs, functions } = writtenNamesIn(this.sourceAt(path).text);
    return structs.size + functions.size === 0 ? [path] : [];
  }

  private directLenders(unit: OpenUnit): string[] {
    const { inventory } = this.inputs;
    const { path } = unit.root;
    const missing = new Set([...unit.parts.flatMap((part) => part.missing), ...unit.missing]);
    // Without the macro for the keyword, a kernel is read as a plain function, which lacks nothing.
    for (const name of this.inputs.roots.kernelMacros())
      if (!unit.macro(name) && indexOf(unit.root, cLexicon).identifiers.includes(name)) missing.add(name);
    const loadedWith = new Set(inventory.filesNaming(path).flatMap(inventory.filesNamedBy));
    const earlier = [...loadedWith].slice(0, [...loadedWith].indexOf(path));
    const companions = earlier.filter((other) => this.isPureFragment(other));
    if (missing.size === 0 && companions.length === 0) return [];

    const own = new Set(unit.files.map((source) => source.path));
    // A switch that is tested here may be set by a fragment that the same host loads first.
    const switches = [...unit.tested].map(
      (name) => [name, companions.filter((other) => this.defines(other, name))] as const,
    );
    const wanted = [...switches, ...[...missing].map((name) => [name, this.definers(name)] as const)];
    const offers = wanted.map(([name, definers]) =>
      this.offerOf(
        name,
        definers.filter((other) => !own.has(other)),
        path,
        loadedWith,
      ),
    );
    // A file that is borrowed for one name brings its version of every other.
    const disputed = new Set(offers.flatMap(({ files, agree }) => (agree ? [] : files)));
    return [...new Set(offers.flatMap(({ files }) => files.find((other) => !disputed.has(other)) ?? []))];
  }

  private offerOf(
    name: string,
    candidates: readonly string[],
    path: string,
    loadedWith: ReadonlySet<string>,
  ): { readonly files: string[]; readonly agree: boolean } {
    // Another program's value for a macro says nothing about this one's. A list of parameters is no such value.
    const fitting = best(candidates, (other) => Number(loadedWith.has(other))).filter((other) => {
      const meaning = this.meanings(other).get(name);
      const isPartOfProgram =
        loadedWith.size > 1 ? loadedWith.has(other) && !this.hasKernel(other) : this.isPureFragment(other);
      const isOnlyList = candidates.length === 1 && parameterList.test(meaning ?? "");
      const isKeyword = meaning === "value __kernel" || meaning === "value kernel";
      return meaning !== undefined && (meaning.startsWith("type") || isPartOfProgram || isOnlyList || isKeyword);
    });
    const nearest = best(fitting, (other) => commonDepth(other, path));
    const agree = new Set(nearest.map((other) => this.meanings(other).get(name))).size === 1;
    return { files: agree ? best(nearest, (other) => Number(this.isPureFragment(other))) : nearest, agree };
  }
}
