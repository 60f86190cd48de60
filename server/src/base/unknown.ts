// The value of what could not be resolved. It always has a reason.
import type { Place } from "./source";

/** What could not be resolved. It travels with its reason all the way to the user. */
export interface Unknown {
  readonly kind: "unknown";
  /** A clause in the user's names, such as "the type `Vec3` is not defined". */
  readonly reason: string;
  readonly place?: Place;
  /** What would resolve it, so that a message can name the setting that supplies it. */
  readonly missing?: { readonly what: "type" | "macro" | "file"; readonly name: string };
}

export function unknown(reason: string, place?: Place, missing?: Unknown["missing"]): Unknown {
  return { kind: "unknown", reason, place, missing };
}

export function isUnknown(value: unknown): value is Unknown {
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "unknown";
}
