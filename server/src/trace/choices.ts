// Makes unknown values and choices, whose keys come from one counter, so that a run that is repeated names them alike.
import { limitGap } from "../base/budget";
import { remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { precisionLimits, tracingLimits } from "../base/limits/tracing";
import type { Place } from "../base/source";
import { always, areCompatible, commonLiterals, conjunction, guardKey } from "./guards";
import type { Combination } from "./library";
import {
  keyOf,
  optionsOf,
  unknownValue,
  unset,
  type Need,
  type Option,
  type Single,
  type UnknownValue,
  type Value,
} from "./values";

const noNeeds: readonly Need[] = [];

/** Mostly one list holds the other, and is then shared. */
function union(a: readonly Need[], b: readonly Need[]): readonly Need[] {
  if (a === b || b.length === 0 || a.length >= precisionLimits.needs.most) return a;
  const more = a.length === 0 ? b : b.filter((need) => !a.includes(need));
  return a.length === 0 ? b : more.length === 0 ? a : [...a, ...more];
}

export class ValueMaker {
  /** The options that choices were made from. They take time as steps do, and count as such. */
  work: number = 0;
  /** Orders allocations, calls and branches. */
  time: number = 0;
  private serial: number = 0;
  /** The values behind the symbols of quantities. */
  private readonly symbols: Map<string, Value> = new Map();

  private readonly shortKeys: Map<string, string> = new Map();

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
    return unknownValue(this.key(), gap, needs);
  }

  unknown(reason: string, place: Place | undefined, madeFrom: readonly Value[] = [], key?: string): UnknownValue {
    let gap: Gap | undefined;
    for (const value of madeFrom) gap ??= this.gapOf(value);
    gap ??= { cause: "untraced-call", reason, place };
    return unknownValue(this.key(key), gap, this.needsOf(madeFrom));
  }

  /** Lets a quantity that names the value lead back to it. */
  noteSymbol(value: Value): void {
    if (value.kind === "unknown" || value.kind === "choice") this.symbols.set(value.key, value);
    if (value.kind === "choice") for (const option of value.options) this.noteSymbol(option.value);
  }

  private unknownsIn(value: Value, found: UnknownValue[] = []): UnknownValue[] {
    if (value.kind === "unknown") found.push(value);
    else if (value.kind === "choice") for (const option of value.options) this.unknownsIn(option.value, found);
    else if (value.kind === "number") {
      for (const name of value.quantity.symbols) {
        for (const option of optionsOf(this.symbols.get(name) ?? unset))
          if (option.value.kind === "unknown") found.push(option.value);
      }
    }
    return found;
  }

  gapOf(value: Value): Gap | undefined {
    if (value.kind === "unknown") return value.gap;
    return value.kind === "choice" || value.kind === "number" ? this.unknownsIn(value)[0]?.gap : undefined;
  }

  needsOf(values: readonly Value[]): readonly Need[] {
    let needs: readonly Need[] = noNeeds;
    for (const value of values) {
      if (value.kind === "unknown" || value.kind === "choice") needs = union(needs, value.needs);
      if (value.kind === "choice" || (value.kind === "number" && value.quantity.symbols.length > 0)) {
        for (const unknown of this.unknownsIn(value)) needs = union(needs, unknown.needs);
      }
    }
    return needs;
  }

  /** The value that is each of these under its guard. */
  choose(parts: readonly Option<Value>[], sharedAs?: { readonly key: string; readonly needs: readonly Need[] }): Value {
    const set = parts.filter(({ value }) => value.kind !== "unset");
    const first = set[0];
    if (!first) return unset;
    if (!sharedAs && set.every(({ value }) => value === first.value)) return first.value;
    for (const { value } of set) this.work += value.kind === "choice" ? value.options.length : 1;
    const options = distinctOptions(set);
    const choices = set.map(({ value }) => value).filter((value) => value.kind === "choice");
    const isShared = sharedAs !== undefined || choices.some((choice) => choice.isShared);
    const [only] = options;
    if (!only || (options.length === 1 && !isShared)) return only?.value ?? unset;
    // Many ways to calculate a number that is unknown anyway tell nothing, and make all that uses it slow.
    const vague = options.length > precisionLimits.vagueNumbers.most && !isShared ? vagueNumberIn(options) : undefined;
    if (vague) return this.fromGap(vague.gap, this.needsOf(set.map(({ value }) => value)));
    if (options.length > tracingLimits.options.most) {
      return this.fromGap(limitGap(tracingLimits.options), sharedAs?.needs ?? this.needsOf(choices));
    }
    const key = sharedAs?.key ?? structuralKey(options) ?? this.kernelsKey(only.value, set);
    const needs = choices.reduce((all, choice) => union(all, choice.needs), sharedAs?.needs ?? noNeeds);
    return {
      kind: "choice",
      key: this.key(key && `{${key}}`),
      options,
      product: undefined,
      madeAt: this.tick(),
      isShared,
      test: undefined,
      needs,
    };
  }

  /** The calls on one choice of kernels are one list of arguments, so it keeps its key however often it is read. */
  private kernelsKey(sample: Single, parts: readonly Option<Value>[]): string | undefined {
    if (sample.kind !== "handle" || !sample.isTracked) return undefined;
    const spelled = parts.map(({ guard, value }) => guardKey(guard) + keyOf(value)).join();
    return remember(this.shortKeys, spelled, () => this.key());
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

/** Equal for choices that were made alike. Undefined where it would be too long to be kept. */
function structuralKey(options: readonly Option[]): string | undefined {
  let key = "";
  for (const { guard, value } of options) {
    if (key.length > precisionLimits.keyLength.most || guard.length > precisionLimits.factors.most) return undefined;
    key += `${guardKey(guard)}:${keyOf(value)}|`;
  }
  return key;
}

function distinctOptions(parts: readonly Option<Value>[]): Option[] {
  const byKey = new Map<string, Option>();
  for (const part of parts) {
    for (const option of optionsOf(part.value)) {
      if (!areCompatible(part.guard, option.guard)) continue;
      const key = keyOf(option.value);
      const guard = conjunction(part.guard, option.guard);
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
    const longer: Combination[] = [];
    for (const before of combinations) {
      for (const { guard, value: option } of optionsOf(value)) {
        if (areCompatible(before.guard, guard))
          longer.push({ values: [...before.values, option], guard: conjunction(before.guard, guard) });
      }
    }
    combinations = longer;
    if (combinations.length > tracingLimits.combinations.most) return undefined;
  }
  return combinations;
}
