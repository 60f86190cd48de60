// What the rules on a program's buffers share.
import { type Place, textAt } from "../base/source";
import type { KernelDefinition } from "../model/bindings";
import type { CallSite, KernelHandle } from "../model/host-facts";
import type { Invocation } from "../model/memory";
import { fromQuantity, type Polynomial } from "../model/polynomial";
import { constantOf, over, type Quantity } from "../model/quantity";
import { meaningOf, type MemoryAccess } from "../model/reach";
import { type CallContext, evaluatedOn } from "./faults";

export interface MemoryContext {
  /** Nothing for a call whose file is not checked for this host. */
  readonly contextAt: (site: CallSite) => CallContext | undefined;
  /** All that a handle may mean. None if its arguments are misplaced. */
  readonly kernelsOf: (handle: KernelHandle) => readonly KernelDefinition[];
  /** It parses the kernel's body, so ask last. */
  readonly accessesOf: (kernel: KernelDefinition) => readonly MemoryAccess[];
  /** Whether another rule has found a fault in the call. */
  readonly isFaulted: (site: CallSite) => boolean;
  /** Whether code that was not followed may bind the parameter too. */
  readonly mayBeHidden: (kernel: KernelDefinition, index: number) => boolean;
}

export function polynomialOn(quantity: Quantity | undefined, context: CallContext): Polynomial | undefined {
  const evaluated = evaluatedOn(quantity, context);
  return evaluated && fromQuantity(evaluated);
}

/** What the host gives a kernel's argument or size. For an id, it is the number of values that it takes. */
export function hostValueOf(symbol: string, { global, local, slots }: Invocation): Quantity | undefined {
  const { value, index } = meaningOf(symbol);
  const [items, group] = [global?.[index], constantOf(local?.[index]) === 0 ? undefined : local?.[index]];
  if (value === "global_id" || value === "global_size") return items;
  if (value === "local_id" || value === "local_size") return group;
  if (value === "group_id" || value === "num_groups") return items && group && over(items, group);
  const [first, ...others] = value === "argument" ? (slots.get(index) ?? []).map(({ number }) => number) : [];
  return first && others.every((other) => other && constantOf(over(first, other)) === 1) ? first : undefined;
}

/** An argument that only names a macro, as `n * SIZE` does, is still the user's text. The call of a macro is not. */
export function editable(place: Place | undefined): Place | undefined {
  if (!place?.fromMacro) return place;
  return /^\w+\s*\([^]*\)$/.test(textAt(place)) ? undefined : { ...place, fromMacro: false };
}
