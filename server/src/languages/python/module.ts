// A lowered Python file, and what its names stand for as far as that can be read off its assignments without running it.
import { countLeading, remember } from "../../base/collections";
import { type Place, contains, textAt } from "../../base/source";
import type { CallExpression, Expression, Global, Local } from "../../model/ir";
import { type ClassDeclaration, type Definition, type LoweredFile, pathIn } from "../linking/lowered-file";
import { visitNodes } from "../parsing/ir-nodes";
import { type Binding, variableIn } from "./lowering/scopes";

export type Variable = Local | Global;

/** One place where a variable gets a value. */
export interface Assignment {
  /** Absent where the value is not written out: a parameter, a loop's variable, a list that is changed in place. */
  readonly value?: Expression;
  /** The whole statement. */
  readonly place: Place;
  /** Assignments that share this object run one after another. */
  readonly block: object;
}

/** A value with the name or attribute that it is assigned to, or whose first item is. */
export interface Naming {
  readonly value: Expression;
  /** The name. */
  readonly place: Place;
  readonly statementPlace: Place;
}

export interface PythonDefinition extends Definition {
  /** Outermost first. */
  readonly decorators: readonly Expression[];
  /** Those that are a plain name, by the parameter's position. */
  readonly annotations?: readonly (Expression | undefined)[];
}

export interface PythonClass extends ClassDeclaration {
  readonly baseExpressions: readonly Expression[];
  /** The variables that the class's body assigns. */
  readonly attributes: ReadonlyMap<string, Variable>;
  /** What runs if neither it nor a base has `__init__`. */
  readonly defaultConstructor: Definition;
  /** Those of its properties. */
  readonly setters: ReadonlyMap<string, Definition>;
  /** The name. */
  readonly place: Place;
  readonly keywordPlace: Place;
  readonly declarationPlace: Place;
}

export interface PythonModule extends LoweredFile<PythonClass> {
  /** The first is the module's top level, with the bodies of its classes. */
  readonly definitions: readonly PythonDefinition[];
  /** Those of the top level. */
  readonly names: ReadonlyMap<string, Readonly<Binding>>;
  /** Those of the top level and of the classes, by id. */
  readonly globals: ReadonlyMap<string, Global>;
  /** The dotted name that each imported name stands for. A relative one starts with its dots. */
  readonly imports: ReadonlyMap<string, string>;
  readonly starImports: readonly string[];
  readonly assignments: ReadonlyMap<Variable, readonly Assignment[]>;
  /** Those to an attribute of a name, such as `Node._fields_` or `self.dtype`, by that text. */
  readonly attributeAssignments: ReadonlyMap<string, readonly Assignment[]>;
  /** Those in the bodies of all classes, by the attribute's name. */
  readonly classAssignments: ReadonlyMap<string, readonly Assignment[]>;
  /** For each use of a name in a function, the innermost function's body. */
  readonly enclosingBodies: ReadonlyMap<Expression, Place>;
  readonly namings: readonly Naming[];
}

/** In the order of their functions. */
export function callsIn({ definitions }: PythonModule): CallExpression[] {
  const calls: CallExpression[] = [];
  for (const { procedure } of definitions) {
    if (procedure) visitNodes(procedure, (node) => void (node.kind === "call" && calls.push(node)));
  }
  return calls;
}

const areStraight: WeakMap<readonly Assignment[], boolean> = new WeakMap();

/** Whether they run one after another, and each value is written out. */
function isStraight(all: readonly Assignment[]): boolean {
  return remember(areStraight, all, () => all.every(({ block, value }) => value && block === all[0]?.block));
}

export function assignmentsOf(module: PythonModule, name: Expression): readonly Assignment[] {
  const variable = variableIn(name);
  return (variable && module.assignments.get(variable)) ?? [];
}

/** The assignment whose value the name has there, if that is beyond doubt. */
function assignmentOf(module: PythonModule, name: Expression): Assignment | undefined {
  const all = assignmentsOf(module, name);
  const [first] = all;
  if (!first || !isStraight(all)) return undefined;
  if (all.length === 1) return first;
  const body = module.enclosingBodies.get(name);
  const runsLater = body !== undefined && !contains(body, first.place.start);
  return runsLater ? all.at(-1) : all[countLeading(all, ({ place }) => place.end <= name.place.start) - 1];
}

/** Follows names to the expression that gave them their value. */
export function valueOf(module: PythonModule, expression: Expression): Expression {
  for (let steps = 0; steps < 16; steps++) {
    const value: Expression | undefined = assignmentOf(module, expression)?.value ?? attributeValue(module, expression);
    if (!value) break;
    expression = value;
  }
  return expression;
}

/** The value of `self.name` or `Class.name`, if the file assigns it once. */
function attributeValue(module: PythonModule, expression: Expression): Expression | undefined {
  if (expression.kind !== "member") return undefined;
  const { object, name } = expression;
  const named = object.kind === "symbol" ? module.classes.get(object.path) : undefined;
  if (!named && object.kind !== "self") return undefined;
  const attribute = named?.attributes.get(name);
  const inClasses = (named ? attribute && module.assignments.get(attribute) : module.classAssignments.get(name)) ?? [];
  const later = module.attributeAssignments.get(`${textAt(object.place)}.${name}`) ?? [];
  return inClasses.length + later.length === 1 ? (inClasses[0] ?? later[0])?.value : undefined;
}

/** The dotted name of something from another module, through import aliases and variables. */
export function qualifiedName(module: PythonModule, expression: Expression): string | undefined {
  const members: string[] = [];
  let head = valueOf(module, expression);
  while (head.kind === "member" && members.length < 8) {
    members.unshift(head.name);
    head = valueOf(module, head.object);
  }
  return head.kind === "symbol" && pathIn(head.path) === undefined ? [head.path, ...members].join(".") : undefined;
}
