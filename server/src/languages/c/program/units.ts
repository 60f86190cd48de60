// The units of one target, opened on demand, and the index of what each defines. Few units are kept open; what has been
// worked out about one is kept until that unit changes. All of it sits in memo cells, so an answer that was kept still
// records what it rests on.
import { addTo, remember, setOf } from "../../../base/collections";
import { programThresholds } from "../../../base/limits/program";
import { sameData, sameItems, saved } from "../../../base/equality";
import { commonDepth } from "../../../base/nearness";
import { stemOf } from "../../../base/paths";
import type { RecordType, Type } from "../../../model/types";
import type { ProgramWorkspace } from "../../language";
import { subjectOfKey, type Exports } from "../exports";
import { readUnit } from "../standalone";
import type { Unit, Units, UnitSummary } from "../unit";
import { remaindersIn } from "./pasting";

/** A file that has a definition, and a unit in which it is read. */
export interface Definer {
  readonly path: string;
  readonly root: string;
}

interface Opened {
  readonly code: UnitCode;
  readonly unit: Unit;
}

/** For each workspace, by target and root, in the order of their last use. All targets share the limit. */
const openUnits: WeakMap<Units, Map<string, Opened>> = new WeakMap();

const explicitInstantiation = /\btemplate\b(?!\s*<)/;

/** One version of one unit. */
export class UnitCode {
  /** The classes that qualify the names in its lowered code. */
  readonly classesByPath: Map<string, RecordType> = new Map();
  readonly completed: WeakMap<Type, Type> = new WeakMap();
  private readonly cells: Map<string, () => unknown> = new Map();
  private readonly values: Map<string, unknown> = new Map();

  constructor(
    readonly root: string,
    readonly summary: UnitSummary | undefined,
    readonly units: ProgramUnits,
  ) {}

  get unit(): Unit {
    return this.units.opened(this);
  }

  reads(path: string): boolean {
    return this.kept("paths", () => new Set(this.summary?.files.map((source) => source.path))).has(path);
  }

  /** For what depends on this unit alone. */
  kept<T>(key: string, compute: () => T): T {
    return remember(this.values, key, compute) as T;
  }

  /** For what may depend on others too. */
  cell<T>(key: string, compute: () => T): T {
    return remember(this.cells, key, () => this.units.workspace.memo.cell(compute))() as T;
  }
}

export class ProgramUnits {
  readonly codeOf: (root: string) => UnitCode;
  /** By `exportKey`. */
  readonly definersOf: (key: string) => readonly Definer[];
  /** The one far file that may define a function, found without reading it. */
  readonly onlyCandidateFor: (key: string) => string | undefined;
  readonly remaindersOf: (name: string) => readonly string[];
  private readonly homes: (path: string) => string | undefined;
  private readonly open: Map<string, Opened>;
  private latest: Opened | undefined = undefined;

  constructor(readonly workspace: ProgramWorkspace) {
    const { memo, units, target } = workspace;
    this.open = remember(openUnits, units, () => new Map<string, Opened>());
    this.codeOf = memo.keyed((root) => new UnitCode(root, units.unit(root, target), this));
    // Which file defines a name is taken from the first platform, so that no other has to read every unit.
    const exportsIn = memo.keyed(
      (root): readonly Exports[] => units.unit(root)?.exports ?? [],
      saved((a, b) => sameItems(a, b, (one, other) => one === other || sameData(one, other))),
    );
    const nearDefiners = memo.index(() => indexOfExports(units.roots(), exportsIn), sameData);
    const mayInstantiate = memo.keyed((path) => explicitInstantiation.test(workspace.source(path)?.text ?? ""));
    const farCandidates = (key: string): string[] => {
      const { kind, name, owner } = subjectOfKey(key);
      const isOfType = kind === "class" || kind === "subclass";
      // What is defined near OpenCL is what its code means.
      if (kind === "in" || (kind !== "subclass" && kind !== "instance" && nearDefiners(key).length > 0)) return [];
      const owners = owner === undefined ? undefined : new Set(units.putOffFilesDefining(owner, "other"));
      return units
        .putOffFilesDefining(name, isOfType ? "type" : "other")
        .filter((path) => (owners?.has(path) ?? true) && (kind !== "instance" || mayInstantiate(path)))
        .slice(0, programThresholds.farDefiners.most);
    };
    const farDefiners = (key: string): Definer[] =>
      farCandidates(key).flatMap((path) => {
        const [root = path] = units.rootsReading(path);
        return exportsIn(root).some((one) => one.path === path && one.keys.includes(key)) ? { path, root } : [];
      });
    this.definersOf = memo.keyed((key) => [...nearDefiners(key), ...farDefiners(key)], sameData);
    this.onlyCandidateFor = memo.keyed((key) => {
      const [only, rival] = farCandidates(key);
      return rival === undefined ? only : undefined;
    });
    this.remaindersOf = remaindersIn(workspace);
    this.homes = memo.keyed((path) => {
      const roots = units.rootsReading(path);
      const stem = stemOf(path);
      return roots.includes(path) ? path : (roots.find((root) => stemOf(root) === stem) ?? roots[0]);
    });
  }

  /** The unit in which a file is read when nothing speaks for another: for a header, that of its own source file. */
  homeOf(path: string): UnitCode {
    return this.codeOf(this.homes(path) ?? path);
  }

  /** Those in which the file has all its definitions. A header may have some only where a macro asks for them. */
  homesOf(path: string): UnitCode[] {
    const others = this.definersOf(`in ${path}`).map(({ root }) => this.codeOf(root));
    return [...new Set([this.homeOf(path), ...(others.length > 1 ? others : [])])];
  }

  /** A unit that reads the file together with one of the others. */
  readingBoth(path: string, others: readonly string[]): UnitCode | undefined {
    const { units } = this.workspace;
    if (units.isPutOff(path)) {
      const code = others.some((other) => other === path || units.mayInclude(path, other))
        ? this.homeOf(path)
        : undefined;
      return others.some((other) => code?.reads(other)) ? code : undefined;
    }
    const readers = others.map((other) => setOf(units.rootsReading(other)));
    const roots = [this.homes(path) ?? path, ...units.rootsReading(path)];
    const root = roots.find((one) => readers.some((set) => set.has(one)));
    return root === undefined ? undefined : this.codeOf(root);
  }

  /** Nearest to the path first. */
  definersNear(keys: readonly string[], path: string): Definer[] {
    return keys.flatMap(this.definersOf).sort((a, b) => commonDepth(b.path, path) - commonDepth(a.path, path));
  }

  opened(code: UnitCode): Unit {
    if (this.latest?.code === code) return this.latest.unit;
    const { memo, units, target } = this.workspace;
    const key = `${target} ${code.root}`;
    const kept = this.open.get(key);
    // Whoever has the code depends on the unit's summary, and so on all that opening it reads.
    const read = (): Unit => units.open(code.root, target) ?? readUnit({}, code.root, "c", target);
    this.latest = kept?.code === code ? kept : { code, unit: memo.track(read, []) };
    this.open.delete(key);
    this.open.set(key, this.latest);
    for (const old of this.open.keys()) if (this.open.size > programThresholds.openUnits.most) this.open.delete(old);
    return this.latest.unit;
  }
}

function indexOfExports(
  roots: readonly string[],
  exportsIn: (root: string) => readonly Exports[],
): Map<string, Definer[]> {
  const index = new Map<string, Definer[]>();
  const seen = new Set<Exports>();
  for (const root of roots) {
    for (const exports of exportsIn(root)) {
      if (seen.has(exports)) continue;
      seen.add(exports);
      const { path, keys } = exports;
      const definer = { path, root };
      const fresh = keys.filter((key) => !index.get(key)?.some((other) => other.path === path));
      for (const key of fresh) addTo(index, key, definer);
      const isNewHome =
        fresh.some((key) => key.startsWith("function ")) && index.get(`in ${path}`)?.at(-1)?.root !== root;
      if (isNewHome) addTo(index, `in ${path}`, definer);
    }
  }
  return index;
}
