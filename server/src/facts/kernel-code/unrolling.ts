// How far a compiler must inline helpers and unroll loops before an index becomes a constant.
import { Budget } from "../../base/budget";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import type { Variable } from "../../model/declarations";
import type { Expression, LoopStatement, NameExpression } from "../../model/syntax";
import { lanesOf } from "../../model/vectors";
import { childrenOf, isExpression, withoutParentheses } from "../../model/walk";
import { calleeName, valuesPassedFor, type Body, type DeviceCode } from "./body";
import { integerValue } from "./constants";

/** The loop around a use whose step is all that changes the variable there. */
function countingLoop(use: NameExpression, variable: Variable, body: Body): LoopStatement | undefined {
  const changes = body.changesOf(variable) ?? [];
  if (changes.length > kernelCodeLimits.valueChanges.most) return undefined;
  const isWithin = (node: Expression, holder: object | undefined): boolean =>
    node === holder || [...body.ancestorsOf(node)].some((ancestor) => ancestor === holder);
  for (const loop of body.ancestorsOf(use)) {
    if (loop.kind !== "loop" || !changes.some((change) => isWithin(change, loop))) continue;
    return changes.filter((change) => isWithin(change, loop.body) || isWithin(change, loop.step)).length === 1
      ? loop
      : undefined;
  }
  return undefined;
}

function isVariable(node: Expression, variable: Variable): boolean {
  const name = withoutParentheses(node);
  return name.kind === "name" && name.variable === variable;
}

/** Calls that give the same to every work-item, and that a compiler folds. */
const foldedCalls = /^(min|max|clamp|abs|mul24|mad24|select|convert_\w+|as_\w+)$/;

/**
 * How many times a compiler has to unroll loops for the expression to become a constant: 1 if it is one already,
 * Infinity if it depends on the launch. What cannot be told counts as a constant.
 */
export class Unrolling {
  private readonly steps: Budget = new Budget(kernelCodeLimits.valueSteps);
  private readonly open: Set<Variable> = new Set();

  constructor(private readonly code: DeviceCode) {}

  of(node: Expression, body: Body): number {
    if (!this.steps.spend() || node.kind === "sizeof" || (node.kind === "name" && node.constant !== undefined))
      return 1;
    if (node.kind === "name") return node.variable ? this.ofVariable(node, node.variable, body) : 1;
    if (node.kind !== "call") return this.ofAll(childrenOf(node).filter(isExpression), body);
    const name = calleeName(node) ?? "";
    const ofArguments = this.ofAll(
      node.args.map(({ value }) => value),
      body,
    );
    if (foldedCalls.test(name) || (node.args.length > 0 && !/^(get_|atom|read_image|vload)/.test(name)))
      return ofArguments;
    if (!node.parameters) return node.type ? Infinity : 1;
    const callee = this.code.definitionOf(name);
    const results = callee?.nodes.flatMap((each) => (each.kind === "jump" && each.value ? each.value : []));
    return callee && results ? this.ofAll(results, callee) : 1;
  }

  private ofAll(nodes: readonly Expression[], body: Body): number {
    return nodes.reduce((most, node) => (most === Infinity ? most : Math.max(most, this.of(node, body))), 1);
  }

  private ofVariable(use: NameExpression, variable: Variable, body: Body): number {
    if (this.open.has(variable)) return 1;
    this.open.add(variable);
    const changes = body.changesOf(variable);
    const loop = countingLoop(use, variable, body);
    let result = changes ? this.ofFirstValue(variable, body) : Infinity;
    if (loop) result = Math.max(result, this.rounds(loop, variable, body));
    else
      for (const change of changes?.slice(0, kernelCodeLimits.valueChanges.most) ?? [])
        result = Math.max(result, this.ofChange(change, body));
    this.open.delete(variable);
    return result;
  }

  private ofFirstValue(variable: Variable, body: Body): number {
    if (body.owner?.parameters.includes(variable)) {
      const passed = valuesPassedFor(variable, body, this.code);
      return passed?.reduce((most, each) => Math.max(most, this.of(each.value, each.body)), 1) ?? Infinity;
    }
    const local = body.declarationOf(variable);
    if (!local) return variable.isConst || variable.space === "constant" ? 1 : Infinity;
    if (variable.space === "local") return Infinity;
    if (local.initializer) return this.of(local.initializer, body);
    // An array or struct that is filled in piece by piece takes what each piece is given.
    const stores = body
      .usesOf(variable)
      .flatMap((each) => [...body.ancestorsOf(each)].filter((it) => it.kind === "assign"));
    return lanesOf(variable.type)?.lanes === 1 ? 1 : this.ofAll(stores, body);
  }

  /** A change depends on its value, and on whatever decides that it happens. */
  private ofChange(change: Expression, body: Body): number {
    const deciders = [...body.ancestorsOf(change)].flatMap((node) => {
      if (node.kind === "branches") return node.subject ?? [];
      return node.kind === "if" || node.kind === "loop" || node.kind === "conditional" ? (node.condition ?? []) : [];
    });
    return this.ofAll([change, ...deciders], body);
  }

  private strideOf(step: Expression | undefined, body: Body): number | undefined {
    if (step?.kind !== "assign") return 1;
    return /^[-+]=$/.test(step.operator) ? integerValue(step.value, body, this.code) : undefined;
  }

  private rounds({ setup, condition, step }: LoopStatement, variable: Variable, body: Body): number {
    const starts = setup.flatMap((statement) => {
      if (statement.kind === "declare") return statement.variable === variable ? (statement.initializer ?? []) : [];
      const start = statement.kind === "expression" ? statement.expression : undefined;
      return start?.kind === "assign" && isVariable(start.target, variable) ? start.value : [];
    });
    if (!condition) return Infinity;
    const ofBounds = this.ofAll([...starts, condition, ...(step ? [step] : [])], body);
    const test = withoutParentheses(condition);
    const [start = body.declarationOf(variable)?.initializer] = starts;
    if (ofBounds === Infinity || test.kind !== "binary" || !start) return ofBounds;
    const limit = isVariable(test.left, variable) ? test.right : test.left;
    const [from, to] = [start, limit].map((bound) => integerValue(bound, body, this.code));
    const stride = this.strideOf(step, body);
    if (from === undefined || to === undefined || !stride) return ofBounds;
    const distance = Math.abs(to - from) + (/^[<>]=$/.test(test.operator) ? 1 : 0);
    return Math.max(ofBounds, Math.ceil(distance / Math.abs(stride)));
  }
}
