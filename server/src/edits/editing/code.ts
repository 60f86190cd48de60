// The bodies and initialisers that a fix has to read.
import { initializerOf, syntaxOf } from "../../languages/c/body";
import type { Declarations, Unit } from "../../languages/c/unit";
import { type Place, placeKey, type SourceFile } from "../../base/source";
import type { Expression, Item, MemberExpression, NameExpression, Statement } from "../../model/syntax";
import type { Field, RecordType, Type } from "../../model/types";
import { type SyntaxNode, walk } from "../../model/walk";

export interface Code {
  /** Function bodies, and the declarations of initialised globals. */
  readonly roots: readonly SyntaxNode[];
  readonly files: ReadonlySet<SourceFile>;
  readonly records: ReadonlySet<RecordType>;
  /** The type of each brace list that the tree leaves untyped, where it is known. */
  readonly listTypes?: ReadonlyMap<Expression, Type>;
  /** The calls whose arguments go to a struct's members by position. */
  readonly forwardings?: ReadonlyMap<Expression, Forwarding>;
}

/** As in `emplace_back(1, 2)` and `Body(1, 2)`, from C++20 on. */
export interface Forwarding {
  readonly record: RecordType;
  readonly args: readonly Item[];
}

export function wordPattern(words: readonly string[]): string {
  return `\\b(?:${words.map((word) => word.replace(/\W/g, "\\$&")).join("|")})\\b`;
}

/** Reads each body that may match the pattern once, however many units hold it. */
export function codeMatching(units: Iterable<Unit>, pattern: RegExp): Code {
  const roots = new Map<string, Statement>();
  const files = new Set<SourceFile>();
  const records = new Set<RecordType>();
  const seen = new Set<Declarations>();
  const keyOf = (name: string, place: Place): string => `${placeKey(place)}:${name}`;
  for (const unit of units) {
    for (const file of unit.files) files.add(file);
    for (const part of unit.parts) {
      if (seen.has(part)) continue;
      seen.add(part);
      for (const record of part.records) records.add(record);
      for (const declaration of part.functions) {
        const key = keyOf(declaration.name, declaration.place);
        if (!declaration.body || roots.has(key)) continue;
        if (unit.mayMatch(declaration.head, pattern, true) || unit.mayMatch(declaration.body, pattern, true)) {
          roots.set(key, syntaxOf(unit, declaration).body);
        }
      }
      for (const variable of part.variables) {
        const key = keyOf(variable.name, variable.place);
        if (!variable.initializer || roots.has(key)) continue;
        const initializer = initializerOf(unit, variable);
        roots.set(key, { kind: "declare", variable, initializer, place: variable.place });
      }
    }
  }
  return { roots: [...roots.values()], files, records };
}

/** The same for a member, whichever side, unit or target it was read for. */
export function fieldKey(field: Field): string {
  return `${placeKey(field.place)}:${field.name}`;
}

/** An expression with what is done to it. Parentheses around it are skipped: `outer` is the last pair. */
export interface Use {
  readonly node: Expression;
  readonly outer: Expression;
  readonly parent: SyntaxNode | undefined;
  readonly grandparent: SyntaxNode | undefined;
}

export function useOf(node: Expression, ancestors: readonly SyntaxNode[]): Use {
  let outer = node;
  let index = ancestors.length - 1;
  for (let next = ancestors[index]; next?.kind === "group" && next.items.length === 1; next = ancestors[--index]) {
    outer = next;
  }
  return { node, outer, parent: ancestors[index], grandparent: ancestors[index - 1] };
}

export function namesField(node: SyntaxNode): node is (MemberExpression | NameExpression) & { field: Field } {
  return (node.kind === "member" || node.kind === "name") && node.field !== undefined;
}

/** The field that the expression is, or is an element of. */
function fieldUnder(expression: Expression): Field | undefined {
  if (expression.kind === "index") return fieldUnder(expression.object);
  if (expression.kind === "group" && expression.items.length === 1) return expression.items.map(fieldUnder)[0];
  return namesField(expression) ? expression.field : undefined;
}

/** Every use of the fields. An array that is indexed gives the use of its element. */
export function usesOf(code: Code, fields: readonly Field[]): (Use & { readonly field: Field })[] {
  const keys = new Set(fields.map(fieldKey));
  const uses: (Use & { field: Field })[] = [];
  for (const root of code.roots) {
    walk(root, (node, ancestors) => {
      if (node.kind !== "member" && node.kind !== "name" && node.kind !== "index") return;
      const field = fieldUnder(node);
      if (!field || !keys.has(fieldKey(field))) return;
      const use = useOf(node, ancestors);
      if (use.parent?.kind !== "index" || use.parent.object !== use.outer) uses.push({ ...use, field });
    });
  }
  return uses;
}
