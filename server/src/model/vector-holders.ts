// Whether a type holds a vector, at any depth of arrays and members.
import { innermostElement, withoutAliases, type RecordType, type Type, type VectorType } from "./types";

/** Deeper than any record that has a layout. */
const deepest = 256;

/** A test of whether a value holds, at any depth, a member or element that passes. Each record is looked at once. */
function holder(passes: (type: Type) => boolean): (type: Type) => boolean {
  const answers = new WeakMap<RecordType, boolean>();
  function holds(type: Type, depth: number): boolean {
    if (passes(type)) return true;
    const record = innermostElement(type);
    if (record.kind !== "record" || depth > deepest) return false;
    if (!answers.has(record)) {
      answers.set(record, false);
      answers.set(
        record,
        [...record.bases, ...record.fields].some((part) => holds(part.type, depth + 1)),
      );
    }
    return answers.get(record) === true;
  }
  return (type) => holds(type, 0);
}

export function threeVectorIn(type: Type): VectorType | undefined {
  const element = innermostElement(type);
  return element.kind === "vector" && element.lanes === 3 ? element : undefined;
}

export const holdsVector: (type: Type) => boolean = holder((type) => innermostElement(type).kind === "vector");
export const holdsThreeVector: (type: Type) => boolean = holder((type) => threeVectorIn(type) !== undefined);

/** It is, or holds, an array whose elements hold 3-vectors. */
export const holdsThreeVectorArray: (type: Type) => boolean = holder(
  (type) => withoutAliases(type).kind === "array" && holdsThreeVector(type),
);
