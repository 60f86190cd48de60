// The functions that syntax is lowered to. They have the standard library's prefix, and names that no code can spell.

export const intrinsics = {
  /** An array, a tuple or `vec![...]`. Its type is the type argument. */
  list: "std::a list",
  /** `[item; count]`. */
  repeat: "std::a repetition",
  /** `start..end`. */
  range: "std::a range",
  /** `sequence[start..end]`. Without an end, it has two arguments. */
  slice: "std::a slice",
  /** `format!` and `concat!`. The first argument is the template. */
  format: "std::a format",
  /** What `Err` makes. Other paths decide the value. */
  failure: "std::a failure",
} as const;
