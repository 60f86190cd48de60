// The rest of a device program, for rules that follow a table or a pointer out of one function.
import { initializerOf, syntaxOf } from "../../languages/c/body";
import type { FunctionDeclaration, Unit, VariableDeclaration } from "../../languages/c/unit";
import { groupBy } from "../../base/collections";
import type { Variable } from "../../model/declarations";
import type { Expression } from "../../model/syntax";
import type { DeviceTarget } from "../../model/targets";
import { Body, type DeviceCode } from "./body";

/** After so many searches of the text, it is cheaper to expand every body once and index its words. */
const mostSearches = 32;

export class UnitCode implements DeviceCode {
  /** How often a rule has looked beyond the body that it was given. */
  outsideLookups: number = 0;
  private readonly bodies: Map<FunctionDeclaration, Body> = new Map();
  private readonly users: Map<string, Body[]> = new Map();
  private index: Map<string, FunctionDeclaration[]> | undefined = undefined;

  constructor(
    readonly unit: Unit,
    readonly target: DeviceTarget,
  ) {}

  bodyOf(declaration: FunctionDeclaration): Body {
    const syntax = syntaxOf(this.unit, declaration);
    const body = this.bodies.get(declaration) ?? new Body(syntax.body, syntax);
    this.bodies.set(declaration, body);
    return body;
  }

  private functionsUsing(name: string): readonly FunctionDeclaration[] {
    const { unit } = this;
    const functions = (): FunctionDeclaration[] => unit.parts.flatMap((part) => part.functions);
    const wordsOf = ({ body }: FunctionDeclaration): Set<string> =>
      new Set(body ? unit.tokensOf(body).map(({ text }) => text) : []);
    if (this.users.size < mostSearches) {
      const word = new RegExp(name.replace(/\W/g, "\\$&"));
      return functions().filter((it) => it.body && unit.mayMatch(it.body, word, true) && wordsOf(it).has(name));
    }
    this.index ??= groupBy(functions(), wordsOf);
    return this.index.get(name) ?? [];
  }

  bodiesUsing(name: string): Body[] {
    this.outsideLookups++;
    const bodies = this.users.get(name) ?? this.functionsUsing(name).map((declaration) => this.bodyOf(declaration));
    this.users.set(name, bodies);
    return bodies;
  }

  allBodies(): Body[] {
    this.outsideLookups++;
    return this.unit.parts.flatMap(({ functions }) =>
      functions.filter(({ body }) => body).map((each) => this.bodyOf(each)),
    );
  }

  definitionOf(name: string): Body | undefined {
    const [only, ...others] = this.unit.overloads(name, this.unit.globalScope).filter(({ body }) => body);
    if (!only || others.length > 0) return undefined;
    this.outsideLookups++;
    return this.bodyOf(only);
  }

  globalValue(variable: Variable): Expression | undefined {
    if (!isDeclaration(variable) || variable.scope.names) return undefined;
    this.outsideLookups++;
    return initializerOf(this.unit, variable);
  }
}

function isDeclaration(variable: Variable): variable is VariableDeclaration {
  return "scope" in variable;
}
