// Strings that are put together at run time, as kernel names are.
import { scalar } from "../../model/types";
import { joined, textValue } from "../collections/strings";
import type { Place } from "../../base/source";
import type { Interpreter, Operand } from "../../trace/library";
import { bareOf, isCharacter } from "../../trace/types";
import { integerOf, numberValue, singleOf, type Single, type Value } from "../../trace/values";
import { unknownText } from "../unknowns";

/** The operand as a stream or `to_string` would print it. `width` pads a number with zeros. */
export function printed(interpreter: Interpreter, operand: Operand, place: Place, width: number = 0): Value {
  const isNumber = bareOf(operand.type)?.kind === "scalar" || bareOf(operand.type)?.kind === "enum";
  return interpreter.map(isNumber ? operand.value : interpreter.textOf(operand), (option: Single): Value => {
    const integer = integerOf(option);
    if (option.kind === "text" || option.kind === "unknown") return option;
    if (integer === undefined || integer < 0) return unknownText(interpreter, place, [option]);
    return textValue(
      isCharacter(operand.type) ? String.fromCharCode(integer) : String(integer).padStart(width, "0"),
      place,
    );
  });
}

/** What `sprintf` writes. Only `%s`, `%c` and whole numbers in decimal are followed. */
export function formatted(interpreter: Interpreter, format: Operand, args: readonly Operand[], place: Place): Value {
  const pattern = singleOf(interpreter.textOf(format));
  if (pattern?.kind !== "text") return unknownText(interpreter, place, [format.value]);
  let next = 0;
  const parts = pattern.text.split(/(%[^a-zA-Z%]*[hlzjt]*[a-zA-Z%])/).map((piece, position) => {
    if (position % 2 === 0 || piece === "%%") return textValue(position % 2 === 0 ? piece : "%", pattern.place);
    const [given, simple] = [args[next++], /^%(?:s|c|(0\d{1,2})?[hlzjt]*[dui])$/.exec(piece)];
    const argument = given && piece === "%c" ? { ...given, type: scalar("char") } : given;
    return argument && simple
      ? printed(interpreter, argument, pattern.place, Number(simple[1] ?? 0))
      : unknownText(interpreter, place, []);
  });
  return joined(interpreter, parts, place);
}

/** Puts a string into an array of characters, or where a pointer points. */
export function storeText(interpreter: Interpreter, target: Operand, value: Value): void {
  const { heap } = interpreter;
  const { cell } = interpreter.dereference(target);
  for (const location of cell ? heap.locationsOf(cell) : []) {
    const isStart = !location.isElement || (location.path.step?.kind === "element" && location.path.step.key === "0");
    const whole = isStart ? value : interpreter.unknown("a string is changed in its middle", target.place, [value]);
    if (!location.isElement || !location.parent) heap.store(location, whole);
    else for (const part of [location.parent, heap.element(location.parent, 0)]) heap.store(part, whole);
  }
}

/** As `strcmp` does. */
export function compared(interpreter: Interpreter, left: Operand, right: Operand): Value {
  const [a, b] = [interpreter.textOf(left), interpreter.textOf(right)];
  const [first, second] = [singleOf(a), singleOf(b)];
  if (first?.kind !== "text" || second?.kind !== "text") return interpreter.calculate("!=", a, b);
  return interpreter.calculate(
    "-",
    numberValue(Number(first.text > second.text)),
    numberValue(Number(first.text < second.text)),
  );
}
