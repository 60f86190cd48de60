// Silk.NET has the C API's functions as methods of `CL`. Each pointer may also be a span, or a variable by `in` or `ref`.
// Its handles are native integers.
import type { Type } from "../../model/types";
import type { Library } from "../../trace/library";
import { success } from "../../trace/values";
import { cApi } from "../c-api";
import { asPointer, bindValue, callC } from "../dotnet-opencl/operations";
import { nativeInteger } from "../dotnet/interop";
import { staticOwnerOf, typeOf, unreadNameOf } from "../dotnet/types";
import type { LibraryContext, LibrarySet } from "../registration";

const apiType: Type = { kind: "opaque", name: "CL" };

/** The positions of the pointers that are read through. */
const pointers: Readonly<Record<string, readonly number[]>> = {
  SetKernelArg: [3],
  CreateKernel: [],
  CreateKernelsInProgram: [],
  CreateBuffer: [3],
  EnqueueReadBuffer: [5],
  EnqueueWriteBuffer: [5],
  EnqueueMapBuffer: [],
  EnqueueNdrangeKernel: [4, 5],
  EnqueueTask: [],
  SetKernelArgSvmpointer: [],
};

function silk(context: LibraryContext): Library {
  const api = cApi(context);
  return {
    entryNames: Object.keys(pointers),

    call(call, interpreter) {
      const { name, receiver, object } = call;
      if (name === "GetApi" && staticOwnerOf(call) === "CL")
        return { value: interpreter.unknown("the API's object", call.place), type: apiType };
      const positions = Object.hasOwn(pointers, name) ? pointers[name] : undefined;
      // An object of a type that is not known is taken for the API by what it is asked to do.
      const isApi =
        receiver && call.form === "call" && (unreadNameOf(object) === "CL" || (positions && !typeOf(receiver)));
      if (!isApi) return undefined;
      const [kernel, index, size, value] = call.args;
      const type = typeOf(value);
      if (name === "SetKernelArg" && kernel && index && value && type && type.kind !== "pointer") {
        bindValue(interpreter, call, { kernel: kernel.value, index, size }, value);
        return success;
      }
      const args = call.args.map((one, position) =>
        positions?.includes(position) ? asPointer(interpreter, one) : one,
      );
      const inC = name
        .replace("Ndrange", "NDRange")
        .replace(/Svm(\w)/, (_, next: string) => `SVM${next.toUpperCase()}`);
      return callC(api, interpreter, call, inC, args, () => nativeInteger);
    },
  };
}

export const silkNetLibrary: LibrarySet = {
  language: "csharp",
  usedIf: ["EnqueueNdrangeKernel", "SetKernelArg"],
  make: (context) => [silk(context)],
};
