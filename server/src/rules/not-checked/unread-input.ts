// Reports input that could not be read.
import type { Gap } from "../../base/gap";
import type { Violation } from "../../model/finding";

export function unreadInput({ reason, remedy, place }: Gap): Violation[] {
  const message = `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.${remedy ? ` ${remedy}` : ""}`;
  return place ? [{ severity: "info", message, place, targets: [], related: [] }] : [];
}
