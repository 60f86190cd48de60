// Finds each handle's lists of arguments, and the edit that explains those that do not line up with their kernel.
// A list is left alone unless every call in it surely binds that kernel, and every kernel that it may mean agrees.
import { distinctBy, groupBy, remember } from "../../base/collections";
import { callLimits } from "../../base/limits/calls";
import { type Place, placeKey } from "../../base/source";
import type { Lexicon } from "../../languages/parsing/lexicon";
import type { Binding, DeviceBuffer, HostCalls, KernelDefinition, Platform } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import type { Misplacement } from "../../model/signatures";
import type { RecordType } from "../../model/types";
import { boundRecords, type KernelResolver, parameterAt, structOf } from "../calls/bound-parameters";
import { fitOf, structLikeness } from "./fit";
import { explain, explainOrder, type Explanation, type Match, type Matcher } from "./line-up";
import { type Name, nameFrom, nameLikeness, namesAt } from "./names";

/** What is known of a host file. */
export interface HostFiles {
  platformsAt(place: Place): readonly Platform[];
  lexiconAt(place: Place): Lexicon;
}

/** A struct that some kernel takes a buffer as. */
interface Reading {
  readonly kernel: string;
  readonly record: RecordType;
}

const parameterNames: WeakMap<Variable, Name> = new WeakMap();
const argumentNames: WeakMap<Place, readonly Name[]> = new WeakMap();

function namesOf({ site: { value } }: Binding, files: HostFiles): readonly Name[] {
  return value ? remember(argumentNames, value, () => namesAt(value, files.lexiconAt(value))) : [];
}

/** From 0 to 1, how much a binding's argument is named like a parameter. */
export function namedAlike(binding: Binding, parameter: Variable, files: HostFiles): number {
  const name = remember(parameterNames, parameter, () => nameFrom(parameter.name));
  return nameLikeness(namesOf(binding, files), name);
}

function buffersOf({ argument }: Binding): readonly DeviceBuffer[] {
  return argument.kind === "buffer" ? argument.buffers : [];
}

/** The calls that are written as one list: a call with many arguments, or calls whose indices rise from 0. */
function listsIn(bindings: readonly Binding[]): Binding[][] {
  const byCall = groupBy(bindings, ({ site, index }) => [`${placeKey(site.place)} ${index}`]);
  const lists: Binding[][] = [];
  for (const ways of byCall.values()) {
    const list = lists.at(-1);
    if (ways[0]?.index === 0) lists.push(ways);
    else if (ways[0]?.index === (list?.at(-1)?.index ?? NaN) + 1) list?.push(...ways);
  }
  return lists;
}

function isSameEdit(one: Explanation, other: Explanation): boolean {
  const keyOf = ({ kind, moves, lacking }: Explanation): string =>
    JSON.stringify([kind, lacking, moves.map(({ binding, to }) => [binding.index, to])]);
  return keyOf(one) === keyOf(other);
}

class Search {
  private readonly platforms: Map<string, readonly Platform[]> = new Map();
  private readings: ReadonlyMap<DeviceBuffer, readonly Reading[]> | undefined = undefined;
  /** The keys of the calls that may bind another kernel or index instead. */
  private readonly uncertain: ReadonlySet<string | undefined>;

  constructor(
    private readonly calls: HostCalls,
    private readonly resolve: KernelResolver,
    private readonly files: HostFiles,
  ) {
    const ways = groupBy(calls.bindings, ({ alternatives }) => (alternatives === undefined ? [] : [alternatives]));
    const differ = (all: readonly Binding[]): boolean =>
      all.some(({ handle, index }) => handle.key !== all[0]?.handle.key || index !== all[0].index);
    this.uncertain = new Set([...calls.partlyTraced, ...[...ways].flatMap(([key, all]) => (differ(all) ? key : []))]);
  }

  private platformsAt(place: Place): readonly Platform[] {
    return remember(this.platforms, place.source.path, () => this.files.platformsAt(place));
  }

  private readElsewhere(binding: Binding): RecordType[] {
    this.readings ??= this.allReadings();
    const all = buffersOf(binding).flatMap((buffer) => this.readings?.get(buffer) ?? []);
    return all.flatMap(({ kernel, record }) => (kernel === binding.handle.name ? [] : record));
  }

  private allReadings(): Map<DeviceBuffer, Reading[]> {
    const found = this.calls.bindings.flatMap((binding) => {
      const [kernel] = buffersOf(binding).length > 0 ? this.resolve(binding.handle).kernels : [];
      const parameter = kernel && parameterAt(kernel, binding.index);
      const record = parameter && structOf(parameter);
      return record ? [{ binding, kernel: kernel.name, record }] : [];
    });
    const byBuffer = [...groupBy(found, ({ binding }) => buffersOf(binding))];
    const keyOf = ({ kernel, record }: Reading): string => `${kernel} ${record.name}`;
    return new Map(byBuffer.map(([buffer, readings]) => [buffer, distinctBy(readings, keyOf)]));
  }

  private likeness(binding: Binding, parameter: Variable, of: "name" | "struct"): number {
    if (of === "struct") return structOf(parameter) ? structLikeness(boundRecords(binding, parameter), parameter) : 0;
    return namedAlike(binding, parameter, this.files);
  }

  private match(binding: Binding, parameter: Variable): Match {
    return {
      fit: fitOf(binding, parameter, this.platformsAt(binding.site.place)),
      name: this.likeness(binding, parameter, "name"),
      struct: this.likeness(binding, parameter, "struct"),
      elsewhere: structOf(parameter) ? structLikeness(this.readElsewhere(binding), parameter) : 0,
    };
  }

  private matcherFor({ parameters }: KernelDefinition): Matcher {
    const known = new Map<Binding, Match[]>();
    return {
      parameterCount: parameters.length,
      matchOf: (binding, at) =>
        (remember(known, binding, () => [])[at] ??= this.match(binding, parameters[at] as Variable)),
      likenessOf: (binding, at, of) => this.likeness(binding, parameters[at] as Variable, of),
      nameOf: (binding) => namesOf(binding, this.files).at(-1)?.text,
    };
  }

  /** Another build may have more or fewer parameters, so only types before the `#if` can show a shift. */
  private editsFor(bindings: readonly Binding[], kernel: KernelDefinition): Explanation[] {
    const matcher = this.matcherFor(kernel);
    const end = kernel.conditional?.from ?? Infinity;
    const isBeforeEnd = ({ isEvident, misfits, lacking, moves }: Explanation): boolean =>
      isEvident &&
      lacking.every((at) => at < end) &&
      moves.some(({ binding, to = 0 }) => misfits.includes(binding) && Math.max(binding.index, to) < end);
    const whole = explain(bindings, matcher);
    const edits = whole && (!kernel.conditional || isBeforeEnd(whole)) ? [whole] : [];
    if (!whole && !kernel.conditional) return edits;
    // The arguments that one edit leaves in place may show another.
    for (;;) {
      const taken = new Set(
        edits.flatMap((edit) => [edit, ...edit.rivals]).flatMap(({ moves }) => moves.map(({ binding }) => binding)),
      );
      const next = explainOrder(
        bindings.filter((binding) => binding.index < Math.min(end, matcher.parameterCount) && !taken.has(binding)),
        matcher,
      );
      if (!next) return edits;
      edits.push(next);
    }
  }

  private explained(bindings: readonly Binding[], kernels: Misplacement["kernels"]): Misplacement[] {
    const found = this.editsFor(bindings, kernels[0]);
    const ofOthers = found.length > 0 ? kernels.slice(1).map((kernel) => this.editsFor(bindings, kernel)) : [];
    return found
      .filter((edit) => ofOthers.every((edits) => edits.some((other) => isSameEdit(edit, other))))
      .map((edit) => ({ ...edit, kernels, bindings }));
  }

  /** How many of a list's arguments cannot suit the parameters that the edits give them. */
  private clashesAfter(edits: readonly Misplacement[], list: readonly Binding[], kernel: KernelDefinition): number {
    const targets = new Map(edits.flatMap(({ moves }) => moves.map(({ binding, to }) => [binding, to ?? -1])));
    return list.filter((binding) => {
      const parameter = kernel.parameters[targets.get(binding) ?? binding.index];
      return parameter && fitOf(binding, parameter, this.platformsAt(binding.site.place)) === "clashes";
    }).length;
  }

  /** All the bindings of a handle are one list, unless the host has brought only some of its lists up to date. */
  ofHandle(bindings: readonly Binding[]): Misplacement[] {
    const [kernel, ...others] = bindings[0] ? this.resolve(bindings[0].handle).kernels : [];
    const { most } = callLimits.linedUpArguments;
    const isOpen = ({ alternatives, index }: Binding): boolean =>
      this.uncertain.has(alternatives) || index < 0 || index >= most;
    if (!kernel || kernel.parameters.length > most || bindings.some(isOpen)) return [];
    const kernels = [kernel, ...others] as const;
    const lists = listsIn(bindings);
    const { length } = kernel.parameters;
    const hasWholeList = lists.length > 1 && lists.some((list) => list.at(-1)?.index === length - 1);
    const hasExcess = bindings.some(({ index }) => index >= length);
    const together = hasWholeList && hasExcess ? [] : this.explained(bindings, kernels);
    // A list may be more edits behind than the others.
    const furtherBehind = (lists.length > 1 && !hasWholeList ? lists : []).flatMap((list) => {
      const clashes = this.clashesAfter(together, list, kernel);
      const own = clashes > 0 ? this.explained(list, kernels).filter(({ isEvident }) => isEvident) : [];
      return this.clashesAfter(own, list, kernel) < clashes ? own : [];
    });
    if (furtherBehind.length > 0) {
      const taken = new Set(furtherBehind.flatMap((edit) => edit.bindings));
      return [...furtherBehind, ...this.ofHandle(bindings.filter((binding) => !taken.has(binding)))];
    }
    if (together.length > 0 || !hasWholeList) return together;
    return lists
      .flatMap((list) => this.explained(list, kernels))
      .filter(({ kind, isEvident }) => isEvident || kind === "removed");
  }

  /** Whether the same file also binds those names straight, as when two buffers take turns. */
  takesTurns({ moves }: Misplacement, ofKernel: readonly Binding[]): boolean {
    return moves.every(({ binding, name, to }) =>
      ofKernel.some(
        (other) =>
          other.index === to &&
          other.site.place.source === binding.site.place.source &&
          namesOf(other, this.files).at(-1)?.text === name,
      ),
    );
  }
}

export function misplacementsIn(calls: HostCalls, resolve: KernelResolver, files: HostFiles): Misplacement[] {
  const search = new Search(calls, resolve, files);
  const byName = groupBy(calls.bindings, ({ handle }) => [handle.name]);
  return [...groupBy(calls.bindings, ({ handle }) => [handle.key]).values()]
    .flatMap((bindings) => search.ofHandle(bindings))
    .filter((one) => one.kind !== "crossed" || !search.takesTurns(one, byName.get(one.kernels[0].name) ?? []));
}

/** The bindings that may be meant for another parameter, and so say nothing of the one that they feed. */
export function misplacedIn(misplacements: readonly Misplacement[]): Set<Binding> {
  const lineUps = misplacements.flatMap((one) => (one.kind === "crossed" ? [] : [one, ...one.rivals]));
  return new Set(lineUps.flatMap(({ moves }) => moves.map(({ binding }) => binding)));
}
