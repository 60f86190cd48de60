// What a library's folder exports, and engine/libraries.ts lists.
import type { KernelHandle } from "../model/host-facts";
import type { Library } from "../trace/library";

/** What models may ask about the kernels. A trace is done again when an answer that it used changes. */
export interface LibraryContext {
  /** Of the whole workspace. */
  readonly kernelNames: ReadonlySet<string>;
  /** Undefined unless the kernel is found, and all its parameters are known. */
  parameterNamesOf(kernel: KernelHandle): readonly string[] | undefined;
}

export interface LibrarySet {
  /** The id of the host language that it serves. */
  readonly language: string;
  /**
   * It binds OpenCL, and is in use if a file has one of these as an identifier or a string. A language is traced only
   * if such a library is. Without them, it is a library that any program may use.
   */
  readonly usedIf?: readonly string[];
  make(context: LibraryContext): readonly Library[];
}
