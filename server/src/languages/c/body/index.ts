// Function bodies and initialisers of OpenCL C, C and C++, as the typed tree of the model.
// Tokens are rendered as a skeleton (render.ts), that is parsed (parser.ts), and the rest gives it meaning.
export { initializerOf, readFunction, readGlobal, syntaxOf } from "./functions";
export { pointedAt, recordUnder, type PointedMember } from "./pointed-at";
