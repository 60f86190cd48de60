// Kernels that a unit's conditionals leave out: behind a switch that is off by default, or in the `#else` of one that the
// host sets at run time. Each is reached by a further reading, a variant, that takes its branch for granted. There the
// switches are of unknown value, so whatever else depends on them is unknown and never wrong.
import { remember } from "../base/collections";
import { requireWithin } from "../base/limit-error";
import { buildLimits } from "../base/limits/builds";
import { namesOtherApi } from "../base/name-words";
import type { Place, SourceFile } from "../base/source";
import type { Unknown } from "../base/unknown";
import { branchesAround, branchesBefore, type Branch } from "../index/file-index";
import { indexOf } from "../index/indexer";
import { kernelHeadsIn, wordsOutsideDirectives } from "../languages/c/as-written";
import { cLexicon } from "../languages/c/lexicon";
import type { Assumptions } from "../languages/c/preprocess/assumptions";
import type { OpenDeviceUnit } from "./device-reader";

/** A branch that has kernels directly in it, none of which its unit read. */
export interface HiddenBranch {
  readonly source: SourceFile;
  readonly branch: Branch;
  /** How the conditionals around it must go. */
  readonly decisions: ReadonlyMap<number, boolean>;
  /** The macros of those that go otherwise by default. */
  readonly switches: readonly string[];
}

/** The names of the kernels in each branch. Those that a macro makes have none. */
type KernelBranches = ReadonlyMap<Branch, readonly string[]>;

const kernelBranches: WeakMap<ReadonlySet<string>, WeakMap<SourceFile, KernelBranches>> = new WeakMap();

function innermostBranch({ source, start }: Place): Branch | undefined {
  return branchesAround(indexOf(source, cLexicon), start)[0];
}

export function isSameBranch(a: HiddenBranch, b: HiddenBranch): boolean {
  return a.source === b.source && a.branch.start === b.branch.start;
}

/** Directly, and not in a branch within it. */
export function liesIn(place: Place, { source, branch }: HiddenBranch): boolean {
  return place.source === source && innermostBranch(place)?.start === branch.start;
}

/** `known` are the macros that expand to `kernel`, with or without the rest of one. */
function kernelBranchesOf(source: SourceFile, known: ReadonlySet<string>): KernelBranches {
  const bySource = remember(kernelBranches, known, () => new WeakMap<SourceFile, KernelBranches>());
  return remember(bySource, source, () => {
    const index = indexOf(source, cLexicon);
    // The macros of a program that is written in a string are not in the workspace's index.
    const own = source.embedding ? index.macros.filter(({ identifiers }) => identifiers.includes("__kernel")) : [];
    const keywords = own.length > 0 ? new Set([...known, ...own.map(({ name }) => name)]) : known;
    const words = ["__kernel", "kernel", ...keywords].filter((word) => index.identifiers.includes(word));
    if (words.length > 0) requireWithin(buildLimits.branches, index.branches.length);
    const found = new Map<Branch, string[]>();
    const namesAt = (start: number): string[] => remember(found, branchesAround(index, start)[0] as Branch, () => []);
    for (const branch of index.branches) {
      if (words.length === 0 || branchesAround(index, branch.start).at(-1) !== branch) continue;
      const text = source.text.slice(branch.start, branch.end);
      if (!words.some((word) => text.includes(word))) continue;
      for (const { text: word, start } of wordsOutsideDirectives(text)) {
        if (
          keywords.has(word) &&
          text
            .slice(start + word.length)
            .trimStart()
            .startsWith("(")
        )
          namesAt(branch.start + start);
      }
      // A branch may choose only the name, and leave the parameters to the text after it.
      for (const { name, start, isInMacro } of kernelHeadsIn(`${text}\n(`, keywords)) {
        if (!isInMacro) namesAt(branch.start + start).push(name);
      }
    }
    return found;
  });
}

/** Whether a condition only asks which compiler or API reads the file, or has no macro at all, as `#if 0`. */
function isFixed(source: SourceFile, { tested, condition }: Branch): boolean {
  const comparesVersion = /[<>=]/.test(source.text.slice(condition.start, condition.end));
  const isIdentity = (name: string): boolean =>
    namesOtherApi(name) ||
    /^__(?:cplusplus|(?:CUDA|HIP)CC\w*)$/.test(name) ||
    (name.startsWith("__OPENCL_") && !comparesVersion);
  return tested.every(isIdentity);
}

function hiddenBranch(
  source: SourceFile,
  branch: Branch,
  truthOf: (step: Branch) => boolean | Unknown,
): HiddenBranch | undefined {
  const index = indexOf(source, cLexicon);
  const decisions = new Map<number, boolean>();
  const switches = new Set<string>();
  for (const around of branchesAround(index, branch.start)) {
    for (const step of [around, ...branchesBefore(index, around)]) {
      const isWanted = step === around;
      const goesAsWanted = truthOf(step) === isWanted;
      if (isFixed(source, step)) {
        if (!goesAsWanted) return undefined;
        continue;
      }
      decisions.set(step.condition.start, isWanted);
      if (!goesAsWanted) for (const name of step.tested) if (!name.startsWith("CL_VERSION_")) switches.add(name);
    }
  }
  return decisions.size > 0 ? { source, branch, decisions, switches: [...switches] } : undefined;
}

/** A second definition of a kernel that the unit has is that kernel as another build has it, and not a hidden one. */
export function hiddenBranchesIn(opened: OpenDeviceUnit, keywords: ReadonlySet<string>): HiddenBranch[] {
  const { unit, kernels, ownFiles } = opened;
  const isKnown = (name: string): boolean => kernels.some((kernel) => kernel.name === name);
  return ownFiles.flatMap((source) => {
    const branches = kernelBranchesOf(source, keywords);
    if (branches.size === 0) return [];
    const truths = new Map<Branch, boolean | Unknown>();
    const truthOf = (step: Branch): boolean | Unknown =>
      remember(truths, step, () => unit.truthOf(step.directive, { source, ...step.condition }));
    const read = new Set(kernels.map(({ place }) => (place.source === source ? innermostBranch(place) : undefined)));
    return [...branches].flatMap(([branch, names]) =>
      read.has(branch) || (names.length > 0 && names.every(isKnown))
        ? []
        : (hiddenBranch(source, branch, truthOf) ?? []),
    );
  });
}

function conflict(a: HiddenBranch, b: HiddenBranch): boolean {
  return a.source === b.source && [...a.decisions].some(([offset, isTaken]) => b.decisions.get(offset) === !isTaken);
}

/** As few groups as come to hand, each of which one reading can take together. It stops at one past the limit. */
export function variantsFor(hidden: readonly HiddenBranch[]): HiddenBranch[][] {
  const variants: HiddenBranch[][] = [];
  for (const branch of hidden) {
    const fitting = variants.find((variant) => !variant.some((other) => conflict(branch, other)));
    if (fitting) fitting.push(branch);
    else if (variants.push([branch]) > buildLimits.variants.most) break;
  }
  return variants;
}

export function assumptionsFor(variant: readonly HiddenBranch[]): Assumptions {
  const branches = new Map<SourceFile, Map<number, boolean>>();
  for (const { source, decisions } of variant) {
    const all = remember(branches, source, () => new Map<number, boolean>());
    for (const [offset, isTaken] of decisions) all.set(offset, isTaken);
  }
  return { pinned: [...new Set(variant.flatMap(({ switches }) => switches))], branches };
}
