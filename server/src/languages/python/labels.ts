// A dtype has no name of its own. It goes by the variable that holds it, and by any C name that it is registered under.
import type { Place } from "../../base/source";
import type { Expression } from "../../model/syntax";
import { walk } from "../../model/walk";
import { argumentOf, stringOf } from "./constants";
import type { PythonModule } from "./module";
import { qualifiedName, valueOf } from "./module";

export interface Label {
  readonly name: string;
  readonly aliases: string[];
  readonly place: Place;
  readonly statementPlace: Place;
}

export function labelsIn(module: PythonModule): Map<Expression, Label> {
  const labels = new Map<Expression, Label>();
  const registered: [Expression, string][] = [];
  for (const { body } of [module.main, ...module.functions]) {
    walk(body, (node) => {
      if (node.kind === "call" && qualifiedName(module, node.callee) === "pyopencl.tools.get_or_register_dtype") {
        const name = stringOf(module, node.args[0]?.value);
        const dtype = argumentOf(node.args, 1, "dtype")?.value;
        if (name && dtype) registered.push([valueOf(module, dtype), name]);
      }
      if (node.kind !== "assign") return;
      const target = node.target.kind === "list" ? node.target.items[0]?.value : node.target;
      if (target?.kind !== "name" && target?.kind !== "member") return;
      const place = target.kind === "name" ? target.place : target.namePlace;
      const label = { name: target.name, aliases: [], place, statementPlace: node.place };
      labels.set(node.value, label);
      // A dtype that is written where it is used goes by the array's name.
      const call = node.value.kind === "index" ? node.value.object : node.value;
      for (const { value } of call.kind === "call" ? call.args : []) labels.set(value, label);
    });
  }
  for (const [dtype, name] of registered) {
    const label = labels.get(dtype);
    if (label && label.name !== name) label.aliases.push(name);
  }
  return labels;
}
