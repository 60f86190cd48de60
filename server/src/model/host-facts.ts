// What host code does with kernels and memory objects: the same facts for every language and library, as plain data.
// Whatever is absent from a fact was not worked out, and then the fact has a gap that says why.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { KernelDefinition } from "./bindings";
import type { ColumnOrder, Extents, Image, MemoryFlags } from "./memory-objects";
import type { Quantity } from "./quantity";
import type { Type } from "./types";

/** A string that leads to a program's code: a file's name, or the code itself. */
export interface ProgramSource {
  readonly fileName?: string;
  /** It is a binary, or text that was not traced. The place is the call that makes the program. */
  readonly isOpaque?: boolean;
  /** It is named in a branch that may not be taken on the way to the program. */
  readonly isOptional?: boolean;
  /** It is a file of one of several programs that may be meant. */
  readonly isOfRival?: boolean;
  readonly place: Place;
}

/** The kernel objects that one call makes from one name. */
export interface KernelHandle {
  /** It was asked for by name from code that was not traced, so it may be any other handle of that name. */
  readonly isGuessed?: boolean;
  readonly key: string;
  readonly name: string;
  /** Where the name is written. */
  readonly namePlace: Place;
  readonly sources: readonly ProgramSource[];
  /** Its program's files, where several kernels have its name. */
  readonly variant?: string;
  /** The kernel that it means, where its arguments have shown that. */
  readonly settled?: KernelDefinition;
  /** What all runs together bind to it, which tells kernels of one name apart. */
  readonly shape?: readonly PartialBinding[];
  /** The same list by list, if there are several. */
  readonly lists?: readonly (readonly PartialBinding[])[];
  /** The files of those bindings. */
  readonly binders?: readonly string[];
}

/** The outline of a binding. */
export interface PartialBinding {
  readonly index?: number;
  readonly takes?: "memory" | "data";
}

/** Where a call is written, for messages and fixes. Through a thin wrapper, it is the call of the wrapper. */
export interface CallSite {
  readonly place: Place;
  /** The function's or method's name. */
  readonly namePlace: Place;
  /** The statement that holds the call, if another may be put in front of it. */
  readonly statement?: Place;
  /** The API's own call, if the site is a wrapper's. */
  readonly apiCall?: Place;
  /** The arguments that give the value or host pointer, the size and the index, if this call has them. */
  readonly value?: Place;
  readonly size?: Place;
  readonly index?: Place;
  /** The API converts the value to another type first, so a change to the value fixes nothing. */
  readonly isConverted?: boolean;
}

export type BoundValue =
  /**
   * One of these memory objects. One that was not traced to its allocation has a key all the same, and the gap says why.
   * With `isFromCaller`, all of those are the run's own parameters.
   */
  | {
      readonly kind: "memory";
      readonly keys: readonly string[];
      readonly gap?: Gap;
      readonly isFromCaller?: boolean;
      /** The library refuses it for a pointer to another built-in type, where the driver reports types. */
      readonly isTypeChecked?: boolean;
      /** The keys of buffers that the program makes tell what the others hold. */
      readonly isKnownMember?: boolean;
      /** `maybe`: all the stores that were found are of null. */
      readonly isNull?: "surely" | "maybe";
    }
  /**
   * Bytes copied from the host. Behind a pointer of unknown reach, the type is an array without a length.
   * An integer is one of `numbers`.
   */
  | { readonly kind: "data"; readonly type: Type; readonly mayBeMany?: boolean; readonly numbers?: readonly Quantity[] }
  /** One of these, if they are known. */
  | { readonly kind: "image"; readonly images?: readonly Image[]; readonly type?: string }
  /** A request for local memory. */
  | { readonly kind: "local"; readonly bytes?: Quantity; readonly size?: Place }
  /** `null` may be a request for local memory, or no buffer. */
  | { readonly kind: "sampler" | "null" }
  /** A number of a language whose numbers have no size, which the library refuses. */
  | { readonly kind: "plain-number" }
  /** A library's array on the device, where the API wants the buffer that it holds. */
  | { readonly kind: "array-object" }
  /** A memory object itself, where the API wants its address. */
  | { readonly kind: "bare-handle" }
  /** A pointer to the host's own memory, as the value. `wrapper` is the class of a handle that it points at. */
  | { readonly kind: "host-address"; readonly wrapper?: string }
  | { readonly kind: "unknown"; readonly gap: Gap };

interface KernelUse {
  readonly site: CallSite;
  readonly kernel?: KernelHandle;
  /** Why the kernel or the index is absent. */
  readonly gap?: Gap;
  /** Uses with one key are ways in which one call may go. At least one of them happens, but not each. */
  readonly alternatives?: string;
  /** Equal for the uses of one run through one value that is not known to be one kernel. */
  readonly list?: string;
  /** The branches around it. Those of the code around a branch are a prefix of its own. */
  readonly branch?: string;
  /** Within one run, uses happen in the order of their times. Those of one loop share a time. */
  readonly time: number;
}

export interface KernelCreation {
  readonly kind: "creation";
  readonly site: CallSite;
  readonly kernel?: KernelHandle;
  readonly gap?: Gap;
}

export interface Binding extends KernelUse {
  /** Equal for the bindings of one run whose kernel may be any of those that other functions keep in one place. */
  readonly among?: string;
  readonly kind: "binding";
  /** It was traced from a template without its arguments, which the program may never make an instance of. */
  readonly isOfTemplate?: boolean;
  /** It lies in a branch of a function that makes whichever kernel its caller names, and may be for the others. */
  readonly mayBeForOthers?: boolean;
  readonly index?: number;
  /** In bytes. Absent if unknown, and where the API sends a handle and so cannot be wrong. */
  readonly size?: Quantity;
  readonly value: BoundValue;
  /** The variable or member that holds one of several memory objects. Different ones have different names. */
  readonly holder?: string;
}

export interface Launch extends KernelUse {
  readonly kind: "launch";
  /** The call gives this many arguments, and takes none from earlier calls. */
  readonly argumentCount?: number;
  /** The product of the global sizes. */
  readonly workItems?: Quantity;
  readonly global?: Extents;
  readonly local?: Extents;
}

/** Code that was not followed may bind arguments: of that kernel, or without one, of any that it can reach. */
export interface Escape {
  readonly kind: "escape";
  readonly kernel?: KernelHandle;
  readonly gap: Gap;
}

/** A buffer, a sub-buffer or shared virtual memory. Allocations with one key are one abstract object. */
export interface Allocation {
  readonly kind: "allocation";
  readonly site: CallSite;
  readonly key: string;
  readonly bytes?: Quantity;
  /** The type of its elements, where the host declares one. */
  readonly element?: Type;
  readonly count?: Quantity;
  /** Of a sub-buffer: it lies in one of these. */
  readonly partOf?: readonly string[];
  readonly flags?: MemoryFlags;
  readonly columnOrder?: ColumnOrder;
}

/** A copy between host memory and one of these memory objects. */
export interface Transfer {
  readonly kind: "transfer";
  readonly site: CallSite;
  readonly direction: "upload" | "download";
  readonly keys: readonly string[];
  /** What the host pointer points at, and how many of them there are. */
  readonly pointee?: Type;
  readonly count?: Quantity;
  readonly bytes?: Quantity;
  /** In bytes: where it starts in the buffer, and how much host memory there is from the pointer on. */
  readonly offset?: Quantity;
  readonly room?: Quantity;
  /** It is given no size, and copies all the elements. */
  readonly isOfWholeArray?: boolean;
  readonly columnOrder?: ColumnOrder;
  /** It is all zeros, and so says nothing of the buffer's type. */
  readonly isBlank?: boolean;
  /** An offset or a pitch gives the elements places of their own in the buffer. */
  readonly isScattered?: boolean;
  /** The host memory, where its byte order is watched. */
  readonly hostKey?: string;
  /** The call there put the host memory on a managed heap, and the library asks for its native address. */
  readonly onManagedHeap?: Place;
  /** The call there filled the host memory and moved its position, and the copy starts from that position. */
  readonly startsAfter?: Place;
}

/** Bytes that a call needs, and that say nothing of elements: those of a fill, a sub-buffer or an image's pixels. */
export interface MemoryRange {
  readonly kind: "range";
  readonly site: CallSite;
  /** It lies in one of these buffers. */
  readonly keys: readonly string[];
  readonly bytes: Quantity;
  readonly offset?: Quantity;
  /** The size of the host memory that it is copied to or from. */
  readonly room?: Quantity;
  readonly pixelSize?: number;
}

/** Values of several bytes are put into host memory, or taken from it, in big-endian order. */
export interface BigEndianAccess {
  readonly kind: "big-endian-access";
  /** Equal for all slices and views of one allocation. */
  readonly hostKey: string;
  /** A `view` may do either. */
  readonly access: "read" | "write" | "view";
  /** The method's name. */
  readonly place: Place;
  /** The call that gave the memory that order. */
  readonly origin: Place;
  readonly isFloating: boolean;
}

export type HostEvent =
  KernelCreation | Binding | Launch | Escape | Allocation | Transfer | MemoryRange | BigEndianAccess;

/** What one function does, with all that was inlined into it. */
export interface TracedRun {
  readonly id: string;
  /** The function's name. */
  readonly place: Place;
  readonly events: readonly HostEvent[];
  /** The keys of the handles that it makes and that no other function can reach. */
  readonly privateHandles: readonly string[];
  /** It is a wrapper that nothing in the workspace calls, so its gaps hide nothing. */
  readonly isUncalled: boolean;
  /** Its callers were looked for, and the workspace has none. */
  readonly hasNoCallers?: boolean;
  /** The times of its events are not to be trusted, as after a `goto`. */
  readonly isUnordered: boolean;
}
