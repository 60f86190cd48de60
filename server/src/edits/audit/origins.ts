// Where the memory behind a pointer to the struct comes from. Untyped memory may become the struct only if it is new or
// mapped from OpenCL, and sized by `sizeof`: any other holds bytes in the old layout.
import type { Place } from "../../base/source";
import { pointeeOf } from "../../languages/c/body/members";
import type { CallExpression, ConstructExpression, Expression } from "../../model/syntax";
import { isCpp, type RecordType, type Type } from "../../model/types";
import { walk, withoutParentheses } from "../../model/walk";
import { calleesOf, nameOf } from "./callees";
import { checkSizesGiven, feed } from "./calls";
import type { Allocator } from "./dependence";
import { checkBuffers } from "./buffers";
import type { Flow } from "./flow";
import { plainName } from "./libraries";
import { hasSize, isMapping } from "./opencl";
import { storageOf } from "./values";
import { tokensIn } from "../editing/written";

interface Misfit {
  readonly reason: string;
  readonly place: Place;
}

/** `malloc`, or which argument is the alignment. */
const allocators: ReadonlyMap<string, "malloc" | number> = new Map<string, "malloc" | number>([
  ...["malloc", "calloc", "realloc", "reallocarray", "alloca", "_alloca"].map((name) => [name, "malloc"] as const),
  ["aligned_alloc", 0],
  ["memalign", 0],
  ["_aligned_malloc", 1],
  ["_mm_malloc", 1],
]);

export function allocatorOf(name: string): "malloc" | number | undefined {
  return allocators.get(name);
}

export function noteAllocation(flow: Flow, type: Type, allocator: Allocator, by: string, place: Place): void {
  const record = flow.subject.isIn(type) ? flow.subject.holderIn(type) : undefined;
  if (record) flow.note({ on: "alignment", record, allocator, reason: `\`${by}\` allocates it`, place });
}

export function noteNew(flow: Flow, { form, type, place }: ConstructExpression): void {
  const made = form === "value" ? undefined : pointeeOf(type);
  if (!made || !flow.subject.isIn(made)) return;
  flow.isInBulk ||= form === "new-array" && flow.subject.is(made);
  const [keyword, next] = tokensIn(place).filter(({ text }) => text !== "::");
  const isPlaced =
    keyword?.text === "new" && next?.text === "(" && !tokensIn(place).some(({ text }) => text === "nothrow");
  if (isPlaced) flow.depend("bytes", `${flow.subject.name} is made in memory that was set aside elsewhere`, place);
  else noteAllocation(flow, made, "new", "new", place);
}

/** The expression is converted to the type. `misfit` says what is wrong if it turns out to be other bytes. */
export function checkOrigin(flow: Flow, node: Expression, type: Type, misfit?: Misfit): void {
  const { subject } = flow;
  const bare = subject.bare(type);
  const parent = flow.parentOf(node);
  const isCast = parent?.kind === "cast";
  // A cast to a reference has the type of the struct itself.
  const isToReference = isCast && tokensIn(parent.typePlace).some(({ text }) => text === "&");
  const held = bare.kind === "pointer" ? bare.to : isToReference ? bare : undefined;
  const holder = held && subject.isIn(held) ? subject.holderIn(held) : undefined;
  // Only C converts pointers without a cast.
  if (!holder || (!isCast && !misfit && isCpp(flow.routineOf(node).unit))) return;
  const reason = `bytes of another type are read as \`${holder.name}\``;
  flow.later("settle", () => trace(flow, node, holder, misfit ?? { reason, place: node.place }));
}

function trace(flow: Flow, expression: Expression, holder: RecordType, misfit: Misfit): void {
  const { subject } = flow;
  const node = withoutParentheses(expression);
  if (!flow.isFirst(node, `origin ${holder.name}`)) return;
  const next = (part: Expression): void => flow.later("settle", () => trace(flow, part, holder, misfit));
  const isRelated = (other: RecordType | undefined): boolean =>
    other !== undefined && (subject.isSameOrDerived(other, holder) || subject.isSameOrDerived(holder, other));
  const isKnown = (): boolean =>
    flow
      .valuesAt(node)
      .some((value) =>
        value.kind === "object"
          ? isRelated(subject.holderIn(value.type))
          : value.kind === "bytes" && isRelated(value.holder),
      );
  const fail = (): void =>
    flow.later("check", () => {
      if (!isKnown() && subject.isPlainData(holder)) flow.depend("bytes", misfit.reason, misfit.place);
    });
  const pointee = pointeeOf(node.type);
  const base = pointee && subject.bare(pointee);
  if (isKnown() || node.kind === "literal" || (base?.kind === "record" && isRelated(base))) return;
  if (node.kind === "cast") return next(node.operand);
  if (node.kind === "assign") return next(node.value);
  if (node.kind === "conditional") return [node.whenTrue, node.whenFalse].forEach(next);
  if (node.kind === "call") return traceCall(flow, node, holder, next) ? undefined : fail();
  const storage = storageOf(node);
  const routine = flow.routineOf(node);
  const isParameter = routine.parameters.some((parameter) => parameter === storage?.key);
  const stores = storage && !isParameter && subject.bare(storage.type).kind === "pointer" ? flow.storesTo(storage) : [];
  if (!storage || stores.length === 0) return fail();
  stores.forEach(next);
  // Whatever else is done through the untyped pointer is done to the struct.
  flow.keep(storage, { kind: "bytes", holder }, routine);
}

function traceCall(flow: Flow, call: CallExpression, holder: RecordType, next: (result: Expression) => void): boolean {
  const name = plainName(call);
  const allocator = allocatorOf(name);
  if (allocator !== undefined || isMapping(flow, call)) {
    const alignment = typeof allocator === "number" ? (flow.constantOf(call.args[allocator]?.value) ?? 1) : undefined;
    if (allocator !== undefined) noteAllocation(flow, holder, alignment ? { alignment } : "malloc", name, call.place);
    flow.later("check", () => {
      checkBuffers(flow, call);
      if (hasSize(flow, call)) return;
      flow.depend(
        "size",
        `the size that \`${nameOf(call)}\` is given is not taken from \`${holder.name}\``,
        call.place,
      );
    });
    return true;
  }
  const callees = calleesOf(flow, call).filter(({ isDefined }) => isDefined);
  for (const callee of callees) {
    flow.add(callee.routine);
    feed(flow, callee, call, "bytes");
    flow.later("check", () => checkSizesGiven(flow, call, callee));
    for (const root of callee.lambda ? [callee.lambda.body] : callee.routine.roots) {
      walk(root, (node) => {
        if (node.kind === "jump" && node.value) next(node.value);
        return node.kind !== "lambda";
      });
    }
  }
  return callees.length > 0;
}
