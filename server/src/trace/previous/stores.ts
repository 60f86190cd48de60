import { type Value, isNull, join, keyOf } from "./values";

const anything: Value = { kind: "unknown", key: "anything" };

/** Only what means the same in another run: numbers change, and locals are gone. */
function lasting(value: Value): Value | undefined {
  if (isNull(value) || (value.kind === "unknown" && value.isUnset)) return undefined;
  if (value.kind === "pointer") return value.cell.value ? lasting(value.cell.value) : undefined;
  return ["unknown", "number", "lambda", "pack"].includes(value.kind) ? anything : value;
}

/** All that is ever stored in each global, member and element, whenever that happens. */
export class Stores {
  readonly values: Map<string, Value> = new Map();

  add(key: string, stored: Value): void {
    const value = stored.kind === "pointer" && stored.cell.value?.kind === "pointer" ? anything : lasting(stored);
    if (!value) return;
    const before = this.values.get(key);
    const after = before ? join(before, value) : value;
    this.values.set(key, after.kind === "unknown" ? anything : after);
  }

  /** Changes only when what a reader would learn does. Unless it relied on it, nothing is as good as anything. */
  fingerprint(key: string, isReliedOn: boolean): string {
    const value = this.values.get(key);
    return value && (isReliedOn || value !== anything) ? keyOf(value) : "";
  }
}
