// The globals of one run. A constant has its initialiser's value; any other starts as whatever other functions store.
import { shortHash } from "../base/short-hash";
import type { Global } from "../model/ir";
import type { Callable } from "../model/program";
import type { Cell } from "./cell";
import { evaluate } from "./expressions";
import { Frame } from "./frame";
import type { Machine } from "./machine";
import { globalPath } from "./paths";
import { optionsOf, unknownValue } from "./values";

export class Globals {
  /** The calls that were not followed. One that names a global may have changed it. */
  readonly skippedCalls: Callable[] = [];
  private readonly cells: Map<string, Cell> = new Map();
  /** For each global that the run has used, how many of those calls had happened by then. */
  private readonly checkedUpTo: Map<Cell, number> = new Map();
  /** The globals whose values come from their initialisers alone. */
  readonly constants: Set<Cell> = new Set();

  constructor(private readonly machine: Machine) {}

  cellOf(global: Global): Cell {
    const cell = this.cells.get(global.id) ?? this.make(global);
    const since = this.checkedUpTo.get(cell) ?? 0;
    this.checkedUpTo.set(cell, this.skippedCalls.length);
    if (this.constants.has(cell)) this.showText(cell);
    else if (cell.isWritten) this.forgetIfChanged(cell, global, this.skippedCalls.slice(since));
    return cell;
  }

  private make(global: Global): Cell {
    const { heap, program } = this.machine;
    const gap = {
      cause: "untraced-call",
      reason: `the value of \`${global.name}\` is not known`,
      place: global.place,
    } as const;
    const path = globalPath(global);
    const cell = heap.existing(global.type, unknownValue(path.key, gap, [], path));
    this.cells.set(global.id, cell);
    const constant = program.constantOf(global);
    if (!constant) return cell;
    this.constants.add(cell);
    const frame = new Frame(constant.from, undefined, shortHash(constant.from.id), undefined);
    // It was set before the run began, so the branch that happens to use it first must not undo that.
    heap.control.permanently(() =>
      this.machine.inFrame(frame, () => this.machine.assign(cell, evaluate(this.machine, constant.value))),
    );
    return cell;
  }

  private showText(cell: Cell): void {
    for (const { value } of cell.value ? optionsOf(cell.value) : []) {
      if (value.kind === "text") for (const library of this.machine.libraries) library.sawText?.(value, this.machine);
    }
  }

  private forgetIfChanged(cell: Cell, { name }: Global, calls: readonly Callable[]): void {
    const { heap, program, values } = this.machine;
    const writers = [...new Set(calls)].filter((callable) => program.mentions(callable, name));
    const [first] = writers;
    if (!first) return;
    const gap = {
      cause: "untraced-call",
      reason: `\`${first.name}\` may change \`${name}\``,
      place: first.place,
    } as const;
    heap.forget(
      cell,
      values.fromGap(
        gap,
        writers.map((callable) => ({ kind: "call", callable })),
      ),
    );
  }
}
