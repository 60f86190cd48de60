// Records what a stretch reads from a table and writes to it, so that another unit can replay it.

/** What a stretch of a file read from a table before writing it, and what it wrote. Enough to replay the stretch. */
export interface Trace<Value> {
  readonly readKeys: readonly string[];
  readonly readValues: readonly (Value | undefined)[];
  readonly writtenKeys: readonly string[];
  readonly writtenValues: readonly (Value | undefined)[];
}

export class Journal<Value> implements Trace<Value> {
  readonly readKeys: string[] = [];
  readonly readValues: (Value | undefined)[] = [];
  readonly writtenKeys: string[] = [];
  readonly writtenValues: (Value | undefined)[] = [];
  private readonly seen: Set<string> = new Set();

  read(key: string, value: Value | undefined): void {
    if (this.seen.has(key)) return;
    this.seen.add(key);
    this.readKeys.push(key);
    this.readValues.push(value);
  }

  wrote(key: string, value: Value | undefined): void {
    this.seen.add(key);
    this.writtenKeys.push(key);
    this.writtenValues.push(value);
  }
}

/** A table whose use can be recorded, checked against another unit's table, and replayed there. */
export abstract class TracedTable<Value> {
  private journal: Journal<Value> | undefined = undefined;

  protected abstract peek(key: string): Value | undefined;
  protected abstract put(key: string, value: Value | undefined): void;
  protected abstract same(a: Value | undefined, b: Value | undefined): boolean;

  get(key: string): Value | undefined {
    const value = this.peek(key);
    this.journal?.read(key, value);
    return value;
  }

  set(key: string, value: Value | undefined): void {
    this.put(key, value);
    this.journal?.wrote(key, value);
  }

  startTrace(): void {
    this.journal = new Journal();
  }

  endTrace(): Trace<Value> {
    const { readKeys, readValues, writtenKeys, writtenValues } = this.journal ?? new Journal<Value>();
    this.journal = undefined;
    return { readKeys, readValues, writtenKeys, writtenValues };
  }

  agreesWith({ readKeys, readValues }: Trace<Value>): boolean {
    for (let index = 0; index < readKeys.length; index++) {
      if (!this.same(this.peek(readKeys[index] ?? ""), readValues[index])) return false;
    }
    return true;
  }

  replay({ writtenKeys, writtenValues }: Trace<Value>): void {
    for (let index = 0; index < writtenKeys.length; index++) this.put(writtenKeys[index] ?? "", writtenValues[index]);
  }
}
