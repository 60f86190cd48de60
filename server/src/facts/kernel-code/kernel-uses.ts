// The queries on how kernels use their parameters and their structs' members. Each parses bodies, so ask last.
import { remember } from "../../base/collections";
import type { Containment } from "../../base/containment";
import { placeKey, type SourceFile } from "../../base/source";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import { savedAsIs } from "../../base/equality";
import type { Memo } from "../../base/memo";
import { pathOfRoot, type DeviceUnits, type RootId } from "../../builds/device-units";
import { kernelDeclarations } from "../../languages/c/kernel-heads";
import type { Unit } from "../../languages/c/unit";
import type { MemoryAccess } from "../../model/reach";
import type { Expression } from "../../model/syntax";
import { isDeviceTarget } from "../../model/targets";
import type { Field, Type } from "../../model/types";
import type { BuildSizes, MemberUse, Use } from "../../model/uses";
import type { Body } from "./body";
import { mentionsIn, wholeOf } from "./inactive-code";
import { accessesIn } from "./reach";
import { pointeeType } from "./residues";
import { typedefSizes } from "./typedef-sizes";
import { UnitCode } from "./unit-code";
import { memberUse, parameterUse } from "./use-tracker";

export interface KernelUseInputs {
  readonly containment: Containment;
  readonly memo: Memo;
  readonly devices: Pick<DeviceUnits, "open" | "rootsReading" | "unit">;
}

const unreadKernel: Use = { gap: { cause: "unread-input", reason: "the kernel's body could not be read" } };

/** From the least use to the most. */
const memberUses: readonly MemberUse[] = ["unused", "written", "bits", "read"];

export function codeOf(unit: Unit | undefined): UnitCode | undefined {
  return unit && isDeviceTarget(unit.target) ? new UnitCode(unit, unit.target) : undefined;
}

export interface OpenKernel {
  readonly code?: UnitCode;
  readonly body?: Body;
}

export function kernelIn(code: UnitCode | undefined, kernel: string): OpenKernel {
  const declaration = code && kernelDeclarations(code.unit).find(({ name }) => name === kernel);
  return { code, body: declaration && code?.bodyOf(declaration) };
}

export function parameterUseIn({ code, body }: OpenKernel, index: number): Use {
  const parameter = body?.owner?.parameters[index];
  return code && body && parameter ? parameterUse(parameter, body, code) : unreadKernel;
}

/** `copy.data = data;` gives a pointer member a value on the device, so what is read there is not the host's. */
function isPointedAtArgument([mention, body]: readonly [Expression, Body]): boolean {
  const { outer, parent } = body.contextOf(mention);
  const value = parent?.kind === "assign" && parent.operator === "=" && parent.target === outer && parent.value;
  if (!value || value.kind !== "name" || !value.variable || !pointeeType(mention.type)) return false;
  return body.owner?.isKernel === true && body.owner.parameters.includes(value.variable);
}

/** `declared` is the `placeKey` of the member's name, which tells it from other structs' members of that name. */
export function memberUseIn(unit: Unit | undefined, name: string, declared: string): MemberUse {
  const code = codeOf(unit);
  if (!unit || !code || unit.problem) return "read";
  const mentions: [Expression, Body][] = [];
  const parsed = new Set<string>();
  for (const body of code.bodiesUsing(name)) {
    if (body.hides(name)) return "read";
    for (const node of body.nodes) {
      if ((node.kind !== "member" && (node.kind !== "name" || !node.field)) || node.name !== name) continue;
      parsed.add(placeKey(node.kind === "member" ? node.namePlace : node.place));
      if (!node.field || placeKey(node.field.place) === declared) mentions.push([node, body]);
    }
  }
  const written = unit.files.flatMap((source) => mentionsIn(wholeOf(source), name, true));
  if (written.some((place) => !parsed.has(placeKey(place)))) return "read";
  if (mentions.some(isPointedAtArgument)) return "written";
  const { read, write, bits, asDeclared, cast, gap } = memberUse(mentions, code);
  if (gap ?? cast) return "read";
  if (!read) return write ? "written" : "unused";
  return bits && !asDeclared ? "bits" : "read";
}

export class KernelUses {
  private readonly parameters: (key: string) => Use;
  private readonly accesses: (key: string) => readonly MemoryAccess[];
  private readonly sizes: (root: RootId, name: string) => BuildSizes | undefined;
  private readonly members: (key: string) => MemberUse;

  constructor(private readonly inputs: KernelUseInputs) {
    const { memo, devices } = inputs;
    // The questions about one program come together, and opening and parsing it is most of the work of each.
    const withCode = memo.lent((root) => codeOf(devices.open(root as RootId)?.unit));
    const inKernel = <Answer>(root: RootId, kernel: string, ask: (open: OpenKernel) => Answer): Answer =>
      withCode(root, (code) => {
        const answer = ask(kernelIn(code, kernel));
        // A limit may have been passed only by all the questions together.
        return code?.unit.problem ? ask(kernelIn(codeOf(devices.open(root)?.unit), kernel)) : answer;
      });
    this.parameters = memo.keyed((key) => {
      const [root, kernel, index] = JSON.parse(key) as [RootId, string, number];
      const work = (): Use => inKernel(root, kernel, (open) => parameterUseIn(open, index));
      return inputs.containment.contained(`the uses in ${kernel} of`, pathOfRoot(root), work, unreadKernel);
    }, savedAsIs);
    this.accesses = memo.keyed((key) => {
      const [root, kernel] = JSON.parse(key) as [RootId, string];
      const work = (): MemoryAccess[] =>
        inKernel(root, kernel, ({ code, body }) =>
          code && body ? accessesIn(body, code, (gap) => memo.noteGap(gap)) : [],
        );
      return inputs.containment.contained(`the accesses in ${kernel} of`, pathOfRoot(root), work, []);
    }, savedAsIs);
    this.sizes = memo.keyedByPair((root: RootId, name: string) => {
      const work = (): BuildSizes | undefined =>
        typedefSizes(name, (defines) => devices.open(root, undefined, defines)?.unit);
      return inputs.containment.contained(`the sizes of ${name} in`, pathOfRoot(root), work, undefined);
    }, savedAsIs);
    this.members = memo.keyed((key) => {
      const [root, name, declared] = JSON.parse(key) as [RootId, string, string];
      const work = (): MemberUse => memberUseIn(devices.open(root)?.unit, name, declared);
      return inputs.containment.contained(`the uses of ${name} in`, pathOfRoot(root), work, "read");
    });
  }

  ofParameter(root: RootId, kernel: string, index: number): Use {
    return this.parameters(JSON.stringify([root, kernel, index]));
  }

  accessesOf(root: RootId, kernel: string): readonly MemoryAccess[] {
    return this.accesses(JSON.stringify([root, kernel]));
  }

  /** Of a typedef. Any program that reads it gives the same answer. */
  sizesOf(type: Type): BuildSizes | undefined {
    if (type.kind !== "alias" || !type.place) return undefined;
    const [root] = this.inputs.devices.rootsReading(type.place.source.path);
    const { devices } = this.inputs;
    return root !== undefined && devices.unit(root)?.files.includes(type.place.source)
      ? this.sizes(root, type.name)
      : undefined;
  }

  /** By its name, in all programs that declare it. A cast of the whole struct is the parameter's use. */
  ofMember({ name, place }: Field): MemberUse {
    const readers = this.inputs.devices.rootsReading(place.source.path);
    const areFew = ({ length }: readonly RootId[]): boolean => length <= kernelCodeLimits.programsSearched.most;
    const roots = areFew(readers) ? readers : this.mentioning(readers, name);
    if (readers.length === 0 || !areFew(roots)) return "read";
    let most: MemberUse = "unused";
    for (const root of roots) {
      const use = this.members(JSON.stringify([root, name, placeKey(place)]));
      if (memberUses.indexOf(use) > memberUses.indexOf(most)) most = use;
      if (most === "read") break;
    }
    return most;
  }

  /** The programs that have a member's name in one of their files. A header that all include has few users of each struct. */
  private mentioning(roots: readonly RootId[], name: string): RootId[] {
    const known = new Map<SourceFile, boolean>();
    const mentions = (source: SourceFile): boolean =>
      remember(known, source, () => mentionsIn(wholeOf(source), name, true).length > 0);
    return roots.filter((root) => this.inputs.devices.unit(root)?.files.some(mentions) ?? true);
  }
}
