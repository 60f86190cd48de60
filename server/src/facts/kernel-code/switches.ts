// Tells the code that a host can switch off from the code that some work-item runs. A condition that is the same for
// all work-items, such as `if (debug)` or `if (out)`, is a switch: the host may bind a dummy for what it guards.
import { remember } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { BlockStatement, CallExpression, Expression } from "../../model/syntax";
import { someNode, type SyntaxNode, withoutParentheses } from "../../model/walk";
import { type Body, calleeName } from "./body";

/** A function, with the call that led into it. */
export interface Frame {
  readonly body: Body;
  readonly caller?: { readonly call: CallExpression; readonly frame: Frame };
}

const differsByWorkItem = /^get_\w+_id$|^atom(?:ic)?_/;

export class Switches {
  private readonly varying: Map<Frame, Map<Variable, boolean>> = new Map();
  private readonly exits: Map<Frame, Map<BlockStatement, number>> = new Map();

  isSwitched(node: SyntaxNode, frame: Frame): boolean {
    let child = node;
    for (const parent of frame.body.ancestorsOf(node)) {
      if (child.isDoubtful === true || this.switches(parent, child, frame)) return true;
      child = parent;
    }
    return frame.caller !== undefined && this.isSwitched(frame.caller.call, frame.caller.frame);
  }

  private switches(parent: SyntaxNode, child: SyntaxNode, frame: Frame): boolean {
    switch (parent.kind) {
      case "if":
      case "conditional":
        return child !== parent.condition && this.isSwitch(parent.condition, frame);
      case "binary":
        return isLogical(parent) && child === parent.right && this.isSwitch(parent.left, frame);
      case "branches":
        return child !== parent.subject && (!parent.subject || this.isSwitch(parent.subject, frame));
      case "block":
        return parent.statements.findIndex((one) => one === child) > this.firstExitIn(parent, frame);
      default:
        return false;
    }
  }

  /** The index of the first statement that a switch may make the last. */
  private firstExitIn(block: BlockStatement, frame: Frame): number {
    const known = remember(this.exits, frame, () => new Map<BlockStatement, number>());
    const isSwitchedExit = (node: SyntaxNode): boolean =>
      node.kind === "if" && someNode(node, ({ kind }) => kind === "jump") && this.isSwitch(node.condition, frame);
    const index = remember(known, block, () => block.statements.findIndex((one) => someNode(one, isSwitchedExit)));
    return index < 0 ? Infinity : index;
  }

  private isSwitch(condition: Expression, frame: Frame): boolean {
    const node = withoutParentheses(condition);
    if (node.kind === "unary" && node.operator === "!") return this.isSwitch(node.operand, frame);
    if (node.kind === "binary" && isLogical(node))
      return this.isSwitch(node.left, frame) || this.isSwitch(node.right, frame);
    return !this.varies(node, frame);
  }

  private varies(expression: Expression, frame: Frame): boolean {
    return someNode(expression, (node) =>
      node.kind === "call"
        ? differsByWorkItem.test(calleeName(node) ?? "")
        : node.kind === "name" && node.variable !== undefined && this.variableVaries(node.variable, frame),
    );
  }

  private variableVaries(variable: Variable, frame: Frame): boolean {
    const { body, caller } = frame;
    const known = remember(this.varying, frame, () => new Map<Variable, boolean>());
    if (known.has(variable)) return known.get(variable) === true;
    known.set(variable, false);
    const passed = caller?.call.args[body.owner?.parameters.indexOf(variable) ?? -1];
    const sources = [body.declarationOf(variable)?.initializer ?? [], body.changesOf(variable) ?? []].flat();
    const varies =
      (caller !== undefined && passed !== undefined && this.varies(passed.value, caller.frame)) ||
      sources.some((source) => this.varies(source, frame));
    known.set(variable, varies);
    return varies;
  }
}

function isLogical({ operator }: { readonly operator: string }): boolean {
  return operator === "&&" || operator === "||";
}
