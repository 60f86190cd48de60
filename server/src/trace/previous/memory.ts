// Cells, and what they hold at the present point of one run. Writes are journalled, so that a branch can be run,
// undone and joined with its rival at a cost that follows what it changed. A cell that the run has not written is
// answered from what all runs ever store there.
import { type Quantity, constantOf, symbol } from "../../model/quantity";
import { placeKey } from "../../base/source";
import { type Field, type Type, withoutAliases } from "../../model/types";
import type { Global } from "./program";
import { Stores } from "./stores";
import {
  type Holder,
  type ObjectValue,
  type Value,
  fromCaller,
  integerOf,
  isHandle,
  join,
  joinAll,
  keyOf,
  numberValue,
  optionsOf,
  quantityOf,
  unknownValue,
} from "./values";

export class Cell {
  value: Value | undefined = undefined;
  /** How many unfollowed calls had been made when it was written. */
  epoch: number = 0;
  /** A global's first value. */
  initial: (() => Value | undefined) | undefined = undefined;

  constructor(
    /** Names the unknown value that it starts with. */
    readonly key: string,
    public type: Type | undefined,
    /** The keys under which it is stored for other runs, the most exact first. Empty for a local. */
    readonly storedAs: readonly string[] = [],
    readonly holder?: Holder,
    readonly owner?: ObjectValue,
    readonly slot?: string,
  ) {}
}

/** The values at one point of a run, of the cells that were written since some mark. */
export type Changes = Map<Cell, Value | undefined>;

// An object's cells go by slot: `.name`, `[2]`, `["key]`, `[?KEY]` at an unknown index, and `#` for facts about it.
/** Joins all that was written at unknown indices. */
const anyElement = "[*]";

function slotFor(index: Value | number): string {
  if (typeof index === "number") return `[${index}]`;
  return index.kind === "text" || integerOf(index) !== undefined ? `[${keyOf(index)}]` : `[?${keyOf(index)}]`;
}

export class Memory {
  readonly stores: Stores = new Stores();
  /** The keys that were looked up in other runs' stores. */
  readonly consulted: Set<string> = new Set();
  /** Those of them on which some known value rests. */
  readonly reliedOn: Set<string> = new Set();
  /** A handle was stored through a parameter of the function under analysis. */
  givesToCaller: boolean = false;
  /** The globals and members that were given a value which came from the caller. */
  readonly setByCaller: Set<string> = new Set();
  readonly wanted: Set<Holder> = new Set();
  /** The handles that were put where other functions can reach them. */
  readonly published: Set<string> = new Set();
  private readonly objects: Map<string, Map<string, Cell>> = new Map();
  private readonly globals: Map<string, Cell> = new Map();
  private readonly journal: { readonly cell: Cell; readonly before: Value | undefined }[] = [];
  private epoch: number = 0;

  constructor(
    private readonly everStored: Stores,
    /** Is told how many cells an operation goes through. */
    private readonly spendOn: (cells: number) => void,
  ) {}

  global(global: Global, initial: () => Value | undefined): Cell {
    let cell = this.globals.get(global.key);
    if (!cell) {
      this.globals.set(global.key, (cell = new Cell(global.key, global.type, [global.key], global)));
      cell.initial = initial;
    }
    return cell;
  }

  /** Forgets what an earlier object of that key held. */
  allocate(object: ObjectValue): ObjectValue {
    this.objects.delete(object.key);
    return object;
  }

  private cellsOf(object: ObjectValue): Map<string, Cell> {
    let cells = this.objects.get(object.key);
    if (!cells) this.objects.set(object.key, (cells = new Map<string, Cell>()));
    return cells;
  }

  /** For a caller that goes through them all. */
  allCellsOf(object: ObjectValue): Cell[] {
    const cells = [...(this.objects.get(object.key)?.values() ?? [])];
    this.spendOn(cells.length >> 1);
    return cells;
  }

  member(object: ObjectValue, name: string, field?: Field): Cell {
    const slot = `.${name}`;
    let cell = this.cellsOf(object).get(slot);
    if (!cell) {
      const key = object.key + slot;
      const inClass = field ? placeKey(field.place) + slot : object.className && object.className + slot;
      const holder = { name, place: field?.place, isScoped: true };
      // An array in a member is one array for all objects of the class, so that it is found through any pointer.
      const start = inClass && field && holdsElements(field.type) ? `${inClass}[]` : key;
      cell = new Cell(start, field?.type, inClass ? [key, inClass] : [key], holder, object, slot);
      this.cellsOf(object).set(slot, cell);
    }
    return cell;
  }

  element(object: ObjectValue, index: Value | number, type: Type | undefined = object.element): Cell {
    const cell = this.slot(object, slotFor(index), type);
    cell.type ??= type;
    return cell;
  }

  private slot(object: ObjectValue, slot: string, type?: Type): Cell {
    let cell = this.cellsOf(object).get(slot);
    if (!cell) {
      // `p->x` and `p[0].x` are one cell.
      const isFirstRecord = slot === "[0]" && type && withoutAliases(type).kind === "record";
      const stored = object.key + (slot.startsWith("[?") ? anyElement : slot);
      const storedAs = slot.startsWith("[") ? [stored, `${object.key}[all]`] : [];
      cell = new Cell(isFirstRecord ? object.key : object.key + slot, type, storedAs, undefined, object, slot);
      this.cellsOf(object).set(slot, cell);
    }
    return cell;
  }

  /** The cell of the first row of a nested array, if this is that row. */
  rowsOf(row: ObjectValue): Cell | undefined {
    if (!row.key.endsWith("[0]")) return undefined;
    const cell = this.objects.get(row.key.slice(0, -"[0]".length))?.get("[0]");
    const type = cell?.type && withoutAliases(cell.type);
    return type?.kind === "array" || (type?.kind === "library" && type.role === "numbers") ? cell : undefined;
  }

  /** Memory that has only been cleared is all zeros, which are the same in every type. */
  setBlank(object: ObjectValue, isBlank: boolean): void {
    if (isBlank || this.isBlank(object)) this.set(this.slot(object, "#blank"), numberValue(Number(isBlank)));
  }

  isBlank(object: ObjectValue): boolean {
    return integerOf(this.objects.get(object.key)?.get("#blank")?.value) === 1;
  }

  /** A container's length. */
  countOf(object: ObjectValue): Quantity {
    return this.knownCountOf(object) ?? symbol(`${object.key}#count`);
  }

  knownCountOf(object: ObjectValue): Quantity | undefined {
    return quantityOf(this.objects.get(object.key)?.get("#count")?.value) ?? object.count;
  }

  setCount(object: ObjectValue, count: Value): void {
    this.write(this.slot(object, "#count"), count);
  }

  /** A list of unknown history is taken to start empty, which holds if it is begun in only one place. */
  append(object: ObjectValue, value: Value, where: string): void {
    const written = this.cellsOf(object).get("#count")?.value;
    let count = written ? integerOf(written) : constantOf(object.count);
    if (!written && !object.count) {
      const key = `${object.key}#begun`;
      this.reliedOn.add(key);
      this.stores.add(key, { kind: "custom", tag: "begun", key: where });
      if ((this.recall(key)?.kind ?? "custom") === "custom") count = 0;
    }
    this.write(this.element(object, count ?? unknownValue()), value);
    this.setCount(object, count === undefined ? unknownValue() : numberValue(count + 1));
  }

  read(cell: Cell): Value {
    if (cell.slot?.startsWith("[") && cell.owner) return this.readElement(cell, cell.owner);
    const { value } = cell;
    if (value && (cell.epoch === this.epoch || !cell.holder || !isHandle(value))) return value;
    const stored = cell.storedAs.reduce<Value | undefined>((found, key) => found ?? this.recall(key), undefined);
    if (!value) return this.recalled(cell, [cell.initial?.(), stored]);
    // A call that was not followed may have put another handle there.
    this.relyOn(cell);
    return stored && isFromOtherRun(stored, value) ? join(value, stored) : value;
  }

  private readElement(cell: Cell, owner: ObjectValue): Value {
    const isExact = !cell.slot?.startsWith("[?");
    if (cell.value && !isExact) return cell.value;
    const rivals = isExact ? [cell, this.cellsOf(owner).get(anyElement)] : this.allCellsOf(owner);
    const written: Value[] = [];
    for (const rival of rivals) if (rival?.value && rival.slot?.startsWith("[")) written.push(rival.value);
    this.spendOn(written.length);
    if (cell.value || (written.length > 0 && owner.count)) return joinAll(written);
    const keys = isExact ? [owner.key + cell.slot, owner.key + anyElement] : [`${owner.key}[all]`];
    return this.recalled(cell, [...written, ...keys.map((key) => this.recall(key))]);
  }

  private relyOn({ storedAs, owner }: Cell): void {
    for (const key of owner ? [...storedAs, owner.key + anyElement] : storedAs) this.reliedOn.add(key);
  }

  private recall(key: string): Value | undefined {
    this.consulted.add(key);
    return this.everStored.values.get(key);
  }

  private recalled(cell: Cell, candidates: readonly (Value | undefined)[]): Value {
    const holders = [...(cell.owner?.holders ?? []), ...(cell.holder ? [cell.holder] : [])].slice(-3);
    const found = candidates.filter((candidate) => candidate !== undefined);
    const value = found.length > 0 ? joinAll(found) : undefined;
    if (!value || value.kind === "unknown") return { kind: "unknown", key: cell.key, isUnset: !value, holders };
    this.relyOn(cell);
    // What is known so far is the whole truth only once every function that could store there has been read.
    if (isHandle(value) || optionsOf(value)[0]?.kind === "text") for (const holder of holders) this.wanted.add(holder);
    return value.kind === "object" ? { ...value, holders } : value;
  }

  write(cell: Cell, value: Value): void {
    this.set(cell, value);
    cell.epoch = this.epoch;
    if (cell.owner) this.setBlank(cell.owner, false);
    for (const key of cell.storedAs) this.stores.add(key, value);
    if (cell.slot?.startsWith("[?") && cell.owner) {
      const any = this.slot(cell.owner, anyElement);
      this.set(any, any.value ? join(any.value, value) : value);
    }
    if (cell.holder && value.kind === "unknown" && value.key.startsWith(fromCaller))
      this.setByCaller.add(cell.holder.name);
    if (!isHandle(value)) return;
    this.givesToCaller ||= !cell.holder && !cell.owner?.holders?.length && cell.key.startsWith(fromCaller);
    if (cell.storedAs.length === 0) return;
    const holders = cell.holder ? [cell.holder] : (cell.owner?.holders ?? []);
    for (const holder of holders) this.wanted.add(holder);
    if (holders.length > 0) for (const option of optionsOf(value)) this.published.add(keyOf(option));
  }

  /** Changes a cell for this run alone. */
  set(cell: Cell, value: Value | undefined): void {
    this.journal.push({ cell, before: cell.value });
    cell.value = value;
  }

  /** Notes a call of the program's own code that was not followed. It may change the global numbers that it names. */
  passOver(mentions: (name: string) => boolean): void {
    this.epoch++;
    this.spendOn(this.globals.size >> 3);
    for (const cell of this.globals.values()) {
      if (cell.value?.kind === "number" && cell.holder && mentions(cell.holder.name)) this.set(cell, unknownValue());
    }
  }

  mark(): number {
    return this.journal.length;
  }

  changesSince(mark: number): Changes {
    const changes: Changes = new Map();
    for (const { cell } of this.journal.slice(mark)) changes.set(cell, cell.value);
    return changes;
  }

  /** Makes the writes since the mark hold on every path. */
  keep(mark: number): void {
    this.journal.length = mark;
  }

  undo(mark: number): void {
    for (const { cell, before } of this.journal.splice(mark).reverse()) cell.value = before;
  }

  /** Continues from any one of the paths, each of which began at the present point. */
  merge(paths: readonly Changes[]): void {
    const merged: Changes = new Map();
    for (const path of paths) {
      for (const cell of path.keys()) {
        if (merged.has(cell)) continue;
        this.spendOn(paths.length);
        const values = paths.map((other) => other.get(cell) ?? cell.value ?? this.untouched(cell));
        merged.set(cell, joinAll(values));
      }
    }
    for (const [cell, value] of merged) {
      if (value && isHandle(value)) this.relyOn(cell);
      if (value !== cell.value) this.set(cell, value);
    }
  }

  private untouched(cell: Cell): Value {
    if (cell.slot === "#count" && cell.owner?.count) return numberValue(cell.owner.count);
    return cell.holder ? this.read(cell) : { kind: "unknown", key: cell.key, isUnset: true };
  }
}

/** A handle's key starts with the name of the run that made it. */
function isFromOtherRun(stored: Value, own: Value): boolean {
  const run = keyOf(own).split("/", 1)[0] ?? "";
  return optionsOf(stored).some((option) => !keyOf(option).startsWith(`${run}/`));
}

function holdsElements(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "array" || (bare.kind === "library" && bare.role === "container" && !bare.name.endsWith("_ptr"));
}
