// Limits on the declarations of C and C++.
import type { Limit } from "../budget";

export const declarationLimits = {
  /** Namespaces, structs, declarators, typedefs and template instances. */
  declarationNesting: { most: 100, of: "nested declarations" },
  /** Outside functions and structs. */
  declarationsPerUnit: { most: 100_000, of: "declarations in a unit" },
  structsPerUnit: { most: 50_000, of: "structs in a unit" },
  /** Between two includes. */
  templateInstances: { most: 5_000, of: "template instances" },
  templateNesting: { most: 20, of: "nested template instances" },
  templateTokens: { most: 1_000_000, of: "tokens in template instances" },
  /** Counted as if it were written out. */
  templateArgumentSize: { most: 1_000, of: "types in a template argument" },
  /** Indirect ones included. */
  baseClasses: { most: 1_000, of: "bases of a class" },
  usingDirectives: { most: 200, of: "namespaces in use in a scope" },
  parameters: { most: 5_000, of: "parameters of a function" },
  /** Without its bodies and initialisers. */
  declarationTokens: { most: 1_000_000, of: "tokens in a declaration" },
  /** Not counting those inside them. */
  braceLists: { most: 1_000, of: "brace lists in a declaration" },
} as const satisfies Record<string, Limit>;
