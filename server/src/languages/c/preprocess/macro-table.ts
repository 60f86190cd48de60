// The macros of a unit, with every earlier definition kept.
import { countLeading } from "../../../base/collections";
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { requireWithin } from "../../../base/limit-error";
import { Keys, Slots, TracedTable } from "./journal";
import { Macro, sameMacro } from "./macro";

export interface Macros {
  /** How many definitions and removals there have been. */
  readonly changes: number;
  get(name: string): Macro | undefined;
  set(name: string, macro: Macro | undefined): void;
}

interface Version {
  readonly macro: Macro | undefined;
  readonly since: number;
  /** Oldest first. All versions of a name share the list. */
  readonly earlier: Version[] | undefined;
}

function versionAfter(changes: number, newest: Version | undefined): Version | undefined {
  if (!newest || newest.since <= changes) return newest;
  const { earlier = [] } = newest;
  return earlier[countLeading(earlier, ({ since }) => since <= changes) - 1];
}

let keys: Keys = new Keys();

/** A unit's macros with their history, so that a skipped body can be expanded later as it would have been then. */
export class MacroTable extends TracedTable<Macro> implements Macros {
  changes: number = 0;
  private readonly versions: Slots<Version> = new Slots();

  constructor(predefined: readonly Macro[]) {
    super((keys = keys.orNewIfFull()));
    for (const macro of predefined)
      this.versions.set(keys.slotFor(keys.at(macro.name)), { macro, since: 0, earlier: undefined });
  }

  protected peek(slot: number): Macro | undefined {
    return this.versions.get(slot)?.macro;
  }

  protected put(slot: number, macro: Macro | undefined): void {
    requireWithin(preprocessorLimits.definitionsPerUnit, ++this.changes);
    const previous = this.versions.get(slot);
    const earlier = previous && (previous.earlier ?? []);
    if (previous) earlier?.push(previous);
    this.versions.set(slot, { macro, since: this.changes, earlier });
  }

  protected same(a: Macro | undefined, b: Macro): boolean {
    return sameMacro(a, b);
  }

  /** The table as it was after so many changes. What is set on it stays with it. */
  asOf(changes: number): Macros {
    const get = (name: string): Macro | undefined => {
      const slot = this.keys.find(name)?.slot ?? -1;
      return slot < 0 ? undefined : versionAfter(changes, this.versions.get(slot))?.macro;
    };
    return withOverlay({ changes, get });
  }

  /** Every definition that was ever in force. */
  all(): Macro[] {
    const macros: Macro[] = [];
    for (const newest of this.versions.values()) {
      if (newest.macro) macros.push(newest.macro);
      for (const { macro } of newest.earlier ?? []) if (macro) macros.push(macro);
    }
    return macros;
  }
}

/** Reads through to `base`, and keeps what is set to itself. */
export function withOverlay(base: Pick<Macros, "changes" | "get">): Macros {
  const own = new Map<string, Macro | undefined>();
  return {
    changes: base.changes,
    set: (name, macro) => own.set(name, macro),
    get: (name) => (own.size > 0 && own.has(name) ? own.get(name) : base.get(name)),
  };
}

// Other state that outlives a file, such as the `#pragma pack` stack, is kept among the macros under names that no
// macro can have. It is then traced and replayed with them.

export function stateOf(macros: Macros, key: `<${string}>`): string | undefined {
  return macros.get(key)?.text;
}

export function setState(macros: Macros, key: `<${string}>`, value: string | undefined): void {
  macros.set(key, value === undefined ? undefined : new Macro(key, value));
}
