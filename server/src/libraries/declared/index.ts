// The wrappers that a config declares. An entry stands in for a function that cannot be followed, and for its body too
// if the workspace has one.
import { remember } from "../../base/collections";
import type { DeclaredWrapper, OperandPosition } from "../../model/settings";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, lastName, libraryNameOf } from "../../trace/types";
import { handlesIn, numberValue, pointerTo, singleOf, success, type Value } from "../../trace/values";
import { bind, createKernel, launch } from "../opencl";

/** Where each name that stands for a kernel was first seen, so that all calls with that name mean one kernel. */
type NamedKernels = Map<string, { readonly call: Pick<Call, "place">; readonly name: Operand }>;

function operandAt(call: Call, position: OperandPosition | undefined): Operand | undefined {
  return position === "this" ? call.receiver : position === undefined ? undefined : call.args[position];
}

function classNameOf({ receiver, path, name }: Call): string | undefined {
  if (!receiver) return lastName(path.slice(0, -name.length).replace(/[:.]+$/, ""));
  const bare = bareOf(receiver.type ?? receiver.cell?.type);
  const className = bare?.kind === "record" ? bare.name : libraryNameOf(bare);
  return className && lastName(className);
}

function applies(wrapper: DeclaredWrapper, call: Call, interpreter: Interpreter): boolean {
  const [name, owner] = wrapper.function.split(/::|\./).reverse();
  if (name !== call.name) return false;
  const { makes, binds, launches } = wrapper;
  const positions = [
    makes?.name,
    makes?.into,
    binds?.kernel,
    binds?.value,
    binds?.size,
    binds?.index,
    launches?.kernel,
  ];
  if (positions.some((position) => typeof position === "number" && position >= call.args.length)) return false;
  const actual = classNameOf(call);
  if (owner === undefined || actual === undefined || actual === owner) return true;
  const type = call.receiver?.type ?? call.receiver?.cell?.type;
  return type !== undefined && interpreter.program.classIdOf(type) !== undefined && hasBase(type, owner);
}

function hasBase(type: Operand["type"], name: string): boolean {
  const bare = bareOf(type);
  if (bare?.kind !== "record") return lastName(libraryNameOf(bare) ?? "") === name;
  return lastName(bare.name) === name || bare.bases.some((base) => hasBase(base.type, name));
}

/** The object that an operand is or points at. */
function objectOf(operand: Operand, interpreter: Interpreter): Operand {
  const isPointer = bareOf(operand.type)?.kind === "pointer" || singleOf(operand.value)?.kind === "pointer";
  return isPointer && handlesIn(operand.value).length === 0 ? interpreter.dereference(operand) : operand;
}

function kernelAt(operand: Operand, call: Call, named: NamedKernels, interpreter: Interpreter): Value {
  const text = singleOf(interpreter.textOf(operand));
  if (text?.kind !== "text") return objectOf(operand, interpreter).value;
  const first = remember(named, text.text, () => ({
    call: { place: call.place },
    name: { value: text, place: text.place },
  }));
  return createKernel(interpreter, { ...call, ...first.call }, { program: undefined, name: first.name });
}

/** The next index of a kernel. Each function starts at 0, and so does the code after a launch. */
function counterOf(kernel: Value, interpreter: Interpreter): Cell {
  return interpreter.heap.attribute(interpreter.heap.pointee(kernel), "next index");
}

function bindAll({ binds }: DeclaredWrapper, call: Call, kernel: Value, interpreter: Interpreter): void {
  if (!binds) return;
  const { heap } = interpreter;
  const counter = counterOf(kernel, interpreter);
  const values = call.args.slice(binds.value, binds.variadic ? undefined : binds.value + 1);
  const size = operandAt(call, binds.size);
  const given = binds.index === "next" ? undefined : operandAt(call, binds.index);
  let index = given?.value ?? (counter.value ? heap.load(counter) : numberValue(0));
  for (const value of values) {
    const isBoxed = !value.type && singleOf(value.value)?.kind === "pointer";
    const object = isBoxed ? interpreter.dereference(value) : value;
    const sent = { ...object, type: object.type ?? object.cell?.type, place: value.place };
    bind(interpreter, call, {
      kernel,
      index: { ...given, value: index },
      value: sent,
      size,
      sends: size ? "address" : "value",
    });
    index = interpreter.calculate("+", index, numberValue(1));
  }
  heap.store(counter, index);
}

function perform(wrapper: DeclaredWrapper, call: Call, named: NamedKernels, interpreter: Interpreter): Answer {
  const { makes, binds, launches } = wrapper;
  const name = operandAt(call, makes?.name);
  const made = name && createKernel(interpreter, call, { program: undefined, name });
  const into = operandAt(call, makes?.into);
  if (made) interpreter.heap.store(counterOf(made, interpreter), numberValue(0));
  if (made && into) interpreter.heap.store(interpreter.locate(objectOf(into, interpreter)), made);
  const kernelOf = (position: OperandPosition | undefined): Value | undefined => {
    const operand = operandAt(call, position ?? "this");
    return position === undefined && made ? made : operand && kernelAt(operand, call, named, interpreter);
  };
  const bound = binds && kernelOf(binds.kernel);
  if (bound) bindAll(wrapper, call, bound, interpreter);
  const launched = launches && kernelOf(launches.kernel);
  if (launched) {
    launch(interpreter, call, { kernel: { value: launched } });
    interpreter.heap.store(counterOf(launched, interpreter), numberValue(0));
  }
  if (made) return into ? success : made;
  // Methods that bind often return their object, so that calls can be chained.
  const { receiver } = call;
  if (!receiver?.cell) return success;
  return receiver.type ? receiver : pointerTo(receiver.cell);
}

/** It goes in front of all other libraries. */
export function declaredWrappers(wrappers: readonly DeclaredWrapper[]): Library {
  const named: NamedKernels = new Map();
  const entryNames = wrappers.map((wrapper) => lastName(wrapper.function));
  return {
    entryNames,
    call(call, interpreter) {
      const wrapper = entryNames.includes(call.name)
        ? wrappers.find((one) => applies(one, call, interpreter))
        : undefined;
      return wrapper && perform(wrapper, call, named, interpreter);
    },
  };
}
