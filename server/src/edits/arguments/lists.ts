// Edits to a list whose items are separated by commas: arguments, declared types or enumerators.
import { insertAfter, insertBefore, opensLine, replace } from "../../base/edits";
import { type Place, textAt, type TextEdit } from "../../base/source";
import { newLineAt } from "../editing/source-text";

/** An item of the new list: the position of an old one, or new text. */
export type Entry = number | string;

function separatorAt(item: Place, items: readonly Place[]): string {
  return items.every(opensLine) ? `,${newLineAt(item)}` : ", ";
}

/** With the comma before it, if it has one. */
function onlyItem(item: Place): Place {
  const before = item.source.text.slice(0, item.start).trimEnd();
  return before.endsWith(",") ? { ...item, start: before.length - 1 } : item;
}

function deletions(items: readonly Place[], kept: readonly number[]): TextEdit[] {
  const [last, lastKept] = [items.at(-1), kept.at(-1) ?? -1];
  const inner = items.flatMap((item, at) =>
    at < lastKept && !kept.includes(at) ? replace({ ...item, end: items[at + 1]?.start ?? item.end }, "") : [],
  );
  const firstOfTail = items[lastKept + 1];
  if (!last || !firstOfTail) return inner;
  const start = items[lastKept]?.end ?? onlyItem(firstOfTail).start;
  return [...inner, replace({ ...last, start }, "")];
}

/** Items that stay where they are keep their text and their comments. */
export function relist(items: readonly Place[], entries: readonly Entry[]): TextEdit[] {
  const kept = entries.filter((entry) => typeof entry === "number").sort((a, b) => a - b);
  const edits: TextEdit[] = [];
  let filled = 0;
  for (const entry of entries) {
    const [next, previous] = [items[kept[filled] ?? -1], items[kept[filled - 1] ?? -1]];
    if (typeof entry === "number") {
      const moved = items[entry];
      if (next && moved && moved !== next) edits.push(replace(next, textAt(moved)));
      filled++;
    } else if (next) edits.push(insertBefore(next, entry + separatorAt(next, items)));
    else if (previous) edits.push(insertAfter(previous, separatorAt(previous, items) + entry));
  }
  return [...edits, ...deletions(items, kept)];
}
