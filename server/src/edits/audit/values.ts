// What the audit follows through the code, and the places that it can be kept in.
import type { VariableDeclaration } from "../../languages/c/unit";
import type { Variable } from "../../model/declarations";
import type { Expression } from "../../model/syntax";
import type { Field, RecordType, Type } from "../../model/types";
import { withoutParentheses } from "../../model/walk";
import { fieldKey } from "../editing/code";

/** A holder, or a pointer, iterator, array or container of holders. An iterator has the type of a pointer. */
export interface ObjectValue {
  readonly kind: "object";
  readonly type: Type;
  /** Its type is taken from its name alone. */
  readonly isGuess?: boolean;
}

/** A pointer to holders that has another type, such as `void *`. */
export interface BytesValue {
  readonly kind: "bytes";
  readonly holder: RecordType;
}

/** A number of bytes that comes from `sizeof` or `offsetof`, and so follows the layout. */
export interface SizeValue {
  readonly kind: "size";
  readonly holder: RecordType;
  readonly isOffset?: boolean;
}

/** A pointer into one member. Past the member's end lies whatever the layout puts there. */
export interface MemberValue {
  readonly kind: "member";
  readonly field: Field;
  /** The bytes that are left of the member. */
  readonly room: number;
}

export type Value = ObjectValue | BytesValue | SizeValue | MemberValue;

/** A variable, a parameter or a member. */
export interface Storage {
  /** The same in every unit. */
  readonly key: Variable | string;
  readonly name: string;
  readonly type: Type;
  readonly spelling: string;
  readonly reach: "local" | "global" | "member";
}

export function pointerTo(to: Type): ObjectValue {
  return { kind: "object", type: { kind: "pointer", to } };
}

export function variableStorage(variable: Variable): Storage {
  const { name, type, spelling } = variable;
  const { scope } = variable as Partial<VariableDeclaration>;
  const isGlobal = scope !== undefined && (!scope.names || scope.record !== undefined);
  const key = isGlobal ? scope.path + name : variable;
  return { key, name, type, spelling, reach: isGlobal ? "global" : "local" };
}

export function fieldStorage(field: Field): Storage {
  const { name, type, spelling } = field;
  return { key: fieldKey(field), name, type, spelling, reach: "member" };
}

export function storageOf(expression: Expression): Storage | undefined {
  const node = withoutParentheses(expression);
  if (node.kind === "name" && node.variable) return variableStorage(node.variable);
  return (node.kind === "name" || node.kind === "member") && node.field ? fieldStorage(node.field) : undefined;
}
