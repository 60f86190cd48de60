// A kernel whose parameters depend on switches, as each setting of those switches has it.
import { distinctBy } from "../base/collections";
import { buildLimits } from "../base/limits/builds";
import type { Memo } from "../base/memo";
import { contains } from "../base/source";
import { indexOf } from "../index/indexer";
import { kernelAsRead, kernelDeclarations } from "../languages/c/kernel-heads";
import { cLexicon } from "../languages/c/lexicon";
import type { FunctionDeclaration, Unit } from "../languages/c/unit";
import type { Kernel } from "../model/declarations";
import { describeType } from "../model/describe";
import type { DeviceUnits } from "./device-units";
import type { RootId } from "./root-id";

interface Setting {
  readonly on: readonly string[];
  readonly off: readonly string[];
}

interface Reading {
  readonly kernel: Kernel;
  /** The macros that its parameters depend on. */
  readonly switches: readonly string[];
}

/** Whether a condition compares the macro or calculates with it, so that on and off are not all that it can be. */
function hasValues(unit: Unit, name: string): boolean {
  return unit.files.some((source) =>
    indexOf(source, cLexicon).branches.some(
      ({ tested, condition }) =>
        tested.includes(name) && /[<>=+%^-]|(?<!&)&(?!&)/.test(source.text.slice(condition.start, condition.end)),
    ),
  );
}

function readingOf(unit: Unit, declaration: FunctionDeclaration): Reading | undefined {
  const kernel = kernelAsRead(unit, declaration);
  const { place } = declaration.head;
  const inList = indexOf(place.source, cLexicon).branches.filter(({ condition }) => contains(place, condition.start));
  const { missing } = kernel.conditional ?? {};
  const switches = [...(missing?.what === "macro" ? [missing.name] : []), ...inList.flatMap(({ tested }) => tested)];
  return switches.some((name) => hasValues(unit, name)) ? undefined : { kernel, switches };
}

function signatureOf({ parameters }: Kernel): string {
  return parameters.map(({ name, type }) => `${describeType(type)} ${name}`).join();
}

/** Gives none unless all are known. The kernel then keeps the gap that it has. */
export function kernelBuilds(
  memo: Memo,
  devices: Pick<DeviceUnits, "open">,
): (root: RootId, name: string) => readonly Kernel[] {
  const readings = memo.keyedByPair((root: RootId, setting: string) => {
    const { on, off } = JSON.parse(setting) as Setting;
    const unit = devices.open(root, undefined, on, off)?.unit;
    if (!unit || unit.problem) return undefined;
    return new Map(kernelDeclarations(unit).map((one) => [one.name, readingOf(unit, one)]));
  });
  return memo.keyedByPair((root: RootId, name: string) => {
    const builds: Kernel[] = [];
    const settings: Setting[] = [{ on: [], off: [] }];
    for (const { on, off } of settings) {
      const all = readings(root, JSON.stringify({ on, off }));
      if (all && !all.has(name)) continue;
      const reading = all?.get(name);
      const open = reading?.switches.find((one) => !on.includes(one) && !off.includes(one));
      // A tree of settings with so many leaves has twice as many nodes.
      if (!reading || settings.length > 2 * buildLimits.kernelBuilds.most) return [];
      if (open !== undefined) settings.push({ on: [...on, open], off }, { on, off: [...off, open] });
      else if (reading.kernel.conditional || settings.length === 1) return [];
      else builds.push(reading.kernel);
    }
    return distinctBy(builds, signatureOf);
  });
}
