// Finds the struct or member at an offset in a typed tree.
import { contains, span, type Place, type SourceFile } from "../../../base/source";
import { innermostElement, type Field, type RecordType, type Type } from "../../../model/types";
import { walk, type SyntaxNode } from "../../../model/walk";
import type { Token } from "../preprocess/token";
import type { Scope, Unit } from "../unit";
import { initializerOf, syntaxOf } from "./functions";
import { memberOf } from "./members";
import { Scanner } from "./scanner";

export interface PointedMember {
  readonly record: RecordType;
  readonly field?: Field;
  /** The word under the pointer. */
  readonly place: Place;
}

type IsPointed = (place: Place | undefined) => place is Place;

/** The struct under all aliases, arrays and pointers. Without a unit, names that are not yet looked up lead nowhere. */
export function recordUnder(unit: Unit | undefined, type: Type | undefined): RecordType | undefined {
  const under = (outer: Type): Type => innermostElement(unit?.complete(outer) ?? outer);
  let bare = type && under(type);
  while (bare?.kind === "pointer") bare = under(bare.to);
  return bare?.kind === "record" ? bare : undefined;
}

function pointedIn(unit: Unit, root: SyntaxNode, isPointed: IsPointed, owner?: RecordType): PointedMember | undefined {
  let found: PointedMember | undefined;
  const offer = (place: Place | undefined, record: RecordType | undefined, field?: Field): void => {
    if (record && isPointed(place) && !place.fromMacro) found = { record, field, place };
  };
  walk(root, (node) => {
    if (node.kind === "member") offer(node.namePlace, node.record, node.field);
    else if (node.kind === "name" && node.field) offer(node.place, memberOf(owner, node.name).record, node.field);
    else if (node.kind === "declare") offer(node.variable.typePlace, recordUnder(unit, node.variable.type));
    else if (node.kind === "list" || node.kind === "construct") {
      for (const { namePlace, slot } of node.kind === "list" ? node.items : node.args) {
        if (typeof slot === "object") offer(namePlace, slot.record, slot.field);
      }
    }
  });
  return found;
}

/** The struct that the word under the pointer names, with the qualifiers or the `struct` before it. */
function typeNamedIn(
  unit: Unit,
  tokens: readonly Token[],
  scope: Scope,
  isPointed: IsPointed,
): PointedMember | undefined {
  const last = tokens.findIndex((token) => token.kind === "word" && !token.fromMacro && isPointed(token));
  const place = tokens[last];
  if (!place) return undefined;
  const scanner = new Scanner(tokens, unit.language);
  let first = last;
  while (scanner.text(first - 1) === "::" && scanner.isName(first - 2)) first -= 2;
  if (scanner.isTag(first - 1)) first--;
  if (/^(\.|->)$/.test(scanner.text(first - 1))) return undefined;
  const end = scanner.afterTemplateArguments(last + 1) ?? last + 1;
  const record = recordUnder(unit, unit.readType(tokens.slice(first, end), scope));
  return record && { record, place };
}

/** The struct or member that is named at an offset in a function's signature or body, or in a global's declaration. */
export function pointedAt(unit: Unit, source: SourceFile, offset: number): PointedMember | undefined {
  const isPointed: IsPointed = (place): place is Place => place?.source === source && contains(place, offset);
  const covers = (first: Place | undefined, last: Place | undefined): boolean =>
    isPointed(first && last && span(first, last));
  for (const part of unit.parts) {
    for (const declaration of part.functions) {
      const { head, body } = declaration;
      if (!covers(head.place, (body ?? head).place)) continue;
      const { scope, owner } = unit.signatureOf(declaration);
      const found =
        pointedIn(unit, syntaxOf(unit, declaration).body, isPointed, owner) ??
        typeNamedIn(unit, unit.tokensOf(body && isPointed(body.place) ? body : head), scope, isPointed);
      if (found) return found;
    }
    for (const variable of part.variables) {
      const record = isPointed(variable.typePlace) ? recordUnder(unit, variable.type) : undefined;
      if (record) return { record, place: variable.typePlace };
      const { initializer: tokens = [], scope } = variable;
      const value = covers(tokens[0], tokens.at(-1)) ? initializerOf(unit, variable) : undefined;
      if (value) return pointedIn(unit, value, isPointed) ?? typeNamedIn(unit, unit.expand(tokens), scope, isPointed);
    }
  }
  return undefined;
}
