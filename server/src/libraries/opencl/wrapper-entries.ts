// Guesses the config's entry for a function that is given a kernel and is not in the workspace. It is only shown.
import { suggestWrapper } from "../../model/wrapper-entry";
import type { Call } from "../../trace/library";
import { bareOf } from "../../trace/types";
import { handlesIn, integerOf, quantityOf, type Handle } from "../../trace/values";

export function likelyEntry({ name, args }: Call, handle: Handle): string {
  const given = args.findIndex(({ value }) => handlesIn(value).includes(handle));
  const kernel = given < 0 ? undefined : given;
  const others = [...args.entries()].filter(([position]) => position !== given);
  const [value] = others.findLast(([, { value }]) => !quantityOf(value)?.sizes.length) ?? [];
  if (value === undefined || /run|launch|enqueue|exec|dispatch/i.test(name)) {
    return suggestWrapper({ function: name, launches: { kernel } }, "launches the kernel");
  }
  const [size] = others.find(([, operand]) => quantityOf(operand.value)?.sizes.length) ?? [];
  const isIndex = ([position, operand]: (typeof others)[number]): boolean =>
    position !== value && integerOf(operand.value) !== undefined;
  const [index = "next"] = others.find(isIndex) ?? [];
  const isAddress = bareOf(args[value]?.type)?.kind === "pointer";
  return suggestWrapper(
    { function: name, binds: { kernel, index, value, size: isAddress ? size : undefined } },
    "binds an argument",
  );
}
