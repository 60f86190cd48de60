// Each buffer with all that is asked of it, joined across runs. This is what the rules on sizes, flags and order see.
import type { CallSite, KernelHandle } from "./host-facts";
import type { ColumnOrder, Extents, MemoryFlags } from "./memory-objects";
import type { Place } from "../base/source";
import type { Quantity } from "./quantity";
import type { Type } from "./types";

export interface MemoryObject {
  readonly site: CallSite;
  /** The run that makes it. */
  readonly run: string;
  readonly bytes?: Quantity;

  readonly flags?: MemoryFlags;
  /** It is a sub-buffer, or has one. */
  readonly isDivided: boolean;
  /** The types that the host declares for it or copies to and from it. */
  readonly elements: readonly Type[];
  /** The calls that copy to or from it. */
  readonly copies: readonly CallSite[];
  /** If all the arrays that go into it are in column order: the first, and where it is handed over. */
  readonly columnOrder?: ColumnOrder & { readonly site: CallSite; readonly isUpload: boolean };
}

/** The buffers that a handle may be. */
export interface Candidates {
  readonly run: string;
  readonly objects: readonly MemoryObject[];
  /** It is no other. */
  readonly isComplete: boolean;
}

/** The bytes that one call needs of a buffer, of the host's memory, or of both. */
export interface Span extends Candidates {
  readonly site: CallSite;
  readonly bytes: Quantity;
  readonly offset?: Quantity;
  readonly direction?: "upload" | "download";
  readonly isCreation?: boolean;
  /** What the host pointer points at, and the size of that memory. */
  readonly pointee?: Type;
  readonly room?: Quantity;
  /** Of an image. */
  readonly pixelSize?: number;
  readonly startsAfter?: Place;
}

/** One binding call, with all the ways in which it may go. */
export interface Slot extends Candidates {
  readonly site: CallSite;
  /** The variable or member that holds one of several buffers. */
  readonly holder?: string;
  readonly number?: Quantity;
  readonly local?: { readonly bytes: Quantity; readonly size?: Place };
}

/** A launch, or for a kernel without one all of its bindings. */
export interface Invocation {
  readonly handle: KernelHandle;
  readonly site?: CallSite;
  readonly run?: string;
  readonly global?: Extents;
  readonly local?: Extents;
  /** By index, the bindings of which one is in force. */
  readonly slots: ReadonlyMap<number, readonly Slot[]>;
}

export interface MemoryFacts {
  readonly spans: readonly Span[];
  readonly invocations: readonly Invocation[];
  /** For each kernel, all of its bindings. */
  readonly bindings: readonly Invocation[];
}
