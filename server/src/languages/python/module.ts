// A Python file as model syntax. Each name is tied to its variable, or if it is imported, replaced by its dotted name.
import { countLeading, remember } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import { type Place, type SourceFile, contains } from "../../base/source";
import type { Expression, FunctionSyntax, NameExpression } from "../../model/syntax";

/** One place where a variable gets a value. */
export interface Assignment {
  /** Absent where the value is not written out: a parameter, a loop's variable, a list that is changed in place. */
  readonly value?: Expression;
  /** The whole statement. */
  readonly place: Place;
  /** Assignments that share this object run one after another. */
  readonly block: object;
}

export interface PythonFunction extends FunctionSyntax {
  readonly defaults: ReadonlyMap<Variable, Expression>;
  readonly locals: readonly Variable[];
  /** Its first parameter is `self` or `cls`. */
  readonly isBound: boolean;
}

export interface PythonClass {
  readonly name: string;
  readonly bases: readonly Expression[];
  /** The variables that the class's body assigns. */
  readonly attributes: ReadonlyMap<string, Variable>;
  /** The name. */
  readonly place: Place;
  readonly keywordPlace: Place;
  readonly declarationPlace: Place;
}

export interface PythonModule {
  readonly source: SourceFile;
  /** The statements outside all functions, those of class bodies included. */
  readonly main: FunctionSyntax;
  readonly functions: readonly PythonFunction[];
  readonly classes: ReadonlyMap<Variable, PythonClass>;
  /** The variables of the module and its classes, and those that a nested function shares with the one around it. */
  readonly shared: ReadonlySet<Variable>;
  readonly assignments: ReadonlyMap<Variable, readonly Assignment[]>;
  /** Those to an attribute of a name, such as `Node._fields_` or `self.dtype`, by that text. */
  readonly attributeAssignments: ReadonlyMap<string, readonly Assignment[]>;
  /** Those in the bodies of all classes, by the attribute's name. */
  readonly classAssignments: ReadonlyMap<string, readonly Assignment[]>;
  /** For each use of a name in a function, the innermost function's body. */
  readonly enclosingBodies: ReadonlyMap<NameExpression, Place>;
  /** The dotted name that each imported name stands for. */
  readonly imports: ReadonlyMap<string, string>;
}

const areStraight: WeakMap<readonly Assignment[], boolean> = new WeakMap();

/** Whether they run one after another, and each value is written out. */
function isStraight(all: readonly Assignment[]): boolean {
  return remember(areStraight, all, () => all.every(({ block, value }) => value && block === all[0]?.block));
}

/** The assignment whose value the name has there, if that is beyond doubt. */
function assignmentOf(module: PythonModule, name: NameExpression): Assignment | undefined {
  const all = (name.variable && module.assignments.get(name.variable)) ?? [];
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
    const value: Expression | undefined =
      expression.kind === "name" ? assignmentOf(module, expression)?.value : attributeValue(module, expression);
    if (!value) break;
    expression = value;
  }
  return expression;
}

/** The value of `self.name` or `Class.name`, if the file assigns it once. */
function attributeValue(module: PythonModule, expression: Expression): Expression | undefined {
  if (expression.kind !== "member" || expression.object.kind !== "name") return undefined;
  const { name: owner, variable } = expression.object;
  const named = variable && module.classes.get(variable);
  if (!named && owner !== "self") return undefined;
  const attribute = named ? named.attributes.get(expression.name) : undefined;
  const inClasses =
    (named ? attribute && module.assignments.get(attribute) : module.classAssignments.get(expression.name)) ?? [];
  const later = module.attributeAssignments.get(`${owner}.${expression.name}`) ?? [];
  return inClasses.length + later.length === 1 ? (inClasses[0] ?? later[0])?.value : undefined;
}

/** The dotted name of something from a library, through import aliases and variables. */
export function qualifiedName(module: PythonModule, expression: Expression): string | undefined {
  const members: string[] = [];
  let head = valueOf(module, expression);
  while (head.kind === "member" && members.length < 8) {
    members.unshift(head.name);
    head = valueOf(module, head.object);
  }
  return head.kind === "name" && !head.variable ? [head.name, ...members].join(".") : undefined;
}
