// Lowers C#'s statements and the functions among them. Statements under an `#if` that is not decided become the arms of
// an `if`, so that the code of every build is checked.
import type { Node } from "web-tree-sitter";
import type { Place } from "../../../base/source";
import type { Case, Expression, Local, Parameter, Procedure, Statement } from "../../../model/ir";
import type { Type } from "../../../model/types";
import { intrinsics } from "../../linking/intrinsics";
import { partsOf } from "../../parsing/file-tree";
import {
  binary,
  block,
  call,
  constant,
  declaration,
  evaluate,
  read,
  symbol,
  unknownValue,
} from "../../parsing/ir-nodes";
import { anyObject, arrayOf } from "../types";
import { CreationLowering } from "./creations";
import { hasToken, partOf } from "./types";

export type Head = Required<Pick<Procedure, "parameters" | "defaults">>;

export abstract class StatementLowering extends CreationLowering {
  /** What the innermost function returns. */
  protected returns: Type | undefined;
  /** The type parameters of the local functions around, each with an expression of that type if there is one. */
  private readonly localTypes: Map<string, Expression | undefined> = new Map();

  /** A local function is not instantiated, so its values keep their own types. */
  protected override typeOf(node: Node | null | undefined): Type {
    return this.localTypes.has(this.textOf(node))
      ? { kind: "incomplete", name: `<${this.textOf(node)}>`, within: "", isTag: false }
      : super.typeOf(node);
  }

  protected sizeOf(type: Type, place: Place): Expression {
    const operand = type.kind === "incomplete" ? this.localTypes.get(type.name.slice(1, -1)) : undefined;
    return operand && type.kind === "incomplete" && type.within === ""
      ? { kind: "sizeof", operand, place }
      : { kind: "sizeof", type, place };
  }

  protected typeParametersOf(node: Node): string[] {
    return partsOf(partOf(node, "type_parameter_list")).map((one) => this.nameOf(one.childForFieldName("name")));
  }

  protected parametersOf(list: Node | null | undefined): Head {
    if (list?.type === "implicit_parameter") return { parameters: [this.declare(list, undefined)], defaults: [] };
    const written = partsOf(list).filter(({ type }) => type === "parameter");
    const parameters = written.map((parameter): Parameter => {
      const [name, type] = [
        parameter.childForFieldName("name") ?? parameter,
        this.typeOf(parameter.childForFieldName("type")),
      ];
      const isAddress = hasToken(parameter, "ref") || hasToken(parameter, "out");
      const local = this.declare(name, isAddress ? arrayOf(type) : type);
      if (isAddress) this.byAddress.add(local);
      return local;
    });
    const defaults = written.map((one, index) => this.initialValueOf(one, parameters[index]?.type));
    // The grammar has no node for a parameter with `params`.
    const gatherer = list?.childForFieldName("name");
    if (!gatherer) return { parameters, defaults };
    const type = this.typeOf(list?.childForFieldName("type"));
    const item = type.kind === "incomplete" ? type.args?.[0] : undefined;
    return {
      parameters: [
        ...parameters,
        this.declare(gatherer, typeof item === "object" ? arrayOf(item) : type, "positional"),
      ],
      defaults,
    };
  }

  /** What follows a declaration's `=`. */
  protected initialValueOf(declarator: Node, type: Type | undefined): Expression | undefined {
    const value = hasToken(declarator, "=")
      ? declarator.children.findLast((one) => !one.isExtra && one.type !== ";")
      : undefined;
    return value && this.initializer(value, type);
  }

  /** A block, or an expression after `=>`. */
  protected bodyOf(written: Node, returns: Type | undefined): Statement {
    const outer = this.returns;
    this.returns = returns;
    const result = written.type === "arrow_expression_clause" ? written.lastChild : written;
    const body: Statement =
      written.type === "block" || !result
        ? this.block(written)
        : { kind: "return", value: this.initializer(result, returns), place: this.placeOf(written) };
    this.returns = outer;
    return body;
  }

  protected lowerLambda(node: Node, place: Place): Expression {
    return this.inScope(() => {
      const own = this.typeParametersOf(node).filter((name) => !this.localTypes.has(name));
      for (const name of own) this.localTypes.set(name, undefined);
      const head = this.parametersOf(node.childForFieldName("parameters"));
      for (const name of own) this.localTypes.set(name, this.valueOfType(`<${name}>`, head.parameters));
      const returns = this.typeOf(node.childForFieldName("type"));
      const body = this.bodyOf(
        node.childForFieldName("body") ?? partOf(node, "block") ?? node.lastChild ?? node,
        returns,
      );
      for (const name of own) this.localTypes.delete(name);
      return { kind: "closure", procedure: { ...head, returns, body }, place };
    });
  }

  private valueOfType(name: string, parameters: readonly Local[]): Expression | undefined {
    const isIt = (type: unknown): boolean =>
      (type as Type | undefined)?.kind === "incomplete" && (type as { name: string }).name === name;
    for (const local of parameters) {
      const { type, place } = local;
      if (isIt(type)) return read(local);
      if (type?.kind === "pointer" && isIt(type.to)) return { kind: "dereference", operand: read(local), place };
    }
    return undefined;
  }

  /** A local function can be called above its declaration. */
  protected override statements(nodes: readonly Node[]): Statement[] {
    const isFunction = ({ type }: Node): boolean => type === "local_function_statement";
    const functions = nodes
      .filter(isFunction)
      .map((node) => [node, this.declare(node.childForFieldName("name") ?? node, undefined)] as const);
    const others = this.underDirectives(
      nodes.filter((node) => !isFunction(node)),
      nodes[0]?.parent?.startIndex ?? 0,
    );
    const closures = functions.map(([node, local]): Statement => {
      const place = this.placeOf(node);
      return declaration(
        local,
        this.deeper(node, () => this.lowerLambda(node, place)),
        place,
      );
    });
    return [...closures, ...others];
  }

  private underDirectives(nodes: readonly Node[], after: number): Statement[] {
    if (this.doubtful.length === 0) return super.statements(nodes);
    const branches = nodes.map((node) => this.branchAround(this.placeOf(node), after));
    const statements: Statement[] = [];
    const armsFrom = (index: number): Statement | undefined => {
      const [node, branch] = [nodes[index], branches[index]];
      if (!node || !branch) return undefined;
      const [place, end] = [this.placeOf(node), branches.lastIndexOf(branch) + 1];
      const whenTrue = block(
        this.deeper(node, () => this.underDirectives(nodes.slice(index, end), branch.start)),
        place,
      );
      const whenFalse = branches[end]?.group === branch.group ? this.deeper(node, () => armsFrom(end)) : undefined;
      // Equal conditions are one value, wherever they are tested.
      const condition = binary(
        branch.isLast ? "!=" : "==",
        symbol(`#${branch.condition}`, place),
        constant(1, place),
        place,
      );
      const isOnly = branches[index - 1]?.group !== branch.group;
      if (branch.isLast && !isOnly) return whenTrue;
      return {
        kind: "if",
        condition,
        whenTrue,
        whenFalse,
        place,
      };
    };
    for (const [index, node] of nodes.entries()) {
      const group = branches[index]?.group;
      const arms = group !== branches[index - 1]?.group ? armsFrom(index) : undefined;
      statements.push(...(arms ? [arms] : group === undefined ? super.statements([node]) : []));
    }
    return statements;
  }

  protected lowerStatement(node: Node, place: Place): Statement[] {
    const parts = partsOf(node);
    const value = node.children.find((part) => !part.isExtra && (part.isNamed || part.type === "this"));
    switch (node.type) {
      case "block":
        return [this.block(node, parts)];
      case "expression_statement":
        return parts.map((part) => ({ kind: "evaluate", expression: this.expression(part), place }));
      case "local_declaration_statement":
        return this.declarations(partOf(node, "variable_declaration"), place);
      case "variable_declaration":
        return this.declarations(node, place);
      case "if_statement":
        return [this.lowerIf(node, place)];
      case "for_statement":
      case "while_statement":
      case "do_statement": {
        const setup = node.childrenForFieldName("initializer").filter(({ isNamed }) => isNamed);
        return [this.inScope(() => this.lowerCountedLoop(node, this.statements(setup), place))];
      }
      case "foreach_statement":
        return [this.inScope(() => this.lowerEach(node, place))];
      case "switch_statement":
        return [this.inScope(() => this.lowerSwitch(node, place))];
      case "try_statement":
        return this.withClauses(this.nested(node, "body"), parts, place);
      case "fixed_statement":
      case "using_statement":
      case "lock_statement":
      case "unsafe_statement":
      case "checked_statement":
        // As the body of a `try`, a statement without braces is one that nothing may be put in front of.
        return this.inScope(() => this.statements(parts).map((body) => ({ kind: "try", body, handlers: [], place })));
      case "labeled_statement":
        return [{ kind: "label", place }, ...this.statements(parts.slice(-1))];
      case "return_statement":
        return [{ kind: "return", value: value && this.initializer(value, this.returns), place }];
      case "throw_statement":
      case "goto_statement":
      case "break_statement":
      case "continue_statement":
        return [{ kind: node.type.slice(0, -"_statement".length) as "throw" | "goto" | "break" | "continue", place }];
      case "empty_statement":
        return [];
      default:
        return [evaluate(this.expression(node))];
    }
  }

  private declarations(list: Node | undefined, place: Place): Statement[] {
    const written = list?.childForFieldName("type");
    const declarators = partsOf(list).filter(({ type }) => type === "variable_declarator");
    return declarators.flatMap((declarator): Statement[] => {
      const [name, pattern] = [declarator.childForFieldName("name") ?? declarator, partOf(declarator, "tuple_pattern")];
      if (pattern) {
        const targets = partsOf(pattern).map((part) => read(this.declare(part, undefined)));
        return this.deconstruct(targets, partsOf(declarator).at(-1) ?? declarator);
      }
      const type = this.typeOf(written);
      const value = this.initialValueOf(declarator, type);
      // Each branch of an `#if` may declare it in its own way.
      const rival = this.scopes.at(-1)?.get(this.nameOf(name));
      if (rival && this.doubtAbout(place, rival.place.start)) {
        Object.assign(rival, { type: anyObject });
        const operand = value && ({ kind: "convert", operand: value, type, place } as const);
        return [declaration(rival, operand, place)];
      }
      const local = Object.assign(this.declare(name, type), { isReference: written?.type === "ref_type" });
      return [declaration(local, value, place)];
    });
  }

  private lowerEach(node: Node, place: Place): Statement {
    const container = call(symbol(intrinsics.items, place), [this.field(node, "right")], place);
    const name = node.childForFieldName("left") ?? node;
    const local = this.declare(name, this.typeOf(node.childForFieldName("type")));
    const reason = "a tuple is not followed";
    const parts = name
      .descendantsOfType("identifier")
      .filter(({ id }) => id !== name.id)
      .map((part): Statement => declaration(this.declare(part, undefined), unknownValue(reason, place), place));
    const body = this.nested(node, "body");
    return { kind: "each", container, local, body: parts.length > 0 ? block([...parts, body], place) : body, place };
  }

  /** It takes the first case whose test is true. */
  private lowerSwitch(node: Node, place: Place): Statement {
    const local = this.temporary(place);
    const declaration: Statement = { kind: "declare", local, value: this.field(node, "value"), place };
    const cases = partsOf(node.childForFieldName("body")).map((section): Case => {
      const colon = section.children.find(({ type }) => type === ":")?.startIndex ?? 0;
      const label = partsOf(section).filter(({ startIndex }) => startIndex < colon);
      const values = label.length > 0 ? [this.matches(read(local), label)] : [];
      return { values, isDefault: label.length === 0, body: this.statements(partsOf(section).slice(label.length)) };
    });
    const labels = cases.flatMap(({ values }) => values);
    const isPlain = labels.every((label) => label.kind === "binary" && label.operator === "is");
    // Where all are constants, the value itself is compared, so that each case knows which it is.
    const subject = isPlain ? read(local) : constant(1, place);
    return block([declaration, { kind: "switch", subject, cases, place }], place);
  }
}
