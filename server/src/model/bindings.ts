// What host code does with kernels and buffers, the same for every language and API. What is absent was not proved.
import type { Kernel, Variable } from "./declarations";
import type { Quantity } from "./quantity";
import type { Place } from "../base/source";
import type { DeviceTarget, HostTarget } from "./targets";
import type { Type } from "./types";

export type HostLanguage = "c" | "c++" | "java" | "python";

/** A string that leads to a program's code: a file's name, or the code itself. */
export interface ProgramSource {
  readonly fileName?: string;
  readonly place: Place;
}

/** A kernel object, made by name from a program. */
export interface KernelHandle {
  /** Equal for one object. */
  readonly key: string;
  readonly name: string;
  /** Where the name is written. */
  readonly namePlace: Place;
  readonly sources: readonly ProgramSource[];
}

/** One reason to believe that a buffer holds elements of a type. */
export interface Elements {
  /** A row of a nested array is an array type. */
  readonly type: Type;
  readonly count?: Quantity;
  /** `size` is the weakest: the type is only named in the buffer's `sizeof`. */
  readonly evidence: "upload" | "download" | "declaration" | "size";
  readonly place: Place;
}

export interface DeviceBuffer {
  readonly place: Place;
  readonly bytes?: Quantity;
  readonly contents: readonly Elements[];
}

export type Argument =
  /** One of these buffers. Empty if it is only known to be some memory object. */
  | { readonly kind: "buffer"; readonly buffers: readonly DeviceBuffer[] }
  /** Bytes copied from the host. Behind a pointer of unknown reach, the type is an array without a length. */
  | { readonly kind: "data"; readonly type: Type; readonly mayBeMany?: boolean }
  /** `local` is a request for local memory; `null` may be that, or no buffer. */
  | { readonly kind: "image" | "sampler" | "local" | "null" | "unknown" }
  /** A Python `int` or `float`, which has no size, so that PyOpenCL refuses it. */
  | { readonly kind: "plain-number" }
  /** A memory object itself, where the API wants its address. */
  | { readonly kind: "bare-handle" }
  /** The address of a pointer to the host's own memory. */
  | { readonly kind: "host-address" };

/** Where a call is written, for messages and fixes. Through a thin wrapper, it is the call of the wrapper. */
export interface CallSite {
  readonly language: HostLanguage;
  readonly place: Place;
  /** The function's or method's name. */
  readonly namePlace: Place;
  /** The statement that holds the call, if another may be put in front of it. */
  readonly statement?: Place;
  /** The API's own call, if the site is a wrapper's. */
  readonly apiCall?: Place;
  /** The arguments that give the value or host pointer, and the size, if this call has them. */
  readonly value?: Place;
  readonly size?: Place;
  /** The API converts the value to another type first, so changing the value cures nothing. */
  readonly isConverted?: boolean;
}

export interface Binding {
  readonly site: CallSite;
  /** One of these. Empty if the handle was not traced. */
  readonly kernels: readonly KernelHandle[];
  readonly index?: number;
  /** In bytes. Absent if unknown, and where the API sends a handle and so cannot be wrong. */
  readonly size?: Quantity;
  readonly argument: Argument;
  /** The global sizes of the launches that use it. */
  readonly workItems: readonly Quantity[];
  /** It lies on a path that the values at hand may well rule out, so it is traced but not judged. */
  readonly isDoubtful: boolean;
}

/** A launch of one kernel object, all of whose bindings are known. */
export interface Launch {
  readonly site: CallSite;
  readonly kernel: KernelHandle;
  /** The indices that may have been bound by then. */
  readonly bound: ReadonlySet<number>;
}

/** A copy between host memory and a buffer, or a buffer's creation. */
export interface Transfer {
  readonly site: CallSite;
  readonly direction: "upload" | "download" | "allocation";
  /** What the host pointer points at. */
  readonly pointee?: Type;
  readonly bytes?: Quantity;
}

/** A Java `ByteBuffer` whose values cross the boundary in its default byte order. */
export interface BigEndianBuffer {
  /** The call that makes it. */
  readonly place: Place;
  /** The name of a method that puts or gets values of several bytes. */
  readonly access: Place;
  readonly isFloating: boolean;
  readonly transfer: Place;
  readonly isUpload: boolean;
  /** The `place` of the `DeviceBuffer` at the other end, if that was traced. */
  readonly deviceBuffer?: Place;
}

export interface HostFacts {
  readonly kernels: readonly KernelHandle[];
  readonly bindings: readonly Binding[];
  readonly launches: readonly Launch[];
  readonly transfers: readonly Transfer[];
  readonly bigEndianBuffers: readonly BigEndianBuffer[];
}

export interface Platform {
  readonly host: HostTarget;
  readonly device: DeviceTarget;
}

/** The kernel that a name was traced to. Parameter types are complete. */
export interface KernelDefinition extends Kernel {
  /** Parameters from this index on depend on an `#if` or a macro, so another build may have others. */
  readonly firstConditional?: number;
  /** Whether the body reads a pointer parameter's memory as another type. Reads the body, so ask last. */
  reinterprets(parameter: Variable): boolean;
}

/** What a binding call, or the string that names a kernel, refers to. */
export interface PointedBinding {
  /** The call or the string. */
  readonly place: Place;
  readonly kernel: Kernel;
  /** Absent for the kernel's name, a launch, and an index past the end. */
  readonly parameter?: Variable;
}
