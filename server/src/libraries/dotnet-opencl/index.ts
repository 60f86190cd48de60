// The C API as a C# project imports it by itself, and the constants and small structs of all the .NET bindings.
import { nativeScope } from "../../languages/csharp/file";
import type { Library } from "../../trace/library";
import { numberValue } from "../../trace/values";
import { cApi } from "../c-api";
import { nativeInteger } from "../dotnet/interop";
import { unreadNameOf } from "../dotnet/types";
import { constantNamed, constructDescriptor } from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";
import { callC } from "./operations";

const enumerator =
  /(?:^|\.)(?:CLEnum|(?:Compute)?Mem(?:ory)?(?:Flags|ObjectType)|(?:ComputeImage)?Channel(?:Order|Type)|(?:Compute)?ErrorCodes?|CLResultCode)\.(\w+)$/;

/** From the bindings' spellings to the C API's. */
const respellings: readonly (readonly [RegExp, string])[] = [
  [/^Normalized(?:(S)igned|(U)nsigned)/, "$1$2norm"],
  [/^([SU])Norm/, "$1norm"],
  [/Integer/, "Int"],
  [/Pointer$/, "Ptr"],
  [/(?<=[a-z])(?=[A-Z])|(?<=\dD)(?=[A-Z])/g, "_"],
];

function valueOf(name: string): number | undefined {
  const upper = respellings.reduce((text, [old, spelling]) => text.replace(old, spelling), name).toUpperCase();
  if (upper === "SUCCESS" || upper === "NONE") return 0;
  return ["CL_", "CL_MEM_", "CL_MEM_OBJECT_"].map((prefix) => constantNamed(prefix + upper)).find(Boolean);
}

const descriptorMembers: readonly (readonly [RegExp, string])[] = [
  [/^(?:Image)?ChannelOrder$/, "image_channel_order"],
  [/^(?:ChannelType|ImageChannelDataType)$/, "image_channel_data_type"],
  [/^ImageType$/, "image_type"],
  [/^(?:Image)?Width$/, "image_width"],
  [/^(?:Image)?Height$/, "image_height"],
  [/^(?:Image)?Depth$/, "image_depth"],
  [/^(?:Image)?ArraySize$/, "image_array_size"],
];

function dotnetOpenCl(context: LibraryContext): Library {
  const api = cApi(context);
  return {
    entryNames: api.entryNames,

    symbol(path) {
      const name = enumerator.exec(path)?.[1];
      const value = name === undefined ? undefined : valueOf(name);
      return value === undefined ? undefined : numberValue(value);
    },

    member(object, name, _place, interpreter) {
      const owner = unreadNameOf(object) ?? "";
      // A handle is the same wherever it is unwrapped.
      if (object.type?.kind === "alias" && owner !== "" && /^(?:Handle|Value)$/.test(name)) return object;
      const member = /Image(?:Format|Desc)/.test(owner)
        ? descriptorMembers.find(([pattern]) => pattern.test(name))?.[1]
        : undefined;
      return member && object.cell ? interpreter.read(interpreter.heap.field(object.cell, member)) : undefined;
    },

    call(call, interpreter) {
      if (call.form !== "call")
        return unreadNameOf(call.receiver)?.endsWith("ImageFormat")
          ? constructDescriptor(
              { ...call, name: "ImageFormat", args: call.args.map((one) => ({ ...one, name: undefined })) },
              interpreter,
            )
          : undefined;
      if (!call.path.startsWith(`${nativeScope}cl`)) return undefined;
      return callC(api, interpreter, call, call.name.slice("cl".length), call.args, () => nativeInteger);
    },
  };
}

export const dotnetOpenClLibrary: LibrarySet = {
  language: "csharp",
  usedIf: ["OpenCL", "Cloo", "clSetKernelArg"],
  make: (context) => [dotnetOpenCl(context)],
};
