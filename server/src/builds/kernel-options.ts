// Works out the options with which the host builds a kernel file. What the host decides at run time is unknown.
import { groupBy } from "../base/collections";
import { namesOtherApi } from "../base/name-words";
import { commonDepth } from "../base/nearness";
import { unknown, type Unknown } from "../base/unknown";
import { Macro, sameMacro, unknownMacro } from "../languages/c/preprocess/macro";
import { childOf, folderOf, isWithin, nameOf, resolvePath } from "../base/paths";
import { kindOf } from "../index/file-kinds";
import { sameData, sameItems, sameSet } from "../base/equality";
import type { Memo } from "../base/memo";
import { nearest } from "../base/nearest";
import { optionSitesIn, type OptionSite, type SiteInputs } from "./option-sites";
import type { Containment } from "../base/containment";
import type { Files } from "../index/files";
import { kernelHeadsIn } from "../languages/c/as-written";
import type { BackendSwitches } from "./backend-switches";
import type { EmbeddedPrograms } from "./embedded-programs";
import { TypeRewrites, type TypeRewriteInputs } from "./type-rewrites";

export interface OptionInputs extends SiteInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source" | "listed" | "folderHolding">;
  readonly index: SiteInputs["index"] & TypeRewriteInputs["index"];
  readonly embedded: EmbeddedPrograms;
  readonly switches: Pick<BackendSwitches, "isAssumed">;
}

export interface KernelOptions {
  readonly defines: readonly Macro[];
  readonly includePaths: readonly string[];
}

interface Sited extends OptionSite {
  readonly host: string;
}

/** A host file that builds programs, or may pass options to the one that does, as far as the index shows. */
interface Sender {
  readonly builds: boolean;
  readonly holdsKernels: boolean;
}

/** The host files that have a say in how one device file is built. */
interface Origins {
  /** For each whose options reach it, the indices of those that do. */
  readonly chosen: readonly [string, number[]][];
  /** Those that replace a type in its text. */
  readonly rewriters: readonly string[];
}

function sameOptions(a: KernelOptions, b: KernelOptions): boolean {
  return (
    sameItems(a.defines, b.defines, (x, y) => x.name === y.name && sameMacro(x, y)) &&
    sameItems(a.includePaths, b.includePaths)
  );
}

function setAtRunTime(name: string, host: string): Unknown {
  return unknown(`\`${name}\` is set at run time, by \`${nameOf(host)}\``, undefined, { what: "macro", name });
}

export class KernelOptionFinder {
  /** The host files that load a device file: they name it, hold it, include it as a string, or name one of its kernels. */
  readonly loadersOf: (path: string) => readonly string[];
  readonly optionsFor: (path: string) => KernelOptions;
  /** It reads the file's unit, so it is asked only of those whose options may reach a kernel. */
  private readonly sitesIn: (path: string) => readonly OptionSite[];
  private readonly optionsFrom: (key: string) => KernelOptions;
  /** Undefined for a file that neither builds programs nor passes options. */
  private readonly sender: (host: string) => Sender | undefined;
  /** Of the senders that name no kernel file, and so may serve any: those that build, and those that may help. */
  private readonly generalBuilders: () => readonly string[];
  private readonly generalHelpers: () => readonly string[];
  private readonly folders: () => ReadonlySet<string>;
  private readonly rewrites: TypeRewrites;

  constructor(private readonly inputs: OptionInputs) {
    const { memo, inventory, files, containment } = inputs;
    this.rewrites = new TypeRewrites(inputs);
    const sitesIn = (path: string): OptionSite[] => (this.sender(path) ? optionSitesIn(inputs, path) : []);
    this.sitesIn = containment.perFile("the options in", sitesIn, [], sameData);
    const optionFiles = memo.cell(() => inventory.hostFiles().filter((path) => this.mayPassOptions(path)), sameItems);
    this.sender = memo.keyed((host) => this.senderAt(host), sameData);
    const general = (accepts: (sender: Sender) => boolean): (() => readonly string[]) => {
      const isOne = (host: string): boolean => {
        const sender = this.sender(host);
        return sender !== undefined && accepts(sender) && inventory.onlyKernelsOf(host).length === 0;
      };
      return memo.cell(() => optionFiles().filter(isOne), sameItems);
    };
    this.generalBuilders = general(({ builds }) => builds);
    this.generalHelpers = general(({ holdsKernels }) => !holdsKernels);
    this.folders = memo.cell(() => new Set(files.listed.get().map(folderOf)), sameSet);
    this.loadersOf = memo.keyed((path) => this.findLoaders(path), sameItems);
    this.optionsFrom = memo.keyed((key) => this.combine(JSON.parse(key) as Origins), sameOptions);
    const optionsAt = (path: string, loaders: readonly string[]): KernelOptions =>
      this.optionsFrom(JSON.stringify(this.originsFor(path, loaders)));
    // The files of one folder that no host names all get the same.
    const optionsIn = memo.keyed((folder) => optionsAt(childOf(folder, ""), []), sameOptions);
    this.optionsFor = memo.keyed((path) => {
      const loaders = this.loadersOf(path);
      return loaders.length > 0 ? optionsAt(path, loaders) : optionsIn(folderOf(path));
    }, sameOptions);
  }

  /** A macro that device code tests, that nothing defines and that a host string names is set at run time. */
  doubtAbout(name: string, devicePath: string): Unknown | undefined {
    const { index, inventory, switches } = this.inputs;
    if (name.startsWith("__") || name.startsWith("cl_") || namesOtherApi(name)) return undefined;
    if (switches.isAssumed(name)) {
      return unknown(`the host's OpenCL code needs \`${name}\`, and may pass it on`, undefined, {
        what: "macro",
        name,
      });
    }
    const host = index.filesWithString(name).find((path) => {
      const isShort = name.length < 3 && !inventory.facts(path).usesOpenCl;
      return !isShort && !inventory.namesOtherKernels(path, devicePath);
    });
    return host === undefined ? undefined : setAtRunTime(name, host);
  }

  /** Scripts that have nothing to do with OpenCL pass `-D` to other tools. */
  private mayPassOptions(path: string): boolean {
    const { mayHaveOptions, buildsPrograms, usesOpenCl } = this.inputs.inventory.facts(path);
    const isScript = kindOf(path) === "other";
    return buildsPrograms || (mayHaveOptions && (usesOpenCl || !isScript));
  }

  private senderAt(host: string): Sender | undefined {
    const { inventory } = this.inputs;
    if (kindOf(host) === "device" || !this.mayPassOptions(host)) return undefined;
    const { buildsPrograms: builds, composesFileNames } = inventory.facts(host);
    const holdsKernels = !composesFileNames && this.inputs.embedded.writtenIn(host).length > 0;
    return { builds, holdsKernels };
  }

  private findLoaders(path: string): readonly string[] {
    const { inventory, files } = this.inputs;
    if (this.inputs.embedded.originalsIn(path).length > 0 && kindOf(path) !== "device") return [path];
    const includers = this.inputs.embedded.writtenIn(path).length > 0 ? this.inputs.index.includersOf(path) : [];
    const namers = [...inventory.filesNaming(path), ...includers.filter((host) => kindOf(host) !== "device")];
    if (namers.length > 0) return namers;
    const names = kernelHeadsIn(files.source(path)?.text ?? "").map(({ name }) => name);
    return [...new Set(names.flatMap((name) => inventory.filesNamingKernel(name, path)))];
  }

  private originsFor(path: string, loaders: readonly string[]): Origins {
    const anchors = [path, ...loaders];
    const builds = (host: string): boolean => this.sender(host)?.builds === true;
    const nearness = (host: string): number =>
      anchors.reduce((most, other) => Math.max(most, commonDepth(childOf(folderOf(host), ""), other)), 0);
    const own = [...loaders, ...this.inputs.inventory.filesNaming(path)];
    const builders = [
      ...own.filter(builds),
      ...anchors.flatMap((at) => nearest(this.generalBuilders(), at).slice(0, 1)),
    ];
    const reach = builders.reduce((most, host) => Math.max(most, nearness(host)), 0);
    const buildsItself = loaders.some(builds);
    // Another program builds kernels of its own, or builds though this one's loader needs no help.
    const helps = (host: string): boolean =>
      !this.sender(host)?.holdsKernels && !(buildsItself && builds(host)) && nearness(host) >= reach;
    const hosts = new Set([...loaders, ...[...own, ...this.generalHelpers()].filter(helps)]);
    const isForFile = ({ files }: OptionSite): boolean => files.length === 0 || files.includes(path);
    // What the file's own loaders always pass is not overruled by what others pass for kernels of their own.
    const settled = new Set(
      loaders
        .flatMap(this.sitesIn)
        .flatMap((site) => (site.kind === "define" && !site.isConditional && isForFile(site) ? site.name : [])),
    );
    const chosen = [...hosts].sort().flatMap((host): [string, number[]][] => {
      const sites = this.sitesIn(host);
      const indices = sites.flatMap((site, index) =>
        isForFile(site) && (loaders.includes(host) || !settled.has(site.name)) ? index : [],
      );
      return sites.length > 0 ? [[host, indices]] : [];
    });
    return { chosen, rewriters: this.rewrites.usedBy(buildsItself ? loaders : [...loaders, ...builders]) };
  }

  private combine({ chosen, rewriters }: Origins): KernelOptions {
    const sites = chosen.flatMap(([host, indices]) =>
      indices.flatMap((index) => this.sitesIn(host)[index] ?? []).map((site) => ({ ...site, host })),
    );
    // Where many files each add options for kernels of their own, what few of them pass is not passed to all.
    const isHelper = (host: string): boolean => !this.inputs.inventory.facts(host).buildsPrograms;
    const helpers = chosen.filter(([host]) => isHelper(host)).length;
    const isOneOfMany = (group: readonly Sited[]): boolean =>
      group.every(({ host }) => isHelper(host)) && new Set(group.map(({ host }) => host)).size * 4 < helpers;
    const defines = groupBy(sites, (site) => (site.kind === "define" ? [site.name] : []));
    const passed = [...defines].map(([name, group]) =>
      macroOf(name, isOneOfMany(group) ? group.map((site) => ({ ...site, isConditional: true })) : group),
    );
    const replaced = rewriters.flatMap((host) =>
      this.rewrites.namesIn(host).map((name) => unknownMacro(name, setAtRunTime(name, host), true)),
    );
    return {
      defines: [...passed, ...replaced],
      includePaths: [
        ...new Set(sites.filter((site) => site.kind === "include").flatMap((site) => this.foldersMeantBy(site))),
      ],
    };
  }

  /** A folder is relative to where the program runs, which is taken to be a folder above its source. */
  private foldersMeantBy({ name, host }: Sited): string[] {
    const top = this.inputs.files.folderHolding(host) ?? folderOf(host);
    const found: string[] = [];
    for (let folder = folderOf(host); isWithin(top, folder); folder = folderOf(folder)) {
      const path = resolvePath(folder, name);
      if (this.folders().has(path)) found.push(path);
      if (folder === top) break;
    }
    return found;
  }
}

function macroOf(name: string, sites: readonly Sited[]): Macro {
  const doubt = setAtRunTime(name, sites[0]?.host ?? "");
  const isAlwaysDefined = sites.some((site) => !site.isConditional);
  const [text, ...others] = new Set(sites.map((site) => site.text?.trimEnd()));
  if (text === undefined || others.length > 0) return unknownMacro(name, doubt, isAlwaysDefined);
  return new Macro(name, text, undefined, isAlwaysDefined ? undefined : { text: `defined ${name}`, doubt });
}
