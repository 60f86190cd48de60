import type { Node } from "web-tree-sitter";
import { addTo } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { Place, SourceFile } from "../../base/source";
import type { Expression, NameExpression, Statement } from "../../model/syntax";
import { partsOf, variableAt, withFileTree } from "../parsing/tree-reader";
import { pythonGrammar } from "./grammar";
import type { Assignment, PythonClass, PythonFunction, PythonModule } from "./module";
import { PythonStatementReader } from "./statements";

interface Scope {
  readonly parent?: Scope;
  readonly className?: string;
  /** The body of the innermost function. */
  readonly within?: Place;
  readonly variables: Map<string, Variable>;
  /** Named by `global` or `nonlocal`. */
  readonly outer: Set<string>;
}

type OpenName = { -readonly [Key in keyof NameExpression]: NameExpression[Key] };

/** The names that `from library import *` may bring, of those that matter here. */
const starNames: Readonly<Record<string, RegExp>> = {
  ctypes: /^(?:c_\w+|\w*Structure|\w*Union|POINTER|sizeof)$/,
  numpy:
    /^(?:dtype|u?int(?:\d+|c|p)|float\d+|complex\d+|u?byte|u?short|single|double|(?:as)?array|zeros|ones|empty|full|arange)(?:_like)?$/,
  "pyopencl.cltypes": /^(?:make_)?u?(?:char|short|int|long|half|float|double)\d*$/,
  "pyopencl.tools": /^(?:match_dtype_to_c_struct|get_or_register_dtype)$/,
  pyopencl: /^(?:Program|Kernel|Buffer|LocalMemory|enqueue_\w+)$/,
};

export function readPython(source: SourceFile): PythonModule {
  return withFileTree(pythonGrammar, source, (root) => new PythonReader(source).read(root));
}

class PythonReader extends PythonStatementReader {
  private readonly top: Scope = { variables: new Map(), outer: new Set() };
  private scope: Scope = this.top;
  /** A name's variable is known only when its whole function has been read. */
  private readonly names: { readonly name: OpenName; readonly scope: Scope }[] = [];
  private readonly assigned: { readonly name: NameExpression; readonly assignment: Assignment }[] = [];
  private readonly attributeAssignments: Map<string, Assignment[]> = new Map();
  private readonly enclosingBodies: Map<NameExpression, Place> = new Map();
  private readonly functions: PythonFunction[] = [];
  private readonly classes: Map<Variable, PythonClass> = new Map();
  private readonly imports: Map<string, string> = new Map();
  private readonly starImports: string[] = [];

  read(root: Node): PythonModule {
    const body = this.body(root);
    const shared = this.resolveNames();
    const assignments = new Map<Variable, Assignment[]>();
    for (const { name, assignment } of this.assigned) if (name.variable) addTo(assignments, name.variable, assignment);
    const classAssignments = new Map<string, Assignment[]>();
    for (const [name, variable] of [...this.classes.values()].flatMap(({ attributes }) => [...attributes])) {
      for (const assignment of assignments.get(variable) ?? []) addTo(classAssignments, name, assignment);
    }
    const main = { name: "", isKernel: false, parameters: [], body, place: { ...body.place, end: body.place.start } };
    const { source, functions, classes, attributeAssignments, enclosingBodies, imports } = this;
    return {
      source,
      main,
      functions,
      classes,
      shared,
      assignments,
      attributeAssignments,
      classAssignments,
      enclosingBodies,
      imports,
    };
  }

  private resolveNames(): Set<Variable> {
    const shared = new Set<Variable>();
    for (const { name, scope } of this.names) {
      const home = scopeOf(name.name, scope);
      const isTop = !home || home === this.top;
      const imported = isTop ? this.imports.get(name.name) : undefined;
      const star = home ? undefined : this.starImports.findLast((library) => starNames[library]?.test(name.name));
      if (imported ?? star) name.name = imported ?? `${star}.${name.name}`;
      else name.variable = home?.variables.get(name.name);
      if (name.variable && (isTop || home !== scope || home.className !== undefined)) shared.add(name.variable);
    }
    return shared;
  }

  protected nameAt(node: Node): NameExpression {
    const name: OpenName = { kind: "name", name: this.textOf(node), place: this.placeOf(node) };
    this.names.push({ name, scope: this.scope });
    if (this.scope.within) this.enclosingBodies.set(name, this.scope.within);
    return name;
  }

  protected noteChange(changed: Expression, place: Place): void {
    if (changed.kind === "name") this.assigned.push({ name: changed, assignment: { place, block: this.block } });
    this.noteAttribute(changed, { place, block: this.block });
  }

  private noteAttribute(target: Expression, assignment: Assignment): void {
    if (target.kind !== "member" || target.object.kind !== "name") return;
    addTo(this.attributeAssignments, `${target.object.name}.${target.name}`, assignment);
  }

  protected assign(node: Node, value: Expression, place: Place): Expression {
    return { kind: "assign", operator: "=", target: this.target(node, value, place), value, place };
  }

  protected target(node: Node, value: Expression | undefined, place: Place): Expression {
    if (node.type === "identifier") {
      const name = this.nameAt(node);
      this.declare(node);
      this.assigned.push({ name, assignment: { value, place, block: this.block } });
      return name;
    }
    if (!/pattern|tuple|list/.test(node.type)) {
      const target = this.expression(node);
      if (target.kind === "index") this.noteChange(target.object, place);
      this.noteAttribute(target, { value, place, block: this.block });
      return target;
    }
    const parts = partsOf(node).slice(0, 256);
    const isPlain = parts.every((part) => part.type === "identifier" || part.type === "attribute");
    const items = parts.map((part, index) => ({
      value:
        /pattern|tuple|list/.test(part.type) && part.descendantCount > 64
          ? this.other(part)
          : this.target(part, value && isPlain ? itemOf(value, index) : undefined, place),
    }));
    const [only] = items;
    if (only && node.type === "as_pattern_target") return only.value;
    return { kind: "list", items, place: this.placeOf(node) };
  }

  private declare(node: Node): Variable {
    const name = this.textOf(node);
    const { variables } = this.scope.outer.has(name) ? (scopeOf(name, this.scope) ?? this.top) : this.scope;
    const variable = variables.get(name) ?? variableAt(name, this.placeOf(node));
    variables.set(name, variable);
    return variable;
  }

  protected noteOuter(name: string): void {
    if (this.scope !== this.top) this.scope.outer.add(name);
  }

  protected readImport(node: Node): void {
    const from = this.textOf(node.childForFieldName("module_name"));
    if (partsOf(node).some((part) => part.type === "wildcard_import")) this.starImports.push(from);
    for (const part of node.childrenForFieldName("name")) {
      const alias = this.textOf(part.childForFieldName("alias"));
      const written = this.textOf(alias ? part.childForFieldName("name") : part);
      const name = alias || from ? written : written.replace(/\..*/, "");
      this.imports.set(alias || name, from === "" || from.endsWith(".") ? from + name : `${from}.${name}`);
    }
  }

  protected readDefinition(whole: Node): Statement[] {
    const node = whole.childForFieldName("definition") ?? whole;
    const nameNode = node.childForFieldName("name");
    if (!nameNode) return [];
    const variable = this.declare(nameNode);
    const place = this.placeOf(nameNode);
    this.noteChange(this.nameAt(nameNode), place);
    if (node.type === "class_definition") return [this.readClass(node, variable, place)];
    const isStatic = this.source.text.slice(whole.startIndex, node.startIndex).includes("@staticmethod");
    this.readFunction(node, variable.name, place, isStatic);
    return [];
  }

  /** Gives its body, which runs where it is written. */
  private readClass(node: Node, variable: Variable, place: Place): Statement {
    const { name } = variable;
    const outer = this.scope;
    const bases = this.items(node.childForFieldName("superclasses")).filter((item) => item.name === undefined);
    const attributes = new Map<string, Variable>();
    this.scope = { parent: outer, className: name, within: outer.within, variables: attributes, outer: new Set() };
    const body = this.clause(node);
    this.scope = outer;
    this.classes.set(variable, {
      name,
      bases: bases.map((base) => base.value),
      attributes,
      place,
      keywordPlace: { ...place, start: node.startIndex, end: node.startIndex + "class".length },
      declarationPlace: this.placeOf(node),
    });
    return body;
  }

  private readFunction(node: Node, name: string, place: Place, isStatic: boolean): void {
    const outer = this.scope;
    const written = partsOf(node.childForFieldName("parameters")).filter((part) => !part.type.endsWith("separator"));
    const values = written.map((part) => this.optionalField(part, "value"));
    const variables = new Map<string, Variable>();
    this.scope = {
      parent: outer,
      within: this.placeOf(node.childForFieldName("body") ?? node),
      variables,
      outer: new Set(),
    };
    const defaults = new Map<Variable, Expression>();
    const parameters = written.map((part, index) => {
      const identifier = part.type === "identifier" ? part : (part.descendantsOfType("identifier")[0] ?? part);
      const spelling = /^\*(?!\*)/.test(this.textOf(part)) ? "..." : "";
      const parameter = { ...variableAt(this.textOf(identifier), this.placeOf(identifier)), spelling };
      variables.set(parameter.name, parameter);
      this.noteChange(this.nameAt(identifier), place);
      const value = values[index];
      if (value) defaults.set(parameter, value);
      return parameter;
    });
    const parameterCount = variables.size;
    const body = this.clause(node);
    this.scope = outer;
    const owner = outer.className;
    const isBound = owner !== undefined && !isStatic;
    const locals = [...variables.values()].slice(parameterCount);
    this.functions.push({ name, owner, isKernel: false, parameters, body, place, defaults, locals, isBound });
  }
}

/** A function does not see the names of the class around it. */
function scopeOf(name: string, from: Scope): Scope | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    if ((scope === from || scope.className === undefined) && scope.variables.has(name)) return scope;
  }
  return undefined;
}

/** What the target at that position gets from a value that is unpacked. */
function itemOf(value: Expression, index: number): Expression {
  const { place } = value;
  const written = value.kind === "list" ? value.items[index]?.value : undefined;
  return written ?? { kind: "index", object: value, index: { kind: "literal", value: BigInt(index), place }, place };
}
