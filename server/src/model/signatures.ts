// Where host code has fallen behind a change to a kernel's head: arguments at the wrong indices, and names of kernels
// that the program lacks.
import type { Place } from "../base/source";
import type { Binding, CheckedLaunch, KernelDefinition } from "./bindings";
import type { Kernel } from "./declarations";
import type { KernelHandle } from "./host-facts";

/** A binding that belongs at another index. */
export interface Move {
  readonly binding: Binding;
  /** What the host calls the value. */
  readonly name?: string;
  /** Absent if no parameter is left for it. */
  readonly to?: number;
}

/** One way to line the arguments up with the parameters. */
export interface LineUp {
  /** In the order of their indices. */
  readonly moves: readonly Move[];
  /** The parameters that are then left without an argument. */
  readonly lacking: readonly number[];
}

/**
 * The one edit that explains a list of arguments. The first four are edits to the kernel's parameters, and `crossed`
 * is a swap that only names suggest.
 */
export interface Misplacement extends LineUp {
  readonly kind: "inserted" | "removed" | "swapped" | "moved" | "misnumbered" | "crossed";
  /** All that the handle may mean. The edit explains each of them. */
  readonly kernels: readonly [KernelDefinition, ...KernelDefinition[]];
  /** The whole list, with the arguments that stay. */
  readonly bindings: readonly Binding[];
  /** The line-ups that fit as well. */
  readonly rivals: readonly LineUp[];
  /** The bindings whose types show that they are misplaced. */
  readonly misfits: readonly Binding[];
  /** Types and names show it even if some of the host's calls were not traced. */
  readonly isEvident: boolean;
}

/** A misplacement that is reported, with the launches that fail because of it. */
export interface ProvedMisplacement extends Misplacement {
  readonly launches: readonly CheckedLaunch[];
}

/** A kernel that the host asks for, and that its program does not have. */
export interface AbsentKernel {
  readonly handle: KernelHandle;
  /** The start of each source that was searched. */
  readonly sources: readonly Place[];
  /** The kernel that is likeliest to be meant. */
  readonly nearest?: Kernel;
  /** The kernels that the program does have. */
  readonly others: readonly Kernel[];
}
