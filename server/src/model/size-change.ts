// The sentence in which a fix says what it does to a struct's size, and where.
import { groupBy } from "../base/collections";
import { bytes, listInWords } from "../base/words";
import { isHostTarget, type Target } from "./targets";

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
        ? ["on every platform"]
        : hosts.length > 0
          ? [`on ${listInWords(hosts)}`]
          : [];
    const inKernel = own.some(({ target }) => !isHostTarget(target)) ? ["in the kernel"] : [];
    return `${what} ${[...onHosts, ...inKernel].join(" and ")}`;
  });
  return clauses.length === 0 ? "" : `\`${name}\` ${clauses.join("; it ")}.`;
}
