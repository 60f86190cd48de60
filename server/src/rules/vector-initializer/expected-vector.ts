// Which vector a value is wanted as, going by what is done with it.
import { pixelLanes } from "../../model/memory-objects";
import type { CallExpression, Expression, GroupExpression } from "../../model/syntax";
import { scalar, type ScalarType } from "../../model/types";
import { asVector, isFloating, lanesOf, laneCounts, type Lanes } from "../../model/vectors";
import { argumentIndex, calleeName, type Body } from "../../facts/kernel-code/body";
import { pointeeType } from "../../facts/kernel-code/residues";

const sameTypeArguments =
  /^(f?min|f?max|clamp|mix|mad|fma|(native_|half_)?(powr?|divide)|(smooth)?step|fmod|atan2|hypot|copysign|bitselect)$/;
const geometric = /^(dot|cross|(fast_)?(length|distance|normalize))$/;

function elementsOf(group: GroupExpression): (ScalarType | undefined)[] {
  return group.items.map((item) => lanesOf(item.type)?.element);
}

function builtinWants(call: CallExpression, index: number, group: GroupExpression): Lanes | undefined {
  const name = calleeName(call) ?? "";
  const count = group.items.reduce((sum, item) => sum + (lanesOf(item.type)?.lanes ?? 1), 0);
  const sibling = call.args.flatMap(({ value }, at) => (at === index ? [] : (asVector(value.type) ?? [])))[0];
  if (sameTypeArguments.test(name)) return sibling;
  if (geometric.test(name)) return sibling ?? (count <= 4 ? { element: scalar("float"), lanes: count } : undefined);

  const stored = /^vstore(\d+)$/.exec(name)?.[1];
  if (stored && index === 0) {
    const element = lanesOf(pointeeType(call.args[2]?.value.type));
    return element && { element: element.element, lanes: Number(stored) };
  }

  const [, direction, suffix = ""] = /^(read|write)_image(f|h|i|ui)$/.exec(name) ?? [];
  if (!direction || index === 0) return undefined;
  if (direction === "write" && index === 2) return { element: scalar(pixelLanes[suffix] ?? "float"), lanes: 4 };
  const isReal = direction === "read" && elementsOf(group).some((element) => element && isFloating(element));
  return laneCounts.includes(count)
    ? { element: scalar(isReal ? "float" : "int"), lanes: count > 2 ? 4 : 2 }
    : undefined;
}

/** `node` is the parenthesised list, or a scalar expression around it. */
export function expectedVector(group: GroupExpression, body: Body, node: Expression = group): Lanes | undefined {
  const { outer, parent } = body.contextOf(node);
  const beyond = (around: Expression): Lanes | undefined => expectedVector(group, body, around);
  switch (parent?.kind) {
    case "declare":
      return asVector(parent.variable.type);
    case "jump":
      return [...body.ancestorsOf(parent)].some(({ kind }) => kind === "lambda")
        ? undefined
        : asVector(body.owner?.returns);
    case "assign":
      return parent.value === outer ? asVector(parent.target.type) : undefined;
    case "cast":
      // One pair of parentheses is a vector literal. A second pair is the comma operator again.
      return outer === group ? undefined : asVector(parent.type);
    case "list":
      return asVector(body.slotOf(outer)?.type);
    case "call": {
      const index = argumentIndex(parent, outer);
      if (index < 0) return undefined;
      return parent.parameters ? asVector(parent.parameters[index]?.type) : builtinWants(parent, index, group);
    }
    case "unary":
      return /^[-+~]$/.test(parent.operator) ? beyond(parent) : undefined;
    case "binary":
    case "conditional": {
      const operands = parent.kind === "binary" ? [parent.left, parent.right] : [parent.whenTrue, parent.whenFalse];
      if (!operands.includes(outer)) return undefined;
      const sibling = asVector(operands.find((operand) => operand !== outer)?.type);
      const passesOn = parent.kind === "conditional" || /^[-+*/%&|^]$/.test(parent.operator);
      return sibling ?? (passesOn ? beyond(parent) : undefined);
    }
    default:
      return undefined;
  }
}
