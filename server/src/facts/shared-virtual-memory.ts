// Whether a project uses shared virtual memory, in which a host's pointer is valid on the device too.
import type { Files } from "../index/files";
import { isLibraryCopy } from "../index/library-copies";
import type { WorkspaceIndex } from "../index/workspace-index";

/** Of the C API, the C++ bindings, Boost.Compute and PyOpenCL. */
const allocators: readonly string[] = [
  "clSVMAlloc",
  "SVMAllocator",
  "allocate_svm",
  "allocate_pointer",
  "svm_alloc",
  "SVMAllocation",
  "svm_empty",
  "csvm_empty",
  "fsvm_empty",
];

export function allocatesSvm(
  index: Pick<WorkspaceIndex, "filesWithIdentifier">,
  files: Pick<Files, "source">,
): boolean {
  const isOwn = (path: string): boolean => {
    const source = files.source(path);
    return source !== undefined && !isLibraryCopy(source);
  };
  return allocators.some((name) => index.filesWithIdentifier(name).some(isOwn));
}
