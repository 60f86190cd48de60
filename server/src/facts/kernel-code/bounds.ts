// What a kernel's conditions say of its ids and loop counters.
import {
  coefficientAt,
  difference,
  fromNumber,
  fromSymbol,
  numberIn,
  type Polynomial,
  product,
  scaled,
  sum,
  symbolsIn,
} from "../../model/polynomial";
import { type Bound, isRanged, kernelSymbol } from "../../model/reach";
import type { Expression } from "../../model/syntax";
import { withoutParentheses } from "../../model/walk";

const opposites: Readonly<Record<string, string>> = {
  "<": ">=",
  "<=": ">",
  ">": "<=",
  ">=": "<",
  "==": "!=",
  "!=": "==",
};

/** From `excess < 0`. */
function boundFrom(excess: Polynomial): Bound[] | undefined {
  const [symbol, another] = symbolsIn(excess).filter(isRanged);
  if (symbol === undefined || another !== undefined) return undefined;
  const coefficient = coefficientAt(excess, [symbol]);
  const rest = difference(excess, scaled(fromSymbol(symbol), coefficient));
  if (symbolsIn(rest).includes(symbol)) return undefined;
  if (coefficient === 1) return [{ symbol, below: scaled(rest, -1) }];
  const above = coefficient === -1 ? numberIn(rest) : undefined;
  return above === undefined ? undefined : [{ symbol, atLeast: above + 1 }];
}

function both(first: Bound[] | undefined, second: Bound[] | undefined): Bound[] | undefined {
  return first && second && [...first, ...second];
}

function comparison(operator: string, left: Polynomial, right: Polynomial): Bound[] | undefined {
  const excess = difference(left, right);
  if (operator === "<") return boundFrom(excess);
  if (operator === "<=") return boundFrom(sum(excess, fromNumber(-1)));
  if (operator === ">") return comparison("<", right, left);
  if (operator === ">=") return comparison("<=", right, left);
  if (operator === "==") return both(comparison("<=", left, right), comparison(">=", left, right));
  return numberIn(right) === 0 && left.length === 1 ? comparison(">", left, right) : undefined;
}

/** The bounds that hold just where the condition has that truth. Undefined if it says anything else too. */
export function boundsOf(
  condition: Expression,
  truth: boolean,
  valueOf: (expression: Expression) => Polynomial | undefined,
): Bound[] | undefined {
  const node = withoutParentheses(condition);
  if (node.kind === "unary" && node.operator === "!") return boundsOf(node.operand, !truth, valueOf);
  if (node.kind !== "binary") return undefined;
  if (node.operator === (truth ? "&&" : "||"))
    return both(boundsOf(node.left, truth, valueOf), boundsOf(node.right, truth, valueOf));
  const opposite = opposites[node.operator];
  const [left, right] = opposite ? [valueOf(node.left), valueOf(node.right)] : [];
  return opposite && left && right ? comparison(truth ? node.operator : opposite, left, right) : undefined;
}

/** `get_group_id(0) * get_local_size(0) + get_local_id(0)` is the global id. */
export function withGlobalIds(index: Polynomial): Polynomial {
  return [0, 1, 2].reduce((result, axis) => {
    const [group, size, local] = [
      kernelSymbol("group_id", axis),
      kernelSymbol("local_size", axis),
      kernelSymbol("local_id", axis),
    ];
    const factor = coefficientAt(result, [local]);
    if (factor === 0 || coefficientAt(result, [group, size]) !== factor) return result;
    const written = sum(product(fromSymbol(group), fromSymbol(size)), fromSymbol(local));
    return sum(result, scaled(difference(fromSymbol(kernelSymbol("global_id", axis)), written), factor));
  }, index);
}
