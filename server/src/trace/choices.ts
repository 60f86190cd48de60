// Makes unknown values and choices, whose keys come from one counter, so that a run that is repeated names them alike.
import { limitGap } from "../base/budget";
import type { Gap } from "../base/gap";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import { always, areCompatible, commonLiterals, conjunction, guardKey } from "./guards";
import type { Combination } from "./library";
import { keyOf, optionsOf, unset, type Need, type Option, type Single, type UnknownValue, type Value } from "./values";

export class ValueMaker {
  /** Orders allocations, calls and branches. */
  time: number = 0;
  private serial: number = 0;
  /** The values behind the symbols of quantities. */
  private readonly symbols: Map<string, Value> = new Map();

  constructor(private readonly prefix: string) {}

  tick(): number {
    return ++this.time;
  }

  /** A key that says how a value was made, or else a new one. */
  key(structural?: string): string {
    const isShort = structural !== undefined && structural.length <= precisionLimits.keyLength.most;
    return isShort ? structural : `${this.prefix}?${this.serial++}`;
  }

  fromGap(gap: Gap, needs: readonly Need[] = []): UnknownValue {
    return { kind: "unknown", key: this.key(), gap, needs };
  }

  unknown(reason: string, place: Place | undefined, madeFrom: readonly Value[] = [], key?: string): UnknownValue {
    let gap: Gap | undefined;
    for (const value of madeFrom) gap ??= this.gapOf(value);
    gap ??= { cause: "untraced-call", reason, place };
    return { kind: "unknown", key: this.key(key), gap, needs: this.needsOf(madeFrom) };
  }

  /** Lets a quantity that names the value lead back to it. */
  noteSymbol(value: Value): void {
    if (value.kind === "unknown" || value.kind === "choice") this.symbols.set(value.key, value);
    if (value.kind === "choice") for (const option of value.options) this.noteSymbol(option.value);
  }

  private unknownsIn(value: Value): UnknownValue[] {
    if (value.kind === "unknown") return [value];
    if (value.kind === "choice") return value.options.flatMap((option) => this.unknownsIn(option.value));
    if (value.kind !== "number") return [];
    return value.quantity.symbols.flatMap((name) => {
      const named = this.symbols.get(name);
      return named ? optionsOf(named).flatMap((option) => (option.value.kind === "unknown" ? option.value : [])) : [];
    });
  }

  gapOf(value: Value): Gap | undefined {
    return this.unknownsIn(value)[0]?.gap;
  }

  needsOf(values: readonly Value[]): Need[] {
    const needs = new Set<Need>();
    for (const value of values) {
      if (value.kind === "choice") for (const need of value.needs) needs.add(need);
      for (const unknown of this.unknownsIn(value)) for (const need of unknown.needs) needs.add(need);
    }
    return [...needs].slice(0, precisionLimits.needs.most);
  }

  /** The value that is each of these under its guard. */
  choose(parts: readonly Option<Value>[], sharedAs?: { readonly key: string; readonly needs: readonly Need[] }): Value {
    const set = parts.filter(({ value }) => value.kind !== "unset");
    const [first] = set;
    if (!first) return unset;
    if (!sharedAs && set.every(({ value }) => value === first.value)) return first.value;
    const options = distinctOptions(set);
    const choices = set.flatMap(({ value }) => (value.kind === "choice" ? value : []));
    const isShared = sharedAs !== undefined || choices.some((choice) => choice.isShared);
    const [only] = options;
    if (!only || (options.length === 1 && !isShared)) return only?.value ?? unset;
    // Many ways to calculate a number that is unknown anyway tell nothing, and make all that uses it slow.
    const vague = options.length > precisionLimits.vagueNumbers.most && !isShared ? vagueNumberIn(options) : undefined;
    if (vague) return this.fromGap(vague.gap, this.needsOf(set.map(({ value }) => value)));
    if (options.length > tracingLimits.options.most) {
      return this.fromGap(limitGap(tracingLimits.options), sharedAs?.needs ?? this.needsOf(choices));
    }
    const key = sharedAs?.key ?? options.map(({ guard, value }) => `${guardKey(guard)}:${keyOf(value)}`).join("|");
    const needs = [...new Set([...(sharedAs?.needs ?? []), ...choices.flatMap((choice) => choice.needs)])];
    return { kind: "choice", key: this.key(`{${key}}`), options, madeAt: this.tick(), isShared, needs };
  }

  anyOf(values: readonly Value[]): Value {
    return this.choose(values.map((value) => ({ guard: always, value })));
  }

  map(value: Value, change: (option: Single) => Value, name?: string): Value {
    if (value.kind !== "choice") return change(value);
    const parts = value.options.map(({ guard, value: option }) => ({ guard, value: change(option) }));
    if (parts.every((part, index) => part.value === value.options[index]?.value)) return value;
    const sharedAs = value.isShared ? { key: name ?? this.key(), needs: value.needs } : undefined;
    const changed = this.choose(parts, sharedAs);
    return changed.kind === "choice" ? { ...changed, madeAt: value.madeAt, needs: value.needs } : changed;
  }
}

/** One of the unknown options, if all the others are numbers. */
function vagueNumberIn(options: readonly Option[]): UnknownValue | undefined {
  const values = options.map(({ value }) => value);
  const areNumbers = values.every(({ kind }) => kind === "number" || kind === "unknown" || kind === "real");
  return areNumbers ? values.find((value) => value.kind === "unknown") : undefined;
}

function distinctOptions(parts: readonly Option<Value>[]): Option[] {
  const byKey = new Map<string, Option>();
  for (const part of parts) {
    for (const option of optionsOf(part.value)) {
      if (!areCompatible(part.guard, option.guard)) continue;
      const [key, guard] = [keyOf(option.value), conjunction(part.guard, option.guard)];
      const known = byKey.get(key);
      // A plain zero is no assumption, so it prevails over a status of the same value.
      const value =
        known && !(known.value.kind === "number" && known.value.assumesSuccess) ? known.value : option.value;
      byKey.set(key, { guard: known ? commonLiterals([known.guard, guard]) : guard, value });
    }
  }
  return [...byKey.values()];
}

/** The ways in which the values can go together. Undefined if there are too many. */
export function combinationsOf(values: readonly Value[]): Combination[] | undefined {
  let combinations: Combination[] = [{ values: [], guard: always }];
  for (const value of values) {
    combinations = combinations.flatMap((before) =>
      optionsOf(value)
        .filter(({ guard }) => areCompatible(before.guard, guard))
        .map((option) => ({
          values: [...before.values, option.value],
          guard: conjunction(before.guard, option.guard),
        })),
    );
    if (combinations.length > tracingLimits.combinations.most) return undefined;
  }
  return combinations;
}
