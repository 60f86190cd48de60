// Records what a stretch reads from a table and writes to it, so that another unit can replay it. A scan checks and
// replays millions of keys, so a trace holds them as objects that know their slot, and no string is hashed for it.

export interface Key {
  /** Where all tables keep its value. It is -1 until one of them is given a value for it, which for most is never. */
  slot: number;
  /** The last journal that met it. */
  seenBy: number;
}

const mostKeys = 1_000_000;

/** The keys that the tables of one kind share. */
export class Keys {
  private readonly byText: Map<string, Key> = new Map();
  private slots: number = 0;

  /** Keys are never dropped, so a long session starts afresh now and then, and then no earlier trace fits. */
  orNewIfFull(): Keys {
    return this.byText.size > mostKeys ? new Keys() : this;
  }

  find(text: string): Key | undefined {
    return this.byText.get(text);
  }

  at(text: string): Key {
    let key = this.byText.get(text);
    if (!key) this.byText.set(text, (key = { slot: -1, seenBy: 0 }));
    return key;
  }

  slotFor(key: Key): number {
    return key.slot < 0 ? (key.slot = this.slots++) : key.slot;
  }
}

const pageBits = 6;
const pageMask = (1 << pageBits) - 1;

/** A sparse array. What one header defines has neighbouring slots, so a unit takes room only for its own headers. */
export class Slots<Value> {
  private readonly pages: ((Value | undefined)[] | undefined)[] = [];

  get(slot: number): Value | undefined {
    const page = slot >>> pageBits;
    return page < this.pages.length ? this.pages[page]?.[slot & pageMask] : undefined;
  }

  set(slot: number, value: Value | undefined): void {
    const page = slot >>> pageBits;
    while (this.pages.length <= page) this.pages.push(undefined);
    (this.pages[page] ??= emptyPage.slice())[slot & pageMask] = value;
  }

  values(): Value[] {
    return this.pages.flat().filter((value) => value !== undefined);
  }
}

const emptyPage: readonly undefined[] = Array.from({ length: pageMask + 1 }, () => undefined);

/** What a stretch of a file read from a table before writing it, and what it wrote. Enough to replay the stretch. */
export class Trace<Value> {
  /** Those that it read and that had no value. */
  readonly absentKeys: Key[] = [];
  readonly readKeys: Key[] = [];
  readonly readValues: Value[] = [];
  readonly writtenSlots: number[] = [];
  readonly writtenValues: (Value | undefined)[] = [];
  /** What it wrote unless there was a value. */
  offers: Map<number, Value> | undefined = undefined;

  constructor(readonly keys: Keys) {}

  get reads(): number {
    return this.absentKeys.length + this.readKeys.length;
  }
}

let journals: number = 0;

/** A table whose use can be recorded, checked against another unit's table, and replayed there. */
export abstract class TracedTable<Value> {
  private trace: Trace<Value> | undefined = undefined;
  private journal: number = 0;

  constructor(protected readonly keys: Keys) {}

  protected abstract peek(slot: number): Value | undefined;
  protected abstract put(slot: number, value: Value | undefined): void;
  protected abstract same(a: Value | undefined, b: Value): boolean;

  get(text: string): Value | undefined {
    const { trace } = this;
    const key = trace ? this.keys.at(text) : this.keys.find(text);
    if (!key) return undefined;
    const value = key.slot < 0 ? undefined : this.peek(key.slot);
    if (!trace || key.seenBy === this.journal) return value;
    key.seenBy = this.journal;
    if (value === undefined || value === trace.offers?.get(key.slot)) trace.absentKeys.push(key);
    else {
      trace.readKeys.push(key);
      trace.readValues.push(value);
    }
    return value;
  }

  set(text: string, value: Value | undefined): void {
    const key = this.keys.at(text);
    this.put(this.keys.slotFor(key), value);
    if (!this.trace) return;
    key.seenBy = this.journal;
    this.trace.writtenSlots.push(key.slot);
    this.trace.writtenValues.push(value);
  }

  /** Sets a key that has no value, without the trace's depending on whether it has. For a table that never loses one. */
  offer(text: string, value: Value): void {
    const slot = this.keys.slotFor(this.keys.at(text));
    if (this.peek(slot) === undefined) this.put(slot, value);
    if (this.trace && !this.trace.offers?.has(slot)) (this.trace.offers ??= new Map()).set(slot, value);
  }

  startTrace(): void {
    this.trace = new Trace(this.keys);
    this.journal = ++journals;
  }

  endTrace(): Trace<Value> {
    const trace = this.trace ?? new Trace<Value>(this.keys);
    this.trace = undefined;
    return trace;
  }

  agreesWith({ keys, absentKeys, readKeys, readValues }: Trace<Value>): boolean {
    if (keys !== this.keys) return false;
    for (let index = 0; index < readKeys.length; index++) {
      const value = this.peek((readKeys[index] as Key).slot);
      if (value !== readValues[index] && !this.same(value, readValues[index] as Value)) return false;
    }
    for (const { slot } of absentKeys) if (slot >= 0 && this.peek(slot) !== undefined) return false;
    return true;
  }

  replay({ offers, writtenSlots, writtenValues }: Trace<Value>): void {
    if (offers) for (const [slot, value] of offers) if (this.peek(slot) === undefined) this.put(slot, value);
    for (let index = 0; index < writtenSlots.length; index++)
      this.put(writtenSlots[index] as number, writtenValues[index]);
  }
}
