/** Each is well above real use. Past one, the unit is not checked and the limit is named. */
export const limits = {
  /** In bytes. */
  fileSize: 16 * 1024 * 1024,
  /** Of one struct or array, in bytes. Bit offsets below it are still exact in a double. */
  typeSize: 2 ** 40,
  /** Structs inside structs, as members or bases. */
  structNesting: 200,
  /** Of one struct, inherited ones included. */
  structMembers: 50_000,
  /** Host structs that are weighed as the twin of one kernel struct, where no name or place tells them apart. */
  possibleTwins: 100,
  /** For the bytes of one pair of types. */
  comparisonSteps: 1_000_000,
  includeDepth: 200,
  includesPerUnit: 50_000,
  /** A file counts each time that it is included, unless a guard skips it. */
  charactersPerUnit: 32_000_000,
  /** `#define` and `#undef`. */
  definitionsPerUnit: 500_000,
  /** The tokens that macros may make in a unit's declarations, and again in all its bodies. */
  macroTokens: 2_000_000,
  /** Of `#pragma pack(push)`, of `#pragma push_macro`, and of conditionals. */
  directiveNesting: 500,
  /** Macro calls inside macros' arguments. */
  macroNesting: 200,
  expressionNesting: 256,
  /** Namespaces, structs, declarators, typedefs and template instances inside each other. */
  declarationNesting: 100,
  /** Outside functions and structs. */
  declarationsPerUnit: 100_000,
  structsPerUnit: 50_000,
  /** Between two includes. */
  templateInstances: 5_000,
  templateNesting: 20,
  /** In those instances together. */
  templateTokens: 1_000_000,
  /** Types that make up one template argument, counted as if it were written out. */
  templateArgumentSize: 1_000,
  /** Of one class, indirect ones included. */
  baseClasses: 1_000,
  /** In force in one scope. */
  usingDirectives: 200,
  parameters: 5_000,
  /** In one declaration, without its bodies and initialisers. */
  declarationTokens: 1_000_000,
  /** In one declaration or member, not counting those inside them. */
  braceLists: 1_000,
  /** In one host file. */
  hostStrings: 200_000,
  /** In a host's statement that holds kernel build options. */
  optionTokens: 10_000,
  /** Of a host file that is searched for the kernels in its strings. Each escape in a string counts as one. */
  hostTokens: 1_000_000,
  /** In such a file, counted again for each `format` or `replace` that a string goes through. */
  templateCharacters: 20_000_000,
} as const;

/** Past one of these, that part of a body or initialiser is left unread, and the limit is named. */
export const syntaxLimits = {
  /** Brackets within brackets. */
  nesting: 128,
  /** Levels of the syntax tree, to which each operator in a chain and each `else if` adds. */
  depth: 400,
  /** In one body or initialiser. */
  tokens: 500_000,
  /** Of the syntax tree of one body, or of a Java or Python file. */
  nodes: 500_000,
  /** Of a Java or Python file. */
  characters: 2_000_000,
  /** The CPU time for one parse is these seconds, and one more for so many characters. Only garbage comes near it. */
  parseSeconds: 1,
  parseCharactersPerSecond: 200_000,
  /** Of a Java or Python file, without its long tables of numbers. */
  fileTokens: 200_000,
} as const;

/** Of following one file's host calls. Past one, the limit is named if it leaves a call unchecked. */
export const flowLimits = {
  /** A step is about one expression or statement. This is for a function with all that it calls. */
  stepsPerFunction: 100_000,
  stepsPerFile: 300_000,
  /** With these further steps, the file's functions that call an API are finished without following their calls. */
  reserve: 100_000,
  /** Those that are read for what they tell of the file's handles and arguments. */
  functions: 600,
  /** Expressions and statements inside each other, across calls. */
  nesting: 400,
} as const;
