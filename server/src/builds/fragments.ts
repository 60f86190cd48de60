// Hosts often join several device files into one program. A file that uses a name which it neither defines nor
// includes is read after the nearest files that define it, provided that they agree on it.
import { soundsLikeLayout } from "../languages/c/keywords";
import type { OpenUnit } from "../languages/c/open-unit";
import { globalScope } from "../languages/c/symbols";
import { best, groupBy } from "../base/collections";
import { describeType } from "../model/describe";
import { commonDepth } from "../base/nearness";
import { withoutAliases, type Type } from "../model/types";
import { withoutCommentsAndStrings } from "../languages/c/preprocess/raw-text";
import { declaresKernel, kindOf, speaksOpenClC } from "../index/file-kinds";
import { sameItems } from "../base/memo";
import type { Project } from "../engine/project";

// Repeats are bounded, so that no text takes quadratic time.
const definition =
  /#\s*define\s+(\w+)|\}[^;{}=]{0,500}?\b(\w+)\s*;|\btypedef\b[^;{}]{0,500}?\b(\w+)\s*(?:\[[^;]{0,500})?;|\b(?:struct|union|enum)\s+(\w+)\s*\{|\b(?:const|constant|__constant)\s+\w+\s+(\w+)\s*=/g;
const enumerators = /\benum\b[^;{}()]{0,500}\{([^{}]*)\}/g;
const deviceSwitch = /#\s*(?:el)?if.*(?:OPENCL|KERNEL|DEVICE|GPU)/;

/** In `struct ALIGN16 {` the word is a macro's use, not a tag. */
function nameIn([, macro, ...others]: RegExpExecArray): string {
  return macro ?? others.find((name) => name && !soundsLikeLayout(name)) ?? "";
}

function namesDefinedIn(text: string): string[] {
  const code = withoutCommentsAndStrings(text);
  const names = [...code.matchAll(definition)].map((match) => nameIn(match));
  for (const [, list = ""] of code.matchAll(enumerators))
    names.push(...(list.match(/(?=[A-Za-z_])(?<=(?:^|,)\s*)\w+/g) ?? []));
  // A copy, as a slice would keep the whole of `code` alive.
  return structuredClone([...new Set(names)]);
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
  private readonly definedIn: (path: string) => readonly string[];
  private readonly definers: (name: string) => readonly string[];
  private readonly meanings: (path: string) => ReadonlyMap<string, string | undefined>;
  private readonly lendersOf: (path: string) => readonly string[];
  private readonly hasKernel: (path: string) => boolean;
  private readonly isPureFragment: (path: string) => boolean;

  constructor(private readonly project: Project) {
    const { memo, files, inventory } = project;
    this.definedIn = memo.keyed(
      (path) => (this.mayBeDeviceCode(path) ? namesDefinedIn(files.source(path)?.text ?? "") : []),
      sameItems,
    );
    this.definers = memo.index(() => groupBy(inventory.paths(), this.definedIn));
    this.meanings = memo.keyed((path) => {
      const unit = project.devices.openAlone(path)?.unit;
      return new Map(this.definedIn(path).map((name) => [name, unit && meaningIn(unit, name)]));
    });
    this.lendersOf = memo.keyed((path) => {
      const unit = project.devices.openAlone(path)?.unit;
      return unit ? this.directLenders(unit) : [];
    }, sameItems);
    this.hasKernel = memo.keyed((path) => declaresKernel(files.source(path)?.text ?? ""));
    this.isPureFragment = memo.keyed((path) => !inventory.mayBeIncludedOnDevice(path) && !this.hasKernel(path));
  }

  /** The files to read before a unit, each after those that it needs itself. */
  preludeFor(unit: OpenUnit): string[] {
    const prelude: string[] = [];
    const seen = new Set([unit.root.path]);
    const visit = (path: string): void => {
      if (seen.has(path)) return;
      seen.add(path);
      this.lendersOf(path).forEach(visit);
      prelude.push(path);
    };
    this.directLenders(unit).forEach(visit);
    return prelude;
  }

  private mayBeDeviceCode(path: string): boolean {
    const { files, inventory } = this.project;
    if (kindOf(path) !== "header") return kindOf(path) === "device";
    const text = files.source(path)?.text ?? "";
    if (inventory.filesNaming(path).length > 0 || inventory.mayBeIncludedOnDevice(path)) return true;
    if (this.project.devices.embeddedIn(path).length > 0) return false;
    return speaksOpenClC(text) || (deviceSwitch.test(text) && this.testsKernelOption(path, text));
  }

  private testsKernelOption(path: string, text: string): boolean {
    const names = this.project.options.optionsFor(path).defines.map((macro) => macro.name);
    const tests = text.match(/#\s*(?:el)?if.*/g) ?? [];
    return tests.some((test) =>
      test.match(/\w+/g)?.some((word) => word.startsWith("__OPENCL_") || names.includes(word)),
    );
  }

  private directLenders(unit: OpenUnit): string[] {
    const { inventory } = this.project;
    const { path } = unit.root;
    const missing = new Set([...unit.parts.flatMap((part) => part.missing), ...unit.missing]);
    const loadedWith = new Set(inventory.filesNaming(path).flatMap(inventory.filesNamedBy));
    const earlier = [...loadedWith].slice(0, [...loadedWith].indexOf(path));
    const companions = earlier.filter((other) => this.isPureFragment(other));
    if (missing.size === 0 && companions.length === 0) return [];

    const own = new Set(unit.files.map((source) => source.path));
    // A switch that is tested here may be set by a fragment that the same host loads first.
    const switches = [...unit.tested].map(
      (name) => [name, companions.filter((other) => this.definedIn(other).includes(name))] as const,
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
    // Another program's value for a macro says nothing about this one's.
    const fitting = best(candidates, (other) => Number(loadedWith.has(other))).filter((other) => {
      const meaning = this.meanings(other).get(name);
      const isPartOfProgram =
        loadedWith.size > 1 ? loadedWith.has(other) && !this.hasKernel(other) : this.isPureFragment(other);
      return meaning !== undefined && (meaning.startsWith("type") || isPartOfProgram);
    });
    const nearest = best(fitting, (other) => commonDepth(other, path));
    const agree = new Set(nearest.map((other) => this.meanings(other).get(name))).size === 1;
    return { files: agree ? best(nearest, (other) => Number(this.isPureFragment(other))) : nearest, agree };
  }
}
