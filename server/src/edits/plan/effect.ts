// The sentence that says what a fix does to a struct's size, and where.
import { distinctBy, groupBy } from "../../base/collections";
import { bytes, listInWords } from "../../base/words";
import type { Pair } from "../../model/pair";
import { isHostTarget, type Target } from "../../model/targets";
import type { RecordType } from "../../model/types";
import { layoutChanges } from "../audit/judge";
import type { Plan } from "./plan";
import { recordKey } from "./relatives";

export interface SizeChange {
  readonly target: Target;
  readonly before: number;
  readonly after: number;
}

function change({ before, after }: SizeChange): string {
  return before === after
    ? `stays at ${bytes(after)}`
    : `${after > before ? "grows" : "shrinks"} from ${before} to ${bytes(after)}`;
}

/** "`Body` grows from 28 to 48 bytes on windows-x64; it stays at 48 bytes on linux-x64." */
export function describeSizes(name: string, changes: readonly SizeChange[]): string {
  const hostsIn = (some: readonly SizeChange[]): Target[] => [
    ...new Set(some.map(({ target }) => target).filter(isHostTarget)),
  ];
  const all = hostsIn(changes);
  // A kernel that stays as it is goes without saying.
  const told = changes.filter(
    ({ target, before, after }) => isHostTarget(target) || before !== after || all.length === 0,
  );
  const changedFirst = told.toSorted((a, b) => Number(a.before === a.after) - Number(b.before === b.after));
  const clauses = [...groupBy(changedFirst, (each) => [change(each)])].map(([what, own]) => {
    const hosts = hostsIn(own);
    const onHosts =
      hosts.length > 1 && hosts.length === all.length
        ? ["on every host"]
        : hosts.length > 0
          ? [`on ${listInWords(hosts)}`]
          : [];
    const inKernel = own.some(({ target }) => !isHostTarget(target)) ? ["in the kernel"] : [];
    return `${what} ${[...onHosts, ...inKernel].join(" and ")}`;
  });
  return clauses.length === 0 ? "" : `\`${name}\` ${clauses.join("; it ")}.`;
}

/** Of the first pair's twins, and of any other struct whose own text changes its size. */
export function effectOf(plan: Plan, pairs: readonly Pair[]): string {
  const sizes = (record: RecordType): SizeChange[] =>
    layoutChanges(plan, record).map(({ target, before, after }) => ({
      target,
      before: before.size,
      after: after.size,
    }));
  const [pair] = pairs;
  const twins = pair ? [pair.host, pair.device] : [];
  const others = [...plan.drafts.values()]
    .flatMap(({ readings }) => distinctBy(readings, ({ language }) => language))
    .filter((record) => !twins.some((twin) => recordKey(twin) === recordKey(record)))
    .filter((record) => !pair || sizes(record).some(({ before, after }) => before !== after));
  const sentences = [...groupBy(others, ({ name }) => [name])].map(([name, records]) =>
    describeSizes(name, records.flatMap(sizes)),
  );
  return [...new Set([pair && describeSizes(pair.host.name, twins.flatMap(sizes)), ...sentences])]
    .filter(Boolean)
    .join(" ");
}
