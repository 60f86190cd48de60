// A kernel's name: its definitions, the device code that calls it, and the host's strings that ask for it.
import { nearest } from "../../base/nearest";
import { nameOf } from "../../base/paths";
import { contains, type Place, placeKey, textAt } from "../../base/source";
import type { KernelResolver } from "../../facts/calls/bound-parameters";
import { kindOf } from "../../index/file-kinds";
import type { HostCalls } from "../../model/bindings";
import type { Kernel } from "../../model/declarations";
import type { Hazard } from "../../model/finding";
import type { KernelHandle } from "../../model/host-facts";
import { isConfig, type Spelling } from "./spellings";
import {
  inString,
  isSpelledLikeC,
  type NameContext,
  Neighbours,
  type Subject,
  unread,
  type Uses,
  type Verdict,
} from "./uses";

export interface KernelContext extends NameContext {
  readonly calls: readonly HostCalls[];
  readonly resolve: KernelResolver;
  /** Whether a string or an include has the file's whole name. */
  isNamed(path: string): boolean;
}

function holds(outer: Place, { source, start }: Place): boolean {
  return outer.source.path === source.path && contains(outer, start);
}

/** With the kernel's variants and rivals, if one handle may mean any of them. */
export function kernelSubject({ name, place }: Pick<Kernel, "name" | "place">, context: KernelContext): Subject {
  const { calls, resolve } = context;
  const handles = calls.flatMap((one) => one.handles.map(({ handle }) => handle)).filter((one) => one.name === name);
  const definitions = new Map([[placeKey(place), place]]);
  const own = new Set<KernelHandle>();
  for (const key of definitions.keys()) {
    for (const handle of handles) {
      const places = resolve(handle).kernels.map((kernel) => kernel.place);
      if (!places.some((one) => placeKey(one) === key)) continue;
      own.add(handle);
      for (const one of places) definitions.set(placeKey(one), one);
    }
  }

  function inHostCode(spelling: Spelling): Verdict {
    const { kind, source, start } = spelling;
    const before = source.text.slice(Math.max(0, start - 40), start);
    const isMember = context.languageOf(source).namesKernelsAsMembers && /(?<!\bself)\.\s*$/.test(before);
    if (kind === "word" && !isMember) return "other";
    const asking = handles.filter(({ namePlace }) => holds(namePlace, spelling));
    if (asking.length > 0 && kind !== "code") {
      if (asking.every((handle) => own.has(handle))) return "own";
      if (asking.every((handle) => !own.has(handle) && resolve(handle).kernels.length > 0)) return "other";
    }
    // In a folder of programs, a string far from the kernel and near a namesake is the namesake's.
    const namesakes = context.kernels
      .filter((kernel) => kernel.name === name)
      .map((kernel) => kernel.place.source.path);
    const isNear = nearest(namesakes, source.path).some((path) =>
      [...definitions.values()].some((one) => one.source.path === path),
    );
    if (!isNear && asking.every((handle) => !own.has(handle))) return "other";
    return kind === "word" ? { unseen: "is asked of a program that was not followed" } : inString;
  }

  function judge(spelling: Spelling, uses: Uses): Verdict {
    const { kind, source } = spelling;
    const isOnDevice = source.embedding !== undefined || kindOf(source.path) === "device" || uses.reach.has(source);
    if (!isOnDevice || isConfig(source)) return inHostCode(spelling);
    if (kind !== "word") return kindOf(source.path) === "device" || source.embedding ? "other" : inHostCode(spelling);
    const word = new Neighbours(spelling);
    if (word.isSelected || !isSpelledLikeC(source)) return "other";
    const verdict = uses.byReach(spelling);
    return verdict === "own" && word.text(1) !== "(" ? unread : verdict;
  }

  /** The string may also choose the file, as in `load(name + ".cl")`. */
  function namesItsFile({ sources }: KernelHandle): boolean {
    const files = sources.filter(({ fileName }) => fileName !== undefined);
    if (files.length > 0)
      return files.some(
        ({ fileName = "", place: at }) => fileName.includes(name) && !textAt(at).includes(nameOf(fileName)),
      );
    const { path, embedding } = place.source;
    return !embedding && nameOf(path).includes(name) && !context.isNamed(path);
  }

  function hazards({ places }: Uses): Hazard[] {
    const untraced = calls.flatMap(({ untracedCreations }) => untracedCreations.map(({ site }) => site.place));
    const makers = [...untraced, ...[...own].map(({ namePlace }) => namePlace)].map(({ source }) => source.path);
    const near = nearest(makers, place.source.path);
    return [
      ...[...own].flatMap((handle): Hazard[] => {
        const { namePlace } = handle;
        if (!places.some((one) => holds(namePlace, one)))
          return [{ reason: `the host puts the name \`${name}\` together`, place: namePlace }];
        return namesItsFile(handle)
          ? [{ reason: "the host may make a file's name from this string", place: namePlace }]
          : [];
      }),
      ...untraced
        .filter(({ source }) => near.includes(source.path))
        .map((at) => ({ reason: "the host makes a kernel from a name that is not known", place: at })),
    ];
  }

  return {
    name,
    declarations: [...definitions.values()],
    standingIn: (unit) => {
      const defined = unit.functionsNamed(name).filter(({ body }) => body);
      if (defined.some((one) => definitions.has(placeKey(one.place)))) return "holds";
      const isOnDevice = unit.language === "opencl" || unit.language === "clcpp";
      return defined.length > 0 || (isOnDevice && unit.functionsNamed(name).length === 0) ? "rivals" : undefined;
    },
    isOwn: () => false,
    judge,
    hazards,
    clash: (newName, uses) => {
      const rival = context.kernels.find((kernel) => kernel.name === newName);
      if (rival) return { reason: `there is already a kernel \`${newName}\``, place: rival.place };
      return uses.namesake(newName, uses.reach);
    },
  };
}
