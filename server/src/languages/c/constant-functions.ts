// `constexpr` functions whose body is one `return`, such as a project's `round_up(n, 16)`.
import { declarationLimits } from "../../base/limits/declarations";
import type { Value } from "./preprocess/arithmetic";
import type { Token } from "./preprocess/token";
import { splitAtCommas } from "./brackets";
import { convert, evaluate, evaluateTyped } from "./constants";
import { readSignature } from "./functions";
import type { Reading } from "./reading";
import type { Entity, FunctionDeclaration, Scope } from "./unit";

interface ConstantFunction extends FunctionDeclaration {
  readonly headTokens: readonly Token[];
  /** Undefined if it has more statements, or shares its name with another. */
  readonly result: readonly Token[] | undefined;
}

/** Recursion is not followed. */
const running: Set<ConstantFunction> = new Set();

export function isConstantFunction(entity: Entity | undefined): entity is ConstantFunction {
  return entity?.kind === "function" && "result" in entity;
}

export function declareConstantFunction(
  reading: Reading,
  declaration: FunctionDeclaration,
  headTokens: readonly Token[],
): void {
  const { name, scope, body } = declaration;
  if (!body || (scope.names && !(scope.record && declaration.isStatic))) return;
  const earlier = reading.symbols.declaredIn(scope, name);
  if (earlier && !isConstantFunction(earlier)) return;
  const tokens = earlier ? [] : reading.rereader.tokensOf(body);
  const isOneReturn =
    tokens[1]?.text === "return" && tokens.findIndex(({ text }) => text === ";") === tokens.length - 2;
  const entity: ConstantFunction = {
    ...declaration,
    headTokens,
    result: isOneReturn ? tokens.slice(2, -2) : undefined,
  };
  reading.symbols.declare(scope, name, entity);
}

/** Undefined if the call is not of the kind that is modelled. */
export function callConstantFunction(
  reading: Reading,
  callee: ConstantFunction,
  written: readonly Token[],
  caller: Scope,
): Value | undefined {
  const { result, headTokens, place } = callee;
  const args = splitAtCommas(written, false);
  const { parameters, returns, scope } = readSignature(reading, callee, headTokens);
  if (!result || args.length !== parameters.length) return undefined;
  if (running.has(callee) || ++reading.instances > declarationLimits.templateInstances.most) return undefined;
  for (const [index, parameter] of parameters.entries()) {
    const value = evaluate(reading, args[index] ?? [], caller);
    if (typeof value !== "bigint") return value;
    scope.names?.set(parameter.name, { ...parameter, value });
  }
  running.add(callee);
  let value: Value;
  try {
    value = reading.nested(place, () => evaluateTyped(reading, result, scope));
  } finally {
    running.delete(callee);
  }
  return value.kind === "unknown" || returns.kind === "opaque" ? value : convert(reading, value.value, returns);
}
