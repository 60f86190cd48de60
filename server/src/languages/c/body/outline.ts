// The shape of a body, without its meaning. The typed tree and the IR are both made from it.

export type OutlineType =
  /** One piece: a name, a literal, a declarator, `sizeof(T)`, or something that is not looked into. */
  | "atom"
  | "parenthesized_expression"
  | "comma_expression"
  /** `(T)value`, `(T){...}` and `T{...}`. */
  | "cast_expression"
  | "new_expression"
  | "new_declarator"
  | "call_expression"
  | "argument_list"
  | "field_expression"
  | "subscript_expression"
  | "unary_expression"
  | "binary_expression"
  | "assignment_expression"
  | "conditional_expression"
  /** A pattern with the `...` of a pack that is not bound. */
  | "pack_expansion"
  | "lambda_expression"
  | "initializer_list"
  | "initializer_pair"
  | "field_designator"
  | "subscript_designator"
  | "subscript_range_designator"
  /** Its first piece is the type. */
  | "declaration"
  | "init_declarator"
  /** A statement that declares no variable, such as a typedef. */
  | "definition"
  | "compound_statement"
  | "expression_statement"
  | "empty_statement"
  | "if_statement"
  | "while_statement"
  | "do_statement"
  | "for_statement"
  | "for_range_loop"
  | "switch_statement"
  /** A `case` or `default`, with the statements up to the next. */
  | "case_statement"
  | "labeled_statement"
  | "jump_statement"
  | "try_statement"
  | "catch_clause"
  /** What could not be parsed, or lies past a limit. */
  | "error";

export type OutlineField =
  | "initializer"
  | "condition"
  | "consequence"
  | "alternative"
  | "update"
  | "element"
  | "range"
  | "body"
  | "declarator"
  | "value"
  | "length"
  | "arguments";

export interface Outline {
  readonly type: OutlineType;
  readonly field?: OutlineField;
  /** Piece indices, both included. */
  readonly first: number;
  readonly last: number;
  readonly children: readonly Outline[];
  /** Its children do not account for all its pieces. */
  readonly isBroken: boolean;
  /** Of the tree beneath it, which the parser bounds. */
  readonly height: number;
}

export function childAt(node: Outline, field: OutlineField): Outline | undefined {
  return node.children.find((child) => child.field === field);
}
