// Leaves out the branches and loops of a very long function that have nothing to do with OpenCL. What one of them may
// set becomes unknown, with a need that has it run after all, so this saves work and loses no call.
import { anchorKey } from "../base/anchors";
import { precisionLimits } from "../base/limits/tracing";
import type * as Ir from "../model/ir";
import type { Machine } from "./machine";
import { summaryOf } from "./summaries";
import { bareOf } from "./types";

const compound: ReadonlySet<Ir.Statement["kind"]> = new Set(["if", "loop", "each", "switch"]);

/** An object may hold a kernel, and reach the API through an operator or a constructor, which no name shows. */
function mayHoldHandle({ frame }: Machine, local: Ir.Local): boolean {
  const kind = bareOf(local.type)?.kind;
  return kind === undefined || kind === "record" || frame.variable(local)?.cell.handles !== undefined;
}

/**
 * A jump out of a branch ends or skips a pass of an unrolled loop, and an inlined function's return gives its result. The
 * root's own return counts where it is a plain guard. With a call, it is the handling of an error.
 */
function steersOthers({ frame }: Machine, statement: Ir.Statement): boolean {
  const { jumps, called } = summaryOf(statement);
  const leavesPass =
    statement.kind === "if"
      ? jumps.has("break") || jumps.has("continue")
      : statement.kind === "switch" && jumps.has("continue");
  const returns = jumps.has("return") && (frame.call !== undefined || called.length === 0);
  return (leavesPass && frame.isUnrolling) || jumps.has("label") || returns;
}

function matters(machine: Machine, statement: Ir.Statement): boolean {
  const { guidance, heap, libraries } = machine;
  const { called, locals, members, changedNames } = summaryOf(statement);
  const isOfApi = (name: string): boolean =>
    name === "" ||
    guidance.leadsToApi(name) ||
    guidance.followedNames.has(name) ||
    libraries.some(({ keyFunctions }) => keyFunctions?.test(name));
  return (
    steersOthers(machine, statement) ||
    guidance.hasOperatorWrapper ||
    machine.requests.kept.has(anchorKey(statement.place)) ||
    called.some(isOfApi) ||
    changedNames.some((name) => guidance.soughtNames.has(name)) ||
    locals.some((local) => mayHoldHandle(machine, local)) ||
    members.some((name) =>
      heap.storedFields.get(name)?.some(({ handles }) => handles && [...handles.values()].some((one) => one.isTracked)),
    )
  );
}

/** Whether it was left out. */
export function leaveOut(machine: Machine, statement: Ir.Statement): boolean {
  const { frame, heap, values } = machine;
  const body = frame.procedure?.body.place;
  if (!compound.has(statement.kind) || !body || body.end - body.start <= precisionLimits.wholeLength.most) return false;
  if (matters(machine, statement)) return false;
  const { called, changedLocals, changedNames } = summaryOf(statement);
  const cause = values.fromGap(
    { cause: "untraced-call", reason: "a value is set in a part of a long function", place: statement.place },
    [{ kind: "statement", statement }],
  );
  for (const local of changedLocals) {
    const cell = frame.variable(local)?.cell;
    if (cell) heap.forget(cell, cause);
  }
  for (const name of changedNames) for (const cell of heap.storedFields.get(name) ?? []) heap.forget(cell, cause);
  for (const name of [...called, ...changedNames]) machine.skipped.add(name);
  return true;
}
