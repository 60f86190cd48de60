// Works out the options with which the host builds a kernel file. What the host decides at run time is unknown.
import { embeddedKernels } from "../../frontends/embedded";
import { groupBy } from "../../model/collections";
import { commonDepth } from "../../model/nearness";
import { unknown, type Unknown } from "../../model/types";
import { Macro, sameMacro, unknownMacro } from "../../preprocess/macro";
import { childOf, folderOf, isWithin, nameOf, resolvePath } from "../../workspace/paths";
import { kindOf } from "../file-kinds";
import { sameData, sameItems, sameSet } from "../memo";
import { optionSitesIn, otherApi, type OptionSite } from "./option-sites";
import type { Project } from "../project";

export interface KernelOptions {
  readonly defines: readonly Macro[];
  readonly includePaths: readonly string[];
}

interface Sited extends OptionSite {
  readonly host: string;
}

/** A host file that builds programs, or passes options to the one that does. */
interface Sender {
  readonly host: string;
  readonly folder: string;
  readonly sites: readonly OptionSite[];
  readonly builds: boolean;
  readonly holdsKernels: boolean;
}

const kernelNames: RegExp = /kernel\s+void\s+(\w+)/g;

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
  readonly sitesIn: (path: string) => readonly OptionSite[];
  /** The host files that may pass options. */
  readonly optionFiles: () => readonly string[];
  /** The host files that load a device file: they name it, hold it, or name one of its kernels. */
  readonly loadersOf: (path: string) => readonly string[];
  readonly optionsFor: (path: string) => KernelOptions;
  private readonly optionsFrom: (key: string) => KernelOptions;
  private readonly senders: () => readonly Sender[];
  private readonly folders: () => ReadonlySet<string>;

  constructor(private readonly project: Project) {
    const { memo, inventory, files } = project;
    this.sitesIn = memo.keyed(
      (path) => project.contained("the options in", path, () => optionSitesIn(project, path), []),
      sameData,
    );
    const sender = memo.keyed((host): Sender => {
      const { buildsPrograms: builds, composesFileNames } = inventory.facts(host);
      const holdsKernels =
        !composesFileNames && embeddedKernels(files.source(host) ?? { path: host, text: "" }).length > 0;
      return { host, folder: childOf(folderOf(host), ""), sites: this.sitesIn(host), builds, holdsKernels };
    }, sameData);
    this.senders = memo.cell(
      () =>
        this.optionFiles()
          .map(sender)
          .filter(({ builds, sites }) => builds || sites.length > 0),
      sameItems,
    );
    this.optionFiles = memo.cell(() => inventory.hostFiles().filter((path) => this.mayPassOptions(path)), sameItems);
    this.folders = memo.cell(() => new Set(files.listed.get().map(folderOf)), sameSet);
    this.loadersOf = memo.keyed((path) => this.findLoaders(path), sameItems);
    this.optionsFrom = memo.keyed((key) => this.combine(JSON.parse(key) as [string, number[]][]), sameOptions);
    this.optionsFor = memo.keyed((path) => this.optionsFrom(JSON.stringify(this.sitesFor(path))), sameOptions);
  }

  /** A macro that device code tests, that nothing defines and that a host string names is set at run time. */
  doubtAbout(name: string, devicePath: string): Unknown | undefined {
    const { inventory } = this.project;
    if (name.startsWith("__") || name.startsWith("cl_") || otherApi.test(name)) return undefined;
    const host = inventory.filesWithWord(name).find((path) => {
      const isShort = name.length < 3 && !inventory.facts(path).usesOpenCl;
      return !isShort && !inventory.namesOtherKernels(path, devicePath);
    });
    return host === undefined ? undefined : setAtRunTime(name, host);
  }

  /** Java and Python files that have nothing to do with OpenCL pass `-D` to other tools. */
  private mayPassOptions(path: string): boolean {
    const { mayHaveOptions, buildsPrograms, usesOpenCl } = this.project.inventory.facts(path);
    const isScript = kindOf(path) === "java" || kindOf(path) === "python";
    return buildsPrograms || (mayHaveOptions && (usesOpenCl || !isScript));
  }

  private findLoaders(path: string): readonly string[] {
    const { inventory, files } = this.project;
    if (this.project.devices.embeddedIn(path).length > 0 && kindOf(path) !== "device") return [path];
    const namers = inventory.filesNaming(path);
    if (namers.length > 0) return namers;
    const names = [...(files.source(path)?.text.matchAll(kernelNames) ?? [])].map((match) => match[1] ?? "");
    return [...new Set(names.flatMap((name) => inventory.filesNamingKernel(name, path)))];
  }

  /** For each host file whose options reach the device file, the indices of those that do. */
  private sitesFor(path: string): [string, number[]][] {
    const loaders = this.loadersOf(path);
    const anchors = [path, ...loaders];
    const nearness = ({ folder }: Sender): number =>
      anchors.reduce((most, other) => Math.max(most, commonDepth(folder, other)), 0);
    const possible = this.senders().filter(
      ({ host }) => loaders.includes(host) || !this.project.inventory.namesOtherKernels(host, path),
    );
    const reach = possible.reduce((most, sender) => (sender.builds ? Math.max(most, nearness(sender)) : most), 0);
    const buildsItself = possible.some(({ host, builds }) => builds && loaders.includes(host));
    // Another program builds kernels of its own, or builds though this one's loader needs no help.
    const helps = (sender: Sender): boolean =>
      !sender.holdsKernels && !(buildsItself && sender.builds) && nearness(sender) >= reach;
    return possible
      .filter((sender) => sender.sites.length > 0 && (loaders.includes(sender.host) || helps(sender)))
      .map(({ host, sites }) => [
        host,
        sites.flatMap(({ files }, index) => (files.length === 0 || files.includes(path) ? index : [])),
      ]);
  }

  private combine(chosen: readonly [string, number[]][]): KernelOptions {
    const sites = chosen.flatMap(([host, indices]) =>
      this.sitesIn(host)
        .filter((_, index) => indices.includes(index))
        .map((site) => ({ ...site, host })),
    );
    // Where many files each add options for kernels of their own, what few of them pass is not passed to all.
    const isHelper = (host: string): boolean => !this.project.inventory.facts(host).buildsPrograms;
    const helpers = chosen.filter(([host]) => isHelper(host)).length;
    const isOneOfMany = (group: readonly Sited[]): boolean =>
      group.every(({ host }) => isHelper(host)) && new Set(group.map(({ host }) => host)).size * 4 < helpers;
    const defines = groupBy(sites, (site) => (site.kind === "define" ? [site.name] : []));
    return {
      defines: [...defines].map(([name, group]) =>
        macroOf(name, isOneOfMany(group) ? group.map((site) => ({ ...site, isConditional: true })) : group),
      ),
      includePaths: [
        ...new Set(sites.filter((site) => site.kind === "include").flatMap((site) => this.foldersMeantBy(site))),
      ],
    };
  }

  /** A folder is relative to where the program runs, which is taken to be a folder above its source. */
  private foldersMeantBy({ name, host }: Sited): string[] {
    const top = this.project.files.folderHolding(host) ?? folderOf(host);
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
