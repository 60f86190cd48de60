// Whether two initial values may be worked out in the other order. They may unless one changes what the other reads.
import type { Expression } from "../../model/syntax";
import { someNode, type SyntaxNode, withoutParentheses } from "../../model/walk";
import { calleesOf, type Invocation, nameOf, receiverOf } from "./callees";
import type { Flow } from "./flow";
import type { Routine } from "./routine";
import { storageOf } from "./values";

const mathematics =
  /^(?:std::)?(?:(?:a?(?:sin|cos|tan)h?|atan2|sqrt|cbrt|hypot|pow|exp2?|log(?:2|10)?|f?abs|floor|ceil|l?round|trunc|fmod|f?min|f?max)f?|clamp|move|strlen|numeric_limits.*|make_(?:float|int)\d)$|^glm::(?!.*Rand)/;
const queries = /^(?:size|length|empty|data|c_str|at|front|back|[xyzw])$/;
const deviceEffects = /^(?:printf|atom|vstore|write_|async_|barrier|sincos|fract|modf|frexp)/;

/** The variable that an expression is, or is a part of. Undefined if a pointer leads to it. */
function variableUnder(expression: Expression): Expression | undefined {
  const node = withoutParentheses(expression);
  if (node.kind === "member" && !node.isArrow) return variableUnder(node.object);
  if (node.kind === "index" && node.object.type?.kind === "array") return variableUnder(node.object);
  return node.kind === "name" ? node : undefined;
}

function isPlainLocal(expression: Expression | undefined): boolean {
  const variable = expression?.kind === "name" ? expression.variable : undefined;
  return (
    !!expression &&
    !!variable &&
    storageOf(expression)?.reach === "local" &&
    !variable.isStatic &&
    variable.type.kind !== "pointer"
  );
}

function changed(node: SyntaxNode): Expression | undefined {
  if (node.kind === "assign") return node.target;
  return node.kind === "unary" && /^(?:\+\+|--|delete)$/.test(node.operator) ? node.operand : undefined;
}

export class Effects {
  /** A function that calls itself is taken to have effects. */
  private readonly ofRoutines: Map<Routine, boolean> = new Map();

  constructor(private readonly flow: Flow) {}

  conflict(a: Expression, b: Expression): boolean {
    return this.disturbs(a, b) || this.disturbs(b, a);
  }

  /** Whether running it can be seen from outside. A constructor may set its own members. */
  hasEffect(routine: Routine): boolean {
    const known = this.ofRoutines.get(routine);
    if (known !== undefined) return known;
    this.ofRoutines.set(routine, true);
    this.flow.index(routine);
    const isConstructor = routine.declaration?.name === routine.owner?.name.replace(/<.*/, "");
    const isOwn = (target: Expression): boolean => {
      const root = variableUnder(target);
      const isMember =
        (root?.kind === "name" && root.field) ||
        (target.kind === "member" && target.object.kind === "name" && target.object.name === "this");
      return isPlainLocal(root) || (isConstructor && Boolean(isMember));
    };
    const acts = (node: SyntaxNode): boolean => {
      const target = changed(node);
      return target ? !isOwn(target) : this.callsOut(node);
    };
    const found = routine.roots.some((root) => someNode(root, acts));
    this.ofRoutines.set(routine, found);
    return found;
  }

  private callsOut(node: SyntaxNode): boolean {
    if (node.kind === "other") return true;
    if (node.kind === "binary" && /^(?:<<|>>)$/.test(node.operator)) return node.left.type === undefined;
    return (node.kind === "call" || node.kind === "construct") && this.callHasEffect(node);
  }

  private callHasEffect(call: Invocation): boolean {
    const { flow } = this;
    const callees = calleesOf(flow, call);
    const defined = callees.filter(({ isDefined }) => isDefined);
    if (defined.length > 0)
      return defined.some(({ routine, lambda }) => lambda !== undefined || this.hasEffect(routine));
    if (call.kind !== "call") return false;
    if (flow.sources.side === "device") return deviceEffects.test(nameOf(call));
    return receiverOf(flow, call) ? !queries.test(nameOf(call)) : !mathematics.test(nameOf(call));
  }

  private disturbs(acting: Expression, other: Expression): boolean {
    const targets: (Expression | undefined)[] = [];
    let reachesOut = false;
    someNode(acting, (node) => {
      const target = changed(node) ?? (node.kind === "unary" && node.operator === "&" ? node.operand : undefined);
      if (target) targets.push(variableUnder(target));
      // A function may take its argument by reference.
      if (this.callsOut(node) && "args" in node && node.kind === "call") {
        targets.push(...node.args.map(({ value }) => variableUnder(value)).filter(isPlainLocal));
      }
      reachesOut ||= changed(node) ? !isPlainLocal(targets.at(-1)) : this.callsOut(node);
      return false;
    });
    const keys = new Set(targets.map((target) => target && storageOf(target)?.key));
    return someNode(other, (node) => {
      if (node.kind === "name" && node.variable && keys.has(storageOf(node)?.key)) return true;
      if (!reachesOut) return false;
      if (node.kind === "name")
        return (node.variable ?? node.field) !== undefined && !node.variable?.isConst && !isPlainLocal(node);
      return node.kind === "call" ? !mathematics.test(nameOf(node)) : this.callsOut(node);
    });
  }
}
