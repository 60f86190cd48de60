// Lowers Java's classes, and so a whole file. A constructor opens with that of its base and then the initialisers of the
// fields. Those of the static fields are one function that runs at start-up.
import type { Node } from "web-tree-sitter";
import { remember } from "../../../base/collections";
import type { Place, SourceFile } from "../../../base/source";
import type { Argument, Expression, Local, Parameter, Statement } from "../../../model/ir";
import type { IncompleteType } from "../../../model/types";
import { classType, fileScope } from "../../linking/lowered-file";
import { baseConstruction, isConstantExpression, ownField } from "../../linking/open-class";
import { partsOf, withFileTree } from "../../parsing/file-tree";
import { assign, block, constant, member, read, symbol, withTemporary } from "../../parsing/ir-nodes";
import type { JavaFile } from "../file";
import { primitiveType, stringType } from "../types";
import { javaGrammar } from "../grammar";
import { OpenJavaClass } from "./open-class";
import { StatementLowering } from "./statements";

const files: WeakMap<SourceFile, JavaFile> = new WeakMap();

export function lowerJava(source: SourceFile): JavaFile {
  return remember(files, source, () =>
    withFileTree(javaGrammar, source, (root) => new ClassLowering(source).lower(root)),
  );
}

const classDeclaration = /^(?:class|interface|enum|record)_declaration$/;

function modifiersOf(node: Node): string[] {
  return (
    partsOf(node)
      .find(({ type }) => type === "modifiers")
      ?.children.map(({ type }) => type) ?? []
  );
}

class ClassLowering extends StatementLowering {
  private readonly classes: Map<string, OpenJavaClass> = new Map();
  /** Innermost last, each with the number of scopes of locals that lie outside it. */
  private readonly open: { readonly declared: OpenJavaClass; readonly outerScopes: number }[] = [];
  private isStatic: boolean = true;

  protected get scope(): string {
    const innermost = this.open.at(-1);
    return innermost ? `${innermost.declared.id}.` : fileScope(this.source);
  }

  lower(root: Node): JavaFile {
    const parts = partsOf(root);
    const pathIn = (node: Node | undefined): string =>
      partsOf(node)
        .filter(({ type }) => !type.endsWith("annotation"))
        .map((part) => this.textOf(part))
        .join(".");
    const imports = parts.filter(({ type }) => type === "import_declaration");
    const isStatic = (node: Node): boolean => node.children.some(({ type }) => type === "static");
    for (const part of parts) this.lowerLocalClass(part);
    return {
      source: this.source,
      classes: this.classes,
      definitions: [...this.classes.values()].flatMap(({ definitions }) => definitions),
      packageName: pathIn(parts.find(({ type }) => type === "package_declaration")),
      imports: imports.filter((node) => !isStatic(node)).map(pathIn),
      staticImports: imports.filter(isStatic).map(pathIn),
    };
  }

  protected lowerName(node: Node): Expression {
    const [name, place] = [this.textOf(node), this.placeOf(node)];
    const depth = this.scopes.findLastIndex((scope) => scope.has(name));
    const local = this.scopes[depth]?.get(name);
    return local ? this.localAt(local, depth, place) : symbol(name, place);
  }

  private localAt(local: Local, depth: number, place: Place): Expression {
    const innermost = this.open.at(-1);
    if (!innermost || depth >= innermost.outerScopes) return read(local, place);
    return innermost.declared.members.has(local.name)
      ? symbol(local.name, place)
      : innermost.declared.capture(local, place);
  }

  protected lowerLocalClass(node: Node): void {
    const [name, body] = classDeclaration.test(node.type)
      ? [node.childForFieldName("name"), node.childForFieldName("body")]
      : [];
    if (!name || !body) return;
    const bases = partsOf(node)
      .filter(({ type }) => /^(?:superclass|super_interfaces|extends_interfaces)$/.test(type))
      .flatMap(partsOf)
      .flatMap((part) => (part.type === "type_list" ? partsOf(part) : part))
      .map((part) => classType(this.typeNameOf(part), this.scope));
    const isInner = this.open.length > 0 && node.type === "class_declaration" && !modifiersOf(node).includes("static");
    this.lowerClass(this.textOf(name), this.placeOf(name), bases, isInner, body, node);
  }

  protected lowerConstruction(node: Node, place: Place): Expression {
    const written = node.childForFieldName("type");
    const type = classType(this.typeNameOf(written), this.scope);
    return this.construction(
      type,
      this.argumentsOf(node),
      partsOf(node).find((part) => part.type === "class_body"),
      place,
    );
  }

  /** With a body, of an anonymous subclass, which is handed the locals that it uses. */
  private construction(
    type: IncompleteType,
    args: readonly Argument[],
    body: Node | undefined,
    place: Place,
  ): Expression {
    if (!body) return { kind: "construct", type, args, storage: "heap", place };
    const parameters = args.map(({ value }) => this.temporary(value.place));
    const declared = this.lowerClass(`$${this.classes.size}`, place, [type], !this.isStatic, body, parameters);
    return withTemporary({ kind: "construct", type: declared.type, args, storage: "heap", place }, (object, stores) => {
      for (const [local, field] of declared.captured) {
        const depth = this.scopes.findLastIndex((scope) => scope.get(local.name) === local);
        stores.push(assign(member(object, field, place), this.localAt(local, depth, place), place));
      }
      return object;
    });
  }

  /** `head` is the declaration, or for an anonymous class the parameters that it hands to its base's constructor. */
  private lowerClass(
    name: string,
    place: Place,
    bases: IncompleteType[],
    isInner: boolean,
    body: Node,
    head: Node | Parameter[],
  ): OpenJavaClass {
    const declared = new OpenJavaClass(name, this.scope, place, bases, isInner, this.open.at(-1)?.declared);
    const wasStatic = this.isStatic;
    this.classes.set(declared.id, declared);
    this.open.push({ declared, outerScopes: this.scopes.length });
    this.deeper(body, () => this.lowerMembers(declared, body, head));
    this.open.pop();
    this.isStatic = wasStatic;
    declared.close();
    return declared;
  }

  private lowerMembers(declared: OpenJavaClass, body: Node, head: Node | Parameter[]): void {
    const { place } = declared;
    const parts = partsOf(body).flatMap((part) => (part.type === "enum_body_declarations" ? partsOf(part) : part));
    const opening = parts.flatMap((part) => this.lowerInitializer(declared, part));
    const components = Array.isArray(head) ? null : head.childForFieldName("parameters");
    for (const part of parts) {
      if (part.type === "method_declaration") this.lowerMethod(declared, part);
      else if (part.type === "constructor_declaration") this.lowerConstructor(declared, part, opening);
      else this.lowerLocalClass(part);
    }
    if (components)
      this.lowerRecord(
        declared,
        components,
        parts.find(({ type }) => type === "compact_constructor_declaration"),
      );
    if (body.type === "enum_body") declared.addEnumMethods();
    if (declared.constructors.length > 0 || body.type === "interface_body") return;
    const parameters = Array.isArray(head) ? head : [];
    const base = baseConstruction(
      declared.bases[0],
      parameters.map((local) => ({ value: read(local) })),
      place,
    );
    declared.define(
      { name: declared.type.name, place, parameters, role: "constructor" },
      block([...base, ...opening], place),
    );
  }

  /** Declares the fields of a member. Gives what it adds to each constructor. */
  private lowerInitializer(declared: OpenJavaClass, node: Node): Statement[] {
    const modifiers = node.type === "constant_declaration" ? ["static", "final"] : modifiersOf(node);
    this.isStatic = modifiers.includes("static") || node.type === "static_initializer" || node.type === "enum_constant";
    if (node.type === "block") return [this.block(node)];
    if (node.type === "static_initializer") declared.startUp.push(...this.statements(partsOf(node)));
    if (node.type === "enum_constant") {
      const place = this.placeOf(node.childForFieldName("name") ?? node);
      const value = this.construction(
        declared.type,
        this.argumentsOf(node),
        node.childForFieldName("body") ?? undefined,
        this.placeOf(node),
      );
      declared.addEnumerator(this.textOf(node.childForFieldName("name")), value, place);
    }
    return node.childrenForFieldName("declarator").flatMap((declarator) => {
      const [written, initializer] = [
        declarator.childForFieldName("name") ?? declarator,
        declarator.childForFieldName("value"),
      ];
      const [name, place] = [this.textOf(written), this.placeOf(written)];
      const type = this.typeOf(node.childForFieldName("type"), declarator.childForFieldName("dimensions"));
      const isStatic = modifiers.includes("static");
      const value = initializer && this.inScope(() => this.initializer(initializer, type));
      const isConstant =
        value &&
        modifiers.includes("final") &&
        (isStatic ? isConstantExpression(value, stringType) : value.kind === "constant");
      if (!isStatic && !isConstant) {
        declared.members.set(name, { kind: "field", type, isFinal: modifiers.includes("final") });
        // A flag is tested while it is still false.
        const isFlag = type === primitiveType("boolean") && !modifiers.includes("final");
        const first = value ?? (isFlag ? constant(0, place) : undefined);
        return first ? [assign(ownField(name, place), first, this.placeOf(declarator))] : [];
      }
      const global = declared.addStatic(name, type, place);
      if (value && isConstant) declared.constants.set(name, value);
      if (value) declared.startUp.push(assign(global, value, this.placeOf(declarator)));
      return [];
    });
  }

  private lowerMethod(declared: OpenJavaClass, node: Node): void {
    const [name, body] = [node.childForFieldName("name") ?? node, node.childForFieldName("body")];
    const modifiers = modifiersOf(node);
    this.isStatic = modifiers.includes("static");
    const role = this.isStatic
      ? "static"
      : modifiers.includes("private") || modifiers.includes("final")
        ? "final"
        : "virtual";
    const returns = this.typeOf(node.childForFieldName("type"), node.childForFieldName("dimensions"));
    this.inScope(() => {
      const parameters = this.parametersOf(node.childForFieldName("parameters"));
      declared.define(
        { name: this.textOf(name), place: this.placeOf(name), parameters, returns, role },
        body ? this.block(body) : undefined,
      );
    });
  }

  private lowerConstructor(declared: OpenJavaClass, node: Node, opening: readonly Statement[]): void {
    const place = this.placeOf(node.childForFieldName("name") ?? node);
    const parts = partsOf(node.childForFieldName("body"));
    const first = parts.find(({ type }) => type === "explicit_constructor_invocation");
    const delegates = first?.childForFieldName("constructor")?.type === "this";
    this.isStatic = false;
    this.inScope(() => {
      const parameters = this.parametersOf(node.childForFieldName("parameters"));
      const args = first ? this.argumentsOf(first) : [];
      const base = baseConstruction(
        delegates ? declared.type : declared.bases[0],
        args,
        first ? this.placeOf(first) : place,
      );
      const statements = [
        ...base,
        ...(delegates ? [] : opening),
        ...this.statements(parts.filter((part) => part !== first)),
      ];
      declared.define(
        { name: declared.type.name, place, parameters, role: "constructor" },
        block(statements, this.placeOf(node)),
      );
    });
  }

  private lowerRecord(declared: OpenJavaClass, components: Node, compact: Node | undefined): void {
    const { place } = declared;
    this.isStatic = false;
    this.inScope(() => {
      const parameters = this.parametersOf(components);
      const stores = parameters.map((local) => assign(ownField(local.name, local.place), read(local), local.place));
      for (const { name, type, place } of parameters) {
        declared.members.set(name, { kind: "field", type, isFinal: true });
        declared.addAccessor(name, ownField(name, place), type);
      }
      if (declared.constructors.some((one) => one.parameters.length === parameters.length)) return;
      const checks = this.statements(partsOf(compact?.childForFieldName("body")));
      declared.define(
        { name: declared.type.name, place, parameters, role: "constructor" },
        block([...checks, ...stores], place),
      );
    });
  }
}
