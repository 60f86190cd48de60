// A header that is read again makes new objects for types that have not changed. This finds the earlier ones.
import { remember } from "../base/collections";
import type { SourceFile } from "../base/source";
import type { AliasType, RecordType } from "../model/types";

type Declared = RecordType | AliasType;

/** Bounds the comparisons for a declaration that every unit reads differently. */
const mostReadings = 12;
/** Deeper types count as different, which only costs memory. */
const deepest = 64;
/** How an incomplete type would be looked up. Only an open unit does that, and it has types of its own. */
const lookupKeys: ReadonlySet<string> = new Set(["scope", "written", "template"]);

/** By offset. Weak, since a reading may hold older texts of other files. */
const readingsIn: WeakMap<SourceFile, Map<number, WeakRef<Declared>[]>> = new WeakMap();
const firstReadings: WeakMap<object, Declared> = new WeakMap();

function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null;
}

function isSame(a: unknown, b: unknown, depth: number, assumed: Map<object, object>): boolean {
  if (a === b) return true;
  if (!isObject(a) || !isObject(b) || depth > deepest) return false;
  const firstOfA = firstReadings.get(a);
  const firstOfB = firstOfA && firstReadings.get(b);
  if (firstOfA && firstOfB) return firstOfA === firstOfB;
  // A type that is met again is either still being compared or has passed.
  if (assumed.get(a) === b) return true;
  if (a.kind === "record") assumed.set(a, b);
  const keys = Object.keys(a);
  if (keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => {
    if (key === "source") return a[key] === b[key];
    return key in b && (lookupKeys.has(key) || isSame(a[key], b[key], depth + 1, assumed));
  });
}

/** The first object that is still in use for an equal reading of that declaration. */
export function firstReading<Type extends Declared>(type: Type): Type {
  const { place } = type;
  if (!place) return type;
  return remember(firstReadings, type, () => {
    const byOffset = remember(readingsIn, place.source, () => new Map<number, WeakRef<Declared>[]>());
    const readings = byOffset.get(place.start) ?? [];
    for (const reading of readings) {
      const earlier = reading.deref();
      if (earlier?.name === type.name && isSame(type, earlier, 0, new Map())) return earlier;
    }
    byOffset.set(place.start, [new WeakRef(type), ...readings.slice(0, mostReadings - 1)]);
    return type;
  }) as Type;
}
