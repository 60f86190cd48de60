// A wrapper library that is not checked out. Nearly all give their class of kernels a method that binds by index, and
// have a function that launches, under names that say so.
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";
import { type Option, optionsOf, success } from "../../trace/values";
import { bind, boundByValue, kernelsIn, launch } from "../opencl";
import { projectDefines } from "../own-code";
import type { LibrarySet } from "../registration";

const setters: readonly string[] = ["SetArg", "SetArgument", "setArgument", "set_argument"];
const launcherName = /launch|enqueue|dispatch|execute|(?:^|_)(?:run|call)(?:_|$)/i;
/** A wrapper may convert any other number on its way. */
const sentAsItIs = /^(?:int|unsigned int|uint|float)$/;

function setArgument(call: Call, interpreter: Interpreter): Answer {
  const { receiver, args, place } = call;
  const [index, value] = args;
  const isUnread = bareOf(receiver?.type)?.kind === "incomplete" || !bareOf(receiver?.type);
  const isKernel = receiver && (kernelsIn(receiver.value)[0] ?? /kernel/i.test(libraryNameOf(receiver.type) ?? ""));
  if (!isUnread || !isKernel || !index || !value || args.length > 2 || bareOf(index.type)?.kind !== "scalar")
    return undefined;
  const type = bareOf(value.type);
  const gap = { cause: "missing-code", reason: `\`${call.name}\` is not defined in the workspace`, place } as const;
  const isPlain = (type?.kind === "scalar" && sentAsItIs.test(type.name)) || libraryNameOf(type) === "cl_mem";
  const sends = isPlain ? boundByValue(interpreter, value, place) : ({ kind: "unknown", gap } as const);
  bind(interpreter, call, { kernel: receiver.value, index, value, sends });
  return success;
}

/** Whether it is a kernel that code outside the workspace has made, with or without a known name. */
function isFromFramework({ value, type }: Operand): boolean {
  const isUnread = ({ value: one }: Option): boolean => one.kind === "unknown" && one.gap.cause === "missing-code";
  return kernelsIn(value)[0]?.isGuessed ?? (libraryNameOf(type) === "cl_kernel" && optionsOf(value).some(isUnread));
}

function launchKernel(call: Call, interpreter: Interpreter): Answer {
  const { receiver, args, name, path } = call;
  const kernel = launcherName.test(name) ? args.find(isFromFramework) : undefined;
  if (!kernel) return undefined;
  const target = receiver
    ? ({ kind: "method", name, receiver: receiver.type } as const)
    : ({ kind: "function", path } as const);
  if (projectDefines(interpreter, target, call)) return undefined;
  launch(interpreter, call, { kernel });
  return success;
}

export const unreadWrappers: LibrarySet = {
  language: "c",
  usedIf: [...setters, "clSetKernelArg", "setArg"],
  make: () => [
    {
      entryNames: setters,
      call: (call, interpreter) => (setters.includes(call.name) ? setArgument : launchKernel)(call, interpreter),
    },
  ],
};
