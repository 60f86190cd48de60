// A function of a kernel program, indexed once: each node's parent, and each variable's declaration, uses and changes.
import { addTo } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type {
  CallExpression,
  DeclareStatement,
  Expression,
  FunctionSyntax,
  Item,
  NameExpression,
  Slot,
} from "../../model/syntax";
import type { DeviceTarget } from "../../model/targets";
import { isExpression, someNode, walk, withoutParentheses, type SyntaxNode } from "../../model/walk";

/** The rest of a device program, read as far as a rule asks. */
export interface DeviceCode {
  readonly target: DeviceTarget;
  /** At least all the functions whose bodies use the name. */
  bodiesUsing(name: string): Body[];
  /** Parses the whole program, so ask only once a fault is found. */
  allBodies(): Body[];
  /** The function's definition, if there is exactly one. */
  definitionOf(name: string): Body | undefined;
  /** Undefined for a local, a parameter, or a global without a value. */
  globalValue(variable: Variable): Expression | undefined;
}

/** What is done with an expression. `outer` is the expression with any parentheses around it. */
export interface Context {
  readonly outer: Expression;
  readonly parent: SyntaxNode | undefined;
}

/** A function's body or a global's declaration, walked once for all the rules. */
export class Body {
  readonly nodes: SyntaxNode[] = [];
  private readonly parents: Map<SyntaxNode, SyntaxNode | undefined> = new Map();
  private readonly declarations: Map<Variable, DeclareStatement> = new Map();
  private readonly uses: Map<Variable, NameExpression[]> = new Map();
  private readonly changes: Map<Variable, Expression[] | undefined> = new Map();
  private readonly slots: Map<Expression, Slot> = new Map();
  private readonly unread: Set<string> = new Set();

  constructor(
    root: SyntaxNode,
    readonly owner?: FunctionSyntax,
  ) {
    walk(root, (node, ancestors) => {
      this.nodes.push(node);
      this.parents.set(node, ancestors.at(-1));
      if (node.kind === "declare") this.declarations.set(node.variable, node);
      else if (node.kind === "list") for (const { value, slot } of node.items) this.noteSlot(value, slot);
      else if (node.kind === "other") for (const name of node.mentions) this.unread.add(name);
      else if (node.kind === "name" && node.variable) addTo(this.uses, node.variable, node);
    });
  }

  private noteSlot(value: Expression, slot: Item["slot"]): void {
    if (typeof slot === "object") this.slots.set(value, slot);
  }

  /** What an item of a brace list initialises. */
  slotOf(value: Expression): Slot | undefined {
    return this.slots.get(value);
  }

  /** From the parent outwards. */
  *ancestorsOf(node: SyntaxNode): Generator<SyntaxNode> {
    for (let parent = this.parents.get(node); parent; parent = this.parents.get(parent)) yield parent;
  }

  contextOf(expression: Expression): Context {
    let outer = expression;
    let parent = this.parents.get(outer);
    while (parent?.kind === "group" && parent.items.length === 1) parent = this.parents.get((outer = parent));
    return { outer, parent };
  }

  declarationOf(variable: Variable): DeclareStatement | undefined {
    return this.declarations.get(variable);
  }

  usesOf(variable: Variable): readonly NameExpression[] {
    return this.uses.get(variable) ?? [];
  }

  /** Where the variables of that name are declared or used. */
  offsetsOf(name: string): Set<number> {
    const declared = [...this.declarations.keys()].filter((variable) => variable.name === name);
    const used = [...this.uses].flatMap(([variable, uses]) => (variable.name === name ? uses : []));
    return new Set([...declared, ...used].map(({ place }) => place.start));
  }

  callsOf(name: string): CallExpression[] {
    return this.nodes.filter((node): node is CallExpression => node.kind === "call" && calleeName(node) === name);
  }

  /** Code that could not be read mentions the name, and may do anything to it. */
  hides(name: string): boolean {
    return this.unread.has(name);
  }

  /** The assignments and increments of a scalar or pointer. Undefined if it may change in other ways too. */
  changesOf(variable: Variable): readonly Expression[] | undefined {
    if (!this.changes.has(variable)) this.changes.set(variable, this.findChanges(variable));
    return this.changes.get(variable);
  }

  private findChanges(variable: Variable): Expression[] | undefined {
    if (this.hides(variable.name)) return undefined;
    const changes: Expression[] = [];
    for (const use of this.usesOf(variable)) {
      const { outer, parent } = this.contextOf(use);
      if (parent?.kind === "unary" && parent.operator === "&") return undefined;
      if (parent?.kind === "declare" && isReference(parent.variable)) return undefined;
      if (parent?.kind === "call" && isReference(parameterFor(parent, outer))) return undefined;
      if (parent && isExpression(parent) && isChangeOf(parent, outer)) changes.push(parent);
    }
    return changes;
  }
}

export function isChangeOf(node: SyntaxNode, target: Expression): boolean {
  return node.kind === "assign" ? node.target === target : node.kind === "unary" && /^(\+\+|--)$/.test(node.operator);
}

export function isReference(variable: Variable | undefined): boolean {
  return variable?.type.kind === "pointer" && variable.type.isReference === true;
}

export function calleeName({ callee }: CallExpression): string | undefined {
  const name = withoutParentheses(callee);
  return name.kind === "name" && !name.variable ? name.name : undefined;
}

export function argumentIndex(call: CallExpression, argument: Expression): number {
  return call.args.findIndex(({ value }) => value === argument);
}

function parameterFor(call: CallExpression, argument: Expression): Variable | undefined {
  return call.parameters?.[argumentIndex(call, argument)];
}

export interface Passed {
  readonly body: Body;
  readonly value: Expression;
}

/** What each call passes for a parameter of a helper. Undefined for a kernel, or if a call may have been missed. */
export function valuesPassedFor(parameter: Variable, { owner }: Body, code: DeviceCode): Passed[] | undefined {
  const index = owner?.parameters.indexOf(parameter) ?? -1;
  if (!owner || owner.isKernel || index < 0 || !code.definitionOf(owner.name)) return undefined;
  const callers = code.bodiesUsing(owner.name);
  if (callers.some((body) => body.hides(owner.name))) return undefined;
  const passed = callers.flatMap((body) =>
    body.callsOf(owner.name).flatMap(({ args }) => (args[index] ? { body, value: args[index].value } : [])),
  );
  return passed.length > 0 ? passed : undefined;
}

/** Whether evaluating it twice may differ from once. The work-item queries, such as `get_global_id`, change nothing. */
export function hasEffects(expression: Expression): boolean {
  return someNode(expression, (node) => {
    if (node.kind === "call") return node.callee.kind !== "name" || !/^get_\w+_(?:id|size)$/.test(node.callee.name);
    return node.kind === "assign" || node.kind === "other" || (node.kind === "unary" && isChangeOf(node, node.operand));
  });
}
