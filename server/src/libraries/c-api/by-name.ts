// A function that is given one kernel's name, and whose result cannot be traced, is taken to give that kernel. It matters
// only if the result goes to the API.
import type { Library } from "../../trace/library";
import { elementTypeOf, isCharacter, libraryNameOf } from "../../trace/types";
import { singleOf } from "../../trace/values";
import { kernelCalled } from "../opencl/kernels";
import type { LibrarySet } from "../registration";

const guessResult =
  (kernelNames: () => ReadonlySet<string>): Library["guessResult"] =>
  ({ args, place }, interpreter, returns) => {
    if (returns && !/^cl(?:_kernel|::Kernel)$/.test(libraryNameOf(returns) ?? "")) return undefined;
    const texts = args.map((argument) => singleOf(interpreter.textOf(argument)));
    const [name, rival] = texts.filter((text) => text?.kind === "text" && kernelNames().has(text.text));
    if (name?.kind !== "text" || rival) return undefined;
    // The name may be a program's, and the kernel's be the next argument.
    const next = texts.indexOf(name) + 1;
    const type = args[next]?.type;
    const isText = isCharacter(elementTypeOf(type)) || /string/i.test(libraryNameOf(type) ?? "");
    const followsProgram = texts[next - 2]?.kind === "text";
    return isText && !followsProgram && texts[next]?.kind !== "text" ? undefined : kernelCalled(name, place);
  };

export const kernelsByName: LibrarySet = {
  language: "c",
  make: (context) => [{ guessResult: guessResult(() => context.kernelNames) }],
};
