// One info for each cause that keeps kernels from being checked, with the number of kernels that it costs.
import { groupBy, remember } from "../../base/collections";
import { type Gap, gapKey } from "../../base/gap";
import { listInWords } from "../../base/words";
import type { Related, Violation } from "../../model/finding";
import type { KernelVerdict } from "../../model/verdict";

interface Cost {
  readonly gap: Gap;
  readonly key: string;
  readonly cause: string;
  readonly kernel: KernelVerdict;
}

const namesShown = 3;
const placesShown = 20;

/** The calls of one file are one cause, and so are all the kernels without a host, or without a binding. */
function causeOf({ cause, reason, place }: Gap): string {
  if (cause === "no-host" || cause === "no-binding") return cause;
  return ["untraced-call", "untraced-buffer", "unknown-type"].includes(cause)
    ? `${cause} ${place?.source.path}`
    : `${cause} ${reason}`;
}

function describeKernels(kernels: readonly KernelVerdict[]): string {
  const names = [...new Set(kernels.map(({ name }) => name))];
  const quoted = listInWords(names.slice(0, namesShown).map((name) => `\`${name}\``));
  const extent = kernels.every(({ status }) => status === "not-checked") ? "not checked" : "not checked in full";
  if (kernels.length === 1) return `1 kernel, ${quoted}, is ${extent}`;
  const shown = names.length > namesShown ? `such as ${quoted}` : quoted;
  return `${kernels.length.toLocaleString("en-US")} kernels, ${shown}, are ${extent}`;
}

function violationOf(costs: readonly Cost[]): Violation[] {
  const byGap = [...groupBy(costs, ({ key }) => [key]).values()].sort((a, b) => b.length - a.length);
  const [first, ...others] = byGap.flatMap((same) => same.slice(0, 1));
  if (!first) return [];
  const kernels = [...new Set(costs.map(({ kernel }) => kernel))];
  const { cause, reason, reasonForSeveral = reason, remedy, place = first.kernel.place } = first.gap;
  const more = others.filter(({ gap }) => gap.reason !== reason).length;
  const also =
    more === 0 ? "" : ` \`opencl-layout kernels\` lists this and ${more} more ${more === 1 ? "gap" : "gaps"}.`;
  const related = others
    .slice(0, placesShown)
    .map(({ gap, kernel }): Related => ({ place: gap.place ?? kernel.place, message: `Here, ${gap.reason}` }));
  return [
    {
      severity: "info",
      message: `${describeKernels(kernels)}, because ${kernels.length > 1 ? reasonForSeveral : reason}.${remedy ? ` ${remedy}` : ""}${also}`,
      place,
      targets: [],
      related,
      costs: kernels.map((kernel) => kernel.place),
      gapCause: cause,
    },
  ];
}

export function kernelsNotChecked(kernels: readonly KernelVerdict[]): Violation[] {
  // Thousands of kernels may share one gap.
  const known = new Map<Gap, Pick<Cost, "key" | "cause">>();
  const costs: Cost[] = [];
  for (const kernel of kernels) {
    for (const gap of kernel.gaps) {
      const { key, cause } = remember(known, gap, () => ({ key: gapKey(gap), cause: causeOf(gap) }));
      // A struct has an info of its own.
      if (gap.cause !== "uncompared-struct") costs.push({ gap, key, cause, kernel });
    }
  }
  return [...groupBy(costs, ({ cause }) => [cause]).values()].flatMap(violationOf);
}
