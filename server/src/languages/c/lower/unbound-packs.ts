// A pack that is not bound, as in a generic lambda, is one parameter that gathers its arguments. Passing it on spreads
// it, and a fold over the comma is a loop. Any other use of it is unknown.
import type { Argument, Expression, Local } from "../../../model/ir";
import type { Outline } from "../body/outline";
import { lowerExpression } from "./expressions";
import { evaluation, type Lowering } from "./lowering";
import type { VariableDeclaration } from "../unit";

/** What stands with the `...`, if the node is an expansion. */
function patternOf(node: Outline): Outline | undefined {
  return node.type === "pack_expansion" ? node.children[0] : undefined;
}

function packIn(lowering: Lowering, pattern: Outline): [VariableDeclaration, Local] | undefined {
  const names = new Set(lowering.reading.tokensOf(pattern).map(({ text }) => text));
  const packs = [...lowering.variables].filter(
    ([{ name }, local]) => "gathers" in local && local.gathers && names.has(name),
  );
  return packs.at(-1);
}

function unknownExpansion(lowering: Lowering, node: Outline): Expression {
  return lowering.unparsed(node, "the items of a parameter pack are not known");
}

export function lowerSpread(lowering: Lowering, node: Outline): Argument | undefined {
  const pattern = patternOf(node);
  if (!pattern) return undefined;
  let value = lowerExpression(lowering, pattern);
  if (value.kind === "call" && value.callee.kind === "symbol" && /^std::(?:forward|move)$/.test(value.callee.path)) {
    value = value.args[0]?.value ?? value;
  }
  const isWhole = value.kind === "local" && value.local === packIn(lowering, pattern)?.[1];
  return { value: isWhole ? value : unknownExpansion(lowering, node), spread: "positional" };
}

export function lowerFold(lowering: Lowering, node: Outline): Expression {
  const pattern = patternOf(node);
  const pack = pattern && packIn(lowering, pattern);
  const dots = pattern?.first === node.first ? node.last : node.first;
  const operator = lowering.reading.tokensOf({ ...node, first: dots, last: dots });
  if (!pattern || !pack || !operator.some(({ text }) => text === "," || text === "&&"))
    return unknownExpansion(lowering, node);
  const [declaration, all] = pack;
  const place = lowering.placeOf(node);
  const local: Local = { name: all.name, isReference: true, place: all.place };
  lowering.variables.set(declaration, local);
  const body = evaluation(lowerExpression(lowering, pattern));
  lowering.variables.set(declaration, all);
  return {
    kind: "sequence",
    place,
    statements: [{ kind: "each", place, local, container: { kind: "local", place, local: all }, body }],
    result: { kind: "unknown", place, reason: "the result of a fold is not known" },
  };
}
