// Strings that are put together or changed by a language's own methods, as far as a kernel's name may be.
import type { Place } from "../../base/source";
import type { Interpreter, Operand } from "../../trace/library";
import { integerOf, numberValue, type Single, type TextValue, type Value } from "../../trace/values";
import { noteJoined } from "../opencl/programs";
import { unknownText } from "../unknowns";

export function textValue(text: string, place: Place): TextValue {
  return { kind: "text", text, place };
}

/** A string stays, and an integer is spelt in decimal. */
export function spelt(interpreter: Interpreter, value: Value, place: Place): Value {
  return interpreter.map(value, (option) => {
    const integer = integerOf(option);
    if (integer !== undefined) return textValue(String(integer), place);
    return option.kind === "text" ? option : unknownText(interpreter, place, [option]);
  });
}

export function joined(interpreter: Interpreter, pieces: readonly Value[], place: Place): Value {
  const whole = pieces.reduce(
    (text, piece) => interpreter.calculate("+", text, spelt(interpreter, piece, place)),
    textValue("", place),
  );
  noteJoined(whole, pieces, interpreter);
  return whole;
}

/** The group is the argument's position or name. A field with a width or another format does not match it. */
export const percentFields: RegExp = /%%|%(?:\((\w+)\))?[sdiu]|%/g;
export const braceFields: RegExp = /\{\{|\}\}|\{(\w*)(?::[sd])?\}|\{/g;

export function formatted(
  interpreter: Interpreter,
  template: Value,
  fields: RegExp,
  args: readonly Operand[],
  place: Place,
): Value {
  const unknown = (): Value => unknownText(interpreter, place, [template, ...args.map(({ value }) => value)]);
  return interpreter.map(template, (option) => {
    if (option.kind !== "text") return unknown();
    const pieces: Value[] = [];
    let [end, next] = [0, 0];
    for (const { 0: field, 1: label, index } of option.text.matchAll(fields)) {
      const isEscape = field.length === 2 && field[0] === field[1];
      const argument = isEscape
        ? undefined
        : !label
          ? args[next++]
          : (args[Number(label)] ?? args.find(({ name }) => name === label));
      if (!isEscape && (field.length === 1 || !argument)) return unknown();
      pieces.push(
        textValue(option.text.slice(end, index + Number(isEscape)), option.place),
        ...(argument ? [argument.value] : []),
      );
      end = index + field.length;
    }
    const result = joined(interpreter, [...pieces, textValue(option.text.slice(end), option.place)], place);
    return interpreter.map(result, (text) => (text.kind === "text" ? { ...text, place: option.place } : text));
  });
}

export type StringMethod = (text: string, ...args: string[]) => string | boolean | number;

/** For a method whose arguments are all strings. */
export function applied(
  interpreter: Interpreter,
  method: StringMethod,
  operands: readonly Operand[],
  place: Place,
): Value {
  const values = operands.map(({ value }) => value);
  const apply = (known: readonly Single[]): Value => {
    const next = values[known.length];
    if (next) return interpreter.map(next, (option) => apply([...known, option]));
    const texts = known.filter((one) => one.kind === "text");
    const [first, ...rest] = texts;
    if (!first || texts.length < known.length) return unknownText(interpreter, place, known);
    const result = method(first.text, ...rest.map(({ text }) => text));
    return typeof result === "string" ? textValue(result, first.place) : numberValue(Number(result));
  };
  return interpreter.combinations(values) ? apply([]) : unknownText(interpreter, place, values);
}
