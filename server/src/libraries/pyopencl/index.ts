// PyOpenCL. Any attribute of a program is the kernel of that name, and a kernel is launched by calling it. So a launch
// names nothing of the API, and tracing also starts from every function that has a kernel's name.
import { type Place, textAt } from "../../base/source";
import { matchedToDevice } from "../../languages/python/structs/matched";
import { type Answer, argumentOf, type Call, type Interpreter, type Library, type Operand } from "../../trace/library";
import {
  handlesIn,
  nullValue,
  numberValue,
  optionsOf,
  singleOf,
  unset,
  type Option,
  type Value,
} from "../../trace/values";

import { textValue } from "../collections/strings";
import { arrayIn, callInEachWay, dtypeOf, dtypeValue, extentOf, shapeOf } from "../numpy/arrays";
import {
  allocate,
  anyKernelOf,
  createImage,
  createKernel,
  createProgram,
  kernelsIn,
  launch,
  localValue,
  samplerValue,
} from "../opencl";
import { holds, listOf, numberKindOf, sequenceIn, tupleOf, unknownPart } from "../python-builtins/values";
import { numpy } from "../numpy";
import type { LibrarySet } from "../registration";
import { unfollowedResult } from "../unknowns";
import { bindAll, bindOne, declareTypes } from "./arguments";
import { callAt } from "./calls";
import { constantAt, describedImage, imageFormat, imageFromArray } from "./images";
import {
  callArrayFunction,
  callOnBuffer,
  createBuffer,
  deviceArray,
  enqueueCopy,
  enqueueTransfer,
  mapBuffer,
  sharedMemory,
} from "./memory";
import { asBase, subclasses } from "./subclasses";
import { noteSource } from "../opencl/programs";
import { typeDeclarers } from "../../languages/python/builtin-types";
import { PythonProgram } from "../../languages/python/program";

const programAttribute =
  /^(?:__.*|_(?:prg|get_prg|source|context)|build|compile|all_kernels|get_(?:build_)?info|int_ptr|set_specialization_constant|binaries|binary_sizes|context|devices|kernel_names|num_(?:devices|kernels)|reference_count|source|il)$/;
const entryNames: readonly string[] = "Program Kernel all_kernels set_arg set_args enqueue_nd_range_kernel".split(" ");
const namedLaunchers: readonly string[] = ["run_kernel", "launch_kernel", "call_kernel"];

const queueValue: Value = { kind: "handle", sort: "queue", key: "queue", isData: true };
const allocatorValue: Value = { kind: "handle", sort: "allocator", key: "allocator", isData: true };

function makeProgram(call: Call, interpreter: Interpreter): Value {
  // A third argument holds binaries.
  const source = argumentOf(call, 2, "arg3") ? undefined : argumentOf(call, 1, "arg2")?.value;
  if (source?.kind === "unknown")
    interpreter.demand({ ...source, needs: source.needs.filter(({ kind }) => kind === "call") }, "optional");
  return interpreter.map(createProgram(interpreter, call, source), (program) =>
    program.kind === "handle" ? { ...program, isTracked: true, isCallable: true } : program,
  );
}

/** The data of the kernels that are not from `all_kernels`. */
const madeByName: WeakSet<object> = new WeakSet();

function makeKernel(interpreter: Interpreter, call: Call, program: Value | undefined, name: Operand): Value {
  const kernel = createKernel(interpreter, call, { program, name, isCallable: true });
  for (const { data } of handlesIn(kernel)) madeByName.add(data as object);
  return kernel;
}

function kernelNamed(interpreter: Interpreter, program: Value | undefined, name: string, place: Place): Value {
  return makeKernel(interpreter, callAt(interpreter, name, place), program, { value: textValue(name, place), place });
}

function launchWith(
  interpreter: Interpreter,
  call: Call,
  kernel: Operand,
  sizes: readonly (Operand | undefined)[],
  argumentCount?: number,
): Value {
  const isInGroups = call.args.some(({ name }) => name === "g_times_l");
  const [global, local] = sizes.map((size) => size && shapeOf(interpreter, size, call.place));
  const items = isInGroups ? undefined : global;
  launch(interpreter, call, {
    argumentCount,
    kernel,
    workItems: items?.size,
    extents: items?.shape?.map((quantity) => numberValue(quantity)),
    local: local?.shape?.map((quantity) => numberValue(quantity)),
  });
  return interpreter.unknown("an event is not followed", call.place);
}

function callKernel(interpreter: Interpreter, call: Call, kernel: Operand, isFresh: boolean): Value {
  const args = call.args.slice(3).filter(({ name }) => name === undefined);
  bindAll(interpreter, call, kernel.value, args, isFresh);
  const sizes = [argumentOf(call, 1, "global_size"), argumentOf(call, 2, "local_size")];
  return launchWith(interpreter, call, kernel, sizes, call.spread ? undefined : args.length);
}

function callOnKernel(call: Call, interpreter: Interpreter, kernel: Value): Answer {
  const { name, args } = call;
  const [index, value] = args;
  if (name === "set_args") bindAll(interpreter, call, kernel, args, false);
  else if (name === "set_arg" && index && value) {
    const position = arrayIn(index.value) ? { ...index, value: numberValue(extentOf(index.value)) } : index;
    bindOne(interpreter, call, kernel, position, value);
  } else if (typeDeclarers.includes(name)) declareTypes(call, interpreter, kernel);
  else return /^(?:get_|capture_call)/.test(name) ? unfollowedResult(interpreter, call) : undefined;
  return nullValue;
}

function callOnProgram(call: Call, interpreter: Interpreter, program: Value): Value {
  const { name, namePlace, place } = call;
  if (name === "build" || name === "compile") return program;
  if (name === "__getattr__" && call.args[0]) return makeKernel(interpreter, call, program, call.args[0]);
  if (name === "all_kernels") {
    const list = listOf(interpreter, [{ value: anyKernelOf(interpreter, call, program) }]);
    const { heap } = interpreter;
    heap.store(
      heap.attribute(heap.pointee(list), "length"),
      interpreter.unknown("the kernels of a program are gone through", place),
    );
    return list;
  }
  // A launch starts with a queue. This call is for another library's program in the same variable.
  const isForOther = call.args.length < 2 && !call.spread && !call.namedSpread;
  if (programAttribute.test(name) || isForOther) return unfollowedResult(interpreter, call);
  return callKernel(interpreter, call, { value: kernelNamed(interpreter, program, name, namePlace) }, true);
}

function callFunction(call: Call, interpreter: Interpreter, name: string): Value | undefined {
  const [first, second] = call.args;
  switch (name) {
    case "Program":
      return makeProgram(call, interpreter);
    case "Kernel": {
      const kernelName = argumentOf(call, 1, "name");
      return kernelName && makeKernel(interpreter, call, first?.value, kernelName);
    }
    case "CommandQueue":
      return queueValue;
    case "tools.MemoryPool":
    case "tools.ImmediateAllocator":
    case "tools.DeferredAllocator":
      return allocatorValue;
    case "LocalMemory":
      return localValue(first && extentOf(first.value), first?.place);
    case "Sampler":
      return samplerValue;
    case "ImageFormat":
      return imageFormat(call);
    case "Image":
    case "create_image":
      return describedImage(call, interpreter);
    case "image_from_array":
      return imageFromArray(call, interpreter);
    case "GLTexture":
    case "GLRenderBuffer":
      return createImage(interpreter, call, { flags: second });
    case "GLBuffer":
      return allocate(interpreter, call, { flags: second });
    case "Buffer":
      return createBuffer(call, interpreter);
    case "SVM":
    case "SVMAllocation":
      return sharedMemory(call, interpreter);
    case "enqueue_copy":
      enqueueCopy(call, interpreter);
      return undefined;
    case "enqueue_map_buffer":
      return tupleOf(interpreter, [
        { value: mapBuffer(call, interpreter) },
        { value: interpreter.unknown("an event is not followed", call.place) },
      ]).value;
    case "enqueue_nd_range_kernel":
      return launchWith(interpreter, call, argumentOf(call, 1, "kernel") ?? call.spread ?? { value: nullValue }, [
        argumentOf(call, 2, "global_work_size"),
        argumentOf(call, 3, "local_work_size"),
      ]);
    case "tools.get_or_register_dtype":
      return (argumentOf(call, 1, "dtype") ?? second)?.value;
    case "tools.match_dtype_to_c_struct": {
      const given = dtypeOf(interpreter, argumentOf(call, 2, "dtype"));
      const unknown = {
        value: interpreter.unknown(
          "the matched dtype is not known",
          call.place,
          call.args.map(({ value }) => value),
        ),
      };
      return tupleOf(interpreter, [
        given?.kind === "record" ? { value: dtypeValue(matchedToDevice(given)) } : unknown,
        unknown,
      ]).value;
    }
    default: {
      const direction = /^_?enqueue_(write|read)_buffer$/.exec(name)?.[1];
      if (direction) enqueueTransfer(call, interpreter, direction === "write" ? "upload" : "download");
      return direction ? undefined : callArrayFunction(call, interpreter, name);
    }
  }
}

function spelling(operand: Operand | undefined): string {
  return operand?.place ? textAt(operand.place) : "";
}

function isLocalSize(interpreter: Interpreter, local: Operand | undefined): boolean {
  const isSequence = singleOf(local?.value)?.kind === "null" || Boolean(sequenceIn(interpreter, local));
  return isSequence || /local|wg|block|group/i.test(spelling(local));
}

/** `(queue, global_size, local_size, ...)`, for a program or kernel that was not followed. */
function looksLikeLaunch(interpreter: Interpreter, { args: [queue, , local] }: Call): boolean {
  const isQueue = holds(queue, "queue") || /(?:queue|\bc?q)s?(?:\[.*\])?$/i.test(spelling(queue));
  return isQueue && isLocalSize(interpreter, local);
}

/** A package that is not in the workspace takes a kernel's name in place of the queue. It may convert plain numbers. */
function launchByName(call: Call, interpreter: Interpreter): Answer {
  const { receiver, args, name, place } = call;
  const [first, , local] = args;
  if (!receiver || !first || !isUnknown(receiver) || !isLocalSize(interpreter, local)) return undefined;
  interpreter.demand(receiver.value, "required");
  const isOutside = ({ value }: Option): boolean =>
    value.kind === "null" || (value.kind === "unknown" && value.gap.cause === "missing-code");
  if (!optionsOf(receiver.value).every(isOutside)) return undefined;
  const converted = interpreter.unknown(`\`${name}\` is not defined in the workspace`, place);
  const doubted = (one: Operand): Operand => ({
    ...one,
    value: interpreter.map(one.value, (option) => (numberKindOf(option) ? converted : option)),
  });
  const kernel = { value: makeKernel(interpreter, call, undefined, first) };
  return callKernel(interpreter, { ...call, args: [...args.slice(0, 3), ...args.slice(3).map(doubted)] }, kernel, true);
}

function isUnknown(operand: Operand | undefined): boolean {
  return (
    operand !== undefined &&
    !operand.cell?.type &&
    optionsOf(operand.value).some(({ value }) => value.kind === "unknown")
  );
}

/** Whether the object is of one of the program's classes, and nothing is seen to give it the member that is called. */
function lacksMember(interpreter: Interpreter, { receiver, name, namePlace }: Call): boolean {
  const type = receiver?.cell?.type;
  if (!receiver || !type || interpreter.program.memberOf(type, name)?.kind !== "field") return false;
  const { value } = interpreter.readMember(receiver, name, namePlace);
  if (value.kind === "unknown" && value.isPending) interpreter.demand(value, "required");
  return value.kind === "unknown" && !value.isPending;
}

/** Of what is filed under a kernel's name. Where that was not traced, it is the kernel of that name all the same. */
function onlyKernels(interpreter: Interpreter, value: Value): Value {
  return interpreter.map(value, (option) => (option.kind === "unknown" ? unset : option));
}

/** A kernel takes the key that it is found under for its name. A key that is no kernel's name may be just a label. */
function withoutLabels(interpreter: Interpreter, kernel: Value, kernelNames: ReadonlySet<string>): Value {
  return interpreter.map(kernel, (one) =>
    one.kind === "handle" &&
    one.foundUnder &&
    !kernelNames.has(one.foundUnder.text) &&
    madeByName.has(one.data as object)
      ? { ...one, foundUnder: undefined }
      : one,
  );
}

function pyOpenCl(kernelNames: ReadonlySet<string>): Library {
  function callUnknown(call: Call, interpreter: Interpreter): Answer {
    const { receiver, callee, name, path } = call;
    const launched = namedLaunchers.includes(name) ? launchByName(call, interpreter) : undefined;
    if (launched) return launched;
    if (callee && isUnknown(callee) && (looksLikeLaunch(interpreter, call) || call.spread))
      interpreter.demand(callee.value, "required");
    // As in `kernels["blur"](queue, ...)`.
    const key = isUnknown(callee) && callee?.cell?.isElement ? callee.cell.mapKey : undefined;
    if (key && kernelNames.has(key.text) && looksLikeLaunch(interpreter, call))
      return callKernel(interpreter, call, { value: kernelNamed(interpreter, undefined, key.text, key.place) }, false);
    if (receiver && isUnknown(receiver) && /^set_(?:args?|scalar_arg_dtypes|arg_types)$|^all_kernels$/.test(name)) {
      interpreter.demand(receiver.value, "required");
      return typeDeclarers.includes(name) ? callOnKernel(call, interpreter, receiver.value) : undefined;
    }
    // As in `runner.launch("blur", ...)`, where one class has such a method.
    const [first] = call.args;
    const { program } = interpreter;
    const isNamed = first?.value.kind === "text" && kernelNames.has(first.value.text) && call.args.length > 1;
    if (isNamed && receiver?.cell && isUnknown(receiver) && program instanceof PythonProgram)
      receiver.cell.type = program.soleOwnerOf(name);
    const isOutside = !receiver && !callee && path.includes(".") && !path.includes("::");
    if (!kernelNames.has(name) || !(isOutside || isUnknown(receiver) || lacksMember(interpreter, call)))
      return undefined;
    if (receiver && (call.args.length >= 3 || call.spread)) interpreter.demand(receiver.value, "required");
    return looksLikeLaunch(interpreter, call)
      ? callKernel(interpreter, call, { value: kernelNamed(interpreter, undefined, name, call.namePlace) }, true)
      : undefined;
  }

  /** A kernel that `setattr` stored under its own name. */
  function storedKernel(interpreter: Interpreter, { cell }: Operand, name: string, place: Place): Value | undefined {
    const { heap, program } = interpreter;
    if (!cell?.type || program.classIdOf(cell.type) === undefined || cell.children?.get(`.${name}`)?.isWritten)
      return undefined;
    const value = heap.load(heap.element(cell, textValue(name, place)));
    return kernelsIn(value).length > 0 ? onlyKernels(interpreter, value) : undefined;
  }

  return {
    entryNames: [...entryNames, ...namedLaunchers, ...typeDeclarers, ...kernelNames],
    keyTexts: kernelNames,
    symbol: constantAt,

    call(call, interpreter) {
      const { receiver, callee, path, name, args, place } = call;
      const [first, second] = args;

      if (callee && holds(callee, "kernel")) {
        const isFiled = callee.cell?.isElement === true && callee.cell.mapKey !== undefined;
        const value = withoutLabels(
          interpreter,
          isFiled ? onlyKernels(interpreter, callee.value) : callee.value,
          kernelNames,
        );
        return callKernel(interpreter, call, { ...callee, value }, false);
      }
      if (receiver && holds(receiver, "kernel"))
        return callOnKernel(call, interpreter, withoutLabels(interpreter, receiver.value, kernelNames));
      if (receiver && holds(receiver, "program")) return callOnProgram(call, interpreter, receiver.value);
      if (receiver && holds(receiver, "memory")) return callOnBuffer(call, interpreter, receiver.value);
      if (!receiver && path === "getattr" && first && holds(first, "program") && second) {
        // With a default, it may ask for what the host itself has stored on the program.
        const isOwn = second.value.kind === "text" && !kernelNames.has(second.value.text);
        return (isOwn && args[2]?.value) || makeKernel(interpreter, call, first.value, second);
      }
      // A file's name that was put together names a source as one that is written out does.
      for (const { value } of path === "open" || path === "os.path.join"
        ? args.flatMap((one) => optionsOf(one.value))
        : [])
        if (value.kind === "text") noteSource(value, interpreter);
      if (holds(callee, "allocator") || (holds(receiver, "allocator") && name === "allocate"))
        return allocate(interpreter, call, { size: first });

      if (!receiver && !callee && /^pyopencl\.(?!cltypes\.|array\.vec\.)/.test(path)) {
        const model = (one: Call): Value =>
          callFunction(one, interpreter, path.slice("pyopencl.".length).replace(/^_cl\./, "")) ??
          unfollowedResult(interpreter, { name: path, place });
        const plain = {
          ...call,
          args: args.map((one) =>
            holds(one, "kernel")
              ? { ...one, value: withoutLabels(interpreter, one.value, kernelNames) }
              : asBase(interpreter, one),
          ),
        };
        return /^pyopencl\.array\.(?:Array|zeros|empty)$/.test(path)
          ? callInEachWay(interpreter, plain, model)
          : model(plain);
      }
      const stored =
        receiver && kernelNames.has(name) ? storedKernel(interpreter, receiver, name, call.namePlace) : undefined;
      if (stored) return callKernel(interpreter, call, { value: stored }, false);
      return callUnknown(call, interpreter);
    },

    member(object, name, place, interpreter) {
      const { value } = object;
      if (holds(object, "program"))
        return programAttribute.test(name)
          ? unknownPart(interpreter, value, `.${name}`, place)
          : kernelNamed(interpreter, value, name, place);
      if (holds(object, "kernel")) {
        const [kernel, other] = name === "function_name" ? kernelsIn(value) : [];
        return kernel && !other
          ? textValue(kernel.name, kernel.namePlace)
          : interpreter.unknown(`\`${name}\` of a kernel is not followed`, place);
      }
      if (!kernelNames.has(name)) return undefined;
      if (isUnknown(object)) interpreter.demand(value, "required");
      return storedKernel(interpreter, object, name, place);
    },
  };
}

/** Its arrays have the methods of numpy's, so the two come together. */
export const pyOpenClLibrary: LibrarySet = {
  language: "python",
  usedIf: ["pyopencl", ...namedLaunchers],
  make: ({ kernelNames }) => [subclasses, pyOpenCl(kernelNames), numpy(deviceArray)],
};
