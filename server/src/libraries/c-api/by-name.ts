// A function that is given one kernel's name, and whose result cannot be traced, is taken to give that kernel. It matters
// only if the result goes to the API.
import type { Library } from "../../trace/library";
import { elementTypeOf, isCharacter, libraryNameOf } from "../../trace/types";
import { optionsOf, singleOf, type Value } from "../../trace/values";
import { kernelCalled } from "../opencl/kernels";
import type { LibrarySet } from "../registration";

const guessResult =
  (kernelNames: () => ReadonlySet<string>): Library["guessResult"] =>
  ({ args, place }, interpreter, returns) => {
    if (returns && !/^cl(?:_kernel|::Kernel)$/.test(libraryNameOf(returns) ?? "")) return undefined;
    const texts = args.map((argument) => interpreter.textOf(argument));
    const isText = (value: Value | undefined): boolean => singleOf(value)?.kind === "text";
    const namesKernels = (text: Value): boolean =>
      optionsOf(text).every(({ value }) => value.kind === "text" && kernelNames().has(value.text));
    const [name, rival] = texts.filter(namesKernels);
    if (!name || rival) return undefined;
    // The name may be a program's, and the kernel's be the next argument.
    const next = texts.indexOf(name) + 1;
    const type = args[next]?.type;
    const isString = isCharacter(elementTypeOf(type)) || /string/i.test(libraryNameOf(type) ?? "");
    if (isString && !isText(texts[next - 2]) && !isText(texts[next])) return undefined;
    return interpreter.map(name, (one) => (one.kind === "text" ? kernelCalled(one, place) : one));
  };

export const kernelsByName: LibrarySet = {
  language: "c",
  make: (context) => [{ guessResult: guessResult(() => context.kernelNames) }],
};
