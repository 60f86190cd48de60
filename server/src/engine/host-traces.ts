// Wires each host language to the interpreter: one trace for all its files, which is done again when what it read changes.
import { remember } from "../base/collections";
import type { Containment } from "../base/containment";
import { sameData, sameItems, sameSet, savedAsIs } from "../base/equality";
import type { Memo } from "../base/memo";
import { Interruption } from "../base/memo-cells";
import type { Place } from "../base/source";
import type { Configuration } from "../builds/configuration";
import type { DeviceUnits } from "../builds/device-units";
import type { RootId } from "../builds/root-id";
import type { CallsOn, Traces } from "../facts/calls/calls";
import { hostCallsOf } from "../facts/calls/host-calls";
import type { KernelNames } from "../facts/calls/kernel-names";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import { openClWord } from "../index/host-traits";
import type { Inventory } from "../index/inventory";
import { isLibraryCopy } from "../index/library-copies";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { HostLanguage, ProgramWorkspace } from "../languages/language";
import { declaredWrappers } from "../libraries/declared";
import { openCl } from "../libraries/opencl";
import type { LibraryContext, LibrarySet } from "../libraries/registration";
import type { HostCalls } from "../model/bindings";
import type { Program } from "../model/program";
import type { DeclaredWrapper } from "../model/settings";
import { type HostSet, hostSetOf, type HostTarget } from "../model/targets";
import { type Library, Scheduler, type Trace } from "../trace";
import { lastName } from "../trace/types";

export interface TraceInputs {
  readonly memo: Memo;
  readonly containment: Containment;
  readonly files: Pick<Files, "source">;
  readonly configuration: Pick<Configuration, "firstHost" | "allConfigs">;
  readonly index: Pick<
    WorkspaceIndex,
    "filesWithIdentifier" | "filesWithString" | "identifiersOf" | "languageOf" | "searchIn"
  >;
  readonly inventory: Pick<Inventory, "facts">;
  readonly devices: Pick<DeviceUnits, "roots" | "unit" | "rootsWithKernel">;
  readonly kernelNames: Pick<KernelNames, "resolver">;
  readonly units: ProgramWorkspace["units"];
  readonly unreadFilesWith?: ProgramWorkspace["unreadFilesWith"];
  readonly languages: readonly HostLanguage[];
  readonly librarySets: readonly LibrarySet[];
}

interface FirstTrace {
  readonly calls: HostCalls;
  /** Kept only if another host's compiler may read the code otherwise, or to be resumed. */
  readonly scheduler?: Scheduler;
}

/** A costly trace, which can go on after edits inside its functions. See drafts.ts. */
export interface ResumableTrace {
  readonly id: string;
  /** Whether it would have to be done again. It is not begun. */
  isOutdated(): boolean;
  bodiesIn(path: string): Place[];
  /** `move` brings the places in runs that are not redone up to date. */
  resume(isEdited: (body: Place) => boolean, move: (trace: Trace) => Trace): CallsOn | undefined;
}

class TraceNeeded extends Interruption {}

export class HostTraces implements Traces {
  /** Those of the languages that use OpenCL. */
  readonly ids: () => readonly string[];
  /** How many traces have begun. */
  started: number = 0;
  private mayTrace: boolean = true;
  private readonly programs: (idAndTarget: string) => Program | undefined;
  private readonly first: (id: string) => FirstTrace | undefined;
  /** What the cache holds of it. */
  private readonly onFirstHost: (id: string) => { readonly calls?: HostCalls; readonly differsOn: HostSet };
  private readonly onOtherHost: (id: string, host: HostTarget) => HostCalls | undefined;
  private readonly withIdentifier: (id: string, name: string) => readonly string[];
  private readonly withString: (id: string, name: string) => readonly string[];
  private readonly speaksOfOpenCl: (path: string) => boolean;
  private readonly wrappers: () => readonly DeclaredWrapper[];
  private readonly needsProgram: (name: string) => boolean;
  readonly allKernelNames: () => ReadonlySet<string>;
  /** One of a language's files that use OpenCL. It is where a failure of the whole trace is shown. */
  private readonly userOf: (id: string) => string | undefined;
  private readonly isUsed: (id: string, name: string) => boolean;

  constructor(private readonly inputs: TraceInputs) {
    const { memo, files, configuration, index, devices, languages } = inputs;
    const ownerOf = memo.keyed((path) => {
      const source = files.source(path);
      return source && kindOf(path) !== "device" && !isLibraryCopy(source) ? index.languageOf(path)?.id : undefined;
    });
    const own = (search: (name: string) => readonly string[]): ((id: string, name: string) => readonly string[]) =>
      memo.keyedByPair((id, name) => search(name).filter((path) => ownerOf(path) === id), sameItems);
    this.withIdentifier = own(index.filesWithIdentifier);
    this.withString = own(index.filesWithString);
    this.speaksOfOpenCl = memo.keyed((path) => {
      const { usesOpenCl, fileNames } = inputs.inventory.facts(path);
      return (
        usesOpenCl ||
        fileNames.some((name) => kindOf(name) === "device") ||
        [...index.identifiersOf(path)].some((name) => openClWord.test(name))
      );
    });
    this.isUsed = memo.keyedByPair((id, name) => this.filesWith(id, name).length > 0);
    this.wrappers = memo.cell(() => configuration.allConfigs().flatMap(({ wrappers }) => wrappers), sameData);
    const namesIn = memo.keyed((id: RootId) => devices.unit(id)?.kernelNames ?? [], sameItems);
    this.allKernelNames = memo.cell<ReadonlySet<string>>(() => new Set(devices.roots().flatMap(namesIn)), sameSet);
    this.needsProgram = memo.keyed(
      (name) => devices.rootsWithKernel(name).length !== 1 && this.allKernelNames().size > 0,
    );
    this.userOf = memo.keyed((id) => {
      const declared = this.wrappers().map((wrapper) => lastName(wrapper.function));
      const names = [...this.setsOf(id).flatMap(({ usedIf = [] }) => usedIf), ...declared];
      return names.flatMap((name) => this.filesWith(id, name))[0];
    });
    this.ids = memo.cell(() => languages.map(({ id }) => id).filter((id) => this.userOf(id) !== undefined), sameItems);
    this.first = memo.keyed((id) => this.contained(id, () => this.trace(id)));
    this.programs = memo.parts((key) => this.makeProgram(...(key.split(" ") as [string, HostTarget])));
    this.onFirstHost = memo.keyed((id) => {
      const first = this.first(id);
      return { calls: first?.calls, differsOn: first?.scheduler?.differsOn ?? 0 };
    }, savedAsIs);
    this.onOtherHost = memo.keyedByPair(
      (id, host: HostTarget) =>
        this.contained(id, () => {
          const [first, program] = [this.first(id), this.programOf(id, host)];
          return first?.scheduler && program
            ? hostCallsOf(first.scheduler.outcome(program, hostSetOf(host)))
            : first?.calls;
        }),
      savedAsIs,
    );
  }

  callsOf(id: string, host?: HostTarget): HostCalls | undefined {
    const { calls, differsOn } = this.onFirstHost(id);
    return host && differsOn & hostSetOf(host) ? this.onOtherHost(id, host) : calls;
  }

  /** To resume one changes it, which is harmless only because the edit has outdated its cell for good. */
  resumable(): ResumableTrace[] {
    return this.ids().flatMap((id): ResumableTrace[] => {
      const scheduler = this.first(id)?.scheduler;
      if (!scheduler?.isCostly) return [];
      const resume: ResumableTrace["resume"] = (isEdited, move) => {
        const [trace, { differsOn }] = [scheduler.resume(isEdited), scheduler];
        if (!trace) return undefined;
        const [first, others] = [hostCallsOf(move(trace)), new Map<HostTarget, HostCalls>()];
        return (host) => {
          const program = host && differsOn & hostSetOf(host) && this.programOf(id, host);
          if (!program) return first;
          return remember(others, host, () => hostCallsOf(move(scheduler.outcome(program, hostSetOf(host)))));
        };
      };
      const bodiesIn = (path: string): Place[] => [...scheduler.bodies()].filter(({ source }) => source.path === path);
      return [{ id, resume, bodiesIn, isOutdated: () => this.isOutdated(id) }];
    });
  }

  /** The files that a trace starts in. */
  entryFiles(id: string): Set<string> {
    const names = this.librariesOf(id).flatMap(({ entryNames = [] }) => entryNames);
    return new Set(names.flatMap((name) => this.filesWith(id, lastName(name))));
  }

  pathOf(id: string): string {
    return this.userOf(id) ?? "";
  }

  private isOutdated(id: string): boolean {
    this.mayTrace = false;
    try {
      this.first(id);
      return false;
    } catch (error) {
      if (error instanceof TraceNeeded) return true;
      throw error;
    } finally {
      this.mayTrace = true;
    }
  }

  private contained<Result>(id: string, work: () => Result): Result | undefined {
    return this.inputs.containment.contained("the calls from", this.pathOf(id), work, undefined);
  }

  private filesWith(id: string, name: string): string[] {
    return [...this.withIdentifier(id, name), ...this.withString(id, name)];
  }

  private setsOf(id: string): LibrarySet[] {
    return this.inputs.librarySets.filter(({ language }) => language === id);
  }

  private programOf(id: string, target: HostTarget): Program | undefined {
    return this.programs(`${id} ${target}`);
  }

  private makeProgram(id: string, target: HostTarget): Program | undefined {
    const { memo, files, index, units, languages } = this.inputs;
    const language = languages.find((one) => one.id === id);
    return language?.programOf?.({
      memo,
      target,
      units,
      source: (path) => files.source(path),
      filesWithIdentifier: (name) => this.withIdentifier(id, name),
      unreadFilesWith: this.inputs.unreadFilesWith,
      speaksOfOpenCl: this.speaksOfOpenCl,
      filesWithString: (name) => this.withString(id, name),
      projectFilesOf: (path) => index.searchIn(language).projectFilesOf(path),
    });
  }

  private librariesOf(id: string): Library[] {
    const { allKernelNames } = this;
    const resolve = this.inputs.kernelNames.resolver();
    const context: LibraryContext = {
      get kernelNames(): ReadonlySet<string> {
        return allKernelNames();
      },
      parameterNamesOf: (handle) => {
        const [kernel, rival] = resolve(handle).kernels;
        return kernel && !rival && !kernel.conditional ? kernel.parameters.map(({ name }) => name) : undefined;
      },
    };
    const used = this.setsOf(id).filter(({ usedIf }) => usedIf?.some((name) => this.isUsed(id, name)) ?? true);
    const declared = this.wrappers().length > 0 ? [declaredWrappers(this.wrappers())] : [];
    return [...declared, openCl, ...used.flatMap((set) => set.make(context))];
  }

  private trace(id: string): FirstTrace | undefined {
    if (!this.mayTrace) throw new TraceNeeded();
    const { memo, configuration } = this.inputs;
    const program = this.programOf(id, configuration.firstHost);
    if (!program) return undefined;
    this.started++;
    const scheduler = new Scheduler(program, this.librariesOf(id), () => memo.allowInterruption(), this.needsProgram);
    const calls = hostCallsOf(scheduler.trace());
    return { calls, scheduler: scheduler.differsOn || scheduler.isCostly ? scheduler : undefined };
  }
}
