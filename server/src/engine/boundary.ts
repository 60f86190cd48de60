// Moving across the boundary: what a place names, what feeds a parameter, references, and rename.
import { distinctBy } from "../base/collections";
import { sameData } from "../base/equality";
import { contains, inRealFile, type Place, placeKey, textAt } from "../base/source";
import type { DeviceUnits } from "../builds/device-units";
import type { HostUnits } from "../builds/host-units";
import { type KernelContext, kernelSubject } from "../edits/names/kernel";
import { Meanings } from "../edits/names/meanings";
import { isReserved } from "../edits/names/reserved";
import { memberSubject, structSubject } from "../edits/names/struct";
import { isSpelledLikeC, type Subject, Uses } from "../edits/names/uses";
import { lastName } from "../edits/audit/subject";
import { listedArgument } from "../facts/calls/bound-parameters";
import type { Calls } from "../facts/calls/calls";
import { argumentNames, feedsIn } from "../facts/calls/pointed";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { Unit } from "../languages/c/unit";
import type { ArgumentName, Feed } from "../model/bindings";
import { type Hazard, isLoud, safe } from "../model/finding";
import type { References, Renamable, Renaming } from "../model/rename";
import { namesOf, sideOf } from "../model/types";
import type { KernelVerdict, PointedKernel } from "../model/verdict";
import type { PointedStruct } from "../model/view";
import type { Checker } from "./checker";
import { wordAt } from "./pointing";
import type { Fixer } from "./verified-fixes";

export interface BoundaryInputs {
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "languageOf">;
  readonly inventory: Pick<Inventory, "filesNaming" | "mayBeIncluded">;
  readonly devices: Pick<DeviceUnits, "rootsWithKernel" | "rootsReading" | "open">;
  readonly hosts: Pick<HostUnits, "rootsReading" | "open">;
  readonly calls: Pick<Calls, "all" | "resolver" | "at">;
}

interface Named extends Renamable {
  subject(context: KernelContext): Subject;
}

export class Boundary {
  constructor(
    private readonly inputs: BoundaryInputs,
    private readonly checker: Pick<Checker, "report" | "rawFindings">,
    private readonly fixer: Pick<Fixer, "contextFor" | "writable" | "after">,
    private readonly layoutAt: (path: string, offset: number) => PointedStruct | undefined,
  ) {}

  kernelAt(path: string, offset: number): PointedKernel | undefined {
    const isPointed = ({ place }: { readonly place: Place }): boolean =>
      place.source.path === path && contains(inRealFile(place), offset);
    for (const kernel of this.checker.report().kernels) {
      if (isPointed(kernel)) return { kernel };
      const parameter =
        kernel.place.source.path === path && kernel.parameters.find((one) => !one.place.fromMacro && isPointed(one));
      if (parameter) return { kernel, parameter };
    }
    return undefined;
  }

  feedsOf({ kernel, parameter }: PointedKernel): Feed[] {
    const { calls } = this.inputs;
    return feedsIn(calls.all(), calls.resolver(), ({ handle }) => handle.name === kernel.name).filter(
      (feed) => placeKey(feed.kernel.place) === placeKey(kernel.place) && feed.parameter.name === parameter?.name,
    );
  }

  argumentNamesIn(path: string): ArgumentName[] {
    const { calls } = this.inputs;
    return argumentNames(feedsIn(calls.all(), calls.resolver(), ({ site }) => site.place.source.path === path));
  }

  renamableAt(path: string, offset: number): Named | undefined {
    const source = this.inputs.files.source(path);
    const place = source && wordAt({ source, offset });
    if (!place) return undefined;
    const name = textAt(place);
    const kernel = this.kernelNamedAt(place);
    if (kernel) return { kind: "kernel", name, place, subject: (context) => kernelSubject(kernel, context) };
    const { view, field, inner } = this.layoutAt(path, offset) ?? {};
    if (!view || (!view.pair && sideOf(view.record.language) === "host")) return undefined;
    const { record } = view;
    if ((inner ?? field)?.name === name)
      return { kind: "member", name, place, subject: (context) => memberSubject(record, name, context) };
    const isStruct = namesOf(record).map(lastName).includes(name);
    return isStruct
      ? { kind: "struct", name, place, subject: (context) => structSubject(record, name, context) }
      : undefined;
  }

  referencesAt(path: string, offset: number): References | undefined {
    const named = this.renamableAt(path, offset);
    const parameter = named ? undefined : this.parameterAt(path, offset);
    if (parameter?.parameter)
      return { declarations: [parameter.parameter.place], uses: this.usesOfParameter(parameter) };
    if (!named) return undefined;
    const { subject, places } = this.usesOf(named, path);
    const declared = new Set(subject.declarations.map(placeKey));
    const launches = named.kind === "kernel" ? (this.kernelNamedAt(named.place)?.launches ?? []) : [];
    const isNamedIn = ({ source, start, end }: Place): boolean =>
      places.some((place) => place.source === source && start <= place.start && place.end <= end);
    const uses = places.filter((place) => !declared.has(placeKey(place)));
    return { declarations: subject.declarations, uses: [...uses, ...launches.filter((one) => !isNamedIn(one))] };
  }

  /** Without a new name, it only looks for what stands in the way of any. */
  rename(path: string, offset: number, newName?: string): Renaming | undefined {
    const named = this.renamableAt(path, offset);
    if (!named) return undefined;
    const uses = this.usesOf(named, path);
    const refusal = (...obstacles: Hazard[]): Renaming => ({ edits: [], obstacles });
    if (uses.unseen.length > 0)
      return refusal(...distinctBy(uses.unseen, ({ place, reason }) => (place ? placeKey(place) : reason)));
    if (newName === undefined || newName === named.name) return refusal();
    const clash = this.objectionTo(newName, named, uses) ?? uses.subject.clash(newName, uses);
    if (clash) return refusal(clash);

    const fixOf = (places: readonly Place[]): ReturnType<Fixer["writable"]> =>
      this.fixer.writable({ title: "Rename", safety: safe, edits: places.map((place) => ({ place, text: newName })) });
    const edits = fixOf(uses.places)?.edits;
    if (!edits) {
      const place = uses.places.find((one) => !fixOf([one]));
      return refusal({
        reason: `\`${named.name}\` is used in a file that is excluded, or outside the workspace`,
        place,
      });
    }
    const before = this.standing();
    const after = this.fixer.after(edits, () => this.standing());
    const [changed] = Object.entries(before).find(([what, was]) => !sameData(was, after[what])) ?? [];
    return changed ? refusal({ reason: `the new name would change ${changed}` }) : { edits, obstacles: [] };
  }

  private objectionTo(name: string, { kind }: Named, { places }: Uses): Hazard | undefined {
    if (!/^[A-Za-z_]\w*$/.test(name)) return { reason: `\`${name}\` is not an identifier` };
    const isKeyword = ({ source, start }: Place): boolean =>
      !isSpelledLikeC(source) &&
      !/["']/.test(source.text.charAt(start - 1)) &&
      this.inputs.index.languageOf(source.path)?.keywords?.has(name) === true;
    return isReserved(name, kind === "member") || places.some(isKeyword)
      ? { reason: `\`${name}\` is a reserved word` }
      : undefined;
  }

  /** What a rename must leave as it is, by the words for it. */
  private standing(): Record<string, unknown> {
    const { pairs, kernels, bindings } = this.checker.report();
    const findings = this.checker.rawFindings().filter(isLoud);
    return {
      "which structs are taken for twins": pairs.filter(({ sharing }) => sharing).length,
      "which kernels are checked": [bindings, kernels.map(({ status }) => status)],
      "the errors and warnings": findings.map(({ rule, severity }) => `${rule} ${severity}`).sort(),
    };
  }

  /** At its definition, or at a name in host code that asks for it. */
  private kernelNamedAt(word: Place): KernelVerdict | undefined {
    const { path } = word.source;
    const declared = this.kernelAt(path, word.start);
    const asked = declared ? undefined : this.inputs.calls.at(path, word.start + 1);
    const kernel = (declared?.parameter ?? asked?.parameter) ? undefined : (declared ?? asked)?.kernel;
    return kernel?.name === textAt(word) ? this.verdictOn(kernel) : undefined;
  }

  private verdictOn({ name, place }: Pick<KernelVerdict, "name" | "place">): KernelVerdict | undefined {
    return this.checker.report().kernels.find((one) => one.name === name && placeKey(one.place) === placeKey(place));
  }

  /** At its declaration, at a use in the kernel, or at the index of a call that binds it. */
  private parameterAt(path: string, offset: number): PointedKernel | undefined {
    const declared = this.kernelAt(path, offset);
    if (declared) return declared;
    const source = this.inputs.files.source(path);
    const word = source && wordAt({ source, offset });
    if (!word) return undefined;
    const binding = /^\d/.test(textAt(word)) ? this.inputs.calls.at(path, offset) : undefined;
    const kernels = this.checker.report().kernels.filter(({ place }) => place.source.path === path);
    const kernel = binding
      ? this.verdictOn(binding.kernel)
      : kernels.findLast(({ place }) => inRealFile(place).start < offset);
    const parameter = kernel?.parameters.find(({ name }) => name === (binding?.parameter?.name ?? textAt(word)));
    if (!kernel || !parameter) return undefined;
    const isUse = (place: Place): boolean => placeKey(place) === placeKey(word);
    return (binding ?? this.usesOfParameter({ kernel, parameter }).some(isUse)) ? { kernel, parameter } : undefined;
  }

  private usesOfParameter(pointed: PointedKernel): Place[] {
    const { name = "", place: own = pointed.kernel.place } = pointed.parameter ?? {};
    const uses: Place[] = [];
    const meanings = new Meanings(name, (place, declared) => {
      if (declared && place !== declared.place && placeKey(declared.place) === placeKey(own)) uses.push(place);
    });
    const [root] = this.inputs.devices
      .rootsWithKernel(pointed.kernel.name)
      .filter((id) => this.inputs.devices.rootsReading(own.source.path).includes(id));
    const unit = root && this.inputs.devices.open(root)?.unit;
    if (unit) meanings.read(unit);
    const fed = this.feedsOf(pointed).map(({ site }) => listedArgument(site) ?? site.place);
    return distinctBy([...uses, ...fed], placeKey);
  }

  private usesOf(named: Named, path: string): Uses {
    const { calls, inventory } = this.inputs;
    const context: KernelContext = {
      ...this.fixer.contextFor(path),
      calls: calls.all(),
      resolve: calls.resolver(),
      isNamed: (file) => inventory.filesNaming(file).length > 0 || inventory.mayBeIncluded(file),
      unitsReadingAny: (paths) => this.unitsReadingAny(paths),
    };
    return new Uses(named.subject(context), context);
  }

  private *unitsReadingAny(paths: readonly string[]): Generator<Unit> {
    const { devices, hosts } = this.inputs;
    for (const id of new Set(paths.flatMap(devices.rootsReading))) {
      const unit = devices.open(id)?.unit;
      if (unit) yield unit;
    }
    for (const root of new Set(paths.flatMap((path) => hosts.rootsReading(path)))) {
      const unit = hosts.open(root);
      if (unit) yield unit;
    }
  }
}
