// A dtype has no name of its own. It goes by the variable that holds it, and by any C name that it is registered under.
import { type Place, textAt } from "../../../base/source";
import type { Expression } from "../../../model/ir";
import { argumentOf, stringOf } from "./constants";
import type { PythonModule } from "../module";
import { callsIn, qualifiedName, valueOf } from "../module";

export interface Label {
  readonly name: string;
  readonly aliases: string[];
  readonly place: Place;
  readonly statementPlace: Place;
}

export function labelsIn(module: PythonModule): Map<Expression, Label> {
  const labels = new Map<Expression, Label>();
  for (const { value, place, statementPlace } of module.namings) {
    const label = { name: textAt(place), aliases: [], place, statementPlace };
    labels.set(value, label);
    // A dtype that is written where it is used goes by the array's name.
    const call = value.kind === "element" ? value.object : value;
    for (const argument of call.kind === "call" ? call.args : []) labels.set(argument.value, label);
  }
  for (const { callee, args } of callsIn(module)) {
    if (qualifiedName(module, callee) !== "pyopencl.tools.get_or_register_dtype") continue;
    const name = stringOf(module, args[0]?.value);
    const dtype = argumentOf(args, 1, "dtype")?.value;
    const label = dtype && labels.get(valueOf(module, dtype));
    if (name && label && label.name !== name) label.aliases.push(name);
  }
  return labels;
}
