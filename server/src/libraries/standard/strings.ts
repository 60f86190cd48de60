// `std::string`, `QString` and string streams. Each holds its text as its value.
import { scalar, type Type } from "../../model/types";
import type { Answer, Call, Interpreter, Library, Operand } from "../../trace/library";
import { bareOf, libraryNameOf, pointerType } from "../../trace/types";
import { integerOf, numberValue, singleOf, type Value } from "../../trace/values";
import { joined, textValue } from "../collections/strings";
import { unknownText } from "../unknowns";
import { familyOf, libraryType, standardName, unknownResult } from "./classes";
import { compared, printed } from "./text";

const stringType: Type = libraryType("std::string", []);
const givesCharacters = /^(?:c_str|data|constData)$/;
const givesSameText = /^(?:str|string|toStdString|toLatin1|toUtf8|toLocal8Bit|toAscii)$/;
const onlyReads =
  /^(?:r?find\w*|contains|starts_?[wW]ith|ends_?[wW]ith|indexOf|capacity|reserve|to[A-Z]\w+|split|trimmed|left|right|mid)$/;

function construct({ args, place }: Call, interpreter: Interpreter): Value {
  const [first] = args;
  if (!first) return textValue("", place);
  if (args.length === 1 && bareOf(first.type)?.kind !== "scalar") return interpreter.textOf(first);
  return unknownText(interpreter, place);
}

function append(interpreter: Interpreter, target: Operand, added: Operand, place: Call["place"]): Operand {
  const cell = interpreter.locate(target);
  interpreter.heap.store(
    cell,
    joined(interpreter, [interpreter.heap.load(cell), printed(interpreter, added, place)], place),
  );
  return interpreter.read(cell, target.type);
}

/** Of a text that is known. */
function derived(call: Call, interpreter: Interpreter, whole: string, at: Call["place"]): Answer {
  const [first, second] = call.args;
  const [from, count] = [first ? integerOf(first.value) : 0, second ? integerOf(second.value) : Infinity];
  switch (call.name) {
    case "size":
    case "length":
      return { value: numberValue(whole.length), type: scalar("size_t") };
    case "empty":
    case "isEmpty":
      return { value: numberValue(Number(whole === "")), type: scalar("bool") };
    case "substr":
      return from === undefined || count === undefined
        ? undefined
        : { value: textValue(whole.slice(from, from + count), at), type: stringType };
    case "arg": {
      const [lowest] = (whole.match(/%\d/g) ?? []).sort();
      if (!first || second || lowest === undefined) return undefined;
      const parts = whole.split(lowest).flatMap((piece) => [printed(interpreter, first, at), textValue(piece, at)]);
      return { value: joined(interpreter, parts.slice(1), at), type: call.receiver?.type };
    }
    default:
      return undefined;
  }
}

function method(call: Call, interpreter: Interpreter, receiver: Operand): Answer {
  const { name, args, place } = call;
  const [first] = args;
  const { value, provenance } = receiver;
  if (givesCharacters.test(name)) return { value, type: pointerType(scalar("char")), provenance };
  if (givesSameText.test(name) && !first) return { value, type: stringType, provenance };
  if (first && args.length === 1 && /^(?:append|push_back)$/.test(name))
    return append(interpreter, receiver, first, place);
  if (first && args.length === 1 && name === "compare")
    return { value: compared(interpreter, receiver, first), type: scalar("int") };
  if (/^(?:assign|str)$/.test(name) || (name === "clear" && familyOf(receiver.type) === "string")) {
    interpreter.heap.store(interpreter.locate(receiver), construct(call, interpreter));
    return interpreter.read(interpreter.locate(receiver), receiver.type);
  }
  const known = singleOf(value);
  const result = known?.kind === "text" ? derived(call, interpreter, known.text, known.place) : undefined;
  if (result) return result;
  if (/^(?:size|length)$/.test(name)) return unknownResult(call, interpreter, scalar("size_t"));
  if (/^(?:substr|arg|empty|isEmpty)$/.test(name)) return { value: unknownText(interpreter, place, [value]) };
  return onlyReads.test(name) ? unknownResult(call, interpreter) : interpreter.skipInert(call);
}

function isOutputStream({ value, type }: Operand): boolean {
  const name = value.kind === "symbol" ? value.path : libraryNameOf(type);
  return /^std::(?:cout|cerr|clog|ostream|ofstream)$/.test(name ?? "");
}

export const strings: Library = {
  call(call, interpreter) {
    const { receiver, args, path } = call;
    const family = familyOf(receiver?.type);
    if (receiver && (family === "string" || family === "stream")) {
      return call.form === "call" ? method(call, interpreter, receiver) : construct(call, interpreter);
    }
    const isPrinting =
      /^(?:to_string|lexical_cast|QString::(?:number|from\w+)|QStringLiteral)$/.test(standardName(path) ?? "") ||
      path === "qPrintable";
    return isPrinting && args[0] && args.length === 1
      ? { value: printed(interpreter, args[0], call.place), type: stringType }
      : undefined;
  },

  operator(operator, [left, right], place, interpreter) {
    if (!left || !right) return undefined;
    if (operator === "<<" && isOutputStream(left)) return left;
    if (operator === "<<" && familyOf(left.type) === "stream") return append(interpreter, left, right, place);
    const string = [left, right].find(({ type }) => familyOf(type) === "string");
    if (!string) return undefined;
    if (operator === "+=" && string === left) return append(interpreter, left, right, place);
    if (operator === "+")
      return {
        value: joined(
          interpreter,
          [left, right].map((one) => printed(interpreter, one, place)),
          place,
        ),
        type: string.type,
      };
    if (operator !== "==" && operator !== "!=") return undefined;
    return {
      value: interpreter.calculate(operator, interpreter.textOf(left), interpreter.textOf(right)),
      type: scalar("bool"),
    };
  },

  convert(operand, to, interpreter) {
    const isFromCharacters = bareOf(operand.type)?.kind === "pointer" || bareOf(operand.type)?.kind === "array";
    return familyOf(to) === "string" && isFromCharacters ? interpreter.textOf(operand) : undefined;
  },
};
