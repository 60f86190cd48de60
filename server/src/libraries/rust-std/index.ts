// Rust's standard library. `Option`, `Result` and smart pointers are what they hold, and `None` is null.
// A function of a declared crate that has no model changes nothing that is followed, unless it is given a `&mut`.
import { sizeOf } from "../../model/quantity";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, libraryNameOf } from "../../trace/types";
import { nullValue, numberValue, optionsOf, success, unset, type Value } from "../../trace/values";
import { applied, braceFields, formatted } from "../collections/strings";
import type { LibrarySet } from "../registration";
import { collectionModels, countOf, pairsOf } from "./collections";
import { type Model, modelsOf, runModel, typeArgument } from "./model";

function unwrapped(interpreter: Interpreter, option: Operand): Operand {
  const value = interpreter.map(option.value, (one) => (one.kind === "null" ? unset : one));
  return { ...option, value: value.kind === "unset" && !option.cell?.children ? option.value : value };
}

/** A struct has no value of its own, so where one path stores it and another `None`, only the null is seen. */
function isSome(interpreter: Interpreter, { value, cell }: Operand, { place }: Call): Value {
  const isVague = value.kind === "unset" || (value.kind === "choice" && value.isShared) || cell?.children !== undefined;
  if (isVague)
    return {
      ...interpreter.unknown("a condition is not known", place),
      key: `some ${cell?.path.key ?? interpreter.keyAt(place)}`,
    };
  return interpreter.map(value, (one) =>
    one.kind === "unknown" ? interpreter.calculate("!=", one, nullValue) : numberValue(Number(one.kind !== "null")),
  );
}

function orElse(interpreter: Interpreter, option: Operand, other: () => Operand): Operand {
  const kinds = optionsOf(option.value).map(({ value }) => value.kind);
  if (kinds.every((kind) => kind === "null") && !option.cell?.children) return other();
  if (!kinds.includes("null") && !kinds.includes("unknown")) return option;
  let fallback: Value = unset;
  interpreter.maybe(() => void (fallback = other().value));
  return {
    ...option,
    value: interpreter.anyOf([unwrapped(interpreter, option).value, fallback]),
    cell: option.cell?.children && option.cell,
  };
}

const same: Model = () => undefined;
/** A copy, which later stores in the original do not reach. */
const copy: Model = ([original], _, interpreter) => {
  const cell = interpreter.heap.allocate(original.type);
  interpreter.assign(cell, original);
  return { ...interpreter.read(cell), provenance: original.provenance };
};

/** Between numbers or strings a conversion keeps the value. The program may define any other. */
const convert: Model = ([given], call, interpreter) =>
  bareOf(given.type)?.kind === "record" ? interpreter.skip(call) : { value: given.value, provenance: given.provenance };

const fallibleModels: Readonly<Record<string, Model>> = {
  "unwrap expect unwrap_unchecked": ([option], _, interpreter) => unwrapped(interpreter, option),
  "as_ref as_mut copied cloned ok ok_or ok_or_else map_err context with_context wrap_err inspect_err take": same,
  unwrap_or: ([option, other], _, interpreter) => orElse(interpreter, option, () => other),
  unwrap_or_else: ([option, make], call, interpreter) =>
    orElse(interpreter, option, () => interpreter.invoke(make, [], call)),
  "map and_then": ([option, change], call, interpreter) =>
    option.value.kind === "null" && !option.cell?.children
      ? option
      : interpreter.invoke(change, [unwrapped(interpreter, option)], call),
  is_some: ([option], call, interpreter) => isSome(interpreter, option, call),
  is_none: ([option], call, interpreter) =>
    interpreter.calculate("==", isSome(interpreter, option, call), numberValue(0)),
  is_ok: () => ({ ...numberValue(1), assumesSuccess: true }),
  is_err: () => success,
};

const models: ReadonlyMap<string, Model> = modelsOf("std", {
  ...collectionModels,
  ...Object.fromEntries(
    ["Option", "Result"].flatMap((type) =>
      Object.entries(fallibleModels).map(([names, model]) => [`${type}.${names}`, model]),
    ),
  ),
  "Result.unwrap_or unwrap_or_else unwrap_or_default": same,
  "a failure": () => unset,
  "a format": ([template], { args, place }, interpreter) =>
    formatted(interpreter, template.value, braceFields, args.slice(1), place),
  "Box.new as_ref as_mut": same,
  "Lock.new lock read write borrow borrow_mut": same,
  "Lock.get_or_init": ([, make], call, interpreter) => interpreter.invoke(make, [], call),
  "str.to_string as_str as_ref as_c_str as_ptr": same,
  "str.new": ([text], { args, place }) => (args.length > 0 ? text : { kind: "text", text: "", place }),
  "str.to_lowercase": ([text], { place }, interpreter) =>
    applied(interpreter, (one) => one.toLowerCase(), [text], place),
  "str.push_str": ([text, more], _, interpreter) =>
    interpreter.heap.store(interpreter.locate(text), interpreter.calculate("+", text.value, more.value)),
  // A file's name stands for its text.
  read_to_string: same,
  "pointer.cast cast_mut cast_const": same,
  "Any.deref deref_mut borrow as_ref": same,
  "Any.clone to_owned": copy,
  "Any.to_string": ([given], { place }, interpreter) =>
    formatted(interpreter, { kind: "text", text: "{}", place }, braceFields, [given], place),
  "Any.into try_into from try_from": convert,
  "null null_mut": () => nullValue,
  "size_of size_of_val": ([given], call, interpreter) => {
    const type = typeArgument(call);
    const slice = bareOf(given.type);
    const [element] = slice?.kind === "library" && libraryNameOf(type)?.startsWith("[") ? slice.args : [];
    if (typeof element === "object" && element.kind !== "opaque")
      return interpreter.calculate("*", countOf(interpreter, given), numberValue(sizeOf(element)));
    if (type && !/^(?:\[|str$)/.test(libraryNameOf(type) ?? "")) return numberValue(sizeOf(type));
    if (interpreter.root.isGeneric) interpreter.demandCallers("optional");
    return interpreter.unknown("the type under `size_of` is not known", call.place);
  },
  swap: ([one, other], _, interpreter) => interpreter.heap.swap(interpreter.locate(one), interpreter.locate(other)),
});

/** Where the receiver's type is not known, these are taken to be the standard ones. */
const untypedModels: ReadonlyMap<string, Model | undefined> = new Map(
  [
    "Option.unwrap",
    "Option.expect",
    "Option.as_ref",
    "Option.as_mut",
    "Option.map_err",
    "Any.clone",
    "Any.into",
    "str.as_str",
    "Any.to_string",
    "Any.to_owned",
  ].map((name) => [name.replace(/^.*\./, ""), models.get(`std::${name}`)]),
);

function callStandard(call: Call, interpreter: Interpreter): Answer {
  const { receiver, object = receiver, name, path, args } = call;
  if (object) {
    const isOwn = bareOf(object.type)?.kind === "record";
    return isOwn
      ? undefined
      : runModel(untypedModels.get(name), { ...call, receiver: undefined, args: [object, ...args] }, interpreter);
  }
  const answer = runModel(models.get(path), call, interpreter);
  if (answer || call.form !== "call" || !/^(?:std|ocl|opencl3)::/.test(path)) return answer;
  const changeable = args.filter(({ value }) => value.kind === "pointer" || value.kind === "closure");
  return interpreter.skipInert({ ...call, args: changeable });
}

const standard: Library = {
  call: callStandard,
  iterate: (container, interpreter) =>
    libraryNameOf(container.type) === "HashMap" ? pairsOf(interpreter, container) : undefined,
};

export const rustStandardLibrary: LibrarySet = { language: "rust", make: () => [standard] };
