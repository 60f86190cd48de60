// A kernel's name that the program lacks, as after a rename on one side only.
import { nameOf } from "../../base/paths";
import { listInWords } from "../../base/words";
import type { Kernel } from "../../model/declarations";
import type { Evidence, Violation } from "../../model/finding";
import type { KernelHandle } from "../../model/host-facts";
import type { AbsentKernel } from "../../model/signatures";

export interface RenameEvidence extends Evidence {
  readonly kind: "unknown-kernel";
  readonly handle: KernelHandle;
  readonly nearest: Kernel;
}

export function isRenameEvidence(evidence: Evidence | undefined): evidence is RenameEvidence {
  return evidence?.kind === "unknown-kernel";
}

/** A longer list of files or kernels would bury the message. */
const mostListed = 4;

function describeProgram({ sources }: AbsentKernel): string {
  const files = [...new Set(sources.map(({ source }) => (source.embedding ? "" : `\`${nameOf(source.path)}\``)))];
  const isListed = files.length <= mostListed && !files.includes("");
  return isListed ? `${listInWords(files)} ${files.length === 1 ? "has" : "have"}` : "its program has";
}

function adviceOn({ nearest, others }: AbsentKernel): string {
  if (nearest) return `Did you mean \`${nearest.name}\`?`;
  const names = [...new Set(others.map(({ name }) => `\`${name}\``))];
  return names.length > mostListed ? "Correct the name, or add the kernel." : `Its kernels are ${listInWords(names)}.`;
}

export function unknownKernelViolations(absent: AbsentKernel): Violation[] {
  const { handle, nearest, sources } = absent;
  const evidence: RenameEvidence | undefined = nearest && { kind: "unknown-kernel", handle, nearest };
  return [
    {
      severity: "error",
      message: `\`${handle.name}\` cannot be made, because ${describeProgram(absent)} no kernel of that name. ${adviceOn(absent)}`,
      place: handle.namePlace,
      targets: [],
      related: nearest
        ? [{ place: nearest.place, message: `The kernel \`${nearest.name}\` is declared here` }]
        : sources.slice(0, mostListed).map((place) => ({ place, message: "The program is built from this source" })),
      evidence,
    },
  ];
}
