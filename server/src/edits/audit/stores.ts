// What happens when a value initialises something or is assigned to it.
import type { Expression } from "../../model/syntax";
import { type Type, withoutAliases } from "../../model/types";
import type { Flow } from "./flow";
import type { Routine } from "./routine";
import { type Storage, storageOf, type Value } from "./values";

/** The names under which containers export the types of their elements. */
const containerMember = /::\s*(?:(?:const_)?(?:reverse_)?iterator|value_type|(?:const_)?reference)\W*$/;

export function isContainerMember(spelling: string): boolean {
  return containerMember.test(spelling);
}

/** Whether the declaration takes its type from its value. Each part of a pack does. */
export function isDeduced({ type, spelling }: Pick<Storage, "type" | "spelling">): boolean {
  let bare = withoutAliases(type);
  while (bare.kind === "pointer") bare = withoutAliases(bare.to);
  return (bare.kind === "opaque" && bare.name === "auto") || isContainerMember(spelling) || spelling.endsWith("...");
}

/** `routine` is the one that declares the storage. */
export function store(
  flow: Flow,
  node: Expression,
  value: Value,
  type: Type | undefined,
  storage: Storage | undefined,
  routine: Routine,
): void {
  const kept = storage && isDeduced(storage) ? value : converted(flow, value, type);
  if (kept === "used") return;
  if (kept && storage) return flow.keep(storage, kept, routine);
  flow.lose(
    value,
    storage ? `is converted to \`${storage.spelling}\`` : "is stored where it cannot be followed",
    node.place,
  );
}

/** What the value is as that type: `used` if there is no more to follow, and undefined if that is not known. */
export function converted(flow: Flow, value: Value, type: Type | undefined): Value | "used" | undefined {
  const { subject } = flow;
  const to = type && subject.bare(type);
  if (!to) return undefined;
  if (to.kind === "scalar" && to.name === "bool") return "used";
  if (value.kind === "size") return to.kind === "scalar" ? value : undefined;
  if (value.kind === "member") return to.kind === "pointer" || to.kind === "array" ? value : undefined;

  const from = value.kind === "bytes" ? value.holder : subject.holderIn(value.type);
  const named = to.kind === "pointer" ? subject.bare(to.to) : to;
  // What has a type that leads to the struct is followed for that reason.
  const other = subject.holderIn(to) ?? (named.kind === "record" ? named : undefined);
  if (!from) return undefined;
  if (other && subject.isSameOrDerived(from, other) && (value.kind === "object" || to.kind === "pointer"))
    return "used";
  if (to.kind !== "pointer") return value.kind === "object" && subject.holderIn(to) ? "used" : undefined;
  return subject.holderIn(to) ? undefined : { kind: "bytes", holder: from };
}

export function assign(flow: Flow, node: Expression, value: Value, target: Expression): void {
  const storage = storageOf(target);
  store(flow, node, value, storage?.type ?? flow.typeOf(target), storage, flow.routineOf(node));
}
