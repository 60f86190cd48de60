// A wrapper library that is not checked out. Nearly all give their class of kernels a method that binds by index, and
// have a function that launches, under names that say so.
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";
import { type Option, optionsOf, success } from "../../trace/values";
import { bind, boundByValue, kernelsIn, launch } from "../opencl";
import { isKernel } from "../opencl/wrapper-classes";
import { projectDefines } from "../own-code";
import type { LibrarySet } from "../registration";

const setters: readonly string[] = ["SetArg", "SetArgument", "setArgument", "set_argument"];
const launcherName = /launch|enqueue|dispatch|execute|(?:^|_)(?:run|call)(?:_|$)/i;
const observerName = /assert|check|expect|verify|safe_?call|(?:^|_)log|release|retain/i;
/** A wrapper may convert any other number on its way. */
const sentAsItIs = /^(?:int|unsigned int|uint|float)$/;

function setArgument(call: Call, interpreter: Interpreter): Answer {
  const { receiver, args, place } = call;
  const [index, value] = args;
  const isOfUnreadClass = bareOf(receiver?.type)?.kind === "incomplete" || !bareOf(receiver?.type);
  const isOfKernel = receiver && (kernelsIn(receiver.value)[0] ?? /kernel/i.test(libraryNameOf(receiver.type) ?? ""));
  if (!isOfUnreadClass || !isOfKernel || !index || !value || args.length > 2 || bareOf(index.type)?.kind !== "scalar")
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
  const isMissing = ({ value: one }: Option): boolean => one.kind === "unknown" && one.gap.cause === "missing-code";
  return kernelsIn(value)[0]?.isGuessed ?? (libraryNameOf(type) === "cl_kernel" && optionsOf(value).some(isMissing));
}

function isUnread(call: Call, interpreter: Interpreter): boolean {
  const { receiver, name, path } = call;
  const target = receiver
    ? ({ kind: "method", name, receiver: receiver.type } as const)
    : ({ kind: "function", path } as const);
  return !projectDefines(interpreter, target, call);
}

function launchKernel(call: Call, interpreter: Interpreter): Answer {
  const kernel = launcherName.test(call.name) ? call.args.find(isFromFramework) : undefined;
  if (!kernel || !isUnread(call, interpreter)) return undefined;
  launch(interpreter, call, { kernel });
  return success;
}

/** A check or a log that is given a kernel binds nothing to it. */
function lookAtKernel(call: Call, interpreter: Interpreter): Answer {
  const { args, name } = call;
  const looks = observerName.test(name) && !/arg|set|bind|run|launch/i.test(name) && args.some(isKernel);
  return looks && isUnread(call, interpreter)
    ? interpreter.skipInert({ ...call, args: args.filter((one) => !isKernel(one)) })
    : undefined;
}

export const unreadWrappers: LibrarySet = {
  language: "c",
  usedIf: [...setters, "clSetKernelArg", "setArg"],
  make: () => [
    {
      entryNames: setters,
      call: (call, interpreter) =>
        setters.includes(call.name)
          ? setArgument(call, interpreter)
          : (launchKernel(call, interpreter) ?? lookAtKernel(call, interpreter)),
    },
  ],
};
