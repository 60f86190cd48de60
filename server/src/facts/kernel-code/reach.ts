// Walks a kernel from its start, with its helpers, and lists the accesses whose addresses are polynomials.
// An access that is left out proves nothing, so whatever is not understood is passed over. One that is called certain
// must happen for every id and counter within its bounds.
import { Budget, limitGap } from "../../base/budget";
import type { Gap } from "../../base/gap";
import { kernelCodeLimits } from "../../base/limits/kernel-code";
import { fromNumber, fromSymbol, numberIn, type Polynomial, scaled, symbolsIn } from "../../model/polynomial";
import { type Bound, kernelSymbol, type MemoryAccess } from "../../model/reach";
import type { CallExpression, Expression, IfStatement, LoopStatement, Statement } from "../../model/syntax";
import { withoutAliases } from "../../model/types";
import { asVector } from "../../model/vectors";
import { childrenOf, isExpression, someNode, type SyntaxNode, walk, withoutParentheses } from "../../model/walk";
import type { Variable } from "../../model/declarations";
import { type Address, Evaluator, isAddress } from "./addresses";
import { type Body, calleeName, type DeviceCode } from "./body";
import { boundsOf } from "./bounds";
import { pointeeType } from "./residues";

/** Which work-items get to a point. */
interface Path {
  readonly bounds: readonly Bound[];
  readonly isCertain: boolean;
}

function within(path: Path, bounds: readonly Bound[] | undefined): Path {
  return { bounds: [...path.bounds, ...(bounds ?? [])], isCertain: path.isCertain && bounds !== undefined };
}

function doubted(path: Path): Path {
  return within(path, undefined);
}

/** The variable that an assignment or an increment changes. */
function changedBy(node: SyntaxNode): Variable | undefined {
  const isStep = node.kind === "unary" && /^(?:\+\+|--)$/.test(node.operator);
  const target = node.kind === "assign" ? node.target : isStep ? node.operand : undefined;
  const name = target && withoutParentheses(target);
  return name?.kind === "name" ? name.variable : undefined;
}

function forgetChanges(node: SyntaxNode, { variables }: Evaluator): void {
  walk(node, (part) => {
    const variable = changedBy(part);
    if (variable) variables.delete(variable);
  });
}

function hasJump(node: SyntaxNode, jumps: RegExp): boolean {
  return someNode(node, (part) => part.kind === "other" || (part.kind === "jump" && jumps.test(part.jump)));
}

/** A call in capitals that nothing declares is a macro from a file that was not found, and may be the guard. */
function mayLeave(node: Expression): boolean {
  return node.kind === "other" || (node.kind === "call" && !node.parameters && /^[A-Z]/.test(calleeName(node) ?? ""));
}

class Walker {
  readonly accesses: MemoryAccess[] = [];
  readonly budget: Budget = new Budget(kernelCodeLimits.reachSteps);
  private loops: number = 0;

  /** Gives the path after it, unless all leave. */
  statement(node: Statement, path: Path, values: Evaluator): Path | undefined {
    if (!this.budget.spend()) return undefined;
    if (node.isDoubtful) path = doubted(path);
    switch (node.kind) {
      case "block":
        return node.statements.reduce<Path | undefined>((at, one) => at && this.statement(one, at, values), path);
      case "declare":
        if (node.initializer) this.whole(node.initializer, path, values);
        values.set(node.variable, node.initializer && values.value(node.initializer));
        return path;
      case "expression":
        this.change(node.expression, path, values);
        return mayLeave(node.expression) ? doubted(path) : path;
      case "if":
        return this.branch(node, path, values);
      case "loop":
        return this.loop(node, path, values);
      case "branches":
        forgetChanges(node, values);
        for (const one of node.branches) this.statement(one, doubted(path), values.fork());
        return hasJump(node, /return|goto|continue/) ? doubted(path) : path;
      case "jump":
        // A label may be reached with any values, so the walk ends there too.
        if (node.value) this.whole(node.value, path, values);
        return undefined;
    }
  }

  private whole(node: Expression, path: Path, values: Evaluator): void {
    forgetChanges(node, values);
    this.expression(node, path, values);
  }

  private change(node: Expression, path: Path, values: Evaluator): void {
    const variable = changedBy(node);
    if (!variable || node.kind !== "assign") return this.whole(node, path, values);
    this.whole(node.value, path, values);
    const [before, value] = [values.variables.get(variable), values.value(node.value)];
    const after =
      node.operator === "=" ? value : before && value && values.combined(node.operator.slice(0, -1), before, value);
    values.set(variable, node.isDoubtful ? undefined : after);
  }

  private guarded(path: Path, condition: Expression, truth: boolean, values: Evaluator): Path {
    return within(
      path,
      boundsOf(condition, truth, (one) => values.integer(one)),
    );
  }

  private branch(node: IfStatement, path: Path, values: Evaluator): Path | undefined {
    this.whole(node.condition, path, values);
    const [first, second] = [node.whenTrue, node.whenFalse].map((arm, index) => {
      const start = this.guarded(path, node.condition, index === 0, values);
      return arm ? this.statement(arm, start, values.fork()) : start;
    });
    forgetChanges(node, values);
    if (!first || !second) return first ?? second;
    return hasJump(node, /./) ? doubted(path) : path;
  }

  /** The least value of a counter that takes, in one work-item or another, every value from there on. */
  private firstCount(variable: Variable, { step, body }: LoopStatement, values: Evaluator): number | undefined {
    const start = values.variables.get(variable);
    if (!step || !start || isAddress(start) || someNode(body, (part) => changedBy(part) === variable)) return undefined;
    const added = step.kind === "assign" && step.operator === "+=" ? values.integer(step.value) : undefined;
    if (numberIn(added) === 1 || (step.kind === "unary" && step.operator === "++")) return numberIn(start);
    const isOnly = (value: Polynomial | undefined, symbol: string): boolean =>
      value?.length === 1 && value[0]?.coefficient === 1 && value[0].symbols.join() === symbol;
    const [id = ""] = symbolsIn(start);
    return /^(?:global|local)_id/.test(id) && isOnly(start, id) && isOnly(added, id.replace("_id", "_size"))
      ? 0
      : undefined;
  }

  private loop(node: LoopStatement, path: Path, values: Evaluator): Path {
    for (const one of node.setup) this.statement(one, path, values);
    const counter = node.step && changedBy(node.step);
    const atLeast = counter && this.firstCount(counter, node, values);
    forgetChanges(node, values);
    const inner = values.fork();
    let start = doubted(path);
    if (counter && atLeast !== undefined && node.condition) {
      const symbol = kernelSymbol("counter", this.loops++);
      inner.set(counter, fromSymbol(symbol));
      start = this.guarded(within(path, [{ symbol, atLeast }]), node.condition, true, inner);
    }
    this.statement(node.body, hasJump(node.body, /break|return|goto/) ? doubted(start) : start, inner);
    return hasJump(node.body, /return|goto/) ? doubted(path) : path;
  }

  /** With `isAddressed`, the expression only names memory, as under `&` or in front of a member. */
  private expression(expression: Expression, path: Path, values: Evaluator, isAddressed: boolean = false): void {
    const node = withoutParentheses(expression);
    if (node.kind === "sizeof" || !this.budget.spend()) return;
    if (node.kind === "conditional" || (node.kind === "binary" && /^(?:&&|\|\|)$/.test(node.operator))) {
      const [condition, ...arms] = childrenOf(node).filter(isExpression);
      if (!condition) return;
      this.expression(condition, path, values);
      const isFirstOnTruth = node.kind === "conditional" || node.operator === "&&";
      for (const [index, arm] of arms.entries())
        this.expression(arm, this.guarded(path, condition, isFirstOnTruth && index === 0, values), values);
      return;
    }
    const isArray = node.type !== undefined && withoutAliases(node.type).kind === "array";
    if (!isAddressed && !isArray) this.note(node, values.location(node), path, values);
    const namesOnly = node.kind === "member" ? !node.isArrow : node.kind === "unary" && node.operator === "&";
    for (const child of childrenOf(node)) if (isExpression(child)) this.expression(child, path, values, namesOnly);
    if (node.kind === "call") this.call(node, path, values);
  }

  private call(node: CallExpression, path: Path, values: Evaluator): void {
    const name = calleeName(node) ?? "";
    const args = node.args.map(({ value }) => value);
    const lanes = Number(/^v(?:load|store)(\d+)$/.exec(name)?.[1]);
    if (lanes) {
      const index = values.integer(args.at(-2));
      return this.note(
        node,
        values.moved(values.pointer(args.at(-1)), index && scaled(index, lanes)),
        path,
        values,
        lanes,
      );
    }
    if (/^atom(?:ic)?_/.test(name)) return this.note(node, values.pointer(args[0]), path, values);
    const inner = args.some((one) => pointeeType(one.type) && values.pointer(one)) ? values.enter(node) : undefined;
    if (inner?.body.owner) this.statement(inner.body.owner.body, path, inner);
  }

  private note(
    { place }: Expression,
    address: Address | undefined,
    path: Path,
    values: Evaluator,
    count: number = 1,
  ): void {
    const vector = asVector(address?.type);
    // The fourth lane of a 3-vector need not be there.
    const size = vector?.lanes === 3 ? 3 * (values.sizeOf(vector.element) ?? 0) : values.sizeOf(address?.type);
    const stride = values.sizeOf(address?.element);
    if (!address || !size || !stride) return;
    const { parameter, offset, element, cast } = address;
    this.accesses.push({ parameter, place, offset, size: size * count, element, stride, cast, ...path });
  }
}

export function accessesIn(kernel: Body, code: DeviceCode, noteGap: (gap: Gap) => void): MemoryAccess[] {
  const values = new Evaluator(kernel, code, new Map(), 0);
  for (const [parameter, variable] of kernel.owner?.parameters.entries() ?? []) {
    const type = pointeeType(variable.type);
    const address = type && { parameter, offset: fromNumber(0), type, element: type };
    values.set(variable, address ?? fromSymbol(kernelSymbol("argument", parameter)));
  }
  const walker = new Walker();
  if (kernel.owner) walker.statement(kernel.owner.body, { bounds: [], isCertain: true }, values);
  if (walker.budget.isExhausted) noteGap(limitGap(walker.budget.limit, kernel.owner?.place));
  return walker.accesses;
}
