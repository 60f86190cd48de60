// The device and each distinct host. Hosts with identical layouts share a column.
import type { RecordLayout } from "../model/layout";
import type { Side } from "../base/source";
import type { Target } from "../model/targets";
import { isUnknown, type Unknown } from "../base/unknown";
import type { StructView } from "../model/view";
import { comparePair, type Difference, type HostComparison } from "../layout/comparison/pair";
import { areIdentical } from "./matching";

export type Verdict = HostComparison["verdict"];

export interface Column {
  readonly side: Side;
  readonly targets: readonly Target[];
  /** "kernel", or the hosts' names. */
  readonly label: string;
  readonly layout: RecordLayout | Unknown;
  /** For a host whose struct has a twin. */
  readonly verdict?: Verdict;
  /** Where it first parts from the kernel. */
  readonly difference?: Difference;
}

export function knownLayout({ layout }: Column): RecordLayout | undefined {
  return isUnknown(layout) ? undefined : layout;
}

function looksAlike(a: RecordLayout | Unknown, b: RecordLayout | Unknown): boolean {
  if (isUnknown(a) || isUnknown(b)) return isUnknown(a) && isUnknown(b) && a.reason === b.reason;
  return areIdentical(a, b);
}

export function columnsOf({ layouts, pair }: StructView): Column[] {
  const compared = pair ? comparePair(pair).hosts : [];
  const columns: Column[] = [];
  for (const { side, target, layout } of layouts) {
    const { verdict, first } = compared.find((host) => host.target === target) ?? {};
    const index = columns.findIndex(
      (column) => column.side === side && column.verdict === verdict && looksAlike(column.layout, layout),
    );
    const same = columns[index];
    const label = side === "device" ? "kernel" : target;
    if (same) columns[index] = { ...same, targets: [...same.targets, target], label: `${same.label}, ${label}` };
    else columns.push({ side, targets: [target], label, layout, verdict, difference: first?.difference });
  }
  return columns;
}
