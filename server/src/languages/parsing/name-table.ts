// One string for each distinct word, found from a range of text without making a string for it. A workspace has tens of
// millions of words, but only some hundred thousand different ones.

const firstSlots = 1 << 14;

/** The hash of a text is this, taken over its characters from 0. Scanners work it out as they pass a word. */
export function addToHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

/**
 * V8 keeps one copy of each property name, and compares two of those by address. So such a string is quick to tell from
 * a keyword, and unlike a slice it keeps no version of a whole file alive.
 */
function asPropertyName(text: string): string {
  return Object.keys({ __proto__: null, [text]: true })[0] ?? text;
}

class NameTable {
  readonly names: string[] = [];
  /** Open addressing. A slot is a hash and an index into `names` plus one, or two zeros. At most half are used. */
  private slots: Int32Array = new Int32Array(firstSlots * 2);

  /** The index in `names` of that range's text. */
  idAt(text: string, start: number, end: number, hash: number): number {
    const { slots, names } = this;
    const length = end - start;
    for (let slot = firstSlot(slots, hash); ; slot = nextSlot(slots, slot)) {
      const id = (slots[slot + 1] as number) - 1;
      if (id < 0) return this.add(text.slice(start, end), hash, slot);
      if (slots[slot] !== hash) continue;
      const name = names[id] as string;
      if (name.length !== length) continue;
      let same = 0;
      while (same < length && name.charCodeAt(same) === text.charCodeAt(start + same)) same++;
      if (same === length) return id;
    }
  }

  idOf(name: string): number {
    let hash = 0;
    for (let at = 0; at < name.length; at++) hash = addToHash(hash, name.charCodeAt(at));
    return this.idAt(name, 0, name.length, hash);
  }

  /** The table's own copy of a text. */
  shared(text: string): string {
    return this.names[this.idOf(text)] as string;
  }

  private add(name: string, hash: number, slot: number): number {
    const { slots, names } = this;
    slots[slot] = hash;
    slots[slot + 1] = names.push(asPropertyName(name));
    if (names.length * 4 > slots.length) this.grow(slots);
    return names.length - 1;
  }

  private grow(old: Int32Array): void {
    const slots = (this.slots = new Int32Array(old.length * 2));
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = firstSlot(slots, old[from] as number);
      while (slots[slot + 1] !== 0) slot = nextSlot(slots, slot);
      slots[slot] = old[from] as number;
      slots[slot + 1] = old[from + 1] as number;
    }
  }
}

function firstSlot(slots: Int32Array, hash: number): number {
  return (hash ^ (hash >>> 15)) & (slots.length - 2);
}

function nextSlot(slots: Int32Array, slot: number): number {
  return (slot + 2) & (slots.length - 2);
}

/** It never shrinks: an editor's session adds only the words that are typed. */
export const nameTable: NameTable = new NameTable();
