// What hangs on a shared struct's layout, over all the kernels that take it. Each answer parses bodies, so ask last.
import type { Memo } from "../../base/memo";
import type { Crossing } from "../../builds/crossings";
import type { DeviceUnits, RootId } from "../../builds/device-units";
import type { Sharing } from "../../model/pair";
import type { Field, RecordType } from "../../model/types";
import type { MemberUse, Use } from "../../model/uses";
import type { KernelUses } from "../kernel-code/kernel-uses";
import type { DeviceStruct } from "./device-structs";

export interface StructUseInputs {
  readonly memo: Memo;
  readonly devices: Pick<DeviceUnits, "rootsWithKernel">;
  readonly kernelUses: KernelUses;
  readonly struct: (key: string) => DeviceStruct | undefined;
  /** Whether a host names a program's file, or puts such names together at run time. */
  readonly mayBeLoaded: (root: RootId) => boolean;
}

interface Parameter extends Crossing {
  readonly root: RootId;
}

export class StructUses {
  private readonly isIndexed: (key: string) => boolean;
  private readonly isOnlyInStubs: (key: string) => boolean;
  /** Whether a kernel reaches its bytes other than by its members' names. */
  private readonly isRaw: (key: string) => boolean;

  constructor(private readonly inputs: StructUseInputs) {
    const { memo, devices, mayBeLoaded } = inputs;
    this.isIndexed = memo.keyed((key) => {
      const parameters = this.parametersOf(key);
      // What a function in a file that was not found does with it is no reason for an alarm.
      const mayIndex = ({ indexed, gap }: Use): boolean =>
        indexed !== undefined || gap?.cause === "limit" || gap?.cause === "unread-input";
      return parameters.length === 0 || parameters.some((one) => !one.isByValue && mayIndex(this.useOf(one)));
    });
    // A stub, such as a test, keeps the signature of the kernel that it replaces. By value, even that must fit.
    this.isOnlyInStubs = memo.keyed((key) => {
      const parameters = inputs.struct(key)?.sharers.length === 1 ? this.parametersOf(key) : [];
      const mayBeStub = ({ root, kernel, isByValue }: Parameter): boolean =>
        !isByValue && devices.rootsWithKernel(kernel).length > 1 && !mayBeLoaded(root);
      const isUnused = ({ named, gap }: Use): boolean => !named && !gap;
      return parameters.length > 0 && parameters.every((one) => mayBeStub(one) && isUnused(this.useOf(one)));
    });
    this.isRaw = memo.keyed((key) => {
      const parameters = this.parametersOf(key);
      const mayBeRaw = ({ cast, gap, isGapInMembers }: Use): boolean =>
        cast !== undefined || (gap !== undefined && !isGapInMembers && gap.cause !== "untraced-call");
      return parameters.length === 0 || parameters.some((one) => mayBeRaw(this.useOf(one)));
    });
  }

  /** Whether it is an element of an array: indexed by a kernel, or held in an array by another struct. */
  private isArrayElement({ isDirect, isInArray, structKey }: Sharing): boolean {
    return isDirect ? structKey === undefined || this.isIndexed(structKey) : isInArray === true;
  }

  /** Whether a wrong size does harm: it is an element of an array, or is passed by value. */
  sizeMatters(sharing: Sharing): boolean {
    const parameters = sharing.isDirect && sharing.structKey !== undefined ? this.parametersOf(sharing.structKey) : [];
    return parameters.some(({ isByValue }) => isByValue) || this.isArrayElement(sharing);
  }

  /** Whether kernels use an array member only together with a count that the struct holds. */
  isCounted({ isDirect, structKey }: Sharing, { name }: Field): boolean {
    const uses = isDirect && structKey !== undefined ? this.parametersOf(structKey).map((one) => this.useOf(one)) : [];
    const counts = ({ uncounted, whole, gap, isGapInMembers }: Use): boolean =>
      !uncounted?.includes(name) && !whole && (!gap || isGapInMembers === true);
    return uses.length > 0 && uses.every(counts);
  }

  /** Whether only stubs take it: versions of a kernel that no host names, and that never use it. */
  isUnread({ structKey }: Sharing): boolean {
    return structKey !== undefined && this.isOnlyInStubs(structKey);
  }

  /** `owner` is the record that declares the member. A copy of the whole struct is no use of its members. */
  memberUse({ structKey }: Sharing, owner: RecordType, field: Field): MemberUse {
    if (structKey === undefined || owner.keyword === "union") return "read";
    const use = this.inputs.kernelUses.ofMember(field);
    return use === "read" || this.isRaw(structKey) ? "read" : use;
  }

  private parametersOf(key: string): Parameter[] {
    const sharers = this.inputs.struct(key)?.sharers ?? [];
    return sharers.flatMap(({ root, crossings }) => crossings.map((crossing) => ({ ...crossing, root })));
  }

  private useOf({ root, kernel, index }: Parameter): Use {
    return this.inputs.kernelUses.ofParameter(root, kernel, index);
  }
}
