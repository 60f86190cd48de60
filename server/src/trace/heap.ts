// The memory of one run: typed objects by allocation, with pointers as values apart from them.
//
// A part that was never stored takes its value from the object around it. If that object is the caller's or a global,
// the value is whatever other functions store under the same access path. If the object was given to a call that was
// not followed, the value is unknown for the same reason.
import { addTo, remember } from "../base/collections";
import type { Gap } from "../base/gap";
import { precisionLimits } from "../base/limits/tracing";
import type { Type } from "../model/types";
import { Cell } from "./cell";
import type { ValueMaker } from "./choices";
import { Control } from "./control";
import { always, areCompatible } from "./guards";
import { bareOf, isReal } from "./types";
import { extend, fieldStep, firstElement, holderName, stepKey, type AccessPath, type Step } from "./paths";
import {
  anyReal,
  handlesIn,
  integerOf,
  keyOf,
  optionsOf,
  singleOf,
  unknownValue,
  unset,
  type Handle,
  type Option,
  type Single,
  type UnknownValue,
  type Value,
} from "./values";

/** What other functions stored at the path of an unknown value. Without an answer, that value with its needs. */
export type SharedLookup = (value: UnknownValue, path: AccessPath) => Value;

/** Whether a value was stored in the cell, or in an object around it. */
function holdsStore(cell: Cell | undefined): boolean {
  return cell !== undefined && (cell.value !== undefined || holdsStore(cell.parent));
}

export class Heap {
  readonly control: Control;
  /** The whole objects that have been stored in. */
  readonly written: Set<Cell> = new Set();
  /** The members and globals among their parts, by name. */
  readonly storedFields: Map<string, Cell[]> = new Map();
  /** The handles that are filed in elements and members, which tell a loop that matters from one that does not. */
  readonly filedHandles: Handle[] = [];
  private readonly pointees: Map<string, Cell> = new Map();

  constructor(
    private readonly values: ValueMaker,
    private readonly lookUp: SharedLookup,
  ) {
    this.control = new Control(values, (cell) => cell.value ?? this.inherited(cell));
  }

  allocate(type: Type | undefined, initial: Value = unset): Cell {
    const birth = this.values.tick();
    const cell = new Cell({ origin: "local", key: `@${birth}` }, type);
    cell.birth = birth;
    cell.initial = initial;
    return cell;
  }

  /** For a variable that is first named inside a branch, but belongs to the whole function. */
  allocateBefore(type: Type | undefined): Cell {
    const cell = this.allocate(type);
    cell.birth = 0;
    return cell;
  }

  /** The object that was at that path before the run began. */
  existing(type: Type | undefined, contents: UnknownValue): Cell {
    const cell = new Cell(contents.path ?? { origin: "local", key: contents.key }, type);
    cell.initial = contents;
    return cell;
  }

  /** The location that another function took the address of. */
  at(path: AccessPath, type: Type | undefined, gap: Gap): Cell {
    const { parent, step, key } = path;
    if (parent && step?.kind === "element") return this.child(this.at(parent, undefined, gap), step, type);
    return remember(this.pointees, `&${key}`, () => this.existing(type, unknownValue(key, gap, [], path)));
  }

  field(object: Cell, name: string, type?: Type, owner: Type | undefined = object.type): Cell {
    return this.child(object, fieldStep(name, owner), type);
  }

  /** A library's own note on an object. `length` is the number of elements, which loops and spreads go by. */
  attribute(object: Cell, name: string, type?: Type): Cell {
    return this.child(object, { kind: "attribute", name }, type);
  }

  /** By index or by key. */
  element(container: Cell, key: Value | number, type?: Type): Cell {
    if (typeof key === "number") return this.child(container, { kind: "element", key: `${key}`, isExact: true }, type);
    const single = singleOf(key);
    // Which of several numbers in an array is meant hardly ever matters, and following each is slow.
    if (!single && bareOf(type)?.kind === "scalar") {
      return this.child(container, { kind: "element", key: keyOf(key), isExact: false }, type);
    }
    if (!single) {
      return this.oneOf(
        optionsOf(key).map(({ guard, value }) => ({ guard, value: this.element(container, value, type) })),
      );
    }
    const isExact = single.kind === "text" || single.kind === "symbol" || integerOf(single) !== undefined;
    const cell = this.child(container, { kind: "element", key: keyOf(single), isExact }, type);
    if (single.kind === "text") for (const one of [cell, ...this.locationsOf(cell)]) one.mapKey = single;
    return cell;
  }

  /** The elements that have been stored in, in the order in which they were first named. */
  elementsOf(container: Cell): Cell[] {
    return [...(container.children?.values() ?? [])].filter((child) => child.isElement && child.isWritten);
  }

  /** What a pointer points at. An unknown pointer has an object of its own, whose contents are unknown as it is. */
  pointee(pointer: Value, type?: Type): Cell {
    if (pointer.kind === "pointer") {
      pointer.cell.type ??= type;
      return pointer.cell;
    }
    const targets: Option<Cell>[] = [];
    for (const { guard, value } of optionsOf(pointer)) {
      if (value.kind === "pointer") targets.push({ guard, value: value.cell });
      else if (value.kind === "handle") targets.push({ guard, value: this.objectOfHandle(value) });
      else if (value.kind === "unknown") {
        const block = remember(this.pointees, value.key, () => this.existing(undefined, value));
        targets.push({ guard, value: this.child(block, firstElement, type) });
      }
    }
    for (const { value: cell } of targets) cell.type ??= type;
    if (targets.length > 0) return this.oneOf(targets);
    return this.allocate(type, this.values.unknown("what a pointer points at is not known", undefined));
  }

  /** A location that is one of these. */
  oneOf(cells: readonly Option<Cell>[]): Cell {
    const [first] = cells;
    if (first && cells.every(({ value }) => value === first.value)) return first.value;
    const cell = this.allocate(first?.value.type);
    cell.aliases = cells;
    return cell;
  }

  /** The locations that it may be on the current path. */
  locationsOf(cell: Cell): Cell[] {
    return cell.aliases ? this.aliasesOf(cell).flatMap(({ value }) => this.locationsOf(value)) : [cell];
  }

  load(cell: Cell): Value {
    if (cell.aliases) {
      return this.values.choose(this.aliasesOf(cell).map(({ guard, value }) => ({ guard, value: this.load(value) })));
    }
    if (cell.isElement && !cell.value && isReal(cell.type) && cell.whole.isWritten) return anyReal;
    const value = this.control.narrow(cell.value ?? this.inherited(cell));
    const { mapKey } = cell;
    if (!mapKey || !handlesIn(value).some(({ takesKey }) => takesKey)) return value;
    return this.values.map(value, (option) =>
      option.kind === "handle" && option.takesKey
        ? { ...option, key: `${option.key}:${mapKey.text}`, takesKey: false, foundUnder: mapKey }
        : option,
    );
  }

  store(cell: Cell, value: Value): void {
    if (cell.aliases) return this.inEach(cell, (alias) => this.store(alias, value));
    // Arrays of floating-point numbers are the bulk of all stores, and only their type and length matter.
    if (cell.isElement && isReal(cell.type) && handlesIn(value).length === 0) return this.markWritten(cell);
    if (cell.path.step?.kind === "element" && !cell.path.step.isExact) {
      const cause = this.values.unknown("an element with an unknown index is assigned", undefined, [value]);
      const isHandleOrNull = optionsOf(value).every((one) => one.value.kind === "handle" || one.value.kind === "null");
      for (const sibling of this.siblingsOf(cell)) {
        // A slot in a table of kernels holds what it did, or this.
        if (isHandleOrNull && sibling.value && !sibling.children)
          this.write(sibling, this.values.anyOf([sibling.value, value]));
        else if (sibling.value) this.forgetData(sibling, cause);
      }
    }
    for (const handle of handlesIn(value)) {
      if (handle.isData || cell.handles?.has(handle.key)) continue;
      if (cell.parent) this.filedHandles.push(handle);
      (cell.handles ??= new Map()).set(handle.key, handle);
    }
    this.write(cell, value);
  }

  /** Copies a value with all its parts. The copy lives on by itself. */
  copy(target: Cell, source: Cell, depth: number = 0): void {
    if (target === source) return;
    if (target.aliases) return this.inEach(target, (alias) => this.copy(alias, source, depth));
    const parts = new Map<string, Cell>();
    const addPartsOf = ({ children }: Cell): void =>
      children?.forEach((child, key) => child.isWritten && parts.set(key, child));
    addPartsOf(target);
    for (const location of this.locationsOf(source)) {
      addPartsOf(location);
      this.shadowsOf(location).forEach(addPartsOf);
    }
    // A part that only the target has is overwritten by what the source would give for it.
    for (const { path, type } of depth < precisionLimits.objectDepth.most ? parts.values() : []) {
      if (path.step) this.copy(this.child(target, path.step, type), this.child(source, path.step, type), depth + 1);
    }
    target.provenance = source.provenance;
    this.store(target, this.load(source));
  }

  swap(first: Cell, second: Cell): void {
    const kept = this.allocate(first.type);
    this.copy(kept, first);
    this.copy(first, second);
    this.copy(second, kept);
  }

  /** Replaces a value, and what all its parts hold, by one that has no parts of its own. */
  overwrite(cell: Cell, value: Value): void {
    if (cell.aliases) return this.inEach(cell, (alias) => this.overwrite(alias, value));
    if (!cell.children) return this.store(cell, value);
    this.copy(cell, this.allocate(cell.type, value));
  }

  /**
   * After code that was not followed, and that may write to the cell. Pointers and handles among its parts stay: to
   * replace one takes a call of the API or a store in that member, and those are traced by themselves.
   */
  forget(cell: Cell, cause: UnknownValue): void {
    for (const location of this.locationsOf(cell)) {
      // A name for a class or a module stays that, whatever its methods do.
      if (!location.type && optionsOf(this.load(location)).some(({ value }) => value.kind === "symbol")) continue;
      const { path, needs: before = [] } = this.baseOf(location) ?? {};
      // The calls that were skipped earlier may have set it too, and are best followed in the same round.
      const needs = [...new Set([...cause.needs, ...before.filter(({ kind }) => kind === "call")])].slice(
        0,
        precisionLimits.needs.most,
      );
      const key = `${cause.key}${location.path.key}`;
      this.write(location, { ...cause, key, path, needs, isForgotten: true });
      for (const child of location.children?.values() ?? []) this.forgetData(child, cause);
    }
  }

  /** A handle that is kept as a pointer, as in `Kernel *k = make("blur")`, is an object that holds itself. */
  private objectOfHandle(handle: Handle): Cell {
    return remember(this.pointees, handle.key, () => {
      const cell = this.allocateBefore(undefined);
      cell.initial = handle;
      return cell;
    });
  }

  private forgetData(cell: Cell, cause: UnknownValue): void {
    if (!cell.isWritten) return;
    const isKept = ({ value }: Option): boolean => ["handle", "pointer", "closure", "symbol"].includes(value.kind);
    const isExternal = cell.value?.kind === "unknown" && cell.value.path !== undefined && cell.children !== undefined;
    if (cell.value && !cell.isFinal && !isExternal && !optionsOf(cell.value).some(isKept)) {
      const needs = this.values.needsOf([cause, cell.value]);
      this.write(cell, { ...cause, key: `${cause.key}${cell.path.key}`, needs });
    }
    for (const child of cell.children?.values() ?? []) this.forgetData(child, cause);
  }

  private write(cell: Cell, value: Value): void {
    this.control.write(cell, value);
    this.markWritten(cell);
  }

  private markWritten(cell: Cell): void {
    for (let part: Cell | undefined = cell; part && !part.isWritten; part = part.parent) {
      part.isWritten = true;
      if (!part.parent) this.written.add(part);
      const { step } = part.path;
      if (step?.kind === "field" || step?.kind === "global") addTo(this.storedFields, holderName(step), part);
    }
  }

  private child(parent: Cell, step: Step, type: Type | undefined): Cell {
    if (parent.aliases) {
      // The objects may be of sibling classes, each of which stores its own values in an inherited member.
      const stepIn = (object: Cell): Step =>
        step.kind === "field" && step.owner === parent.type && object.type ? fieldStep(step.name, object.type) : step;
      const cell = this.oneOf(
        parent.aliases.map(({ guard, value }) => ({ guard, value: this.child(value, stepIn(value), type) })),
      );
      cell.type ??= type;
      return cell;
    }
    const key = stepKey(step);
    let cell = parent.children?.get(key);
    if (!cell) {
      cell = new Cell(extend(parent.path, step), type, parent);
      (parent.children ??= new Map<string, Cell>()).set(key, cell);
      if (step.kind === "element" && !step.isExact) (parent.vagueElements ??= []).push(cell);
    }
    cell.type ??= type;
    return cell;
  }

  private aliasesOf({ aliases = [] }: Cell): readonly Option<Cell>[] {
    const possible = aliases.filter(({ guard }) => areCompatible(this.control.assumptions, guard));
    return possible.length > 0 ? possible : aliases;
  }

  /** Changes just one of the locations that a cell may be. */
  private inEach(cell: Cell, change: (alias: Cell) => void): void {
    this.control.fork(this.aliasesOf(cell).map(({ guard, value }) => ({ guard, run: () => change(value) })));
  }

  /** The other elements that this one may be, because its index or theirs is not known. */
  private siblingsOf(cell: Cell): Cell[] {
    const { parent, path } = cell;
    if (!parent?.vagueElements || path.step?.kind !== "element") return [];
    return path.step.isExact
      ? parent.vagueElements.filter(({ isWritten }) => isWritten)
      : this.elementsOf(parent).filter((other) => other !== cell);
  }

  /** The other locations that this one may be, at any depth. */
  private shadowsOf(cell: Cell): Cell[] {
    const { parent, path, type } = cell;
    const { step } = path;
    if (!parent?.whole.isWritten || !step) return [];
    const outer = this.shadowsOf(parent);
    if (outer.length === 0) return this.siblingsOf(cell);
    const inOthers = outer.flatMap((other) => {
      const part = this.child(other, step, type);
      return [part, ...this.siblingsOf(part)];
    });
    return [...this.siblingsOf(cell), ...inOthers];
  }

  private inherited(cell: Cell): Value {
    const own = this.unstored(cell);
    // One that this run has not stored in can hold nothing but what the cell's own lookup has found.
    const shadows = this.shadowsOf(cell).filter(holdsStore);
    if (shadows.length === 0) return own;
    if (shadows.length > precisionLimits.vagueNumbers.most && bareOf(cell.type)?.kind === "scalar") {
      return this.values.unknown("an element with an unknown index is read", undefined);
    }
    const others = shadows.map((shadow) => this.control.narrow(shadow.value ?? this.unstored(shadow)));
    // The element may be none of those that were stored, and a number has no way to say so but this.
    const isData = ({ kind }: Single): boolean => kind === "number" || kind === "null";
    const rest = own.kind === "unset" && others.some((value) => optionsOf(value).some(({ value: one }) => isData(one)));
    const parts = [own, ...others].map((value) => ({ guard: always, value }));
    return this.values.choose(parts, rest ? { key: cell.path.key, needs: [] } : undefined);
  }

  private unstored(cell: Cell): Value {
    const base = this.baseOf(cell);
    if (!base) return cell.parent ? unset : cell.initial;
    return base.path ? this.lookUp(base, base.path) : base;
  }

  /** The unknown value that the cell's contents derive from, if they do. */
  private baseOf(cell: Cell): UnknownValue | undefined {
    const held = cell.value ?? (cell.parent ? undefined : cell.initial);
    if (held) {
      if (held.kind !== "choice") return held.kind === "unknown" ? held : undefined;
      const unknowns = optionsOf(held).flatMap(({ value }) => (value.kind === "unknown" ? value : []));
      return unknowns.find(({ path }) => !path) ?? unknowns[0];
    }
    const { step } = cell.path;
    const outer = cell.parent && this.baseOf(cell.parent);
    if (!outer || !step) return undefined;
    const { gap, needs } = outer;
    const key = this.values.key(outer.key + stepKey(step));
    return unknownValue(key, gap, needs, outer.path && extend(outer.path, step));
  }
}
