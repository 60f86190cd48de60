// Graphs of plain objects as tables of numbers. Unlike `structuredClone`, it reads one value without the others, keeps
// the objects that values share, and lets them refer to objects outside the table, such as the text of a file.
import { Token } from "../../languages/c/preprocess/token";
import { scalar, type ScalarName } from "../../model/types";
import { NumberReader, NumberWriter, type PackedNumbers } from "./packed-numbers";

export interface ObjectTable {
  /** Strings and other primitives, each once. */
  readonly atoms: readonly unknown[];
  /** The keys of objects. */
  readonly shapes: readonly (readonly string[])[];
  /** Packed. For each object: its shape, or its form and length, and then a reference for each item. */
  readonly words: PackedNumbers;
  /** Packed. How many bytes of `words` each object takes. */
  readonly sizes: PackedNumbers;
  readonly count: number;
}

/** The two low bits of a reference. */
const tags = { integer: 0, atom: 1, object: 2, outside: 3 } as const;
/** What an object starts with. */
const heads = { array: 0, set: 1, map: 2, firstShape: 3 } as const;

/** The first atoms. Most members hold one of them, so they are not looked up. */
const constants: readonly unknown[] = [undefined, false, true];
/** Stands for any empty list. They are a sixth of all objects, and none is known by its identity. */
const emptyList: number = tags.object;

/** Outside an open unit, a token serves only as a place. */
const placeKeys: readonly string[] = ["source", "start", "end", "fromMacro"];

type Fields = Record<string, unknown>;

interface ShapeNode {
  index?: number;
  readonly next: Map<string, ShapeNode>;
}

/** What only an open unit or a fix uses. It leads to closures, so it is written as undefined. */
function isLeftOut(key: string, owner: Fields): boolean {
  if (key === "evidence") return "severity" in owner;
  return (key === "scope" || key === "written" || key === "template") && owner.kind === "incomplete";
}

export class TableWriter {
  private readonly atoms: Map<unknown, number> = new Map(constants.map((atom, index) => [atom, index]));
  private readonly shapes: (readonly string[])[] = [];
  private readonly shapeTree: ShapeNode = { next: new Map() };
  private readonly references: Map<object, number>;
  private readonly words: NumberWriter = new NumberWriter();
  private readonly sizes: NumberWriter = new NumberWriter();
  private count: number = 0;
  /** The objects that the value in hand has added. Each is written in its turn. */
  private added: object[] = [];

  constructor(outside: ReadonlyMap<object, number>) {
    this.references = new Map([...outside].map(([object, index]) => [object, (index << 2) | tags.outside]));
  }

  /** Gives its reference, or nothing if it holds a function or an instance of a class. */
  write(value: unknown): number | undefined {
    const { words, sizes, count } = this;
    const added: object[] = (this.added = []);
    const reference = this.referenceTo(value);
    if (added.length === 0) return reference;
    const [wordsBefore, sizesBefore] = [words.length, sizes.length];
    if (this.appendAll(added)) return reference;
    for (const object of added) this.references.delete(object);
    [words.length, sizes.length, this.count] = [wordsBefore, sizesBefore, count];
    return undefined;
  }

  finish(): ObjectTable {
    const { atoms, shapes, words, sizes, count } = this;
    return { atoms: [...atoms.keys()], shapes, words: words.finish(), sizes: sizes.finish(), count };
  }

  private referenceTo(value: unknown): number {
    if (value === undefined) return tags.atom;
    if (typeof value === "boolean") return ((value ? 2 : 1) << 2) | tags.atom;
    if (typeof value === "number" && (value << 3) >>> 3 === value) return value << 2;
    if (typeof value === "function" || (typeof value === "object" && value !== null)) {
      if (Array.isArray(value) && value.length === 0) return emptyList;
      let reference = this.references.get(value);
      if (reference !== undefined) return reference;
      this.references.set(value, (reference = (++this.count << 2) | tags.object));
      this.added.push(value);
      return reference;
    }
    let index = this.atoms.get(value);
    if (index === undefined) this.atoms.set(value, (index = this.atoms.size));
    return (index << 2) | tags.atom;
  }

  /** The list grows meanwhile. */
  private appendAll(objects: readonly object[]): boolean {
    const { words, sizes } = this;
    for (const object of objects) {
      const start = words.length;
      if (!this.append(object)) return false;
      sizes.push(words.length - start);
    }
    return true;
  }

  private append(object: object): boolean {
    const prototype: unknown = Object.getPrototypeOf(object);
    if (prototype === Object.prototype || prototype === Token.prototype) {
      const fields = object as Fields;
      const keys = prototype === Token.prototype ? placeKeys : Object.keys(object);
      this.words.push(heads.firstShape + this.shapeOf(keys));
      for (const key of keys) this.words.push(this.referenceTo(isLeftOut(key, fields) ? undefined : fields[key]));
    } else if (prototype === Array.prototype) this.pushAll(heads.array, object as unknown[]);
    else if (prototype === Set.prototype) this.pushAll(heads.set, [...(object as Set<unknown>)]);
    else if (prototype === Map.prototype) this.pushAll(heads.map, [...(object as Map<unknown, unknown>)].flat());
    else return false;
    return true;
  }

  private pushAll(head: number, items: readonly unknown[]): void {
    this.words.push(head);
    this.words.push(items.length);
    for (const item of items) this.words.push(this.referenceTo(item));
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
  /** By the number in their references, which is from 1. */
  private readonly objects: (object | undefined)[];
  private readonly starts: Int32Array;
  private readonly blanks: readonly Fields[];
  private readonly scalarShape: number;
  /** The objects that the value in hand has added. Each is made empty, and filled in its turn. */
  private added: number[] = [];
  private isComplete: boolean = true;

  constructor(
    private readonly table: ObjectTable,
    private readonly outside: (index: number) => object | undefined,
  ) {
    const { count, shapes } = table;
    const [sizes, starts] = [new NumberReader(table.sizes), new Int32Array(count + 1)];
    for (let index = 1; index < count; index++) starts[index + 1] = (starts[index] as number) + sizes.next();
    this.starts = starts;
    this.objects = new Array<object | undefined>(count + 1);
    this.blanks = shapes.map((keys) => Object.fromEntries(keys.map((key) => [key, undefined])));
    this.scalarShape = shapes.findIndex((keys) => keys.join() === "kind,name");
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

  private wordsOf(index: number): NumberReader {
    return new NumberReader(this.table.words, this.starts[index]);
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
    const words = this.wordsOf(index);
    const head = words.next();
    const shape = head - heads.firstShape;
    // Scalar types are compared by identity.
    if (shape >= 0 && shape === this.scalarShape && this.valueOf(words.next()) === "scalar")
      return scalar(this.valueOf(words.next()) as ScalarName);
    this.added.push(index);
    if (shape >= 0) return { ...this.blanks[shape] };
    return head === heads.array ? [] : head === heads.set ? new Set() : new Map();
  }

  private fill(index: number): void {
    const [object, words] = [this.objects[index], this.wordsOf(index)];
    const head = words.next();
    if (head >= heads.firstShape) {
      for (const key of this.table.shapes[head - heads.firstShape] ?? [])
        (object as Fields)[key] = this.valueOf(words.next());
      return;
    }
    for (let left = words.next(); left > 0; left -= head === heads.map ? 2 : 1) {
      const item = this.valueOf(words.next());
      if (head === heads.array) (object as unknown[]).push(item);
      else if (head === heads.set) (object as Set<unknown>).add(item);
      else (object as Map<unknown, unknown>).set(item, this.valueOf(words.next()));
    }
  }
}
