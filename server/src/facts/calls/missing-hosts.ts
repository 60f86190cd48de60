// Why no traced handle means a kernel. The likeliest cause is given, from the most specific evidence to the least.
import { groupBy, remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import { nearest } from "../../base/nearest";
import { folderOf, nameOf } from "../../base/paths";
import type { Place } from "../../base/source";
import type { UnreadHost } from "../../index/unread-hosts";
import type { EnclosingCall } from "../../languages/parsing/enclosing-call";
import type { BlindSpot, HandleReach, HostCalls } from "../../model/bindings";
import type { Kernel } from "../../model/declarations";
import { suggestWrapper } from "../../model/wrapper-entry";
import type { KernelResolver } from "./bound-parameters";

export interface HostSearch {
  /** Where the nearest host file that is read has the kernel's name as a string. */
  mentionOf(kernel: Kernel): Place | undefined;
  /** An include of that file, or of its headers, that was not found and is no system header. */
  missingIncludeOf(path: string): { readonly name: string; readonly place: Place } | undefined;
  /** The call around a place, unless it is of a library's own function. */
  wrapperCallAround(place: Place): EnclosingCall | undefined;
  /** A macro that must be defined for that place to be read, and that nothing in the workspace defines. */
  switchAround(place: Place): string | undefined;
  unclosedIn(path: string): Gap | undefined;
  unreadHosts(): readonly UnreadHost[];
}

type Reasons = Pick<Gap, "reason" | "reasonForSeveral">;

const noHostReasons: Reasons = {
  reason: "no host code in the workspace makes it",
  reasonForSeveral: "no host code in the workspace makes them",
};

const missingMakerReasons: Reasons = {
  reason: "the code that makes a kernel from the host's name for it is not in the workspace",
  reasonForSeveral: "the code that makes a kernel from the host's name for them is not in the workspace",
};

function unfollowedReasons(file: string): Reasons {
  return {
    reason: `its name in \`${file}\` was not followed to a call that makes a kernel`,
    reasonForSeveral: `their names in \`${file}\` were not followed to a call that makes a kernel`,
  };
}

function switchedOff(macro: string, place: Place): Gap {
  const remedy = `Add \`${macro}\` to \`defines\` in opencl-layout.json, within an \`overrides\` entry for the host side.`;
  return {
    cause: "missing-code",
    reason: `the host's code is behind \`${macro}\`, which is not defined`,
    place,
    remedy,
  };
}

export class MissingHosts {
  private readonly cutShort: Gap | undefined;
  private readonly handles: ReadonlyMap<string, readonly HandleReach[]>;
  /** By name, where too many kernels have it. */
  private readonly crowded: ReadonlyMap<string, readonly (Gap | undefined)[]>;
  private readonly untraced: ReadonlyMap<string, readonly { readonly gap: Gap }[]>;
  /** By file, the functions that a limit kept from being read to their end. */
  private readonly unfinished: ReadonlyMap<string, readonly BlindSpot[]>;
  private readonly unread: ReadonlyMap<string, readonly UnreadHost[]>;
  /** The files that make kernels, or may. */
  private readonly makers: readonly string[];
  private readonly nearestMakers: Map<string, readonly string[]> = new Map();

  constructor(
    calls: readonly HostCalls[],
    resolve: KernelResolver,
    private readonly search: HostSearch,
  ) {
    const handles = calls.flatMap((one) => one.handles);
    const untraced = calls.flatMap((one) => one.untracedCreations);
    this.cutShort = calls.flatMap(({ gaps }) => gaps)[0];
    this.handles = groupBy(handles, ({ handle }) => [handle.name]);
    this.crowded = new Map(
      [...this.handles].map(([name, all]) => [name, all.map(({ handle }) => resolve(handle).gap)]),
    );
    this.untraced = groupBy(untraced, ({ site }) => [site.place.source.path]);
    this.unfinished = groupBy(
      calls.flatMap(({ blindSpots }) => blindSpots),
      ({ gap, handle, path }) => (gap.cause === "limit" && !handle ? [path] : []),
    );
    this.unread = groupBy(search.unreadHosts(), ({ place }) => [place.source.path]);
    this.makers = [
      ...new Set([...handles.flatMap(({ paths }) => paths), ...this.untraced.keys(), ...this.unread.keys()]),
    ];
  }

  gapOf(kernel: Kernel): Gap {
    const { path } = kernel.place.source;
    const namesakes = this.handles.get(kernel.name) ?? [];
    const crowded = this.crowded.get(kernel.name)?.find(Boolean);
    const mention = this.search.mentionOf(kernel);
    const isMentionTraced = namesakes.some(({ handle }) => handle.namePlace.source.path === mention?.source.path);
    if (crowded) return crowded;
    if (this.cutShort && !isMentionTraced) return this.cutShort;
    const unclosed = isMentionTraced ? undefined : this.search.unclosedIn(mention?.source.path ?? path);
    if (unclosed) return unclosed;
    const off = mention && !isMentionTraced ? this.search.switchAround(mention) : undefined;
    if (mention && off !== undefined) return switchedOff(off, mention);
    if (mention && !isMentionTraced) return this.gapNear(mention.source.path) ?? this.unfollowedName(mention);
    if (mention)
      return { cause: "no-host", reason: "the host's name means another kernel that has it too", place: kernel.place };
    return this.gapNear(path) ?? { cause: "no-host", ...noHostReasons, place: kernel.place };
  }

  /** Of the code nearest to a file that makes kernels: what in it was not traced or read. */
  private gapNear(path: string): Gap | undefined {
    const folder = `${folderOf(path)}/`;
    const makers = remember(this.nearestMakers, folder, () => nearest(this.makers, folder));
    const ranked = makers.includes(path) ? [path, ...makers] : makers;
    const untraced = ranked.map((maker) => this.untraced.get(maker)?.[0]).find(Boolean);
    const unread = ranked.map((maker) => this.unread.get(maker)?.[0]).find(Boolean);
    if (untraced || !unread) return untraced?.gap;
    return { cause: "unread-language", reason: `host code in ${unread.language} is not read`, place: unread.place };
  }

  private unfollowedName(mention: Place): Gap {
    const { path } = mention.source;
    const unfinished = this.unfinished.get(path)?.[0];
    if (unfinished) return unfinished.gap;
    const call = this.search.wrapperCallAround(mention);
    const remedy = call && suggestWrapper({ function: call.name, makes: { name: call.position } }, "makes the kernel");
    const missing = this.search.missingIncludeOf(path);
    if (missing) {
      const reason = `the host makes kernels through code that is not in the workspace, such as \`${missing.name}\``;
      const checkOut = "Check that library out, or add its folder to `includePaths`.";
      return {
        cause: "missing-code",
        reason,
        place: missing.place,
        remedy: remedy ? `${checkOut} ${remedy}` : checkOut,
      };
    }
    return this.makers.length > 0
      ? { cause: "untraced-call", ...unfollowedReasons(nameOf(path)), place: mention, remedy }
      : { cause: "missing-code", ...missingMakerReasons, place: mention, remedy };
  }
}
