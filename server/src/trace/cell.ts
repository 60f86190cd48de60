// One location on the interpreter's heap.
import type { Type } from "../model/types";
import type { Provenance } from "./library";
import type { AccessPath } from "./paths";
import { unset, type Handle, type Option, type TextValue, type Value } from "./values";

/**
 * A location: a variable, an allocation, or a member, element or attribute of one. Its parts are made when they are first
 * named. Read and write it through the `Heap`, which knows what a part holds that was never stored.
 */
export class Cell {
  value: Value | undefined = undefined;
  children: Map<string, Cell> | undefined = undefined;
  /** Those of its children that are elements of unknown index. */
  vagueElements: Cell[] | undefined = undefined;
  /** How often the run's function had returned when it got its value. */
  exitsBefore: number = 0;
  /** It or one of its parts has been stored in, on some path. */
  isWritten: boolean = false;
  /** Once it has a value, no call changes that. */
  isFinal: boolean = false;
  /** Every handle that it has held, since a function that is called in between may see any. */
  handles: Map<string, Handle> | undefined = undefined;
  /** The argument that its value came from. */
  provenance: Provenance | undefined = undefined;
  /** The string that selects it, or the object around it, in a map. */
  mapKey: TextValue | undefined = undefined;
  /** It is no location of its own, but one of these. */
  aliases: readonly Option<Cell>[] | undefined = undefined;
  /** Of a whole object: what it held before anything was stored. */
  initial: Value = unset;
  /** Of a whole object: when it was made. One that is older than the run has 0. */
  birth: number = 0;
  /** It is the object of the method that the run started from. */
  isRootSelf: boolean = false;
  /** Its type is its class, and no subclass. That holds anyway for an object that the run made. */
  isExactClass: boolean = false;
  readonly whole: Cell;

  constructor(
    readonly path: AccessPath,
    /** As declared or allocated. Untyped memory takes the type of the first pointer to it. */
    public type: Type | undefined,
    readonly parent?: Cell,
  ) {
    this.whole = parent?.whole ?? this;
    this.mapKey = parent?.mapKey;
  }

  get isElement(): boolean {
    return this.parent !== undefined && this.path.step?.kind === "element";
  }
}
