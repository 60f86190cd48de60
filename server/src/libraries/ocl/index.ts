// The crate ocl, with the functions of ocl-core. The macros of ocl-macros are expanded to its builders.
import type { Library } from "../../trace/library";
import { numberValue } from "../../trace/values";
import type { LibraryContext, LibrarySet } from "../registration";
import { loseCount } from "../rust-opencl";
import { modelsOf, runModel } from "../rust-std/model";
import { kernelModels } from "./kernels";
import { constantAt, memoryModels } from "./memory";

const entryNames: readonly string[] = (
  "Kernel KernelBuilder kernel_builder create_kernel arg arg_named arg_local arg_sampler set_arg set_arg_unchecked " +
  "set_arg_buf_named set_arg_scl_named set_arg_vec_named set_arg_img_named set_kernel_arg enq enqueue_kernel"
).split(" ");

function ocl(context: LibraryContext): Library {
  const models = modelsOf("ocl", { ...kernelModels(context), ...memoryModels });
  return {
    entryNames,
    call: (call, interpreter) => runModel(models.get(call.path), call, interpreter),
    symbol(path) {
      const value = constantAt(path);
      return value === undefined ? undefined : numberValue(value);
    },
    escape: loseCount,
  };
}

export const oclLibrary: LibrarySet = {
  language: "rust",
  usedIf: ["ocl", "ocl_core"],
  make: (context) => [ocl(context)],
};
