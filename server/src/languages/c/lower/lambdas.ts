// Parameters, and lambdas. A closure shares the variables around it, so only captures with a value of their own matter.
import type { Expression, Local, Parameter, Statement } from "../../../model/ir";
import { childAt, type Outline } from "../body/outline";
import { splitAtCommas } from "../brackets";
import { readParameters } from "../functions";
import { withoutItemIndex } from "../packs";
import { placeOf, type Token } from "../preprocess/token";
import type { ParameterDeclaration } from "../unit";
import { lowerTokens } from "./expressions";
import { declareLocal } from "./locals";
import { block, type Lowering } from "./lowering";
import { lowerStatements } from "./statements";
import { declaredOrInferred } from "./types";
import type { Type } from "../../../model/types";

/** `type` is the declaration's, settled. */
export function parameterOf({ name, place, isReadOnly, isPack }: ParameterDeclaration, type: Type): Parameter {
  if (isPack) return { name, place, gathers: "positional" };
  const written = withoutItemIndex(name);
  return { name: written, isPackItem: written !== name, place, isReadOnly, ...declaredOrInferred(type) };
}

export function lowerParameters(lowering: Lowering, declarations: readonly ParameterDeclaration[]): Parameter[] {
  return declarations.map((declaration) => {
    const parameter = parameterOf(declaration, lowering.settle(declaration.type));
    lowering.variables.set(declaration, parameter);
    return parameter;
  });
}

/** Those in the parentheses that open at the index, if any do. */
export function parametersAt(lowering: Lowering, open: number): ParameterDeclaration[] {
  const { scanner, tokens } = lowering.reading;
  if (scanner.text(open) !== "(") return [];
  return (
    lowering.ask((reading, scope) => readParameters(reading, tokens.slice(open + 1, scanner.after(open) - 1), scope)) ??
    []
  );
}

function lowerCapture(lowering: Lowering, tokens: readonly Token[]): Statement[] {
  const isReference = tokens[0]?.text === "&";
  const [name, equals, ...rest] = tokens.slice(Number(isReference));
  if (name?.kind !== "word" || equals?.text !== "=") return [];
  const value = lowerTokens(lowering, rest);
  const local: Local = { name: name.text, isReference, place: placeOf(name) };
  declareLocal(lowering, local);
  return [{ kind: "declare", place: local.place, local, value }];
}

export function lowerLambda(lowering: Lowering, node: Outline): Expression {
  const { reading } = lowering;
  const { scanner, tokens } = reading;
  const { start, end } = reading.piece(node.first);
  const place = lowering.placeOf(node);
  return reading.inNewScope((): Expression => {
    const afterCaptures = scanner.after(start);
    const captures = splitAtCommas(tokens.slice(start + 1, afterCaptures - 1), true);
    const statements = captures.flatMap((capture) => lowerCapture(lowering, capture));
    const declarations = parametersAt(lowering, scanner.afterTemplateArguments(afterCaptures) ?? afterCaptures);
    const parameters = lowerParameters(lowering, declarations);
    const defaults = declarations.map(({ initializer }) => initializer && lowerTokens(lowering, initializer));
    const arrow = scanner.until(afterCaptures, "->", "{");
    const result = arrow < end ? declaredOrInferred(lowering.typeIn(arrow + 1, end)) : undefined;
    const inside = childAt(node, "body");
    const body = block(place, inside ? lowerStatements(lowering, inside) : []);
    const procedure = { parameters, defaults, returns: result?.type, returnsReference: result?.isReference, body };
    const closure: Expression = { kind: "closure", place, procedure };
    return statements.length > 0 ? { kind: "sequence", place, statements, result: closure } : closure;
  });
}
