// A Python file as model syntax. Each name is tied to its variable, or if it is imported, replaced by its dotted name.
import type { Variable } from "../../model/declarations";
import type { Place, SourceFile } from "../../model/source";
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
  /** The dotted name that each imported name stands for. */
  readonly imports: ReadonlyMap<string, string>;
}

/** The assignment whose value the name has there, if that is beyond doubt. */
export function assignmentOf(module: PythonModule, name: NameExpression): Assignment | undefined {
  const all = (name.variable && module.assignments.get(name.variable)) ?? [];
  const [first] = all;
  if (!first || all.some(({ block, value }) => block !== first.block || !value)) return undefined;
  if (all.length === 1) return first;
  const last = all.at(-1) ?? first;
  const isInLaterFunction = module.functions.some(
    ({ body: { place } }) =>
      place.start <= name.place.start &&
      name.place.end <= place.end &&
      !(place.start <= first.place.start && first.place.end <= place.end),
  );
  return isInLaterFunction ? last : all.findLast(({ place }) => place.end <= name.place.start);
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
  const inClasses = (named ? [named] : [...module.classes.values()]).flatMap(({ attributes }) => {
    const attribute = attributes.get(expression.name);
    return (attribute && module.assignments.get(attribute)) ?? [];
  });
  const [only, another] = [...inClasses, ...(module.attributeAssignments.get(`${owner}.${expression.name}`) ?? [])];
  return another ? undefined : only?.value;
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
