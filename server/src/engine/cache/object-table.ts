// Graphs of plain objects as tables of numbers. Unlike `structuredClone`, it reads one value without the others, keeps
// the objects that values share, and lets them refer to objects outside the table, such as the text of a file.
import { Token } from "../../languages/c/preprocess/token";
import { scalar, type ScalarName } from "../../model/types";

export interface ObjectTable {
  /** Strings and other primitives, each once. */
  readonly atoms: readonly unknown[];
  /** The keys of objects. */
  readonly shapes: readonly (readonly string[])[];
  /** Where each object starts in `words`: its shape, or its form and length, and then a reference for each item. */
  readonly starts: Int32Array;
  readonly words: Int32Array;
}

/** The two low bits of a reference. */
const tags = { integer: 0, atom: 1, object: 2, outside: 3 } as const;
const forms = { array: -1, set: -2, map: -3 } as const;

/** Stands for any empty list. They are a sixth of all objects, and none is known by its identity. */
const emptyList: number = (-1 << 2) | tags.object;

/** Outside an open unit, a token serves only as a place. */
const placeKeys: readonly string[] = ["source", "start", "end", "fromMacro"];

type Fields = Record<string, unknown>;

interface ShapeNode {
  index?: number;
  readonly next: Map<string, ShapeNode>;
}

/** What only an open unit or a fix uses. It leads to closures, so it is written as undefined. */
function isLeftOut(key: string, owner: Fields): boolean {
  return owner.kind === "incomplete"
    ? key === "scope" || key === "written" || key === "template"
    : key === "evidence" && "severity" in owner;
}

export class TableWriter {
  private readonly atoms: Map<unknown, number> = new Map();
  private readonly shapes: (readonly string[])[] = [];
  private readonly shapeTree: ShapeNode = { next: new Map() };
  private readonly objects: object[] = [];
  private readonly starts: number[] = [];
  private readonly references: Map<object, number>;
  private words: Int32Array = new Int32Array(1024);
  private length: number = 0;

  constructor(outside: ReadonlyMap<object, number>) {
    this.references = new Map([...outside].map(([object, index]) => [object, (index << 2) | tags.outside]));
  }

  /** Gives its reference, or nothing if it holds a function or an instance of a class. */
  write(value: unknown): number | undefined {
    const [first, length] = [this.objects.length, this.length];
    const reference = this.referenceTo(value);
    for (let next = first; next < this.objects.length; next++) {
      if (this.append(this.objects[next] as object)) continue;
      for (const object of this.objects.splice(first)) this.references.delete(object);
      [this.starts.length, this.length] = [first, length];
      return undefined;
    }
    return reference;
  }

  finish(): ObjectTable {
    const { atoms, shapes, starts, words, length } = this;
    return { atoms: [...atoms.keys()], shapes, starts: Int32Array.from(starts), words: words.subarray(0, length) };
  }

  private referenceTo(value: unknown): number {
    if (typeof value === "number" && (value << 2) >> 2 === value) return value << 2;
    if (Array.isArray(value) && value.length === 0) return emptyList;
    if (typeof value === "function" || (typeof value === "object" && value !== null)) {
      let reference = this.references.get(value);
      if (reference === undefined)
        this.references.set(value, (reference = ((this.objects.push(value) - 1) << 2) | tags.object));
      return reference;
    }
    let index = this.atoms.get(value);
    if (index === undefined) this.atoms.set(value, (index = this.atoms.size));
    return (index << 2) | tags.atom;
  }

  private append(object: object): boolean {
    this.starts.push(this.length);
    const prototype: unknown = Object.getPrototypeOf(object);
    if (prototype === Object.prototype || object instanceof Token) {
      const [fields, keys] = [object as Fields, object instanceof Token ? placeKeys : Object.keys(object)];
      this.push(this.shapeOf(keys));
      for (const key of keys) this.push(this.referenceTo(isLeftOut(key, fields) ? undefined : fields[key]));
    } else if (prototype === Array.prototype) this.pushAll(forms.array, object as unknown[]);
    else if (prototype === Set.prototype) this.pushAll(forms.set, [...(object as Set<unknown>)]);
    else if (prototype === Map.prototype) this.pushAll(forms.map, [...(object as Map<unknown, unknown>)].flat());
    else return false;
    return true;
  }

  private pushAll(form: number, items: readonly unknown[]): void {
    this.push(form);
    this.push(items.length);
    for (const item of items) this.push(this.referenceTo(item));
  }

  private push(word: number): void {
    if (this.length === this.words.length) {
      const larger = new Int32Array(this.length * 2);
      larger.set(this.words);
      this.words = larger;
    }
    this.words[this.length++] = word;
  }

  private shapeOf(keys: readonly string[]): number {
    let node = this.shapeTree;
    for (const key of keys) {
      let next = node.next.get(key);
      if (!next) node.next.set(key, (next = { next: new Map() }));
      node = next;
    }
    return (node.index ??= this.shapes.push(keys) - 1);
  }
}

export class TableReader {
  private readonly objects: (object | undefined)[];
  private readonly blanks: readonly Fields[];
  /** The objects that the value in hand has added. Each is made empty, and filled in its turn. */
  private added: number[] = [];
  private isComplete: boolean = true;

  constructor(
    private readonly table: ObjectTable,
    private readonly outside: (index: number) => object | undefined,
  ) {
    this.objects = new Array<object | undefined>(table.starts.length);
    this.blanks = table.shapes.map((keys) => Object.fromEntries(keys.map((key) => [key, undefined])));
  }

  /** Gives nothing if the value refers to an outside object that is gone. */
  read(reference: number): { readonly value: unknown } | undefined {
    [this.added, this.isComplete] = [[], true];
    const value = this.valueOf(reference);
    for (const index of this.added) if (this.isComplete) this.fill(index);
    if (this.isComplete) return { value };
    for (const index of this.added) this.objects[index] = undefined;
    return undefined;
  }

  private wordAt(offset: number): number {
    return this.table.words[offset] as number;
  }

  private valueOf(reference: number): unknown {
    const [tag, index] = [reference & 3, reference >> 2];
    if (tag === tags.integer) return index;
    if (tag === tags.atom) return this.table.atoms[index];
    if (reference === emptyList) return [];
    if (tag === tags.object) return (this.objects[index] ??= this.make(index));
    const object = this.outside(index);
    this.isComplete &&= object !== undefined;
    return object;
  }

  private make(index: number): object {
    const start = this.table.starts[index] as number;
    const head = this.wordAt(start);
    // Scalar types are compared by identity.
    if (
      this.table.shapes[head]?.[0] === "kind" &&
      this.valueOf(this.wordAt(start + 1)) === "scalar" &&
      this.table.shapes[head].join() === "kind,name"
    )
      return scalar(this.valueOf(this.wordAt(start + 2)) as ScalarName);
    this.added.push(index);
    if (head >= 0) return { ...this.blanks[head] };
    return head === forms.array ? [] : head === forms.set ? new Set() : new Map();
  }

  private fill(index: number): void {
    const object = this.objects[index];
    let at = this.table.starts[index] as number;
    const head = this.wordAt(at++);
    if (head >= 0) {
      for (const key of this.table.shapes[head] ?? []) (object as Fields)[key] = this.valueOf(this.wordAt(at++));
      return;
    }
    const end = at + 1 + this.wordAt(at++);
    while (at < end) {
      const item = this.valueOf(this.wordAt(at++));
      if (head === forms.array) (object as unknown[]).push(item);
      else if (head === forms.set) (object as Set<unknown>).add(item);
      else (object as Map<unknown, unknown>).set(item, this.valueOf(this.wordAt(at++)));
    }
  }
}
