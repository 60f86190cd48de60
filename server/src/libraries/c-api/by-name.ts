// A function that is given one kernel's name, and whose result cannot be traced, is taken to give that kernel. It matters
// only if the result goes to the API. If the result is an integer, it is taken to be that kernel's number in a table.
import type { Type } from "../../model/types";
import type { Answer, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, elementTypeOf, isCharacter, libraryNameOf, typeArgumentOf } from "../../trace/types";
import { handlesIn, optionsOf, singleOf, unset, type Handle, type Value } from "../../trace/values";
import { kernelCalled } from "../opencl/kernels";
import type { LibrarySet } from "../registration";

function isKernelType(type: Type | undefined): boolean {
  return /^cl(?:_kernel|::Kernel)$/.test(libraryNameOf(type) ?? "");
}

const guessResult =
  (kernelNames: () => ReadonlySet<string>): Library["guessResult"] =>
  ({ args, place }, interpreter, returns) => {
    const isNumber = bareOf(returns)?.kind === "scalar";
    if (returns && !isNumber && !isKernelType(returns)) return undefined;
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
    return interpreter.map(name, (one): Value => {
      if (one.kind !== "text") return one;
      const kernel = kernelCalled(one, place);
      return isNumber ? { kind: "handle", sort: "number", key: `# ${kernel.key}`, data: kernel } : kernel;
    });
  };

function numberedKernel(table: Operand | undefined, index: Operand | undefined, interpreter: Interpreter): Answer {
  const type = elementTypeOf(table?.type) ?? typeArgumentOf(table?.type, 0);
  if (!index || !isKernelType(type)) return undefined;
  if (index.value.kind === "unknown" && !index.value.isWidened) interpreter.demand(index.value, "optional", "writers");
  if (handlesIn(index.value, "number").length === 0) return undefined;
  const value = interpreter.map(index.value, (one) =>
    one.kind === "handle" && one.sort === "number" ? (one.data as Handle) : unset,
  );
  return { value, type };
}

export const kernelsByName: LibrarySet = {
  language: "c",
  make: (context) => [
    {
      guessResult: guessResult(() => context.kernelNames),
      call: ({ name, receiver, args }, interpreter) =>
        name === "at" ? numberedKernel(receiver, args[0], interpreter) : undefined,
      operator: (operator, [table, index], _, interpreter) =>
        operator === "[]" ? numberedKernel(table, index, interpreter) : undefined,
    },
  ],
};
