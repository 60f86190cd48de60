// A Java file as model syntax. Each name is tied to its local, its instance field or its static field.
import type { Node } from "web-tree-sitter";
import type { Variable } from "../../model/declarations";
import type { Place, SourceFile } from "../../base/source";
import type { Expression, FunctionSyntax, Statement } from "../../model/syntax";
import type { Field } from "../../model/types";
import { innermostElement } from "../../model/types";
import { partsOf, withFileTree } from "../parsing/tree-reader";
import { javaGrammar } from "./grammar";
import { JavaStatementReader } from "./statements";
import { javaType } from "./types";

/** A static field, or a final one that is the same in every instance. */
export interface JavaStatic {
  readonly owner: string;
  readonly variable: Variable;
  readonly isFinal: boolean;
  initializer?: Expression;
}

export interface JavaFile {
  readonly methods: readonly FunctionSyntax[];
  readonly statics: readonly JavaStatic[];
  /** What each class extends and implements. */
  readonly bases: ReadonlyMap<string, readonly string[]>;
}

interface ClassScope {
  readonly name: string;
  readonly members: Map<string, Field | JavaStatic>;
}

export function readJava(source: SourceFile): JavaFile {
  return withFileTree(javaGrammar, source, (root) => new JavaReader(source).read(root));
}

function fieldFor({ name, type, spelling, place }: Variable): Field {
  return {
    name,
    type,
    spelling,
    access: "public",
    place,
    typePlace: place,
    declaratorPlace: place,
    declarationPlace: place,
  };
}

class JavaReader extends JavaStatementReader {
  private readonly methods: FunctionSyntax[] = [];
  private readonly statics: JavaStatic[] = [];
  private readonly bases: Map<string, string[]> = new Map();
  private readonly classes: ClassScope[] = [];
  /** Accesses such as `other.buffer`, whose field is found once all classes have been read. */
  private readonly accesses: { readonly name: string; field?: Field }[] = [];
  /** Undefined for a name that several classes use. */
  private readonly fields: Map<string, Field | undefined> = new Map();

  read(root: Node): JavaFile {
    for (const part of partsOf(root)) this.readMember(part);
    for (const access of this.accesses) access.field = this.fields.get(access.name);
    return { methods: this.methods, statics: this.statics, bases: this.bases };
  }

  protected readName(name: string, place: Place): Expression {
    const variable = this.scopes.findLast((scope) => scope.has(name))?.get(name);
    return variable ? { kind: "name", name, variable, type: variable.type, place } : this.memberNamed(name, place);
  }

  protected readFieldAccess(object: Expression, name: string, namePlace: Place, place: Place): Expression {
    if (object.kind === "name" && object.name === "this" && this.classes.at(-1)?.members.has(name)) {
      return this.memberNamed(name, place);
    }
    if (object.kind === "name" && !object.variable && !object.field && /^[A-Z]\w*$/.test(object.name)) {
      return { kind: "name", name: `${object.name}.${name}`, place };
    }
    const access = { kind: "member", object, name, namePlace, isArrow: false, place } as const;
    this.accesses.push(access);
    return access;
  }

  private memberNamed(name: string, place: Place): Expression {
    const member = this.classes.findLast(({ members }) => members.has(name))?.members.get(name);
    if (!member) return { kind: "name", name, place };
    if ("owner" in member) return { kind: "name", name, variable: member.variable, type: member.variable.type, place };
    return { kind: "name", name, field: member, type: member.type, place };
  }

  protected readMember(node: Node): void {
    const body = /^(?:class|interface|enum|record)_declaration$/.test(node.type) && node.childForFieldName("body");
    if (!body) return;
    const name = this.textOf(node.childForFieldName("name"));
    const heritage = ["superclass", "interfaces"].map((part) => this.textOf(node.childForFieldName(part))).join();
    this.bases.set(name, heritage.match(/\b[A-Z]\w*/g) ?? []);
    this.deeper(node, () => this.readClassBody(body, name));
  }

  protected readClassBody(body: Node, name: string): void {
    const parts = partsOf(body).flatMap((part) => (part.type === "enum_body_declarations" ? partsOf(part) : part));
    const scope: ClassScope = { name, members: new Map() };
    this.classes.push(scope);
    const declared = parts
      .filter(({ type }) => /^(?:field|constant)_declaration$/.test(type))
      .flatMap((part) => this.declareFields(part, scope));
    // The initialisers of instance fields run at the start of each constructor.
    const prologue = declared.flatMap(([member, value]): Statement[] => {
      if ("owner" in member) {
        member.initializer = this.initializer(value, member.variable.type);
        return [];
      }
      const initializer = this.initializer(value, member.type);
      const target = this.memberNamed(member.name, member.place);
      const place = { ...member.place, end: value.endIndex };
      return [this.evaluated({ kind: "assign", operator: "=", target, value: initializer, place })];
    });
    for (const part of parts) {
      if (part.type === "block") prologue.push(this.block(part));
    }
    const opening = prologue.length > 0 ? [this.blockOf(body, prologue)] : [];
    for (const part of parts) this.readMethod(part, name, opening);
    if (prologue.length > 0 && !parts.some(({ type }) => type === "constructor_declaration")) {
      const place = this.placeOf(body);
      const span = { ...place, start: prologue[0]?.place.start ?? 0, end: declared.at(-1)?.[1].endIndex ?? place.end };
      this.methods.push({
        name,
        owner: name,
        isKernel: false,
        parameters: [],
        body: { kind: "block", statements: prologue, place: span },
        place,
      });
    }
    this.classes.pop();
  }

  /** Gives those that have an initialiser. */
  private declareFields(node: Node, scope: ClassScope): [Field | JavaStatic, Node][] {
    const modifiers =
      node.type === "constant_declaration"
        ? "static final"
        : this.textOf(partsOf(node).find(({ type }) => type === "modifiers"));
    const isFinal = /\bfinal\b/.test(modifiers);
    return node.childrenForFieldName("declarator").flatMap((declarator): [Field | JavaStatic, Node][] => {
      const variable = this.variableOf(declarator, this.textOf(node.childForFieldName("type")));
      const { name, type, spelling } = variable;
      const value = declarator.childForFieldName("value");
      const isConstant =
        isFinal &&
        value &&
        type.kind !== "array" &&
        (innermostElement(type).kind === "scalar" || spelling === "String") &&
        !this.textOf(value).includes("(");
      const member =
        isConstant || /\bstatic\b/.test(modifiers) ? { owner: scope.name, variable, isFinal } : fieldFor(variable);
      scope.members.set(name, member);
      if ("owner" in member) this.statics.push(member);
      else this.fields.set(name, this.fields.has(name) ? undefined : member);
      return value ? [[member, value]] : [];
    });
  }

  private readMethod(node: Node, owner: string, opening: readonly Statement[]): void {
    const isMethod = node.type === "method_declaration" || node.type === "constructor_declaration";
    const written = isMethod ? node.childForFieldName("body") : node.type === "static_initializer" && partsOf(node)[0];
    if (!written) return this.readMember(node);
    const name = node.childForFieldName("name");
    const returned = node.childForFieldName("type");
    this.inScope(() => {
      const parameters = this.parametersOf(node.childForFieldName("parameters"));
      const block = this.block(written);
      const body =
        node.type === "constructor_declaration" ? { ...block, statements: [...opening, ...block.statements] } : block;
      const returns = returned ? javaType(this.textOf(returned)) : undefined;
      const place = this.placeOf(name ?? node);
      this.methods.push({
        name: name ? this.textOf(name) : "<static>",
        owner,
        isKernel: false,
        returns,
        parameters,
        body,
        place,
      });
    });
  }
}
