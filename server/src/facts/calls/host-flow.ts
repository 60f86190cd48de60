// Runs the interpreter over the workspace's host code: one analysis for each file that calls an OpenCL API, which
// reaches into other files as far as it needs to. Nothing here reads a kernel.
import type { Traces } from "./calls";
import { analyse } from "../../trace/previous/analyse";
import type { Api } from "../../trace/previous/api";
import { cApiWords, cApis, cModule } from "../../trace/previous/c-module";
import { Linker } from "../../trace/previous/link";
import type { Module, Neighbours } from "../../trace/previous/module";
import { isBuiltinHeader } from "../../layout/library-types";
import type { HostCalls } from "../../model/bindings";
import { hostCallsOf } from "./host-calls";
import { setOf } from "../../base/collections";
import type { SourceFile } from "../../base/source";
import { type HostTarget, isHostTarget } from "../../model/targets";
import { nameOf } from "../../base/paths";
import { codeOf } from "../../languages/embedded/runs";
import { kindOf } from "../../index/file-kinds";
import type { HostUnit } from "../../builds/host-units";
import { sameItems } from "../../base/memo";
import { nearest } from "../../base/nearest";
import { dependsOnPlatform } from "./platform-branches";
import { hostLanguages } from "../../engine/languages";
import { languageOf } from "../../languages/language";
import type { Project } from "../../engine/project";
import { wordIndex, type WordIndex } from "./word-index";

type Family = "c" | "java" | "python";

interface Dialect {
  readonly apis: readonly Api[];
  readonly fileWords: RegExp;
  readonly routineWords: RegExp;
}

const dialects: Readonly<Record<"c", Dialect>> = {
  c: { apis: cApis, fileWords: cApiWords, routineWords: cApiWords },
};

interface Analysed {
  readonly facts: HostCalls;
  /** Another host's compiler may read the code otherwise. */
  readonly dependsOnHost: boolean;
  readonly isOverLimit: boolean;
}

const macroDefinition = /^[ \t]*#[ \t]*define[ \t]+(\w+)((?:.*\\\r?\n)*.*)/gm;

/** One analysis holds every unit that it opens. */
const maxUnits = 24;
/** Parsed bodies are kept for this many units: few in the first scan, and then enough that an edit parses only its file. */
const unitsKept = 12;
/** A length is rounded to this, so that most keystrokes leave it as it was. */
const lengthStep = 1000;

/** A comment or message that names a function is no reason to parse the file. */
function namesApi(family: Family, text: string): boolean {
  if (family !== "c") return false;
  const { fileWords } = dialects.c;
  return fileWords.test(text) && (family !== "c" || fileWords.test(codeOf(text)));
}

function familyOf(path: string): Family {
  const kind = languageOf(hostLanguages, path)?.id;
  return kind === "java" || kind === "python" ? kind : "c";
}

class HostFlow {
  /** The files that call an API, directly or through a macro. */
  readonly ids: () => readonly string[];
  private readonly recent: Map<string, { readonly summary: HostUnit; readonly module: Module }> = new Map();
  private readonly analyses: (key: string) => Analysed | undefined;
  private readonly mentioning: Readonly<Record<Family, WordIndex>>;
  private readonly forAnyLanguage: Pick<Neighbours, "roughLengthOf" | "allowInterruption">;

  constructor(private readonly project: Project) {
    const { memo, inventory, files } = project;
    const isOwn = memo.keyed((path) => !this.isLibrary(path));
    const indexOf = (family: Family): WordIndex =>
      wordIndex(memo, () =>
        inventory.hostFiles().flatMap((path) => (familyOf(path) === family && isOwn(path) && files.source(path)) || []),
      );
    this.mentioning = { c: indexOf("c"), java: indexOf("java"), python: indexOf("python") };
    this.forAnyLanguage = {
      roughLengthOf: memo.keyed((path) => Math.round((files.source(path)?.text.length ?? 0) / lengthStep) * lengthStep),
      allowInterruption: () => memo.allowInterruption(),
    };
    const callsApi = memo.keyed((path) => namesApi(familyOf(path), files.source(path)?.text ?? "") && isOwn(path));
    const macroUsers = memo.keyed((path) => this.usersOfMacrosIn(path), sameItems);
    this.ids = memo.cell(() => {
      const direct = inventory.hostFiles().filter(callsApi);
      return [...new Set([...direct, ...direct.filter((path) => kindOf(path) === "header").flatMap(macroUsers)])];
    }, sameItems);
    this.analyses = memo.keyed((key) => {
      const [target = "", path = ""] = key.split("\0");
      return isHostTarget(target)
        ? project.contained("the calls in", path, () => this.analyse(path, target), undefined)
        : undefined;
    });
  }

  /** The facts about the API calls that are written in one file. */
  callsOf(path: string, host: HostTarget = this.project.configuration.firstHost): HostCalls | undefined {
    const { firstHost } = this.project.configuration;
    const first = this.analyses(`${firstHost}\0${path}`);
    if (!first?.dependsOnHost || host === firstHost) return first?.facts;
    // The file is not checked in full as it is, and each further host would use up the steps again.
    return first.isOverLimit ? undefined : this.analyses(`${host}\0${path}`)?.facts;
  }

  /** A copy of one of the libraries that are modelled. */
  private isLibrary(path: string): boolean {
    const { files } = this.project;
    if (kindOf(path) !== "header") return false;
    const relative = path.slice(files.folderHolding(path)?.length ?? 0);
    const opening = files.source(path)?.text.slice(0, 400) ?? "";
    return (
      isBuiltinHeader(relative) ||
      isBuiltinHeader(nameOf(path)) ||
      (opening.includes("The Khronos Group") && /^(open)?cl/.test(nameOf(path)))
    );
  }

  private usersOfMacrosIn(path: string): string[] {
    const definitions = [...(this.project.files.source(path)?.text ?? "").matchAll(macroDefinition)];
    const names = new Set<string>();
    for (const [, name = "", body = ""] of definitions) {
      if (cApiWords.test(body) || body.match(/\w+/g)?.some((word) => names.has(word))) names.add(name);
    }
    return [...names].flatMap((name) => this.mentioning.c([name]));
  }

  private rootsFor(path: string): readonly string[] {
    return kindOf(path) === "header" ? this.project.hosts.rootsReading(path) : [path];
  }

  private moduleOf(root: string, target: HostTarget): Module | undefined {
    const { hosts } = this.project;
    const key = `${target}\0${root}`;
    // A unit's summary is made anew whenever the unit changes.
    const summary = hosts.unit(root, target);
    const kept = this.recent.get(key);
    const unit = kept?.summary === summary ? undefined : hosts.open(root, target);
    const module = unit ? cModule(unit) : summary && kept?.module;
    this.recent.delete(key);
    if (summary && module) this.recent.set(key, { summary, module });
    for (const old of [...this.recent.keys()].slice(0, -unitsKept)) this.recent.delete(old);
    return module;
  }

  /** A C or C++ file is read as part of a unit. The files of each unit that is opened are added to `opened`. */
  private unitsFor(target: HostTarget, opened: Set<SourceFile>): Neighbours {
    const { hosts } = this.project;
    const modules = new Map<string, Module | undefined>();
    return {
      ...this.forAnyLanguage,
      filesWith: this.mentioning.c,
      sees: (path, declaredIn) => {
        const readers = setOf(this.rootsFor(declaredIn));
        return path === declaredIn || this.rootsFor(path).some((root) => readers.has(root));
      },
      moduleOf: (path) => {
        const roots = this.rootsFor(path);
        const root = roots.find((one) => modules.has(one)) ?? nearest(roots, path)[0];
        if (root !== undefined && !modules.has(root) && modules.size < maxUnits) {
          for (const source of hosts.unit(root, target)?.files ?? []) opened.add(source);
          modules.set(root, this.moduleOf(root, target));
        }
        return root === undefined ? undefined : modules.get(root);
      },
    };
  }

  private analyse(path: string, target: HostTarget): Analysed {
    const family = familyOf(path);
    const { apis, routineWords } = dialects.c;
    const opened = new Set<SourceFile>();
    const neighbours = this.unitsFor(target, opened);
    const { runs, problem: limit } = analyse(new Linker(apis, neighbours), path, routineWords);
    const facts = hostCallsOf({ runs, gaps: [] });
    const problem = neighbours.moduleOf(path)?.problem?.() ?? limit;
    if (problem)
      this.project.memo.noteGap({
        cause: "limit",
        reason: problem.reason,
        place: { source: this.project.files.source(path) ?? { path, text: "" }, start: 0, end: 0 },
      });
    return {
      facts,
      dependsOnHost: family === "c" && dependsOnPlatform(facts, opened),
      isOverLimit: limit !== undefined,
    };
  }
}

/** The languages that have no `Program` yet are traced file by file, by the previous interpreter. */
export function withPreviousTraces(project: Project, traces: Traces): Traces {
  const flow = new HostFlow(project);
  const wantsNew =
    (globalThis as { process?: { env: Record<string, string | undefined> } }).process?.env.NEW_TRACE === "1";
  const isMoved = (id: string): boolean =>
    hostLanguages.some((one) => one.id === id && one.programOf && (id !== "c" || wantsNew));
  const ids = project.memo.cell(
    () => [...traces.ids().filter(isMoved), ...flow.ids().filter((path) => !isMoved(familyOf(path)))],
    sameItems,
  );
  return {
    ids,
    callsOf: (id, host) => (isMoved(id) ? traces.callsOf(id, host) : flow.callsOf(id, host)),
    pathOf: (id) => (isMoved(id) ? traces.pathOf(id) : id),
  };
}
