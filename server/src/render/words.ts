// Small phrases that several drawings share.
import { positionAt } from "../base/position";
import { inRealFile, type Place, placeKey, textAt } from "../base/source";
import { type RecordType, sideOf } from "../model/types";
import type { StructView } from "../model/view";
import { nameOf } from "../base/paths";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const mostNamesListed = 12;

/** The first few distinct names, for a message. */
export function someOf(all: readonly string[]): string {
  const names = [...new Set(all)];
  return [...names.slice(0, mostNamesListed), ...(names.length > mostNamesListed ? ["..."] : [])].join(", ");
}

export function clipped(text: string, length: number): string {
  const characters = Array.from(text);
  return characters.length <= length ? text : `${characters.slice(0, Math.max(0, length - 1)).join("")}…`;
}

export function titleOf(record: RecordType): string {
  return record.name === "" ? `unnamed ${record.keyword}` : record.name;
}

/** Such as `scene.cpp:12`. */
export function fileAndLine(place: Place): string {
  const { source, start } = inRealFile(place);
  return `${nameOf(source.path)}:${positionAt(source, start).line + 1}`;
}

/** The same in backticks. */
export function where(place: Place): string {
  return `\`${fileAndLine(place)}\``;
}

/** The code at a place, on one line. */
export function codeAt(place: Place): string {
  return clipped(textAt(inRealFile(place)).slice(0, 1000).replace(/\s+/g, " "), 100);
}

/** The other side's declaration, unless both sides read the same one. */
export function twinOf({ record, pair }: StructView): RecordType | undefined {
  if (!pair || placeKey(pair.device.place) === placeKey(pair.host.place)) return undefined;
  return sideOf(record.language) === "device" ? pair.host : pair.device;
}
