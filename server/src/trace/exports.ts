// What a run leaves behind for other functions: each value that it stored in a global or a member, under its access
// path. Exports are plain data, so the run's heap can go.
import { Budget } from "../base/budget";
import { distinctBy, remember } from "../base/collections";
import { precisionLimits } from "../base/limits/tracing";
import { describeType } from "../model/describe";
import type { Closure, Local } from "../model/ir";
import type { Callable } from "../model/program";
import type { Type } from "../model/types";
import type { Cell } from "./cell";
import type { Frame } from "./frame";
import type { Heap } from "./heap";
import { extend, firstElement, segmentKey, segmentsOf, type AccessPath, type Segment } from "./paths";
import { summaryOf } from "./summaries";
import { integerOf, keyOf, optionsOf, singleOf, type Single } from "./values";

/** A pointer. With an `alias` it leads to an object that others know by that path. */
export interface Reference {
  readonly kind: "reference";
  readonly type?: Type;
  readonly alias?: AccessPath;
  /** The same run made the object. */
  readonly isNew: boolean;
}

/** A closure that calls an API. Of what it has captured, only handles and integers go with it. */
export interface ExportedClosure {
  readonly kind: "function";
  readonly closure: Closure;
  readonly callable: Callable;
  readonly captured: readonly { readonly local: Local; readonly type?: Type; readonly value: Single }[];
}

export type ExportedValue = ExportedClosure | Exclude<Single, { kind: "pointer" | "closure" | "method" }> | Reference;

export interface Export {
  /** Innermost first, and never empty. */
  readonly segments: readonly Segment[];
  readonly origin: AccessPath["origin"];
  readonly value: ExportedValue;
  /** It is a handle that the location held for a while, and no longer holds at the end. */
  readonly isOverwritten?: boolean;
}

function hasHolder(path: AccessPath | undefined): boolean {
  return (
    path?.step !== undefined && (path.step.kind === "field" || path.step.kind === "global" || hasHolder(path.parent))
  );
}

function holdsTracked({ children }: Cell): boolean {
  return [...(children?.values() ?? [])].some(({ handles }) =>
    [...(handles?.values() ?? [])].some((one) => one.isTracked),
  );
}

function exportKey(one: Export): unknown {
  const { value, segments, origin, isOverwritten } = one;
  if (origin !== "local" || value.kind === "function" || value.kind === "reference") return one;
  const owners = segments.map(({ holder }) =>
    holder.kind === "field" && holder.owner ? describeType(holder.owner) : "",
  );
  return `${segments.map(segmentKey).join()} ${owners.join()} ${keyOf(value)}${value.kind === "handle" ? value.variant : ""} ${isOverwritten}`;
}

function capturedBy({ procedure }: Closure, frame: Frame): ExportedClosure["captured"] {
  const { locals, assigned } = summaryOf(procedure.body);
  return locals
    .filter((local) => !assigned.includes(local))
    .flatMap((local) => {
      const { cell, type } = frame.variable(local) ?? {};
      const value = singleOf(cell?.value);
      return value && (value.kind === "handle" || integerOf(value) !== undefined) ? { local, type, value } : [];
    });
}

export function exportsOf(heap: Heap, constants: ReadonlySet<Cell>, activeClosures: ReadonlySet<Closure>): Export[] {
  const exports: Export[] = [];
  const visited = new Set<string>();
  const vagueElements = new Map<string, Budget>();

  function follow(target: Cell, path: AccessPath, depth: number): void {
    const block = target.isElement ? target.parent : undefined;
    const [innermost] = segmentsOf(path);
    // An object is listed once under each holder that points at it, however many ways lead there from one origin.
    const key = `${path.origin} ${target.path.key} ${innermost?.holder.kind === "field" ? path.key.slice(path.key.lastIndexOf(`.${innermost.holder.name}`)) : path.key}`;
    if (visited.has(key)) return;
    visited.add(key);
    const isFirst = target.path.step?.kind === "element" && target.path.step.key === "0";
    if (block && isFirst) for (const child of block.children?.values() ?? []) visitChild(child, path, depth);
    else visit(target, extend(path, firstElement), depth);
  }

  function visitChild(child: Cell, path: AccessPath, depth: number): void {
    const { step } = child.path;
    if (!child.isWritten || !step) return;
    // A list that grows in loops has an element under each name that its length had. The first few tell what it holds.
    const isVague = step.kind === "element" && !step.isExact && !child.handles && !holdsTracked(child);
    if (isVague && !remember(vagueElements, path.key, () => new Budget(precisionLimits.vagueElements)).spend()) return;
    visit(child, extend(path, step), depth + 1);
  }

  function visit(cell: Cell, path: AccessPath, depth: number): void {
    if (depth > precisionLimits.objectDepth.most) return;
    const stored = cell.value ? optionsOf(cell.value).map(({ value }) => value) : [];
    const segments = cell.value || cell.handles ? segmentsOf(path) : [];
    const overwritten = cell.handles
      ? [...cell.handles.values()].filter(({ key }) => !stored.some((one) => one.kind === "handle" && one.key === key))
      : [];
    if (segments.length > 0)
      for (const value of overwritten) exports.push({ segments, origin: path.origin, value, isOverwritten: true });
    const isUnchanged = (value: Single): boolean =>
      value.kind === "unknown" && value.path?.key === cell.path.key && !value.isForgotten;
    // What a loop leaves where it keeps kernels is one of those.
    const isTold = (value: Single): boolean =>
      value.kind === "unknown" && value.isWidened === true && cell.handles !== undefined;
    // Where paths met, it got what others store there. To hand that back would keep it after they have learnt better.
    const isOthers = (value: Single): boolean =>
      value.kind === "handle" && !value.isData && !cell.handles?.has(value.key);
    const values =
      segments.length > 0 ? stored.filter((value) => !isUnchanged(value) && !isTold(value) && !isOthers(value)) : [];
    for (const value of values) {
      if (value.kind === "closure" && activeClosures.has(value.closure)) {
        const { closure, frame } = value;
        exports.push({
          segments,
          origin: path.origin,
          value: { kind: "function", closure, callable: frame.callable, captured: capturedBy(closure, frame) },
        });
      }
      if (value.kind === "unset" || value.kind === "closure" || value.kind === "method") continue;
      if (value.kind !== "pointer") {
        exports.push({ segments, origin: path.origin, value });
        continue;
      }
      for (const target of heap.locationsOf(value.cell)) {
        const alias = target.path.origin !== "local" && hasHolder(target.path) ? target.path : undefined;
        exports.push({
          segments,
          origin: path.origin,
          value: { kind: "reference", type: target.type, alias, isNew: target.whole.birth > 0 },
        });
        if (target.whole.birth > 0) follow(target, path, depth);
      }
    }
    for (const child of cell.children?.values() ?? []) visitChild(child, path, depth);
  }

  for (const whole of heap.written) if (!constants.has(whole)) visit(whole, whole.path, 0);
  // Each call of a function leaves objects of its own, which no reader can tell apart.
  return distinctBy(exports, exportKey);
}
