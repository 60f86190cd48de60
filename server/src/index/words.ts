// What the indexer knows of a word by its place in the table of names, so that it compares and hashes no string.
import { nameTable } from "../languages/parsing/name-table";
import { leadsToMessage } from "./messages";

/** One bit each. */
export const roles = {
  plain: 1,
  leadsToMessage: 2,
  opensType: 4,
  opensScope: 8,
  sharedSpace: 16,
  qualifier: 32,
} as const;

/** Also the macros that spell them, such as `GLOBAL_AS`. */
const sharedSpace = /global|constant|GLOBAL|CONSTANT/;
const keywordRoles: ReadonlyMap<string, number> = new Map([
  ["struct", roles.opensType | roles.qualifier],
  ["union", roles.opensType | roles.qualifier],
  ["class", roles.opensType],
  ["const", roles.qualifier],
  ["volatile", roles.qualifier],
  ["namespace", roles.opensScope],
  ["extern", roles.opensScope],
]);

function withRoomFor(id: number, bytes: Uint8Array): Uint8Array {
  const larger = new Uint8Array(id * 2 + 1024);
  larger.set(bytes);
  return larger;
}

/** 0 until a word is first asked about. */
let rolesById: Uint8Array = new Uint8Array();

export function rolesOf(id: number): number {
  if (id >= rolesById.length) rolesById = withRoomFor(id, rolesById);
  return (rolesById[id] ||= findRoles(nameTable.names[id] as string));
}

function findRoles(word: string): number {
  if (leadsToMessage(word)) return roles.leadsToMessage;
  return keywordRoles.get(word) ?? (sharedSpace.test(word) ? roles.sharedSpace : roles.plain);
}

/** Collects distinct words. Its marks take room for all words, so one serves file after file. */
export class WordCollector {
  private marks: Uint8Array = new Uint8Array();
  private readonly ids: number[] = [];

  add(id: number): void {
    if (id >= this.marks.length) this.marks = withRoomFor(id, this.marks);
    if (this.marks[id] === 0) this.ids.push(id);
    this.marks[id] = 1;
  }

  /** In the order in which they came. It leaves the collector empty. */
  take(): string[] {
    for (const id of this.ids) this.marks[id] = 0;
    return this.ids.splice(0).map((id) => nameTable.names[id] as string);
  }
}
