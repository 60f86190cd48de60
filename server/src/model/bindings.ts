// Host events, joined across runs and met with the kernels that they name. This is what the rules on calls see.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { Kernel, Variable } from "./declarations";
import type { BoundValue, CallSite, KernelCreation, KernelHandle, PartialBinding } from "./host-facts";
import type { MemoryFacts } from "./memory";
import type { Quantity } from "./quantity";
import type { DeviceTarget, HostTarget } from "./targets";
import type { Type } from "./types";

/** One reason to believe that a buffer holds elements of a type. */
export interface Elements {
  /** A row of a nested array is an array type. */
  readonly type: Type;
  readonly count?: Quantity;
  /** `size` is the weakest: the type is only named in the buffer's `sizeof`. */
  readonly evidence: "upload" | "download" | "declaration" | "size";
  /** The copy gives the elements places of its own, so their spacing on the host says nothing of the buffer. */
  readonly isScattered?: boolean;
  readonly place: Place;
}

export interface DeviceBuffer {
  /** Where it is made. If that is not known, where it is first copied to or from. */
  readonly place: Place;
  readonly isMadeElsewhere?: boolean;
  /** An array whose elements may be of any type is copied into it too. */
  readonly takesAnyArray?: boolean;
  readonly bytes?: Quantity;
  /** No two say the same. */
  readonly contents: readonly Elements[];
}

export type Argument =
  /**
   * One of these buffers. Empty if it is only known to be some memory object. With a gap, the workspace may give it
   * elements of a type that was not seen.
   */
  | {
      readonly kind: "buffer";
      readonly buffers: readonly DeviceBuffer[];
      readonly gap?: Gap;
      readonly isNull?: boolean;
      readonly isTypeChecked?: boolean;
    }
  | Exclude<BoundValue, { readonly kind: "memory" }>;

export interface KernelUse {
  readonly site: CallSite;
  readonly handle: KernelHandle;
  /** Uses with one key are ways in which one call may go. At least one of them happens, but not each. */
  readonly alternatives?: string;
  /** Equal for the uses of one run through one value that is not known to be one kernel. */
  readonly list?: string;
  /** The branches around it. Those of the code around a branch are a prefix of its own. */
  readonly branch?: string;
}

/** A binding whose handle and index are known. */
export interface Binding extends KernelUse {
  readonly run: string;
  /** Equal for the bindings of one run whose kernel may be any of those that other functions keep in one place. */
  readonly among?: string;
  /** It was traced from a template without its arguments, which the program may never make an instance of. */
  readonly isOfTemplate?: boolean;
  readonly mayBeForOthers?: boolean;
  readonly index: number;
  /** In bytes. Absent if unknown, and where the API sends a handle and so cannot be wrong. */
  readonly size?: Quantity;
  readonly argument: Argument;
  /** The global sizes of the launches that use it. */
  readonly workItems: readonly Quantity[];
}

export interface Launch extends KernelUse {
  /** The indices that traced calls may have bound by then. */
  readonly bound: readonly number[];
  /** Those of the other handles that may be this one, as one of the two is known by its name alone. */
  readonly boundInNamesakes?: readonly number[];
  /** The run that it lies in, if that also makes the kernel and binds its first argument. */
  readonly ownRun?: string;
  /** The call gives all its arguments itself. */
  readonly isSelfContained?: boolean;
}

/** A launch, with the parameters that nothing can have bound by then: no gap could hide a binding of them. */
export interface CheckedLaunch extends Launch {
  readonly unbound: readonly number[];
}

/** A copy between host memory and a buffer, or a buffer's creation. */
export interface Transfer {
  readonly site: CallSite;
  readonly direction: "upload" | "download" | "allocation";
  /** What the host pointer points at. */
  readonly pointee?: Type;
  readonly bytes?: Quantity;
  readonly onManagedHeap?: Place;
}

/** Host memory whose values cross the boundary in big-endian order. */
export interface BigEndianBuffer {
  /** The call that makes it. */
  readonly place: Place;
  /** The name of a method that puts or gets values of several bytes. */
  readonly access: Place;
  readonly isFloating: boolean;
  readonly transfer: Place;
  readonly isUpload: boolean;
  /** The buffer at the other end, if that was traced. */
  readonly deviceBuffer?: DeviceBuffer;
}

/** Code that may bind arguments which were not traced to a parameter. */
export interface BlindSpot {
  readonly gap: Gap;
  /** The run that it lies in, and the file. */
  readonly run: string;
  readonly path: string;
  /** Absent if it may be any handle that the code can reach. */
  readonly handle?: KernelHandle;
  readonly list?: string;
  /** It binds from index 0 on and launches, so it is no part of another launch's arguments. */
  readonly isWhole?: boolean;
  /** It lies in a wrapper that only code outside the workspace could call. It costs no verdict, but forbids an absence. */
  readonly isUncalled?: boolean;
  /** All are of one kernel. Code that was not followed has one of which nothing is known. */
  readonly bindings: readonly PartialBinding[];
}

/** A traced handle, with the reach of the code that holds it. */
export interface HandleReach {
  readonly handle: KernelHandle;
  /** The runs that make it, if no others can reach it. */
  readonly privateTo?: readonly string[];
  /** The files that make, bind or launch it. */
  readonly paths: readonly string[];
}

/** All that the host code of one language does, as one host's compiler reads it. */
export interface HostCalls {
  /** What kept whole functions from being traced. Any of them may bind any kernel that it can reach. */
  readonly gaps: readonly Gap[];
  readonly handles: readonly HandleReach[];
  /** Those whose kernel's name is not known. */
  readonly untracedCreations: readonly Required<Pick<KernelCreation, "site" | "gap">>[];
  readonly bindings: readonly Binding[];
  /** The calls that bind an argument of an unknown handle, or at an unknown index. */
  readonly untracedBindings: readonly CallSite[];
  /** The `alternatives` of the calls that were not traced in every way that they may go. */
  readonly partlyTraced: readonly string[];
  readonly blindSpots: readonly BlindSpot[];
  readonly launches: readonly Launch[];
  /** The uses of kernels that were not traced. Their handles have no name. */
  readonly unnamed: Pick<HostCalls, "bindings" | "launches">;
  readonly transfers: readonly Transfer[];
  readonly bigEndianBuffers: readonly BigEndianBuffer[];
  readonly memory: MemoryFacts;
}

export interface Platform {
  readonly host: HostTarget;
  readonly device: DeviceTarget;
}

/** A kernel as one device unit reads it. */
export interface KernelDefinition extends Kernel {
  readonly root: string;
  /** Of a build other than the unit's own reading: the index that each parameter has in that reading, or -1. */
  readonly usualIndices?: readonly number[];
}

/** The kernels that a handle's name may mean. */
export interface Meaning {
  readonly kernels: readonly KernelDefinition[];
  /** The program holds them all, and its build chooses. Otherwise they are rivals, of which only one is meant. */
  readonly areVariants: boolean;
  /** Why none is given, though the workspace has kernels of that name. */
  readonly gap?: Gap;
}

/** What keeps a parameter, or without an index every parameter, from being checked in full. */
export interface ParameterGap {
  readonly index?: number;
  readonly gap: Gap;
}

/** What host code does with one kernel. */
export interface KernelFacts {
  readonly kernel: KernelDefinition;
  readonly bindings: readonly Binding[];
  readonly launches: readonly CheckedLaunch[];
  /** The gaps that could hide a binding. */
  readonly hidden: readonly ParameterGap[];
}

/** How one kernel takes a buffer of numbers. */
export interface BufferReading {
  readonly kernel: KernelDefinition;
  readonly parameter: Variable;
  readonly binding: Binding;
  readonly element: Type;
  /** Equal for numbers that may be read as each other. */
  readonly sort: string;
}

/** A kernel that is alone in how it takes a buffer which no copy gives a type. */
export interface OddReader extends BufferReading {
  readonly buffer: DeviceBuffer;
  readonly others: readonly [BufferReading, ...BufferReading[]];
}

/** What a binding call, or the string that names a kernel, refers to. */
export interface PointedBinding {
  /** The call or the string. */
  readonly place: Place;
  readonly kernel: Kernel;
  /** Absent for the kernel's name, a launch, and an index past the end. */
  readonly parameter?: Variable;
}

/** A call that gives a parameter its value. */
export interface Feed extends Pick<Binding, "site" | "argument"> {
  readonly kernel: Kernel;
  readonly parameter: Variable;
}

/** A parameter's name, for the place in a call that only numbers it. */
export interface ArgumentName {
  readonly kernel: string;
  readonly name: string;
  /** The index, or else the value in a list of them. */
  readonly place: Place;
  readonly isIndex: boolean;
}
