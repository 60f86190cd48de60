// Builders. A builder is a handle, whose settings are on the heap under its key, so it does not matter how it is borrowed
// or moved. They last for one run: a builder that another function made is not known.
import { remember } from "../../base/collections";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { type Handle, nullValue, optionsOf, singleOf, type Value } from "../../trace/values";
import type { Model } from "../rust-std/model";

export const builderSort: string = "builder";

/** A path that leaves one of these alone must be seen to. */
const settings = [
  "flags",
  "length",
  "offset",
  "host",
  "global",
  "local",
  "program",
  "name",
  "kernel",
  "count",
  "memory",
  "direction",
  "order",
  "channels",
  "shape",
] as const;

export type Setting = (typeof settings)[number];

const madeIn: WeakMap<Interpreter, Set<string>> = new WeakMap();

export class Builder {
  /** Undefined unless this run made it. */
  readonly state: Cell | undefined;

  constructor(
    readonly interpreter: Interpreter,
    readonly handle: Value,
  ) {
    const isOwn = optionsOf(handle).every(
      ({ value }) => value.kind === "handle" && madeIn.get(interpreter)?.has(value.key),
    );
    this.state = isOwn ? interpreter.heap.pointee(handle) : undefined;
  }

  /** With `isTracked`, the functions that are given it are followed. */
  static make(
    interpreter: Interpreter,
    { place, time }: Call,
    given: Partial<Record<Setting, Operand>> = {},
    isTracked?: boolean,
  ): Handle {
    const handle: Handle = {
      kind: "handle",
      sort: builderSort,
      key: `${interpreter.keyAt(place)} at ${time}`,
      isTracked,
    };
    remember(madeIn, interpreter, () => new Set<string>()).add(handle.key);
    const builder = new Builder(interpreter, handle);
    for (const name of settings) builder.set(name, given[name]);
    return handle;
  }

  set(name: Setting, operand: Operand | undefined): void {
    const { heap } = this.interpreter;
    // An operand is kept whole, with its place and its origin.
    const kept: Value = operand?.place
      ? {
          kind: "handle",
          sort: "setting",
          key: `${name} ${heap.allocate(undefined).birth}`,
          data: operand,
          isData: true,
        }
      : (operand?.value ?? nullValue);
    if (this.state) heap.store(heap.attribute(this.state, name), kept);
  }

  /** Undefined if it was never set. */
  get(name: Setting): Operand | undefined {
    const { interpreter, state } = this;
    if (!state)
      return {
        value: interpreter.unknown("a builder was made in code that is not followed", undefined, [this.handle]),
      };
    const kept = interpreter.heap.load(interpreter.heap.attribute(state, name));
    const operandIn = (value: Value): Operand =>
      value.kind === "handle" && value.sort === "setting" ? (value.data as Operand) : { value };
    const single = singleOf(kept);
    if (single) return single.kind === "null" ? undefined : operandIn(single);
    return { value: interpreter.map(kept, (option) => operandIn(option).value) };
  }
}

/** A method that keeps its argument. */
export function setter(name: Setting): Model {
  return ([builder, given], _, interpreter) => new Builder(interpreter, builder.value).set(name, given);
}

export const newBuilder: Model = (_, call, interpreter) => Builder.make(interpreter, call);
