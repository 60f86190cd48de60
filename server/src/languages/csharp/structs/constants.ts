// The integers that attributes, fixed buffers and enums are written with.
import { foldIntegers } from "../../../base/integers";
import { linkingLimits } from "../../../base/limits/linking";
import { isUnknown } from "../../../base/unknown";
import { measure } from "../../../layout/measure";
import type { Expression } from "../../../model/ir";
import { namesIn, pathIn } from "../../linking/lowered-file";
import type { Resolution } from "../resolution";
import { dottedName } from "../../parsing/ir-nodes";

export function integerOf(expression: Expression | undefined, scope: string, types: Resolution): number | undefined {
  let steps = 0;
  const named = (dotted: string, from: string): number | undefined => {
    const dot = dotted.lastIndexOf(".");
    const around = namesIn(from).filter(Boolean);
    const imported = types.names.usingsIn(pathIn(from) ?? "").filter(({ isStatic }) => isStatic);
    const owners = [
      ...around.map((_, index) => around.slice(0, around.length - index).join(".")),
      ...imported.flatMap(({ target }) => (target.kind === "incomplete" ? target.name : [])),
    ];
    for (const name of dot < 0 ? owners : [dotted.slice(0, dot)]) {
      const owner = types.names.classNamed(name, undefined, from);
      for (const { id, constants } of owner ? types.names.partsOf(owner) : []) {
        const value = constants.get(dotted.slice(dot + 1));
        if (value) return evaluate(value, `${id}.`);
      }
    }
    return undefined;
  };
  const evaluate = (node: Expression | undefined, from: string): number | undefined => {
    if (!node || steps++ > linkingLimits.constantSteps.most) return undefined;
    if (node.kind === "constant") return typeof node.value === "number" ? node.value : undefined;
    if (node.kind === "convert") return evaluate(node.operand, from);
    if (node.kind === "unary" && node.operator === "-") return foldIntegers("-", 0, evaluate(node.operand, from));
    if (node.kind === "binary")
      return foldIntegers(node.operator, evaluate(node.left, from), evaluate(node.right, from));
    // Only the types of a fixed size have a constant `sizeof`, so any target serves.
    const size = node.kind === "sizeof" && node.type ? measure(types.resolve(node.type), "linux-x64") : undefined;
    if (size) return isUnknown(size) ? undefined : size.size;
    const dotted = dottedName(node);
    return dotted === undefined ? undefined : named(dotted, from);
  };
  return evaluate(expression, scope);
}
