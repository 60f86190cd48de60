// What API models call to say what a call does. It keeps the events of one run; facts.ts puts all runs together.
import type { Argument, Elements, Transfer } from "../../model/bindings";
import type { CallSite, ProgramSource } from "../../model/host-facts";
import { type Quantity, constant, sizeOf, soleSizeIn, times } from "../../model/quantity";
import type { Place } from "../../base/source";
import type { Type } from "../../model/types";
import type { Call, Operand } from "./api";
import type { ByteEvent } from "./byte-order";
import type { Machine } from "./machine";
import { locate } from "./sites";
import { bareOf } from "./types";
import {
  type KernelValue,
  type Value,
  fromCaller,
  integerOf,
  joinAll,
  optionsOf,
  quantityOf,
  unknownValue,
} from "./values";

/** A `buffer` argument is given as a value, because its contents may be learnt later. */
export type Bound =
  | Exclude<Argument, { kind: "buffer" | "unknown" }>
  | { readonly kind: "unknown" }
  | { readonly kind: "buffer"; readonly handle: Value };

export interface BindRequest {
  readonly kernel: Value;
  readonly index: Operand | number | undefined;
  readonly argument: Bound;
  /** As written, for the place of a finding or fix. */
  readonly value?: Operand;
  /** Given outright. Without it, data has the size of its type. */
  readonly size?: Operand;
  readonly isConverted?: boolean;
}

export interface TransferRequest {
  readonly buffer: Value;
  readonly direction: Transfer["direction"];
  /** The host pointer, and what it points at. */
  readonly host?: Operand;
  readonly pointee?: Type;
  readonly count?: Quantity;
  /** It is all zeros, and so says nothing of the buffer's type. */
  readonly isBlank?: boolean;
  /** In bytes. */
  readonly size?: Operand;
}

interface KernelEvent {
  readonly site: CallSite;
  /** Empty if not traced. */
  readonly kernels: readonly KernelValue[];
  /** Events in one loop share a time, since either may follow the other. */
  readonly time: number;
}

export interface BindEvent extends KernelEvent {
  readonly invocation: Call;
  readonly index?: number;
  readonly size?: Quantity;
  readonly argument: Bound;
  readonly isDoubtful: boolean;
}

export interface LaunchEvent extends KernelEvent {
  readonly workItems?: Quantity;
  readonly bindsBefore: number;
}

const kernelFileName = /\.(?:cl|clh|ocl|opencl|clcpp)$/i;
const kernelCode = /\b(?:__)?kernel\s+(?:void|__attribute__)\b/;

export class Recorder {
  readonly kernels: KernelValue[] = [];
  readonly buffers: Map<string, { readonly place: Place; readonly bytes?: Quantity }> = new Map();
  readonly contents: [string, Elements][] = [];
  readonly bindings: BindEvent[] = [];
  readonly launches: LaunchEvent[] = [];
  readonly transfers: Transfer[] = [];
  readonly byteEvents: ByteEvent[] = [];
  /** Kernels that were handed to code that was not followed. */
  readonly escaped: Set<string> = new Set();
  /** Something that was needed came from the caller, or was made for it. */
  needsCallers: boolean = false;
  /** Of the function under analysis. */
  hasParameters: boolean = false;
  /** The order of events is not to be trusted, as after a label. */
  isOutOfOrder: boolean = false;
  /** Names in code that could not be read. If one holds a kernel, it may be bound there. */
  readonly unreadNames: Set<string> = new Set();
  /** Above zero while code is run only to see what it changes. */
  muted: number = 0;
  /** Above zero in a branch that was entered without knowing that it is the one that the values choose. */
  doubts: number = 0;
  /** Counts all that is told here, muted or not. Code that adds nothing to it need not be run again. */
  events: number = 0;
  private loops: number = 0;
  private time: number = 0;
  private readonly recentSources: Map<Place, ProgramSource> = new Map();
  private areSourcesUsed: boolean = false;

  constructor(private readonly machine: Machine) {}

  /** Reading files is not followed, so a program is taken to be made of the sources that were last named. */
  noteText({ text, place }: Extract<Value, { kind: "text" }>): void {
    this.machine.spend(text.length >> 10);
    const fileName = text.length < 300 && kernelFileName.test(text) ? text : undefined;
    if (fileName === undefined && !kernelCode.test(text)) return;
    if (this.areSourcesUsed) this.recentSources.clear();
    this.areSourcesUsed = false;
    if (!this.recentSources.has(place)) this.recentSources.set(place, { fileName, place });
  }

  program(): Value {
    this.areSourcesUsed = true;
    this.machine.spendOn(this.recentSources.size);
    return { kind: "program", sources: [...this.recentSources.values()] };
  }

  /** `name` is a text value. */
  kernel(call: Pick<Call, "place">, program: Value | undefined, name: Value | undefined): Value {
    if (program && this.machine.frame.depth === 0) this.untraced(program);
    const sources = program?.kind === "program" ? program.sources : [];
    const kernels = optionsOf(name ?? unknownValue()).map((option): Value => {
      if (option.kind !== "text") return this.untraced(option);
      const key = `${this.machine.keyAt(call.place)}:${option.text}`;
      const kernel: KernelValue = { kind: "kernel", key, name: option.text, namePlace: option.place, sources };
      this.events++;
      this.kernels.push(kernel);
      return kernel;
    });
    return joinAll(kernels);
  }

  buffer(call: Pick<Call, "place">, bytes?: Quantity): Value {
    const key = this.machine.keyAt(call.place);
    if (!this.isMuted()) this.buffers.set(key, { place: call.place, bytes });
    this.leanOn(bytes);
    return { kind: "buffer", key };
  }

  /** Says what a buffer holds. */
  fill(buffer: Value, elements: Elements): void {
    if (this.isMuted() || !bareOf(elements.type)) return;
    this.leanOn(elements.count);
    const options = optionsOf(buffer);
    for (const option of options) {
      if (option.kind !== "buffer") this.untraced(option);
      // What goes into one of several buffers says nothing of any one of them, unless they are made together.
      else if (options.length <= 2) this.contents.push([option.key, elements]);
    }
  }

  transfer(call: Call, request: TransferRequest): void {
    if (this.isMuted()) return;
    const { buffer, direction, host, pointee, count, size } = request;
    const { site } = locate(call, { value: host ?? size, size }, "other");
    const bytes = quantityOf(size?.value);
    if (this.doubts === 0)
      this.transfers.push({ site: host ? site : { ...site, value: undefined }, direction, pointee, bytes });
    if (host && !bareOf(pointee)) this.untraced(host.value);
    if (!pointee || request.isBlank || direction === "allocation" || this.doubts > 0) return;
    const type = wholeElement(pointee, bytes);
    const place = site.value ?? site.place;
    this.fill(buffer, { type, count: type === pointee ? count : undefined, evidence: direction, place });
  }

  bind(call: Call, request: BindRequest): void {
    if (this.isMuted()) return;
    const { argument, value } = request;
    const indexOperand = typeof request.index === "number" ? undefined : request.index;
    const { site: written, invocation } = locate(call, { value, size: request.size, index: indexOperand }, "binding");
    const site = request.isConverted ? { ...written, isConverted: true } : written;
    const index = typeof request.index === "number" ? request.index : integerOf(indexOperand?.value);
    const isSized = argument.kind === "data" && (argument.type.kind !== "array" || argument.type.length !== undefined);
    const implied = isSized ? sizeOf(argument.type) : undefined;
    const size = request.size ? quantityOf(request.size.value) : implied;
    if (indexOperand && index === undefined) this.untraced(indexOperand.value);
    if (argument.kind === "buffer") this.untraced(argument.handle);
    if (argument.kind === "unknown" && value) this.untraced(value.value);
    const isDoubtful = this.doubts > 0;
    this.bindings.push({ ...this.eventOn(request.kernel, site), invocation, index, size, argument, isDoubtful });
  }

  /** `extents` are the global size in each dimension. `handle` is the kernel as written. */
  launch(call: Call, kernel: Value, extents?: readonly Value[], handle?: Operand): void {
    if (this.isMuted()) return;
    if (call.isOpenEnded || this.doubts > 0) this.escape(kernel);
    const { site } = locate(call, { value: handle }, "other");
    const workItems = extents?.map(quantityOf).reduce((a, b) => a && b && times(a, b), constant(1));
    this.launches.push({ ...this.eventOn(kernel, site), workItems, bindsBefore: this.bindings.length });
  }

  escape(value: Value): void {
    for (const option of optionsOf(value)) {
      if (option.kind === "kernel") this.escaped.add(option.key);
      else if (option.kind === "custom" && option.inner) this.escape(option.inner);
    }
  }

  private isMuted(): boolean {
    this.events++;
    return this.muted > 0;
  }

  private eventOn(kernel: Value, site: CallSite): KernelEvent {
    const options = optionsOf(kernel);
    const kernels = options.filter((option) => option.kind === "kernel");
    if (kernels.length === 0) this.untraced(kernel);
    // A method that sees the kernels of all objects of its class sees one when it is called on one.
    if (kernels.length > 1 && this.hasParameters && this.machine.frame.depth < 3) this.needsCallers = true;
    if (this.loops === 0) this.time++;
    return { site, kernels: kernels.length === options.length ? kernels : [], time: this.time };
  }

  /** Events from here to `leaveLoop` happen in any order. */
  enterLoop(): void {
    if (this.loops++ === 0) this.time++;
  }

  leaveLoop(): void {
    this.loops--;
  }

  /** Asks for the code that may tell what a value is. */
  untraced(value: Value): Value {
    if (value.kind === "unknown") {
      for (const holder of value.holders ?? []) this.machine.memory.wanted.add(holder);
      if (value.key.startsWith(fromCaller)) this.needsCallers = true;
    }
    return unknownValue();
  }

  /** A count that the caller gives may have been multiplied by three there. Only a direct caller is worth asking. */
  private leanOn(quantity: Quantity | undefined): void {
    if (this.machine.frame.depth > 0) return;
    if (quantity?.symbols.some((name) => name.startsWith(fromCaller) && !name.includes("."))) this.needsCallers = true;
  }
}

/** `&points[0].x` with `n * sizeof(Point)` moves points. */
function wholeElement(pointee: Type, bytes: Quantity | undefined): Type {
  const named = soleSizeIn(bytes);
  const bare = bareOf(named);
  const isAggregate = bare?.kind === "record" || (bare?.kind === "library" && bare.role === "numbers");
  return named && isAggregate && bareOf(pointee)?.kind === "scalar" ? named : pointee;
}
