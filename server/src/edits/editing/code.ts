// The bodies and initialisers that a fix has to read.
import { initializerOf, syntaxOf } from "../../languages/c/body";
import { containedType, pointeeOf } from "../../languages/c/body/members";
import type { Declarations, Scope, Unit } from "../../languages/c/unit";
import { type Place, placeKey, type SourceFile } from "../../base/source";
import type { CallExpression, Expression, MemberExpression, NameExpression, Statement } from "../../model/syntax";
import { type Field, type RecordType, type Type, withoutAliases } from "../../model/types";
import { type SyntaxNode, walk } from "../../model/walk";
import type { Rewriter } from "./rewrite";
import { placesMatching, whereIs, wholeFile } from "./source-text";

export interface Code {
  /** Function bodies, and the declarations of initialised globals. */
  readonly roots: readonly SyntaxNode[];
  readonly files: ReadonlySet<SourceFile>;
  readonly records: ReadonlySet<RecordType>;
  /** The parameter that each brace list among a call's arguments goes to, where that is certain. */
  readonly argumentTypes: ReadonlyMap<Expression, Type>;
}

export function wordPattern(words: readonly string[]): string {
  return `\\b(?:${words.map((word) => word.replace(/\W/g, "\\$&")).join("|")})\\b`;
}

/** Reads each body that may match the pattern once, however many units hold it. */
export function codeMatching(units: Iterable<Unit>, pattern: RegExp): Code {
  const roots = new Map<string, Statement>();
  const files = new Set<SourceFile>();
  const records = new Set<RecordType>();
  const argumentTypes = new Map<Expression, Type>();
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
          const { body } = syntaxOf(unit, declaration);
          roots.set(key, body);
          walk(body, (node) => {
            if (node.kind === "call") noteListArguments(node, unit, declaration.scope, argumentTypes);
          });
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
  return { roots: [...roots.values()], files, records, argumentTypes };
}

function receiverOf({ object, isArrow }: MemberExpression): Type | undefined {
  return isArrow ? pointeeOf(object.type) : object.type;
}

function noteListArguments(
  { callee, args }: CallExpression,
  unit: Unit,
  scope: Scope,
  types: Map<Expression, Type>,
): void {
  if (!args.some(({ value }) => value.kind === "list") || (callee.kind !== "name" && callee.kind !== "member")) return;
  const object = callee.kind === "member" ? receiverOf(callee) : undefined;
  const owner = object && withoutAliases(object);
  const element = /^push_(?:back|front)$/.test(callee.name) ? containedType(object) : undefined;
  const qualifier = owner?.kind === "record" ? `${owner.within}${owner.name}::` : "";
  const overloads = callee.kind === "name" || qualifier !== "" ? unit.overloads(qualifier + callee.name, scope) : [];
  args.forEach(({ value }, index) => {
    const candidates = overloads.flatMap((each) => unit.signatureOf(each).parameters[index]?.type ?? []);
    const [only, other] = new Set(
      candidates.map((type) => withoutAliases(type.kind === "pointer" && type.isReference ? type.to : type)),
    );
    const type = element ?? (other ? undefined : only);
    if (value.kind === "list" && type) types.set(value, unit.complete(type));
  });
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

/** Doubts a rewrite if `.name` is written where no typed tree accounts for it: in a macro, a template or an `#if 0`. */
export function doubtUnseenUses(code: Code, names: readonly string[], rewriter: Rewriter): void {
  if (names.length === 0) return;
  const understood = new Set<string>();
  const endKey = (place: Place): string => placeKey({ ...place, start: place.end - 1 });
  for (const root of code.roots) {
    walk(root, (node) => {
      if (node.kind === "member" && (node.field ?? node.type)) understood.add(endKey(node.namePlace));
    });
  }
  const access = new RegExp(`(?:(?<![{,]\\s*)\\.|->)\\s*${wordPattern(names)}(?!\\s*\\()`, "g");
  for (const file of code.files) {
    const unseen = placesMatching(wholeFile(file), access).find((place) => !understood.has(endKey(place)));
    if (!unseen) continue;
    const name = /\w+$/.exec(file.text.slice(unseen.start, unseen.end))?.[0] ?? "";
    return rewriter.doubt(
      `${whereIs(unseen)} uses \`${name}\` in a macro, in inactive code or on a value of unknown type`,
    );
  }
}
