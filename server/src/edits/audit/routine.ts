// A piece of code as the audit walks it: a function, or the initialiser of a global or of a member. It includes what
// the syntax tree leaves as text: default arguments, the list after `new T[n]`, and the value of a structured binding.
import type { Place } from "../../base/source";
import { initializerOf, readFunction, readGlobal } from "../../languages/c/body";
import { closingBracket, nextAtTop, splitAtCommas } from "../../languages/c/brackets";
import { findFunction } from "../../languages/c/functions";
import type { Deferred, Token } from "../../languages/c/preprocess/token";
import { enclosingRecord, memberScopes } from "../../languages/c/symbols";
import type { FunctionDeclaration, Scope, Unit, VariableDeclaration } from "../../languages/c/unit";
import type { Variable } from "../../model/declarations";
import type { Expression, Statement } from "../../model/syntax";
import { type Field, isCpp, type RecordType, type Type } from "../../model/types";
import { type SyntaxNode, walk } from "../../model/walk";
import { between } from "../editing/rewrite";
import { writtenIn } from "../editing/written";

export interface Routine {
  readonly unit: Unit;
  readonly scope: Scope;
  /** All its text. */
  readonly place: Place;
  readonly declaration?: FunctionDeclaration;
  /** The class of a method, or of a member with a default value. */
  readonly owner?: RecordType;
  readonly parameters: readonly Variable[];
  readonly returns?: Type;
  readonly roots: readonly Statement[];
  /** The value that a structured binding takes apart, under each of the binding's declarations. */
  readonly bindings: ReadonlyMap<SyntaxNode, readonly Variable[]>;
  /** Its text serves other types too, as a template's does, so it may be judged but not rewritten. */
  readonly isGeneric: boolean;
}

/** Preprocessed, with the macros that the unit ends with. */
function tokensAt(unit: Unit, place: Place): Token[] {
  return unit.tokensOf({ place, stretch: {}, macroChanges: 0 });
}

/** From the first token of its head to the end of its body. */
export function placeOfFunction({ head, body, place }: FunctionDeclaration): Place {
  const end = body?.place.source === place.source ? body.place.end : head.place.end;
  return between(place.source, Math.min(head.place.start, place.start), Math.max(end, place.end));
}

export function placeOfVariable({ place, typePlace, initializer }: VariableDeclaration): Place {
  const last = initializer?.at(-1);
  const end = (last?.deferred?.place ?? last)?.end ?? place.end;
  return between(place.source, Math.min(typePlace.start, place.start), Math.max(end, place.end));
}

function readValue(unit: Unit, scope: Scope, type: Type, place: Place, tokens: readonly Token[]): Expression[] {
  const traits = { name: "", spelling: "", isConst: false, isStatic: false, typePlace: place };
  const value = readGlobal(unit, { kind: "variable", ...traits, type, place, scope, initializer: tokens });
  return value ? [value] : [];
}

function statementOf(expression: Expression): Statement {
  return { kind: "expression", expression, place: expression.place };
}

function defaultArguments(unit: Unit, declaration: FunctionDeclaration, parameters: readonly Variable[]): Statement[] {
  const head = isCpp(unit) ? unit.expand(unit.tokensOf(declaration.head)) : [];
  const shape = findFunction(head, { isCpp: true, isDevice: false });
  const written = shape ? splitAtCommas(head.slice(shape.open + 1, shape.close), true) : [];
  return parameters.flatMap((variable, index) => {
    const tokens = written[index] ?? [];
    const value = tokens.slice(nextAtTop(tokens, 0, "=", true) + 1);
    return readValue(unit, declaration.scope, variable.type, variable.place, value).map((initializer): Statement => ({
      kind: "declare",
      variable,
      initializer,
      place: initializer.place,
    }));
  });
}

function scopeOf(variable: Variable | undefined): Scope | undefined {
  return (variable as Partial<VariableDeclaration> | undefined)?.scope;
}

function withUnreadParts(routine: Omit<Routine, "bindings">): Routine {
  const { unit } = routine;
  const roots = [...routine.roots];
  const bindings = new Map<SyntaxNode, Variable[]>();
  const boundAt = new Map<number, Variable[]>();
  let scope = routine.scope;
  const visit = (node: SyntaxNode): void => {
    if (node.kind === "declare") scope = scopeOf(node.variable) ?? scope;
    if (node.kind === "construct" && node.form === "new-array" && node.type?.kind === "pointer") {
      const tokens = node.place.fromMacro ? [] : tokensAt(unit, node.place);
      const open = tokens.findIndex(({ text }) => text === "[");
      const list = tokens.slice(closingBracket(tokens, open) + 1);
      const type: Type = { kind: "array", element: node.type.to, length: undefined };
      if (list[0]?.text === "{") roots.push(...readValue(unit, scope, type, node.place, list).map(statementOf));
    } else if (node.kind === "declare" && node.initializer?.kind === "other" && !node.initializer.place.fromMacro) {
      const { place } = node.initializer;
      const earlier = boundAt.get(place.start);
      if (earlier) return void earlier.push(node.variable);
      const tokens = tokensAt(unit, place);
      const open = tokens.findIndex(({ text }) => text !== "&" && text !== "&&");
      const equals = closingBracket(tokens, open) + 1;
      if (tokens[open]?.text !== "[" || tokens[equals]?.text !== "=") return;
      const variables = [node.variable];
      boundAt.set(place.start, variables);
      for (const value of readValue(unit, scope, node.variable.type, node.variable.place, tokens.slice(equals + 1))) {
        const statement = statementOf(value);
        bindings.set(statement, variables);
        roots.push(statement);
      }
    }
  };
  // The list grows while it is walked, as an unread part may hold another.
  if (isCpp(unit)) for (const root of roots) walk(root, visit);
  return { ...routine, roots, bindings };
}

export function routineOfFunction(unit: Unit, declaration: FunctionDeclaration, isGeneric: boolean): Routine {
  const { parameters, body } = readFunction(unit, declaration);
  const { owner, returns, scope } = unit.signatureOf(declaration);
  const roots = [body, ...defaultArguments(unit, declaration, parameters)];
  const place = placeOfFunction(declaration);
  return withUnreadParts({ unit, scope, place, declaration, owner, parameters, returns, roots, isGeneric });
}

export function routineOfGlobal(unit: Unit, variable: VariableDeclaration, isGeneric: boolean): Routine {
  const initializer = variable.initializer && initializerOf(unit, variable);
  const roots: Statement[] = [{ kind: "declare", variable, initializer, place: variable.place }];
  const { scope } = variable;
  const place = placeOfVariable(variable);
  return withUnreadParts({ unit, scope, place, owner: enclosingRecord(scope), parameters: [], roots, isGeneric });
}

/** A default member initialiser reads as an assignment, as one in a constructor's list does. */
export function routineOfField(unit: Unit, owner: RecordType, field: Field, isGeneric: boolean): Routine {
  const scope = memberScopes.get(owner) ?? unit.globalScope;
  const { name, type, place, initializer } = field;
  const values = initializer ? readValue(unit, scope, type, place, tokensAt(unit, initializer)) : [];
  const target: Expression = { kind: "name", name, type, field, place };
  const roots = values.map((value) =>
    statementOf({ kind: "assign", operator: "=", target, value, type, place: field.declaratorPlace }),
  );
  return withUnreadParts({ unit, scope, place: field.declarationPlace, owner, parameters: [], roots, isGeneric });
}

/** The functions that a class declares as its friends, which the unit passes over. */
export function friendsOf(unit: Unit, record: RecordType): FunctionDeclaration[] {
  const written = writtenIn(record.bodyPlace.source);
  const scope = memberScopes.get(record)?.parent ?? unit.globalScope;
  const deferred = (from: Place, to: Place): Deferred => ({
    place: between(from.source, from.start, to.end),
    stretch: {},
    macroChanges: 0,
  });
  return written.indicesIn("friend", record.bodyPlace).flatMap((index): FunctionDeclaration[] => {
    let end = index;
    while (!/^[;{]?$/.test(written.text(end))) end++;
    const head = written.tokens.slice(index + 1, end);
    const shape = written.text(index - 1) === ">" ? undefined : findFunction(head, { isCpp: true, isDevice: false });
    const [first, last, place] = [head[0], head.at(-1), head[shape?.nameIndex ?? -1]];
    const [open, close] =
      written.text(end) === "{" ? [written.tokens[end], written.tokens[closingBracket(written.tokens, end)]] : [];
    if (!shape || !first || !last || !place) return [];
    const name = head
      .slice(shape.nameIndex, shape.open)
      .map(({ text }) => text)
      .join("");
    const body = open && close && { ...deferred(open, close), isBody: true };
    return [
      { kind: "function", name, isKernel: false, isStatic: false, place, scope, head: deferred(first, last), body },
    ];
  });
}
