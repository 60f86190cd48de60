// Kernel handles: how they are made from a program and a name, and what they carry.
import { anchorKey } from "../../base/anchors";
import type { Gap } from "../../base/gap";
import type { Place } from "../../base/source";
import type { KernelHandle, ProgramSource } from "../../model/host-facts";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import {
  handlesIn,
  optionsOf,
  singleOf,
  type Handle,
  type Single,
  type TextValue,
  type Value,
} from "../../trace/values";
import { sourcesOf } from "./programs";
import { siteOf } from "./sites";

/** What a kernel's handle carries. One whose name was not traced has the gap instead. */
interface KernelData {
  readonly createdAt: Place;
  readonly sources: readonly ProgramSource[];
  readonly name?: TextValue;
  readonly gap?: Gap;
  readonly isGuessed?: boolean;
}

export function kernelOf(handle: Handle): KernelHandle | undefined {
  if (handle.sort !== "kernel") return undefined;
  const { createdAt, sources, isGuessed, name = handle.foundUnder } = handle.data as KernelData;
  if (!name) return undefined;
  return {
    key: `${anchorKey(createdAt)} ${anchorKey(name.place)} ${name.text}`,
    name: name.text,
    namePlace: name.place,
    sources: handle.variant === "" ? [] : sources,
    variant: handle.variant,
    isGuessed,
  };
}

export function kernelsIn(value: Value): KernelHandle[] {
  return handlesIn(value, "kernel").flatMap((handle) => kernelOf(handle) ?? []);
}

/** Why a value is no kernel with a name. */
export function kernelGap(interpreter: Interpreter, value: Single, place: Place): Gap {
  const own = value.kind === "handle" && value.sort === "kernel" ? (value.data as KernelData).gap : undefined;
  return (
    own ??
    interpreter.gapOf(value) ?? { cause: "untraced-call", reason: "it is not known which kernel is meant", place }
  );
}

export interface KernelRequest {
  readonly program: Value | undefined;
  readonly name: Operand;
  /** The kernel's object is launched by calling it. */
  readonly isCallable?: boolean;
}

export function createKernel(
  interpreter: Interpreter,
  call: Call,
  { program, name, isCallable }: KernelRequest,
): Value {
  const names = interpreter.textOf(name);
  const sources = sourcesOf(
    interpreter,
    program,
    optionsOf(names).some(({ value }) => value.kind === "text" && interpreter.needsProgram(value.text)),
  );
  const isKnown = optionsOf(names).every(({ value }) => value.kind === "text" || value.kind === "null");
  if (!isKnown || (names.kind === "choice" && names.isShared && names.options.length > 1))
    interpreter.demand(names, "required");
  // A template may spell its parameter into the name.
  if (!isKnown && interpreter.root.isGeneric) interpreter.demandCallers("required");
  const { site } = siteOf(call, { value: name }, "other");
  return interpreter.map(names, (option): Value => {
    if (option.kind === "null") return option;
    const unnamed = {
      cause: "untraced-call",
      reason: "the kernel's name is not a constant",
      place: name.place ?? call.place,
    } as const;
    const isLeftOut = option.kind === "unknown" && option.needs.some(({ kind }) => kind === "statement");
    const gap = option.kind === "text" ? undefined : (!isLeftOut && interpreter.gapOf(option)) || unnamed;
    const data: KernelData = { createdAt: call.place, sources, name: option.kind === "text" ? option : undefined, gap };
    const files =
      data.name && interpreter.needsProgram(data.name.text) ? sources.flatMap((one) => one.fileName ?? []) : [];
    const handle: Handle = {
      kind: "handle",
      sort: "kernel",
      key: anchorKey(call.place),
      variant: sources[0]?.isOfRival || files.length === 0 ? undefined : files.join(),
      data,
      isTracked: true,
      isCallable,
      takesKey: gap !== undefined,
    };
    const kernel = kernelOf(handle);
    if (kernel) interpreter.noteCreation(kernel.namePlace);
    interpreter.record({ kind: "creation", site, kernel, gap }, kernel !== undefined);
    return kernel ? { ...handle, key: kernel.key } : handle;
  });
}

/** The same kernel as a new object, of whose arguments none is bound. */
export function copyKernel(interpreter: Interpreter, call: Call, kernels: Value): Value {
  const { site } = siteOf(call, {}, "other");
  return interpreter.map(kernels, (option) => {
    const copy =
      option.kind === "handle"
        ? { ...option, data: { ...(option.data as KernelData), createdAt: call.place } }
        : undefined;
    const kernel = copy && kernelOf(copy);
    if (kernel) interpreter.record({ kind: "creation", site, kernel }, singleOf(kernels) !== undefined);
    return kernel ? { ...copy, key: kernel.key } : option;
  });
}

/** Stands for each of a program's kernels, and takes the name that it is later filed under. */
export function anyKernelOf(interpreter: Interpreter, { name, place }: Call, program: Value): Handle {
  const gap: Gap = {
    cause: "untraced-call",
    reason: `it is not known which of the kernels from \`${name}\` is meant`,
    place,
  };
  const data: KernelData = { createdAt: place, sources: sourcesOf(interpreter, program), gap };
  return {
    kind: "handle",
    sort: "kernel",
    key: anchorKey(place),
    data,
    isTracked: true,
    isCallable: true,
    takesKey: true,
  };
}

/** All the kernels of a program, in an order that the driver chooses. Each takes the name that it is later filed under. */
export function createKernels(
  interpreter: Interpreter,
  call: Call,
  program: Value | undefined,
  into: { readonly container: Cell } | { readonly single: Cell },
): void {
  const { heap } = interpreter;
  const unknown = interpreter.unknown(`the driver chooses the order of the kernels from \`${call.name}\``, call.place);
  const kernel = createKernel(interpreter, call, { program, name: { value: unknown } });
  if ("single" in into) return heap.store(into.single, kernel);
  heap.store(heap.attribute(into.container, "length"), unknown);
  heap.store(heap.element(into.container, unknown), kernel);
}

/** A kernel that code outside the workspace is taken to make. It is not tracked, as the value may be something else. */
export function kernelCalled(name: TextValue, createdAt: Place): Handle {
  const data: KernelData = { createdAt, sources: [], name, isGuessed: true };
  const handle: Handle = { kind: "handle", sort: "kernel", key: "", data };
  return { ...handle, key: kernelOf(handle)?.key ?? "" };
}
