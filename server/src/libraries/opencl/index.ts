// The operations that every binding of OpenCL maps to: make a program or a kernel, bind, launch, allocate and transfer.
// They turn the interpreter's values into the events of model/host-facts.ts, and demand whatever they find unknown.
import type { Library } from "../../trace/library";
import { likelyEntry } from "./wrapper-entries";
import { constantValue } from "./constants";
import { kernelOf } from "./kernels";
import { noteSource } from "./programs";

export { bind, bindShared, type BindRequest, launch } from "./arguments";
export { boundByAddress, boundByValue, localValue, numbersIn, samplerValue } from "./bound-values";
export { createSubBuffer, needCopyRanges, needRange, regionAt } from "./buffer-ranges";
export { constantNamed, constantValue, pixelFormatOf } from "./constants";
export { callSetter, constructDescriptor } from "./descriptors";
export { createImage, formatAt, imageTypeOfClass, shapeAt, transferImage } from "./images";
export { anyKernelOf, copyKernel, createKernel, createKernels, kernelsIn } from "./kernels";
export { allocateShared, markHostMemory } from "./host-memory";
export { boundMemory, underUnknownKey } from "./memory";
export { allocate, createBuffer, elementsBetween, mapMemory, pointeeOf, transfer, transferRect } from "./memory";
export { kernelInfo } from "./queries";
export { extentsAt, extentsOf, type Ranges, rangesOf, rangeValue } from "./ranges";
export { createProgram } from "./programs";

/** Every language's list of libraries includes it. */
export const openCl: Library = {
  keyTypes: /^cl(?:_mem|_kernel|::Buffer|::Kernel)$/,
  keyFunctions: /cl(?:Create|Enqueue|Set|Build|SVM)|^(?:enqueue|set_?[aA]rg|build$)/,
  sawText: noteSource,
  symbol: constantValue,
  escape(handle, cause, interpreter, call) {
    const kernel = handle && kernelOf(handle);
    const remedy = handle && call && cause.cause === "missing-code" ? likelyEntry(call, handle) : undefined;
    if (kernel || !handle)
      interpreter.record({ kind: "escape", kernel, gap: remedy ? { ...cause, remedy } : cause }, false);
  },
};
