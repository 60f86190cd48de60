// How well a whole list of arguments suits a kernel, as it is or after one edit.
import { best, remember, total } from "../../base/collections";
import type { Binding, KernelDefinition } from "../../model/bindings";
import type { Variable } from "../../model/declarations";
import { boundRecords } from "../calls/bound-parameters";
import { type Fit, fitOf, structLikeness } from "./fit";
import type { List } from "./lists";
import { type HostFiles, namedAlike } from "./misplacements";

export interface Suitability {
  /** 0 or 1. A list that needs more has no suitability. */
  readonly edits: number;
  /** The parameters whose arguments are named like them. */
  readonly named: number;
  readonly doubts: number;
  /** The sum of the likenesses of the host's structs and the parameters'. */
  readonly structs: number;
}

const alike = 0.6;
/** The share of parameters that must be named alike. */
const namedShare = 0.6;
/** Their least number, for a list that is for one of a few kernels, and for one that may be for any. */
export const namedAmongFew: number = 2;
export const namedAmongAll: number = 3;

/** Whether two kernels' parameters have the same names, but for one. */
export function areSiblings({ parameters: own }: KernelDefinition, { parameters: others }: KernelDefinition): boolean {
  const common = own.filter(({ name }) => others.some((other) => other.name === name)).length;
  return common >= Math.max(namedAmongFew, own.length - 1, others.length - 1);
}

export function isNamedFor({ named, edits }: Suitability, { parameters }: KernelDefinition, least: number): boolean {
  return named >= Math.max(least, namedShare * (parameters.length - edits));
}

export function rankOf({ edits, named, doubts, structs }: Suitability): number {
  return named + 4 * structs - doubts / 2 - edits * 2.25;
}

function structsAlike(ways: readonly Binding[], parameter: Variable): number {
  return structLikeness(
    ways.flatMap((way) => boundRecords(way, parameter)),
    parameter,
  );
}

export class Matching {
  private readonly fits: Map<Binding, Map<Variable, Fit>> = new Map();

  constructor(private readonly files: HostFiles) {}

  suitability({ slots, certain }: List, { parameters, conditional }: KernelDefinition): Suitability | undefined {
    const count = conditional?.from ?? parameters.length;
    const end = Math.max(...[...certain].map(({ index }) => index + 1));
    if (slots.size < count - 1 || (end > count + 1 && !conditional)) return undefined;
    const fitAt = (index: number, at: number): Fit => this.fit(slots.get(index) ?? [], parameters[at] as Variable);
    /** From parameter `from` on, the arguments are `shift` further. Unless that is 1, the parameter itself is left out. */
    const lineUp = (from: number, shift: number): Suitability | undefined => {
      if (end > count + shift && !conditional) return undefined;
      const pairs: (readonly [number, number])[] = [];
      for (let at = 0; at < count; at++) {
        const index = at < from ? at : at + shift;
        if (at === from && shift < 1) continue;
        if (fitAt(index, at) === "clashes") return undefined;
        pairs.push([index, at]);
      }
      return {
        edits: Number(from < count || shift !== 0),
        named: pairs.filter(([index, at]) => this.isNamed(slots.get(index) ?? [], parameters[at] as Variable)).length,
        doubts: pairs.filter(([index, at]) => fitAt(index, at) === "doubtful").length,
        structs: total(pairs.map(([index, at]) => structsAlike(slots.get(index) ?? [], parameters[at] as Variable))),
      };
    };
    const places = Array.from({ length: count + 1 }, (_, from) => from);
    const edited = (): Suitability[] =>
      places.flatMap((from) => (from < count ? [-1, 0, 1] : [1]).flatMap((shift) => lineUp(from, shift) ?? []));
    return lineUp(count, 0) ?? best(edited(), rankOf)[0];
  }

  /** That of the way which fits best. */
  fit(ways: readonly Binding[], parameter: Variable): Fit {
    const fits = ways.map((way) =>
      remember(
        remember(this.fits, way, () => new Map<Variable, Fit>()),
        parameter,
        () => fitOf(way, parameter, this.files.platformsAt(way.site.place)),
      ),
    );
    return fits.includes("fits") ? "fits" : fits.includes("doubtful") ? "doubtful" : "clashes";
  }

  private isNamed(ways: readonly Binding[], parameter: Variable): boolean {
    return ways.some((way) => namedAlike(way, parameter, this.files) >= alike);
  }
}
