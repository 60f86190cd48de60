// OpenTK.Compute has the C API's functions as static methods of `CL`, and overloads that take an array, a span or a value
// and measure it with `sizeof`.
import { handleType } from "../../languages/csharp/library-types";
import type { Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library } from "../../trace/library";
import { success } from "../../trace/values";
import { cApi } from "../c-api";
import { typeArgument } from "../collections/arrays";
import { bindValue, callC, copyArray, fill, reportSuccess, typedBuffer } from "../dotnet-opencl/operations";
import { staticOwnerOf, typeOf } from "../dotnet/types";
import { createProgram, needRange } from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";

function typeOfSort(sort: string): Type | undefined {
  return handleType(`CL${sort === "memory" ? "Buffer" : sort.charAt(0).toUpperCase() + sort.slice(1)}`);
}

function callOverload(call: Call, interpreter: Interpreter): Answer {
  const { name, args } = call;
  const [first, second, third] = args;
  if (!first || !second || !third) return undefined;
  switch (`${name}/${args.length}`) {
    case "SetKernelArg/3": {
      // A pointer is no type argument, so it is a variable by `ref`.
      const value =
        typeOf(third)?.kind === "pointer" ? { ...interpreter.dereference(third), place: third.place } : third;
      bindValue(interpreter, call, { kernel: first.value, index: second }, value);
      return success;
    }
    case "CreateProgramWithSource/3":
      reportSuccess(interpreter, third);
      return { value: createProgram(interpreter, call, second.value), type: typeOfSort("program") };
    case "CreateBuffer/4":
      reportSuccess(interpreter, args[3]);
      return {
        value: typedBuffer(interpreter, call, second, third, typeArgument(call), false),
        type: typeOfSort("memory"),
      };
    case "EnqueueReadBuffer/7":
    case "EnqueueWriteBuffer/7": {
      const direction = name.includes("Read") ? "download" : "upload";
      copyArray(interpreter, call, {
        memory: second.value,
        direction,
        offset: args[3],
        array: args[4],
        isMarshalled: false,
      });
      return success;
    }
    case "EnqueueFillBuffer/7":
      needRange(interpreter, call, [second, args[3], args[4]]);
      fill(interpreter, call, second.value, third);
      return success;
    default:
      return undefined;
  }
}

function openTk(context: LibraryContext): Library {
  const api = cApi(context);
  return {
    entryNames: api.entryNames?.map((name) => name.slice("cl".length)),

    call(call, interpreter) {
      const owner = staticOwnerOf(call);
      if (owner !== "CL" && owner !== "CLGL" && (owner !== "" || !/^(?:Create|Enqueue|SetKernelArg)/.test(call.name)))
        return undefined;
      return call.name === "GetApi"
        ? undefined
        : (callOverload(call, interpreter) ?? callC(api, interpreter, call, call.name, call.args, typeOfSort));
    },
  };
}

export const openTkLibrary: LibrarySet = {
  language: "csharp",
  usedIf: ["Compute"],
  make: (context) => [openTk(context)],
};
