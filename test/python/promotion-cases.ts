// Operands of every kind and size, and what the model says of each pair, in the form that a script gets from numpy.
import { codedType } from "../../server/src/languages/python/scalars";
import { codeOf, resultTypes, type Term } from "../../server/src/libraries/numpy/promotion";

const codes = "b1 u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8 c8 c16".split(" ");

/** By the Python expression that makes each. */
export const terms: [string, Term][] = [
  ...codes.map((code): [string, Term] => [`np.ones(2, "${code}")`, { dtype: codedType(code), isScalar: false }]),
  ...codes.map((code): [string, Term] => [
    `np.dtype("${code}").type(1)`,
    { dtype: codedType(code), isScalar: true, value: 1 },
  ]),
  ["1", { number: "int", isScalar: true, value: 1 }],
  ["1.5", { number: "float", isScalar: true }],
  ["1j", { number: "complex", isScalar: true }],
];

const typed = terms.slice(0, 2 * codes.length);

/** Prints a line for each typed term: the dtype of its product with each term. */
export const script = `import numpy as np
for a in [${typed.map(([text]) => text)}]:
    print(" ".join((a * b).dtype.str[1:] for b in [${terms.map(([text]) => text)}]))`;

/** For each entry of that table, the one or two results of the model. NumPy 2's comes first. */
export const modelled = typed.map(([, a]) => terms.map(([, b]) => resultTypes(a, b).map(codeOf)));
