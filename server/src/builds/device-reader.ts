// Reads device code as its host builds it: with the options that the host passes, and the structs that it generates.
import type { SourceFile } from "../base/source";
import { unknown, type Unknown } from "../base/unknown";
import { deviceLanguageOf, isOfKind } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { IncludeSearch } from "../index/include-search";
import type { WorkspaceIndex } from "../index/workspace-index";
import { kernelsIn } from "../languages/c/kernel-heads";
import { OpenUnit } from "../languages/c/open-unit";
import type { Assumptions } from "../languages/c/preprocess/assumptions";
import { macroFromOption, unknownMacro } from "../languages/c/preprocess/macro";
import type { Kernel } from "../model/declarations";
import type { DeviceTarget } from "../model/targets";
import type { RecordType } from "../model/types";
import type { Configuration } from "./configuration";
import type { HostReader } from "./host-reader";
import type { KernelOptionFinder } from "./kernel-options";

export interface OpenDeviceUnit {
  readonly unit: OpenUnit;
  /** Without those of the fragments that it borrows. */
  readonly kernels: readonly Kernel[];
  /** The root and its includes, without those fragments. */
  readonly ownFiles: readonly SourceFile[];
}

export interface DeviceReaderInputs {
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "languageOf" | "filesWithIdentifier">;
  readonly configuration: Pick<Configuration, "buildFor" | "targets">;
  readonly includeSearch: Pick<IncludeSearch, "finder">;
  readonly options: Pick<KernelOptionFinder, "optionsFor" | "doubtAbout" | "loadersOf">;
  readonly hosts: Pick<HostReader, "unit">;
}

export interface Reading {
  readonly target?: DeviceTarget;
  /** As after `-D`, on top of the build's own. */
  readonly defines?: readonly string[];
  /** The macros that the host is taken not to pass. */
  readonly withheld?: readonly string[];
  /** The macros that it pins are of unknown value. */
  readonly assumptions?: Assumptions;
}

/** Reserved names and include guards are not the host's to set. */
const neverAnOption = /^(?:_|cl_)|_(?:H|HPP|CL)_*$/;

function dependsOnSwitch(name: string): Unknown {
  return unknown(`it depends on \`${name}\`, which not every build sets alike`, undefined, { what: "macro", name });
}

export class DeviceReader {
  constructor(private readonly inputs: DeviceReaderInputs) {}

  /** Without the fragments that the host may put before it. */
  openAlone(root: SourceFile, reading: Reading = {}): OpenDeviceUnit {
    const unit = this.read(root, [], reading);
    const { prelude } = this.inputs.configuration.buildFor(root.path, "device");
    const ownFiles = unit.files.filter((source) => source === root || !prelude.includes(source.path));
    // Reading the parameters also notes the types that the unit lacks, for which fragments are then sought.
    return { unit, kernels: kernelsIn(unit, ownFiles), ownFiles };
  }

  openAfter(fragments: readonly SourceFile[], alone: OpenDeviceUnit, reading: Reading): OpenDeviceUnit {
    const unit = this.read(alone.unit.root, fragments, reading);
    return { unit, kernels: kernelsIn(unit, alone.ownFiles), ownFiles: alone.ownFiles };
  }

  /** Reads a file before anything is known of its host, so any switch that it tests may yet turn out to be set. */
  openProvisionally(root: SourceFile): OpenUnit {
    const { configuration, includeSearch, files } = this.inputs;
    const { defines, includePaths, prelude } = configuration.buildFor(root.path, "device");
    const doubtAbout = (name: string): Unknown | undefined =>
      neverAnOption.test(name) ? undefined : unknown(`the host may set \`${name}\`, and has not been read yet`);
    return new OpenUnit({
      root,
      language: deviceLanguageOf(root.path),
      target: configuration.targets(root.path).device,
      defines: defines.map(macroFromOption),
      prelude: prelude.flatMap((file) => files.source(file) ?? []),
      surroundings: { find: includeSearch.finder(includePaths), doubtAbout },
    });
  }

  private read(
    root: SourceFile,
    fragments: readonly SourceFile[],
    { target, defines = [], withheld = [], assumptions }: Reading,
  ): OpenUnit {
    const { configuration, options, includeSearch, files } = this.inputs;
    const { path } = root;
    const build = configuration.buildFor(path, "device");
    const inferred = options.optionsFor(path);
    const pinned = assumptions?.pinned.map((name) => unknownMacro(name, dependsOnSwitch(name), false)) ?? [];
    // A file that is itself part of the prelude comes after the part before it.
    const given = build.prelude.includes(path) ? build.prelude.slice(0, build.prelude.indexOf(path)) : build.prelude;
    return new OpenUnit({
      root,
      language: deviceLanguageOf(path),
      target: target ?? configuration.targets(path).device,
      defines: [
        ...inferred.defines.filter(({ name }) => !withheld.includes(name)),
        ...[...build.defines, ...defines].map(macroFromOption),
        ...pinned,
      ],
      prelude: [...given.flatMap((file) => files.source(file) ?? []), ...fragments],
      generated: this.generatedFor(root),
      surroundings: {
        find: includeSearch.finder([...build.includePaths, ...inferred.includePaths]),
        doubtAbout: (name) => (withheld.includes(name) ? undefined : options.doubtAbout(name, path)),
        assumptions,
      },
    });
  }

  private generatedFor(root: SourceFile): RecordType[] {
    const { index, options, hosts } = this.inputs;
    const generated = index.languageOf(root.path)?.generatedStructsIn?.(root.embedding?.host ?? root);
    if (generated) return generated;
    // Boost.Compute gives the text of an adapted struct through this function.
    const generators = index.filesWithIdentifier("type_definition").filter((path) => isOfKind(path, "c++", "header"));
    const loaders =
      generators.length > 0 ? options.loadersOf(root.path).filter((path) => generators.includes(path)) : [];
    return loaders.flatMap((loader) => hosts.unit(loader)?.adapted.map(({ device }) => device) ?? []);
  }
}
