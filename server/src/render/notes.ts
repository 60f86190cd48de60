// What is said of a struct in words: its verdict, its first difference, what is unknown, and why its twin was chosen.
import { addTo } from "../base/collections";
import type { Finding } from "../model/finding";
import { isUnknown, type Unknown } from "../base/unknown";
import { sideOf } from "../model/types";
import type { StructView } from "../model/view";
import { comparePair } from "../layout/comparison/pair";
import { bytes, listInWords } from "../base/words";
import { explainDifference } from "../layout/comparison/explain";
import type { Verdict } from "./columns";
import { titleOf, twinOf, where } from "./words";

export interface Note {
  readonly kind: "difference" | "unknown" | "pairing";
  /** Sentences, with the user's names in backticks. */
  readonly text: string;
}

export interface VerdictInWords {
  /** `alone` is a struct with no twin. */
  readonly kind: Verdict | "alone";
  readonly text: string;
}

/** The names that go with each text. */
function namesByText(entries: readonly (readonly [text: string, name: string])[]): [string, string[]][] {
  const names = new Map<string, string[]>();
  for (const [text, name] of entries) addTo(names, text, name);
  return [...names];
}

export function verdictOf({ pair, record, sharing, isProvisional }: StructView): VerdictInWords {
  if (!pair) {
    if (isProvisional) return { kind: "alone", text: "still looking for a twin" };
    if (sharing) return { kind: "unknown", text: "not checked: no host twin" };
    return { kind: "alone", text: sideOf(record.language) === "device" ? "stays on the device" : "no kernel twin" };
  }
  const { agreesOn, differsOn, unknownOn, hosts } = comparePair(pair);
  const on = (targets: readonly string[]): string =>
    targets.length === hosts.length && hosts.length > 2 ? `all ${hosts.length} platforms` : listInWords(targets);
  if (differsOn.length > 0) return { kind: "differs", text: `differs on ${on(differsOn)}` };
  if (unknownOn.length > 0) return { kind: "unknown", text: `not checked on ${on(unknownOn)}` };
  return { kind: "agrees", text: `layout agrees on ${on(agreesOn)}` };
}

function differences({ pair }: StructView): Note[] {
  // Hosts that differ in the same way share a sentence, which is found by explaining each with its name left out.
  const blank = "\0";
  const explained = (pair ? comparePair(pair).hosts : []).flatMap(({ first, target }) =>
    first ? [[explainDifference(first.difference, `on ${blank}`, first.cause), target] as const] : [],
  );
  return namesByText(explained).map(([text, targets]) => ({
    kind: "difference",
    text: text.replaceAll(blank, listInWords(targets)),
  }));
}

function unknowns({ pair, layouts }: StructView): Note[] {
  const clause = ({ reason, place }: Unknown): string => (place ? `${reason} (${where(place)})` : reason);
  const ofLayouts = layouts.flatMap(({ layout, side, target }) =>
    isUnknown(layout) ? [[clause(layout), side === "device" ? "the kernel" : target] as const] : [],
  );
  const ofComparisons = (pair ? comparePair(pair).hosts : []).flatMap(({ details, problem, target }) =>
    details && !details.device.isPartial && !details.host.isPartial && problem
      ? [[clause(problem), target] as const]
      : [],
  );
  return namesByText([...ofLayouts, ...ofComparisons]).map(([reason, names]) => ({
    kind: "unknown",
    text: `Unknown for ${listInWords(names)}: ${reason}.`,
  }));
}

function pairing(view: StructView): Note[] {
  const { pair, sharing, isProvisional } = view;
  if (!pair) {
    if (!sharing || isProvisional) return [];
    return [
      { kind: "pairing", text: "If the host has a twin of it, name the two under `pairs` in `opencl-layout.json`." },
    ];
  }
  const twin = twinOf(view);
  const subject = twin ? `Twin of \`${titleOf(twin)}\` at ${where(twin.place)}` : "Its own twin";
  const isHarmless = !sharing && verdictOf(view).kind === "differs";
  const harmless = isHarmless ? " Nothing shows that the two share bytes, so this is not reported." : "";
  return [{ kind: "pairing", text: `${subject}: ${pair.reason}.${harmless}` }];
}

export function notesOn(view: StructView): Note[] {
  return [...differences(view), ...unknowns(view), ...pairing(view)];
}

/** Such as "48 bytes · ≠ differs on windows-x64 (36 bytes)". Twins that agree may still have `faults` of other rules. */
export function lensTitle(view: StructView, faults: readonly Finding[]): string {
  const { kind, text } = verdictOf(view);
  const sizeOn = (isWanted: (target: string) => boolean): string => {
    const layouts = view.layouts.filter(({ target }) => isWanted(target)).map(({ layout }) => layout);
    const sizes = [...new Set(layouts.flatMap((layout) => (isUnknown(layout) ? [] : [layout.size])))];
    const last = sizes.pop();
    return last === undefined ? "size unknown" : [...sizes, bytes(last)].join(" or ");
  };
  const size = sizeOn((target) => target === view.layouts[0]?.target);
  if (kind === "differs" && view.pair) {
    const differsOn: readonly string[] = comparePair(view.pair).differsOn;
    const there = sizeOn((target) => differsOn.includes(target));
    return there === size ? `${size} · ≠ ${text}` : `${size} in the kernel · ≠ ${text} (${there})`;
  }
  const rules = [...new Set(faults.map(({ rule }) => rule))];
  if (rules.length > 0) return `${size} · ${text} · ⚠ ${rules.join(", ")}`;
  return `${size} · ${kind === "agrees" ? "✓ " : ""}${text}`;
}
