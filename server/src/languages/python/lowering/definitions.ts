// Lowers Python's functions and classes, and so a whole file. A module's functions and all methods are definitions of
// their own, and nested functions are closures. A class's body runs where it is written, and its names are globals.
import type { Node } from "web-tree-sitter";
import { addTo } from "../../../base/collections";
import { type Place, type SourceFile, textAt } from "../../../base/source";
import type { Expression, Local, Parameter, Procedure, Statement } from "../../../model/ir";
import type { MemberMeaning } from "../../../model/program";
import type { IncompleteType } from "../../../model/types";
import { classType, type Definition } from "../../linking/lowered-file";
import { partsOf, withFileTree } from "../../parsing/file-tree";
import {
  assign,
  block,
  call,
  constant,
  declaration,
  evaluate,
  member,
  read,
  sequence,
  unknownValue,
} from "../../parsing/ir-nodes";
import { dictType, listType, tupleType } from "../builtin-types";
import { pythonGrammar } from "../grammar";
import type { Assignment, PythonClass, PythonDefinition, PythonModule } from "../module";
import { aggregate } from "./expressions";
import { StatementLowering } from "./statements";

export function lowerPython(source: SourceFile): PythonModule {
  return withFileTree(pythonGrammar, source, (root) => new DefinitionLowering(source).lower(root));
}

interface OpenClass {
  readonly id: string;
  readonly type: IncompleteType;
  readonly constructors: Definition[];
  readonly methods: Map<string, Definition[]>;
  readonly members: Map<string, MemberMeaning>;
  readonly setters: Map<string, Definition>;
  readonly stored: { readonly object: Expression; readonly name: string }[];
}

/** The last name of each decorator, without its arguments. */
function namesOf(decorators: readonly Expression[]): string[] {
  return decorators.map((decorator) => {
    const named = decorator.kind === "call" ? decorator.callee : decorator;
    return named.kind === "member" ? named.name : textAt(named.place);
  });
}

class DefinitionLowering extends StatementLowering {
  private readonly definitions: PythonDefinition[] = [];
  private readonly classes: Map<string, PythonClass> = new Map();
  private readonly openClasses: OpenClass[] = [];
  private readonly closedClasses: OpenClass[] = [];
  private readonly ids: Map<string, number> = new Map();
  /** The list that the function in hand gives, if it turns out to be a generator. */
  private yields: { readonly local: Local; isUsed: boolean } | undefined;

  lower(root: Node): PythonModule {
    const { source, scopes, definitions, classes, attributeAssignments, namings, imports } = this;
    const body = this.body(root);
    const id = `${scopes.top.prefix}<module>`;
    const place = { source, start: 0, end: 0 };
    const procedure = { parameters: [], body };
    definitions.unshift({ id, family: id, name: "<module>", place, parameters: [], procedure, decorators: [] });
    scopes.resolve();
    for (const { members, stored } of this.closedClasses) {
      for (const { object, name } of stored) {
        if (object.kind === "self" && members.get(name)?.kind !== "getter") members.set(name, { kind: "field" });
      }
    }
    const { assignments, enclosingBodies, starImports } = scopes;
    const classAssignments = new Map<string, Assignment[]>();
    for (const [name, variable] of [...classes.values()].flatMap(({ attributes }) => [...attributes])) {
      for (const assignment of assignments.get(variable) ?? []) addTo(classAssignments, name, assignment);
    }
    const globals = new Map([...assignments.keys()].flatMap((one) => ("id" in one ? [[one.id, one] as const] : [])));
    const found = { globals, assignments, attributeAssignments, classAssignments, enclosingBodies, namings };
    return { source, definitions, classes, names: scopes.top.bindings, imports, starImports, ...found };
  }

  protected noteAttribute(object: Expression, name: string): void {
    this.openClasses.at(-1)?.stored.push({ object, name });
  }

  /** A name that is defined again gets a number. */
  private idFor(name: string): string {
    const id = this.scopes.current.prefix + name;
    const count = this.ids.get(id) ?? 0;
    this.ids.set(id, count + 1);
    return count === 0 ? id : `${id}#${count}`;
  }

  protected lowerDefinition(whole: Node): Statement[] {
    const node = whole.childForFieldName("definition") ?? whole;
    const written = node.childForFieldName("name");
    if (!written) return [evaluate(this.unlowered(whole))];
    const decorators = partsOf(whole)
      .filter(({ type }) => type === "decorator")
      .map((decorator) => this.expression(partsOf(decorator)[0] ?? decorator));
    const [name, place] = [this.textOf(written), this.placeOf(written)];
    const id = this.idFor(name);
    if (node.type === "class_definition") {
      return [this.lowerClass(node, id, place, decorators), this.scopes.define(name, id, place)];
    }
    const { kind } = this.scopes.current;
    if (kind === "function") {
      const procedure = this.lowerFunction(node, id, decorators.length > 0);
      return this.storeIn(written, { kind: "closure", procedure, place }, place);
    }
    const owner = kind === "class" ? this.openClasses.at(-1) : undefined;
    const marks = namesOf(decorators);
    const isStatic = !owner || marks.includes("staticmethod");
    const isOfClass = marks.includes("classmethod") || name === "__new__";
    const receiver = isStatic ? undefined : isOfClass ? { classId: owner.id } : "self";
    const procedure = this.lowerFunction(node, id, marks.includes("contextmanager"), receiver);
    const isConstructor = name === "__init__" && receiver === "self";
    const definition: PythonDefinition = {
      id,
      family: id,
      name: isConstructor && owner ? owner.type.name : name,
      place,
      owner: receiver === "self" ? owner?.type : undefined,
      classId: owner?.id,
      isConstructor,
      isVirtual: receiver === "self" && !isConstructor,
      parameters: procedure.parameters,
      procedure,
      decorators,
      annotations: this.annotationsOf(node, procedure.parameters),
    };
    this.definitions.push(definition);
    if (owner) this.addMethod(owner, definition, marks);
    return [this.scopes.define(name, id, place)];
  }

  private annotationsOf(node: Node, parameters: readonly Parameter[]): (Expression | undefined)[] {
    const written = partsOf(node.childForFieldName("parameters"));
    return parameters.map(({ place, gathers }) => {
      const parameter = gathers ? undefined : written.find(({ startIndex }) => startIndex === place.start);
      const [name] = partsOf(parameter?.childForFieldName("type"));
      return name?.type === "identifier" || name?.type === "attribute" ? this.expression(name) : undefined;
    });
  }

  private addMethod(owner: OpenClass, method: Definition, marks: readonly string[]): void {
    if (method.isConstructor) owner.constructors.splice(0, 1, method);
    else if (marks.includes("setter")) owner.setters.set(method.name, method);
    else if (marks.some((mark) => mark.endsWith("property"))) {
      owner.members.set(method.name, { kind: "getter", callable: method });
    } else if (!marks.includes("deleter")) owner.methods.set(method.name, [method]);
  }

  private lowerClass(node: Node, id: string, place: Place, decorators: readonly Expression[]): Statement {
    const { scopes, source } = this;
    const type = classType(id.slice(scopes.current.prefix.length), scopes.current.prefix);
    const written = this.items(node.childForFieldName("superclasses")).filter(({ name }) => name === undefined);
    const baseExpressions = written.map(({ value }) => value);
    const open: OpenClass = {
      id,
      type,
      constructors: [],
      methods: new Map(),
      members: new Map(),
      setters: new Map(),
      stored: [],
    };
    this.openClasses.push(open);
    const { body, bindings } = scopes.within("class", `${id}.`, undefined, () => {
      const lowered = this.clause(node);
      const isRecord = [...namesOf(decorators), ...namesOf(baseExpressions)].some((name) =>
        /^(?:dataclass|NamedTuple)$/.test(name),
      );
      if (isRecord && open.constructors.length === 0) this.addFieldConstructor(node, open, place);
      return { body: lowered, bindings: scopes.current.bindings };
    });
    this.openClasses.pop();
    this.closedClasses.push(open);
    const attributes = new Map([...bindings].map(([name, { variable }]) => [name, variable]));
    for (const [name, global] of attributes) {
      const isTaken = open.members.has(name) || open.methods.has(name) || bindings.get(name)?.defined;
      if ("id" in global && !isTaken) open.members.set(name, { kind: "global", global });
    }
    const { constructors, methods, members, setters } = open;
    const defaultConstructor = this.addConstructor(`${id}.<new>`, open, place, {
      parameters: [],
      body: block([], place),
    });
    this.classes.set(id, {
      ...{
        id,
        type,
        source,
        constructors,
        defaultConstructor,
        methods,
        members,
        setters,
        baseExpressions,
        attributes,
        place,
      },
      keywordPlace: { source, start: node.startIndex, end: node.startIndex + "class".length },
      declarationPlace: this.placeOf(node),
    });
    return body;
  }

  /** The constructor that a dataclass gets: one parameter for each annotated name. */
  private addFieldConstructor(node: Node, owner: OpenClass, place: Place): void {
    const fields = partsOf(node.childForFieldName("body"))
      .flatMap((statement) => partsOf(statement)[0] ?? [])
      .filter(
        (part) =>
          part.type === "assignment" && !/^(?:\w+\.)?ClassVar\b|^$/.test(this.textOf(part.childForFieldName("type"))),
      );
    const names = fields.map((field) => field.childForFieldName("left") ?? field);
    const parameters = names.map((name) => ({ name: this.textOf(name), place: this.placeOf(name) }));
    const defaults = names.map((name, index) =>
      fields[index]?.childForFieldName("right") ? this.lowerName(name) : undefined,
    );
    const self: Expression = { kind: "self", place };
    const statements = parameters.map((local) =>
      assign(member(self, local.name, local.place), read(local), local.place),
    );
    for (const { name } of parameters) owner.members.set(name, { kind: "field" });
    if (owner.methods.has("__post_init__"))
      statements.push(evaluate(call(member(self, "__post_init__", place), [], place)));
    owner.constructors.push(
      this.addConstructor(this.idFor("__init__"), owner, place, {
        parameters,
        defaults,
        body: block(statements, place),
      }),
    );
  }

  private addConstructor(id: string, owner: OpenClass, place: Place, procedure: Procedure): Definition {
    const { parameters } = procedure;
    const definition = { id, family: id, name: owner.type.name, place, owner: owner.type, classId: owner.id };
    const constructor = { ...definition, isConstructor: true, parameters, procedure, decorators: [] };
    this.definitions.push(constructor);
    return constructor;
  }

  protected lowerLambda(node: Node, place: Place): Expression {
    return { kind: "closure", procedure: this.lowerFunction(node, this.idFor("<lambda>"), false), place };
  }

  /** A generator runs to its end when it is called, and gives a list of what it yields, unless that is `isWrapped`. */
  private lowerFunction(
    node: Node,
    id: string,
    isWrapped: boolean,
    receiver?: "self" | { classId: string },
  ): Procedure {
    const written = partsOf(node.childForFieldName("parameters")).filter(({ type }) => !type.endsWith("separator"));
    const values = written.map((part) => this.optionalField(part, "value"));
    const bodyNode = node.childForFieldName("body") ?? node;
    const place = this.placeOf(bodyNode);
    const outer = this.yields;
    const yields = (this.yields = { local: this.temporary(place), isUsed: false });
    const { parameters, body } = this.scopes.within("function", `${id}.`, place, () => ({
      parameters: written.map((part, index) => this.bindParameter(part, index === 0 ? receiver : undefined)),
      body: node.type === "lambda" ? this.lowerReturn(this.expression(bodyNode), place) : this.clause(node),
    }));
    this.yields = outer;
    const skipped = receiver && !parameters[0]?.gathers ? 1 : 0;
    const head = { parameters: parameters.slice(skipped), defaults: values.slice(skipped) };
    // The interpreter gathers arguments in a container of no class.
    const opening = head.parameters.flatMap((local) => {
      const { gathers: spread, place: at } = local;
      return spread
        ? assign(
            read(local),
            aggregate(spread === "named" ? dictType : tupleType, [{ value: read(local), spread }], at),
            at,
          )
        : [];
    });
    if (!yields.isUsed) return { ...head, body: opening.length > 0 ? block([...opening, body], place) : body };
    const result: Expression = isWrapped
      ? unknownValue("a decorated generator is not followed", place)
      : read(yields.local);
    const start = declaration(yields.local, aggregate(listType, [], place), place);
    return { ...head, body: block([...opening, start, body, { kind: "return", value: result, place }], place) };
  }

  private bindParameter(part: Node, receiver: "self" | { classId: string } | undefined): Parameter {
    const identifier = part.type === "identifier" ? part : (part.descendantsOfType("identifier")[0] ?? part);
    const stars = /^\**/.exec(this.textOf(part))?.[0].length;
    const gathers = stars === 0 ? undefined : stars === 1 ? "positional" : "named";
    const parameter: Parameter = { name: this.textOf(identifier), place: this.placeOf(identifier), gathers };
    const binding = this.scopes.bind(parameter.name, parameter.place, parameter);
    this.noteChange(this.lowerName(identifier), parameter.place);
    if (receiver === "self") binding.isSelf = !gathers;
    else if (receiver && !gathers) binding.defined = receiver.classId;
    return parameter;
  }

  protected lowerReturn(value: Expression | undefined, place: Place): Statement {
    const given = this.yields?.isUsed ? read(this.yields.local) : value;
    return { kind: "return", value: given ?? constant(null, place), place };
  }

  protected lowerYield(node: Node, place: Place): Expression {
    if (!this.yields) return this.unlowered(node);
    this.yields.isUsed = true;
    const [operand] = partsOf(node);
    const method = node.children.some(({ type }) => type === "from") ? "extend" : "append";
    const value = operand ? this.expression(operand) : constant(null, place);
    const statements = [evaluate(call(member(read(this.yields.local), method, place), [value], place))];
    return sequence(statements, unknownValue("it is sent to a generator", place), place);
  }
}
