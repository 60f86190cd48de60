// A name such as `x_pad` may be padding or may be data. Where that decides the verdict, the kernel's code is asked.
import { remember } from "../../base/collections";
import { isPaddingName } from "../../layout/comparison/member-names";
import { comparePair } from "../../layout/comparison/pair";
import type { Pair } from "../../model/pair";
import type { Field } from "../../model/types";
import type { KernelUses } from "../kernel-code/kernel-uses";

// Findings are kept by pair, so a pair that has not changed must stay the same object.
const suspects: WeakMap<Pair, readonly Field[]> = new WeakMap();
const revised: WeakMap<Pair, Map<string, Pair>> = new WeakMap();

/** The members named like padding whose namesakes lie elsewhere, or hold something else, on a host that agrees. */
function suspectsIn(pair: Pair): Field[] {
  const named = pair.device.fields.filter(({ name }) => isPaddingName(name));
  if (named.length === 0) return [];
  const { agreesOn, hosts } = comparePair(pair);
  const misreadings = (all: typeof hosts): number => all.filter(({ details }) => details?.misreadings[0]).length;
  const strict = comparePair({ ...pair, readPadding: named.map(({ name }) => name) });
  return strict.agreesOn.length < agreesOn.length || misreadings(strict.hosts) > misreadings(hosts) ? named : [];
}

export function withReadPadding(pair: Pair, uses: Pick<KernelUses, "ofMember">): Pair {
  if (!pair.sharing) return pair;
  const readPadding = remember(suspects, pair, () => suspectsIn(pair))
    .filter((field) => uses.ofMember(field) === "read")
    .map(({ name }) => name);
  if (readPadding.length === 0) return pair;
  const known = remember(revised, pair, () => new Map<string, Pair>());
  return remember(known, readPadding.join(), () => ({ ...pair, readPadding }));
}
