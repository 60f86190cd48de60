// Cloo wraps each of the API's objects in a class. Its buffers have a type, and all their sizes and offsets count
// elements, which it measures with `Marshal.SizeOf`.
import { handleType } from "../../languages/csharp/library-types";
import { builtInType, declarable, stringType } from "../../languages/csharp/types";
import { type Answer, argumentOf, type Call, type Interpreter, type Library, type Operand } from "../../trace/library";
import { elementTypeOf, typeArgumentOf } from "../../trace/types";
import { handlesIn, integerOf, isNull, nullValue, singleOf, type Value } from "../../trace/values";
import { cApi } from "../c-api";
import { typeArgument } from "../collections/arrays";
import { isOwnMethod } from "../dotnet";
import {
  allKernels,
  bindLocal,
  bindPointer,
  bindValue,
  bytesOf,
  callC,
  copyArray,
  typedBuffer,
  unwrapped,
} from "../dotnet-opencl/operations";
import { itemsOf, sequenceIn } from "../dotnet/collections";
import { nativeInteger } from "../dotnet/interop";
import { staticOwnerOf, typeOf, unreadNameOf } from "../dotnet/types";
import { allocate, createImage, createKernel, createProgram, createSubBuffer, formatAt } from "../opencl";
import { kernelInfo, launch, mapMemory, needCopyRanges, needRange, samplerValue, transfer } from "../opencl";
import type { LibraryContext, LibrarySet } from "../registration";

const kernelType = handleType("ComputeKernel");

/** A number of a buffer's elements, in bytes. */
function scaled(
  interpreter: Interpreter,
  call: Call,
  buffer: Operand,
  count: Operand | undefined,
): Operand | undefined {
  const element = declarable(typeArgumentOf(typeOf(buffer), 0) ?? typeArgument(call));
  return count && (isNull(count.value) ? count : bytesOf(interpreter, call, count.value, element, true));
}

function construct(call: Call, interpreter: Interpreter, made: Operand): Value | undefined {
  const [first, second, third, fourth] = call.args;
  const name = unreadNameOf(made) ?? "";
  if (name === "ComputeSampler") return samplerValue;
  if (!first || !second) return undefined;
  if (name === "ComputeProgram") {
    const texts = third ? undefined : sequenceIn(interpreter, second);
    return createProgram(
      interpreter,
      call,
      third ? undefined : texts ? interpreter.dereference(second).value : second.value,
      texts?.length,
    );
  }
  if (name === "ComputeSubBuffer")
    return createSubBuffer(interpreter, call, [
      first,
      second,
      ...[third, fourth].map((one) => scaled(interpreter, call, made, one)),
    ]);
  if (name === "ComputeBuffer" && third) {
    const memory = typedBuffer(interpreter, call, second, third, typeArgumentOf(made.type, 0), true);
    transfer(interpreter, call, {
      memory,
      direction: "upload",
      host: fourth,
      size: scaled(interpreter, call, made, third),
    });
    return memory;
  }
  const dimensions = Number(/^ComputeImage(\d)D$/.exec(name)?.[1]);
  if (!dimensions) return undefined;
  const extents = call.args.slice(3, 3 + dimensions).map(({ value }) => value);
  const contents = fourth && { format: formatAt(interpreter, third), extents, host: call.args.at(-1) };
  return createImage(interpreter, call, { flags: second, type: `image${dimensions}d_t`, ...contents });
}

function callOnKernel(call: Call, interpreter: Interpreter, kernel: Value): Answer {
  const [index, value, pointer] = [argumentOf(call, 0, "index"), call.args[1], call.args[2]];
  if (!index || !value) return undefined;
  if (call.name === "SetLocalArgument") bindLocal(interpreter, call, { kernel, index, size: value });
  else if (call.name === "SetValueArgument") bindValue(interpreter, call, { kernel, index }, value, true);
  else if (call.name === "SetArgument" && pointer)
    bindPointer(interpreter, call, { kernel, index, size: value }, pointer);
  else if (call.name === "SetArgument") return undefined;
  else
    bindValue(
      interpreter,
      call,
      { kernel, index },
      {
        ...unwrapped(interpreter, value, handleType("ComputeMemory")),
        type: handleType(call.name === "SetMemoryArgument" ? "ComputeMemory" : "ComputeSampler"),
      },
    );
  return nullValue;
}

function extentsIn(interpreter: Interpreter, sizes: Operand | undefined): Value[] | undefined {
  const sequence = sizes && !isNull(sizes.value) ? sequenceIn(interpreter, sizes) : undefined;
  return sequence && itemsOf(interpreter, sequence)?.map(({ value }) => value);
}

function callOnQueue(call: Call, interpreter: Interpreter): Answer {
  const { name, args } = call;
  const [first, second, third, fourth, fifth] = args;
  if (!first || !second) return undefined;
  const bytes = (count: Operand | undefined): Operand | undefined => scaled(interpreter, call, first, count);
  if (name === "ExecuteTask") launch(interpreter, call, { kernel: first, extents: [] });
  else if (name === "Execute" && args.length === 5) {
    const [extents, local] = [argumentOf(call, 2, "globalWorkSize"), argumentOf(call, 3, "localWorkSize")].map((one) =>
      extentsIn(interpreter, one),
    );
    launch(interpreter, call, { kernel: first, extents, local });
  } else if (name === "ReadFromBuffer" || name === "WriteToBuffer") {
    const isRead = name === "ReadFromBuffer";
    const [buffer, array] = isRead
      ? [first, { ...interpreter.dereference(second), place: second.place }]
      : [second, first];
    const [inBuffer, inArray] = args.length === 4 ? [] : isRead ? [fourth, fifth] : [fifth, fourth];
    const own = singleOf(buffer.value);
    const unknown = (): Value => interpreter.unknown("the number of elements is not known", call.place);
    // Without a region, it copies as many elements as the buffer has, however long the array is.
    const whole = (own?.kind === "handle" && (own.data as Value | undefined)) || unknown();
    const isPlain =
      args.length === 7 && integerOf(inArray?.value) === 0 && elementTypeOf(typeOf(array))?.kind !== "pointer";
    const count = args.length === 4 ? whole : isPlain ? args[5]?.value : unknown();
    const offset = scaled(interpreter, call, buffer, inBuffer);
    copyArray(interpreter, call, {
      memory: buffer.value,
      direction: isRead ? "download" : "upload",
      array,
      offset,
      count,
      isMarshalled: true,
    });
  } else if (args.length !== 6) return undefined;
  else if (name === "Read" || name === "Write")
    transfer(interpreter, call, {
      memory: first.value,
      direction: name === "Read" ? "download" : "upload",
      host: fifth,
      offset: bytes(third),
      size: bytes(fourth),
    });
  else if (name === "Copy" || name === "CopyBuffer")
    needCopyRanges(interpreter, call, [first, second, ...args.slice(2, 5).map((one) => bytes(one) ?? one)]);
  else if (name === "Map") {
    needRange(interpreter, call, [first, bytes(fourth), bytes(fifth)]);
    return { value: mapMemory(interpreter, call, first.value), type: nativeInteger };
  } else return undefined;
  return nullValue;
}

function callOnProgram(call: Call, interpreter: Interpreter, program: Value): Answer {
  const [name, another] = call.args;
  if (call.name === "CreateKernel")
    return name && !another
      ? { value: createKernel(interpreter, call, { program, name }), type: kernelType }
      : undefined;
  return allKernels(interpreter, call, program);
}

function cloo(context: LibraryContext): Library {
  const api = cApi(context);
  const setters = ["SetArgument", "SetMemoryArgument", "SetValueArgument", "SetLocalArgument", "SetSamplerArgument"];
  return {
    entryNames: [
      ...setters,
      "CreateKernel",
      "CreateAllKernels",
      "Execute",
      "ExecuteTask",
      "ComputeBuffer",
      "ReadFromBuffer",
      "WriteToBuffer",
      "SetKernelArg",
    ],

    member(object, name, place, interpreter) {
      if (!unreadNameOf(object)?.startsWith("Compute")) return undefined;
      const text = name === "FunctionName" && kernelInfo(interpreter, context, object.value, "CL_KERNEL_FUNCTION_NAME");
      if (text) return { value: text, type: stringType };
      if (name !== "Count") return undefined;
      const [own, other] = handlesIn(object.value, "memory");
      const count = other ? undefined : (own?.data as Value | undefined);
      return {
        value: count ?? interpreter.unknown("the number of elements is not known", place),
        type: builtInType("long"),
      };
    },

    call(call, interpreter) {
      const { name, receiver, object } = call;
      if (call.form !== "call") return receiver && construct(call, interpreter, receiver);
      const owner = staticOwnerOf(call) ?? "";
      if (/^CL\d\d$/.test(owner)) return callC(api, interpreter, call, name, call.args, () => undefined);
      if (owner.startsWith("Compute") && name.startsWith("CreateFromGL")) {
        const [flags, element] = [call.args[1], declarable(typeArgument(call))];
        const value = name.endsWith("GLBuffer")
          ? allocate(interpreter, call, { flags, element })
          : createImage(interpreter, call, { flags });
        return { value, type: handleType(owner, element && [element]) };
      }
      const type = object && (unreadNameOf(object) ?? (typeOf(receiver) ? undefined : ""));
      if (!object || type === undefined || isOwnMethod(call, interpreter)) return undefined;
      const isOf = (wanted: string): boolean => type === wanted || type === "";
      if (isOf("ComputeKernel") && setters.includes(name)) return callOnKernel(call, interpreter, object.value);
      if (isOf("ComputeProgram") && /^Create(?:Kernel|AllKernels)$/.test(name))
        return callOnProgram(call, interpreter, object.value);
      return type === "ComputeCommandQueue" || (type === "" && /^Execute|Buffer$/.test(name))
        ? callOnQueue(call, interpreter)
        : undefined;
    },
  };
}

export const clooLibrary: LibrarySet = { language: "csharp", usedIf: ["Cloo"], make: (context) => [cloo(context)] };
