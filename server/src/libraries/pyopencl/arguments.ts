// A kernel's argument is a memory object, a sampler, `LocalMemory`, `None`, or else the bytes of a numpy value. After
// `set_scalar_arg_dtypes`, a call or `set_args` converts each number to the type that was declared for it.
import { remember } from "../../base/collections";
import type { Gap } from "../../base/gap";
import type { Place } from "../../base/source";
import { builtinType } from "../../layout/library-types";
import { describeType } from "../../model/describe";
import type { BoundValue } from "../../model/host-facts";
import { constantOf } from "../../model/quantity";
import type { Type } from "../../model/types";
import type { Cell } from "../../trace/cell";
import type { Call, Interpreter, Operand } from "../../trace/library";
import { globalPath } from "../../trace/paths";
import { type Handle, handlesIn, optionsOf, type Single, singleOf, type Value } from "../../trace/values";
import { textValue } from "../collections/strings";
import { arrayIn, dtypeOf, isScalar } from "../numpy/arrays";
import { bind, boundByValue, kernelsIn, numbersIn } from "../opencl";
import { numberKindOf } from "../python-builtins/values";
import { asBase } from "./subclasses";
import { typeDeclarers } from "../../languages/python/builtin-types";

const memoryType = builtinType("cl_mem", "c");

/** By position. `null` leaves the argument as it is, and a gap says why its type is not known. */
type DeclaredTypes = readonly (Type | Gap | null)[] | Gap;

function unknownAs(reason: string, place: Place): Gap {
  return { cause: "unknown-type", reason, place };
}

function sent(interpreter: Interpreter, value: Single, place: Place): BoundValue {
  const array = arrayIn(value);
  if (value.kind === "null") return { kind: "null" };
  if (numberKindOf(value)) return { kind: "plain-number" };
  // Of an array that was not traced, this is still the buffer.
  const isBuffer = value.kind === "unknown" && /\.(?:base_)?data$/.test(value.key);
  if (isBuffer) return boundByValue(interpreter, { value, type: memoryType }, place);
  if (!array) return boundByValue(interpreter, { value }, place);
  const { dtype, size, mayBeMany, memory, number } = array;
  if (memory) return { kind: "array-object" };
  if (!dtype) return { kind: "unknown", gap: unknownAs("the dtype of the value is not known", place) };
  if (isScalar(array)) return { kind: "data", type: dtype, mayBeMany, numbers: number && [number] };
  return { kind: "data", type: { kind: "array", element: dtype, length: mayBeMany ? undefined : constantOf(size) } };
}

/** A value's first `None` is only there until it is set. */
function withoutNone(interpreter: Interpreter, value: Value): Value {
  const options = optionsOf(value).filter((option) => option.value.kind !== "null");
  return options.length === 0
    ? value
    : interpreter.map(value, (option) => (option.kind === "null" ? { kind: "unset" } : option));
}

export function bindOne(
  interpreter: Interpreter,
  call: Call,
  kernel: Value,
  index: Operand | number,
  argument: Operand,
  declared?: Type | Gap | null,
): void {
  const place = argument.place ?? call.place;
  const value = { ...argument, type: undefined, value: withoutNone(interpreter, asBase(interpreter, argument).value) };
  const doubt = declared && "cause" in declared ? declared : undefined;
  // An item of a list that is spread has no text of its own that a fix could change.
  const isConverted = Boolean(declared) || place.source.text[place.start - 1] === "*";
  const request = { kernel, index, value, isConverted };
  const isMemory =
    handlesIn(value.value, "memory").length > 0 && handlesIn(value.value).every(({ sort }) => sort === "memory");
  if (doubt && !isMemory) bind(interpreter, call, { ...request, sends: { kind: "unknown", gap: doubt } });
  else if (declared && !("cause" in declared))
    bind(interpreter, call, { ...request, sends: { kind: "data", type: declared, numbers: numbersIn(value.value) } });
  else
    bind(interpreter, call, { ...request, sends: isMemory ? "value" : (option) => sent(interpreter, option, place) });
}

const declarersByRun: WeakMap<Interpreter, boolean> = new WeakMap();

/** A kernel is a value, so its declared types are kept in a table that all functions share. */
function typesCell({ heap, root }: Interpreter, key: Value): Cell {
  const global = { id: "<argument types>", name: "set_scalar_arg_dtypes", place: root.place };
  return heap.element(
    heap.at(globalPath(global), undefined, unknownAs("the kernel's argument types are not known", root.place)),
    key,
  );
}

/** Equal for one kernel object, under whichever string it is found. */
function tableKey(kernel: Handle, place: Place): Value | undefined {
  const [named] = kernelsIn(kernel);
  return named && textValue(kernel.foundUnder ? `${named.sources[0]?.place.start} ${named.name}` : named.key, place);
}

export function declareTypes(call: Call, interpreter: Interpreter, kernel: Value): void {
  const {
    args: [list],
    place,
  } = call;
  const gapOf = ({ value }: Operand): Gap => {
    interpreter.demand(value, "required");
    return interpreter.gapOf(value) ?? unknownAs("a type in the list of argument types is not known", place);
  };
  const items = list && interpreter.itemsOf(list);
  const types = items?.map((item) =>
    singleOf(item.value)?.kind === "null" ? null : (dtypeOf(interpreter, item) ?? gapOf(item)),
  );
  // `VectorArg` may stand for two parameters, so no later position is known.
  const isShifted = call.name === "set_arg_types" && types?.some((type) => type && "cause" in type);
  const data: DeclaredTypes = types && !isShifted ? types : list ? gapOf(list) : [];
  const key =
    "cause" in data ? "?" : data.map((type) => (!type ? "" : "cause" in type ? "?" : describeType(type))).join();
  interpreter.demand(kernel, "required");
  for (const { value } of optionsOf(kernel).filter((option) => option.value.kind !== "null")) {
    const named = value.kind === "handle" ? tableKey(value, place) : undefined;
    const handle: Handle = {
      kind: "handle",
      sort: "argument types",
      key: `types ${named ? key : "?"}`,
      isData: true,
      data: named ? data : unknownAs("argument types are declared for a kernel that is not known", place),
    };
    interpreter.heap.store(
      typesCell(interpreter, named ?? interpreter.unknown("the kernel is not known", place)),
      handle,
    );
  }
}

function declaredTypesOf(interpreter: Interpreter, kernel: Value, place: Place): DeclaredTypes {
  if (!remember(declarersByRun, interpreter, () => interpreter.program.mentioning(typeDeclarers).callables.length > 0))
    return [];
  const stored = handlesIn(kernel, "kernel").flatMap((handle) => {
    const key = tableKey(handle, place);
    return key ? interpreter.heap.load(typesCell(interpreter, key)) : [];
  });
  const pending = stored.filter((value) => value.kind === "unknown" && value.isPending);
  for (const value of pending)
    interpreter.demand(
      value.kind === "unknown" ? { ...value, needs: value.needs.filter(({ kind }) => kind === "writers") } : value,
      "required",
    );
  const all = stored.map((value) => handlesIn(value, "argument types"));
  const [first] = all.flat();
  const areAlike = all.every(
    (handles) => handles.length === Number(first !== undefined) && handles[0]?.key === first?.key,
  );
  if (pending.length > 0 || !areAlike)
    return unknownAs("it is not known which argument types were declared for the kernel", place);
  return first ? (first.data as DeclaredTypes) : [];
}

/** `isFresh`: the kernel object was made for this call, and so has no declared types. */
export function bindAll(
  interpreter: Interpreter,
  call: Call,
  kernel: Value,
  args: readonly Operand[],
  isFresh: boolean,
): void {
  const types = isFresh ? [] : declaredTypesOf(interpreter, kernel, call.place);
  for (const [index, argument] of args.entries())
    bindOne(interpreter, call, kernel, index, argument, "cause" in types ? types : types[index]);
  const { spread } = call;
  if (spread) bindOne(interpreter, call, kernel, { value: spread.value }, spread);
}
