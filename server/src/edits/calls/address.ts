import type { CallSite } from "../../model/bindings";
import { type Place, textAt } from "../../base/source";

export function isInC({ language }: CallSite): boolean {
  return language === "c" || language === "c++";
}

export interface Addressed {
  /** From the `&` on. */
  readonly place: Place;
  /** What follows the `&`. */
  readonly text: string;
}

/** The `&x` of an argument such as `&x`, `(void *)&p->x` or `static_cast<void *>(&x)`. */
export function addressedIn(argument: Place): Addressed | undefined {
  const pattern =
    /^((?:\([\w\s]*\*\s*\)\s*)?|\w+_cast\s*<[^()]*>\s*\(\s*)(&\s*(\([^()]*\)|\w(?:[\w.:]|->|\[[^\]+-]*\])*))\s*\)?$/;
  const [, before = "", address, text] = pattern.exec(textAt(argument)) ?? [];
  if (address === undefined || text === undefined) return undefined;
  const start = argument.start + before.length;
  return {
    place: { source: argument.source, start, end: start + address.length, fromMacro: argument.fromMacro },
    text,
  };
}
