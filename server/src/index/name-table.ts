// One string for each distinct identifier, found from a range of text without making a string for it. A workspace has
// tens of millions of words, but only some hundred thousand different ones.

const firstSlots = 1 << 12;

function hashOf(text: string, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash ^ (hash >>> 15);
}

export class NameTable {
  readonly names: string[] = [];
  /** Open addressing. Each holds an index into `names` plus one, or 0. At most half are used. */
  private slots: Int32Array = new Int32Array(firstSlots);

  /** The index in `names` of that range's text. */
  idOf(text: string, start: number, end: number): number {
    const slot = this.slotOf(text, start, end);
    const known = this.slots[slot] ?? 0;
    if (known > 0) return known - 1;
    // Joining makes a copy. A slice would keep this version of the whole file alive.
    this.slots[slot] = this.names.push([text.slice(start, start + 1), text.slice(start + 1, end)].join(""));
    if (this.names.length * 2 > this.slots.length) this.grow();
    return this.names.length - 1;
  }

  private slotOf(text: string, start: number, end: number): number {
    const { slots, names } = this;
    const mask = slots.length - 1;
    for (let slot = hashOf(text, start, end) & mask; ; slot = (slot + 1) & mask) {
      const entry = slots[slot] ?? 0;
      if (entry === 0) return slot;
      const name = names[entry - 1] ?? "";
      if (name.length !== end - start) continue;
      let same = 0;
      while (same < name.length && name.charCodeAt(same) === text.charCodeAt(start + same)) same++;
      if (same === name.length) return slot;
    }
  }

  private grow(): void {
    this.slots = new Int32Array(this.slots.length * 4);
    for (const [id, name] of this.names.entries()) this.slots[this.slotOf(name, 0, name.length)] = id + 1;
  }
}
