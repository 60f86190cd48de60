// Attributes that are named at run time, tests of a value's class, and the objects of the standard library that only
// hold values: named tuples, namespaces and partial calls.
import type { Place } from "../../base/source";
import { dictType, listType, tupleType } from "../../languages/python/builtin-types";
import { classType, pathIn } from "../../languages/linking/lowered-file";
import type { Type } from "../../model/types";
import { type Answer, argumentOf, type Call, type Interpreter, type Operand } from "../../trace/library";
import { handlesIn, nullValue, optionsOf, pointerTo, type Single, singleOf, type Value } from "../../trace/values";
import { itemAt, itemsIn, newList, putItem } from "../collections/lists";
import { textValue } from "../collections/strings";
import { numberKindOf, objectIn, sequenceIn, truthValue, unknownPart } from "./values";

const namespaceType: Type = { kind: "opaque", name: "SimpleNamespace" };
const partialType: Type = { kind: "opaque", name: "partial" };

/** What a library's handle carries, if `isinstance` is to know its class: the dotted names of that and of its bases. */
export interface Classified {
  readonly classes?: readonly string[];
}

const classesBySort: Readonly<Record<string, readonly string[]>> = {
  memory: ["pyopencl.Buffer", "pyopencl.MemoryObject", "pyopencl.MemoryObjectHolder"],
  image: ["pyopencl.Image", "pyopencl.MemoryObject", "pyopencl.MemoryObjectHolder"],
  kernel: ["pyopencl.Kernel"],
  program: ["pyopencl.Program"],
  local: ["pyopencl.LocalMemory"],
  sampler: ["pyopencl.Sampler"],
  complex: ["complex", "numbers.Number"],
};
const numberClasses = {
  bool: ["bool", "int", "numbers.Integral", "numbers.Real", "numbers.Number"],
  int: ["int", "numbers.Integral", "numbers.Real", "numbers.Number"],
  float: ["float", "numbers.Real", "numbers.Number"],
  complex: classesBySort["complex"],
} as const;

/** The classes of which every value whose classes are known either is or is not an instance. */
export const plainClass: RegExp =
  /^(?:bool|int|float|complex|str|list|tuple|dict|NoneType|numbers\.(?:Integral|Real|Number)|numpy\.(?:ndarray|generic|number|integer|floating|dtype|u?int\d+|float\d+)|pyopencl\.(?:Buffer|MemoryObject(?:Holder)?|Image|Kernel|Program|LocalMemory|Sampler|array\.Array))$/;

/** Its own class first. Undefined for an object of the workspace, and for what is not known. */
function classesOf(value: Single): readonly string[] | undefined {
  const kind = numberKindOf(value);
  if (kind) return numberClasses[kind];
  if (value.kind === "text") return ["str"];
  if (value.kind === "null") return ["NoneType"];
  if (value.kind === "handle") return classesBySort[value.sort] ?? (value.data as Classified | undefined)?.classes;
  const container =
    value.kind === "pointer" ? [listType, tupleType, dictType].find((type) => type === value.cell.type) : undefined;
  return container && [container.name];
}

function isInstanceOf({ program }: Interpreter, value: Single, wanted: Single | undefined): boolean | undefined {
  const classes = classesOf(value);
  // A class that is made at run time is not numpy's own.
  if (wanted?.kind !== "symbol") return classes?.[0] === "numpy.ndarray" ? false : undefined;
  const isDeclared = pathIn(wanted.path) !== undefined;
  if (classes) return classes.includes(wanted.path) || (isDeclared || plainClass.test(wanted.path) ? false : undefined);
  const type = value.kind === "pointer" ? value.cell.type : undefined;
  if (!type || !isDeclared || program.classIdOf(type) === undefined) return undefined;
  const base = classType("", wanted.path);
  return program.derivesFrom(type, base) || (program.derivesFrom(base, type) ? undefined : false);
}

function isInstance(interpreter: Interpreter, value: Value, classes: Operand, place: Place): Value {
  const several = sequenceIn(interpreter, classes);
  const wanted = (several ? itemsIn(interpreter, several) : [classes])?.map((one) => singleOf(one.value)) ?? [
    undefined,
  ];
  return interpreter.map(value, (option) => {
    const answers = wanted.map((one) => isInstanceOf(interpreter, option, one));
    if (answers.includes(true) || !answers.includes(undefined)) return truthValue(answers.includes(true));
    return unknownPart(
      interpreter,
      option,
      ` is a ${wanted.map((one) => (one?.kind === "symbol" ? one.path : place.start)).join()}`,
      place,
    );
  });
}

function getAttribute(
  interpreter: Interpreter,
  object: Operand,
  name: Operand,
  fallback: Operand | undefined,
  place: Place,
): Value {
  const found = interpreter.map(name.value, (option) =>
    option.kind === "text"
      ? interpreter.readMember(object, option.text, option.place).value
      : interpreter.unknown("the name of an attribute is not known", place, [option]),
  );
  return fallback && found.kind === "unset" ? fallback.value : found;
}

/** An attribute of unknown name is kept as an element, where a kernel that was stored under its own name is found. */
function setAttribute(interpreter: Interpreter, object: Operand, name: Value, value: Operand): Value {
  const [cell, text] = [interpreter.heap.pointee(object.value), singleOf(name)];
  if (text?.kind === "text" && cell.type !== namespaceType)
    interpreter.assign(interpreter.heap.field(cell, text.text), value);
  else putItem(interpreter, cell, name, value);
  return nullValue;
}

function namedTuple(call: Call, interpreter: Interpreter): Answer {
  const written = argumentOf(call, 1, "field_names");
  const text = singleOf(written?.value);
  const items = written && interpreter.itemsOf(written)?.map(({ value }) => (value.kind === "text" ? value.text : ""));
  const fields = text?.kind === "text" ? text.text.split(/[\s,]+/).filter(Boolean) : items;
  return (
    fields && { kind: "handle", sort: "named tuple", key: `named tuple ${fields.join()}`, data: fields, isData: true }
  );
}

export function callObjectFunction(call: Call, interpreter: Interpreter): Answer {
  const { receiver, place } = call;
  const isOwn =
    receiver?.cell !== undefined &&
    /^__(?:getattribute|setattr)__$/.test(call.name) &&
    interpreter.program.memberOf(receiver.cell.type, call.name) !== undefined;
  const [first, second, third] =
    isOwn && receiver.cell ? [{ value: pointerTo(receiver.cell) }, ...call.args] : call.args;
  if (receiver && !isOwn) return undefined;
  switch (call.path) {
    case "getattr":
    case "__getattribute__":
      return first && second && getAttribute(interpreter, first, second, third, place);
    case "setattr":
    case "__setattr__":
    case "object.__setattr__":
      return first && second && third && setAttribute(interpreter, first, second.value, third);
    case "isinstance":
      return first && second && isInstance(interpreter, first.value, second, place);
    case "type":
      return (
        first &&
        interpreter.map(first.value, (option): Value => {
          const path = classesOf(option)?.[0];
          return path
            ? { kind: "symbol", path, from: call.frame.callable }
            : unknownPart(interpreter, option, ".__class__", place);
        })
      );
    case "collections.namedtuple":
      return namedTuple(call, interpreter);
    case "types.SimpleNamespace":
    case "argparse.Namespace": {
      const cell = interpreter.heap.allocate(namespaceType);
      for (const item of call.args) if (item.name) putItem(interpreter, cell, textValue(item.name, place), item);
      return pointerTo(cell);
    }
    case "functools.partial": {
      if (call.spread ?? call.namedSpread) return undefined;
      // Each argument follows its keyword, which is empty for one by position.
      const items = call.args.flatMap((item) => [{ value: textValue(item.name ?? "", place) }, item]);
      return pointerTo(newList(interpreter, partialType, items));
    }
    default:
      return undefined;
  }
}

export function callObject(call: Call, interpreter: Interpreter, callee: Operand): Answer {
  const partial = objectIn(interpreter, callee, partialType);
  const [, target, ...kept] = (partial && itemsIn(interpreter, partial)) ?? [];
  const given = kept.flatMap((item, index) => {
    const keyword = singleOf(kept[index - 1]?.value);
    return index % 2 === 1 && keyword?.kind === "text" ? { ...item, name: keyword.text || undefined } : [];
  });
  const keywords = given.filter(({ name }) => name !== undefined && !call.args.some((own) => own.name === name));
  const args = [...given.filter(({ name }) => name === undefined), ...call.args, ...keywords];
  if (target) return call.spread ? undefined : interpreter.invoke(target, args, call);
  const [type] = handlesIn(callee.value, "named tuple");
  if (!type) return undefined;
  const unknown = {
    value: interpreter.unknown("a field of a named tuple is not known", call.place, call.spread && [call.spread.value]),
  };
  const items = (type.data as readonly string[]).map((name, position) => argumentOf(call, position, name) ?? unknown);
  const tuple = newList(interpreter, tupleType, items);
  interpreter.heap.store(interpreter.heap.attribute(tuple, "fields"), type);
  return pointerTo(tuple);
}

export function readAttribute(object: Operand, name: string, place: Place, interpreter: Interpreter): Answer {
  const { heap } = interpreter;
  const { cell, value } = object;
  if (!cell) return undefined;
  if (cell.type === namespaceType) return itemAt(interpreter, cell, textValue(name, place));
  if (cell.type === tupleType) {
    const type = heap.load(heap.attribute(cell, "fields"));
    const position = (handlesIn(type, "named tuple")[0]?.data as readonly string[] | undefined)?.indexOf(name) ?? -1;
    return position < 0 ? unknownPart(interpreter, type, `.${name}`, place) : itemAt(interpreter, cell, position);
  }
  // The member of an enum stands for its value.
  if (name === "value" && optionsOf(value).every((option) => /^(?:text|number)$/.test(option.value.kind))) return value;
  if (cell.type ?? object.type) return undefined;
  // Of an object of unknown class, it is not what other classes keep under that name.
  return heap.field(cell, name).isWritten ? undefined : unknownPart(interpreter, value, `.${name}`, place);
}
