// Reads any C or C++ file as the root of a host unit, as its build would.
import type { Containment } from "../base/containment";
import { savedAsIs } from "../base/equality";
import type { Memo } from "../base/memo";
import { extensionOf } from "../base/paths";
import type { SourceFile } from "../base/source";
import type { Unknown } from "../base/unknown";
import { hostLanguageOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { IncludeSearch } from "../index/include-search";
import { extendingLanguages } from "../languages/c/extensions";
import { exportsOf, type Exports } from "../languages/c/exports";
import { macrosOfFlags } from "../languages/c/layout-flags";
import { OpenUnit } from "../languages/c/open-unit";
import type { IncludeRequest } from "../languages/c/preprocess/include-request";
import { Macro, macroFromOption } from "../languages/c/preprocess/macro";
import type { HostTarget } from "../model/targets";
import type { RecordType } from "../model/types";
import type { BackendSwitches } from "./backend-switches";
import type { Configuration } from "./configuration";
import { keptHostTypes, type KeptTypes } from "./kept-types";
import type { Requirement } from "./requirements";

/** A host struct for which a library writes the device's definition. */
export interface AdaptedStruct {
  readonly host: RecordType;
  readonly device: RecordType;
}

/** What is kept of a unit. */
export interface HostUnit {
  readonly root: SourceFile;
  readonly parts: readonly KeptTypes[];
  readonly files: readonly SourceFile[];
  /** Only for the first host, which decides where a name is defined. */
  readonly exports: readonly Exports[];
  readonly adapted: readonly AdaptedStruct[];
  /** Those for which no file was found. Standard and built-in headers are not among them. */
  readonly missingIncludes: readonly IncludeRequest[];
  readonly problem?: Unknown;
}

export interface HostReaderInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly configuration: Pick<Configuration, "buildFor" | "firstHost">;
  readonly includeSearch: Pick<IncludeSearch, "finder">;
  readonly switches: Pick<BackendSwitches, "forRoot" | "forFileAlone">;
  readonly adaptedStructs: (unit: OpenUnit) => readonly AdaptedStruct[];
}

export class HostReader {
  private readonly units: (target: HostTarget, path: string) => HostUnit | undefined;

  constructor(private readonly inputs: HostReaderInputs) {
    this.units = inputs.memo.keyedByPair(
      (target: HostTarget, path: string) =>
        inputs.containment.contained("reading", path, () => this.summarise(path, target), undefined),
      savedAsIs,
    );
  }

  unit(path: string, target: HostTarget = this.inputs.configuration.firstHost): HostUnit | undefined {
    return this.units(target, path);
  }

  open(path: string, target: HostTarget = this.inputs.configuration.firstHost): OpenUnit | undefined {
    return this.read(path, target, this.inputs.switches.forRoot(path));
  }

  /** Asks nothing of other source files, for an answer while the workspace is still being scanned. */
  openProvisionally(path: string, target: HostTarget): OpenUnit | undefined {
    return this.read(path, target, this.inputs.switches.forFileAlone(path));
  }

  private read(path: string, target: HostTarget, switches: readonly Requirement[]): OpenUnit | undefined {
    const { files, configuration, includeSearch } = this.inputs;
    const root = files.source(path);
    if (!root) return undefined;
    const build = configuration.buildFor(path, "host");
    const switchedOn = switches.flatMap(({ name, value }) => (value === undefined ? [] : new Macro(name, ` ${value}`)));
    return new OpenUnit({
      root,
      language: hostLanguageOf(path),
      target,
      defines: [
        ...macrosOfFlags(build.flags ?? {}, target),
        ...(extendingLanguages.get(extensionOf(path)) ?? []).map(macroFromOption),
        ...switchedOn,
        ...build.defines.map(macroFromOption),
      ],
      prelude: build.prelude.flatMap((file) => files.source(file) ?? []),
      surroundings: {
        find: includeSearch.finder(build.includePaths),
        doubtAbout: () => undefined,
        assumptions: switches.length > 0 ? { pinned: switches.map(({ name }) => name) } : undefined,
      },
    });
  }

  private summarise(path: string, target: HostTarget): HostUnit | undefined {
    const unit = this.open(path, target);
    if (!unit) return undefined;
    const { root, files, parts, missingIncludes } = unit;
    return {
      root,
      parts: keptHostTypes(parts),
      files,
      exports: target === this.inputs.configuration.firstHost ? exportsOf(parts) : [],
      missingIncludes,
      adapted: this.inputs.adaptedStructs(unit),
      problem: unit.problem,
    };
  }
}
