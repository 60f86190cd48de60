// The overloads of `Kernel::setArg`.
import type { Call, Interpreter, Operand } from "../../trace/library";
import { bareOf, libraryNameOf, typeArgumentOf } from "../../trace/types";
import { handlesIn, optionsOf, success, type Value } from "../../trace/values";
import { bind, bindShared, type BindRequest } from "../opencl";
import { wrapperBehind } from "../opencl/bound-values";
import { isOnlyOnHost } from "../opencl/host-memory";
import { asTypeArgument } from "../opencl/wrapper-classes";

/** The address of shared virtual memory, if the operand is a pointer, a smart pointer or a vector that may hold such. */
function sharedAddressOf(operand: Operand, interpreter: Interpreter): Operand | undefined {
  const { value, type, cell } = operand;
  const name = libraryNameOf(type) ?? "";
  if (/svm_vector$/.test(name) || (name === "std::vector" && typeArgumentOf(type, 1))) {
    const element = typeArgumentOf(type, 0);
    return (
      cell && { ...operand, ...interpreter.addressOf(interpreter.heap.element(cell, 0, element)), cell: undefined }
    );
  }
  const isPointer = bareOf(type)?.kind === "pointer" || /^(?:cl::pointer|std::unique_ptr)$/.test(name);
  const options = optionsOf(value).map((option) => option.value);
  const isAddress = options.some((one) => one.kind === "pointer" && !isOnlyOnHost(one.cell));
  return isPointer && isAddress && !wrapperBehind(type) && handlesIn(value).length === 0 ? operand : undefined;
}

/** As `setArg(index, value)` does. */
export function bindValue(
  interpreter: Interpreter,
  call: Call,
  request: Omit<BindRequest, "sends"> & { readonly value: Operand },
): void {
  const address = sharedAddressOf(request.value, interpreter);
  if (address) bindShared(interpreter, call, { ...request, value: address });
  else bind(interpreter, call, { ...request, sends: "value" });
}

export function setArgument(call: Call, interpreter: Interpreter, kernel: Value): Value {
  const [index, second, pointer] = call.args;
  if (!index || !second) return success;
  if (pointer) bind(interpreter, call, { kernel, index, size: second, value: pointer, sends: "address" });
  else bindValue(interpreter, call, { kernel, index, value: asTypeArgument(call, interpreter, second) });
  return success;
}
