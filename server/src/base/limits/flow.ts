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
