// Member declarations as text: which can be edited, and where each declarator and comment lies.
import { groupBy } from "../../base/collections";
import type { Place } from "../../base/source";
import type { Field, RecordType } from "../../model/types";
import { between } from "../editing/rewrite";
import { codeAt, commentsIn, endOfCodeBefore, holdsDirective, isBalanced, withComments } from "../editing/source-text";

export interface Declarator {
  readonly field: Field;
  /** With any attributes and initialiser after it. */
  readonly place: Place;
  /** Those between it and the next declarator. */
  readonly comments: readonly Place[];
}

/** `const float a, b[2]; // note` */
export interface Declaration {
  readonly place: Place;
  readonly withComments: Place;
  /** All before the first declarator. */
  readonly specifiers: Place;
  readonly declarators: readonly Declarator[];
  /** The user wrote it out, though its type may be a macro's name. */
  readonly isEditable: boolean;
}

/** By where each starts. Members that one macro call declares count as one declaration, which is not editable. */
export function declarationsOf(record: RecordType): Map<number, Declaration> {
  const fieldsByStart = groupBy(record.fields, (field) => [field.declarationPlace.start]);
  return new Map([...fieldsByStart].map(([start, fields]) => [start, declarationOf(record, fields)]));
}

function declarationOf(record: RecordType, fields: readonly Field[]): Declaration {
  const { source, start, end } = fields[0]?.declarationPlace ?? record.bodyPlace;
  const place = between(source, start, end);
  const starts = fields.map((field) => (field.name === "" && !field.bitWidth ? end - 1 : field.declaratorPlace.start));
  const declarators = fields.map((field, index): Declarator => {
    const from = starts[index] ?? start;
    const next = starts[index + 1] ?? end;
    const last = Math.max(from, endOfCodeBefore(source, endOfCodeBefore(source, next) - 1));
    return { field, place: between(source, from, last), comments: commentsIn(between(source, last, next)) };
  });
  const code = codeAt(place);
  const isEditable =
    source === record.bodyPlace.source &&
    code.endsWith(";") &&
    isBalanced(code) &&
    !holdsDirective(place) &&
    fields.every(({ name, place }) => name === "" || (!place.fromMacro && place.source === source)) &&
    !isInMacroCall(fields[0]);
  return {
    place,
    withComments: withComments(place),
    specifiers: between(source, start, starts[0] ?? end),
    declarators,
    isEditable,
  };
}

/** `FIELD(float, x);` has a type and a name that the user wrote, but not as a declaration. */
function isInMacroCall(field: Field | undefined): boolean {
  if (!field || field.name === "") return false;
  const before = codeAt(between(field.place.source, field.declarationPlace.start, field.declaratorPlace.start));
  return !isBalanced(before) || before.trim() === "";
}
