// Dicts, which keep their order, as `OrderedDict` does.
import type { Place } from "../../base/source";
import { dictType, listType } from "../../languages/python/builtin-types";
import type { Cell } from "../../trace/cell";
import type { Answer, Call, Interpreter, Operand } from "../../trace/library";
import { nullValue, pointerTo, type Value } from "../../trace/values";
import { anyItemIn, itemAt } from "../collections/lists";
import { entriesOf, entryOr, forgetKeys, keyListOf, newMap, putEntry, removeEntry } from "../collections/maps";
import { textValue } from "../collections/strings";
import { itemsOfIterable, sequenceOf } from "./sequences";
import { dictIn, sequenceIn, tupleOf } from "./values";

/** Adds the entries of a dict, or of a list of pairs. */
function addAll(interpreter: Interpreter, dict: Cell, source: Operand, place: Place): void {
  const other = dictIn(interpreter, source);
  const entries = other && entriesOf(interpreter, other);
  for (const entry of entries ?? []) putEntry(interpreter, dict, entry.key ?? nullValue, entry, place);
  if (entries) return;
  const unknownKey = (cause: Value): Value => interpreter.unknown("the keys of a dict are not known", place, [cause]);
  if (other)
    return putEntry(
      interpreter,
      dict,
      unknownKey(keyListOf(interpreter, other)),
      anyItemIn(interpreter, other, place),
      place,
    );
  const items = itemsOfIterable(interpreter, source, place);
  for (const item of "any" in items ? [items.any] : items) {
    const pair = sequenceIn(interpreter, item);
    if (pair) putEntry(interpreter, dict, itemAt(interpreter, pair, 0).value, itemAt(interpreter, pair, 1), place);
    else putEntry(interpreter, dict, unknownKey(item.value), { value: unknownKey(item.value) }, place);
  }
  if ("any" in items) forgetKeys(interpreter, dict, items.cause, place);
}

/** With the arguments of `dict`, of `update`, or of a display. */
function update(interpreter: Interpreter, dict: Cell, { args, namedSpread, place }: Call): void {
  for (const item of args) {
    const key = item.key ?? (item.name === undefined ? undefined : textValue(item.name, item.place ?? place));
    if (key) putEntry(interpreter, dict, key, item, place);
    else addAll(interpreter, dict, item, place);
  }
  if (namedSpread) addAll(interpreter, dict, namedSpread, place);
}

export function makeDict(call: Call, interpreter: Interpreter): Value {
  const dict = newMap(interpreter, dictType);
  update(interpreter, dict, call);
  return pointerTo(dict);
}

export function callOnDict(call: Call, interpreter: Interpreter, dict: Cell): Answer {
  const { name, place } = call;
  const [first, fallback = { value: nullValue }] = call.args;
  const view = /^(?:iter)?(keys|values|items)$/.exec(name)?.[1];
  if (view) {
    const pick = ({ key = nullValue, ...item }: Operand): Operand =>
      view === "values" ? item : view === "keys" ? { value: key } : tupleOf(interpreter, [{ value: key }, item]);
    const cause = [keyListOf(interpreter, dict)];
    const any = (): Operand => {
      const key = interpreter.unknown("the keys of a dict are not known", place, cause);
      return pick({ ...itemAt(interpreter, dict, key), key });
    };
    return sequenceOf(interpreter, listType, entriesOf(interpreter, dict)?.map(pick) ?? { any: any(), cause }, place);
  }
  if (name === "copy") return makeDict({ ...call, args: [{ value: pointerTo(dict) }] }, interpreter);
  if (name === "update") update(interpreter, dict, call);
  else if (first && /^(?:get|pop|setdefault)$/.test(name)) {
    const { value, provenance } = entryOr(interpreter, dict, first.value, fallback);
    if (name === "pop") removeEntry(interpreter, dict, first.value, place);
    if (name === "setdefault") putEntry(interpreter, dict, first.value, { value }, place);
    return { value, provenance };
  } else forgetKeys(interpreter, dict, [], place);
  return name === "update" ? nullValue : interpreter.unknown(`\`${name}\` of a dict is not followed`, place);
}
