// Limits on the interpreter and its scheduler.
import type { Limit } from "../budget";

/** Of following host calls. A step is about one expression or statement. */
export const tracingLimits = {
  /** Past it, the function is read to its end without following further calls. */
  stepsPerFunction: { most: 120_000, of: "steps in the calls of one function" },
  /** The same for a function that is run only for what it stores, or for what it hands to another. */
  stepsPerHelper: { most: 12_000, of: "steps in the calls of a function that only may tell more" },
  /** Past it, the function is no longer run again for what it lacks. */
  stepsOfAllRuns: { most: 150_000, of: "steps for all runs of one function" },
  stepsOfCallers: { most: 100_000, of: "steps for all callers of one large function" },
  stepsWithoutCalls: { most: 300_000, of: "steps for one function" },
  stepsOfWriter: { most: 50_000, of: "steps for one function that only may set a value" },
  stepsPerProgram: { most: 3_000_000, of: "steps for one language's host code" },
  /** Past it, a function is taken to do there what it does on the first platform. */
  stepsOnOtherHost: { most: 500_000, of: "steps for the functions that differ on one platform" },
  functions: { most: 20_000, of: "functions to follow" },
  /** Each round runs the functions that the last one told more about. */
  rounds: { most: 400, of: "rounds of following calls" },
  runsPerFunction: { most: 24, of: "runs of one function" },
  callDepth: { most: 64, of: "nested calls" },
  nesting: { most: 700, of: "nested expressions, statements and calls" },
  callerLevels: { most: 10, of: "levels of callers" },
  /** Where callers only may tell more: which of several kernels is meant, or what a buffer holds. */
  speculativeLevels: { most: 3, of: "levels of callers that are searched for a buffer or for one of several kernels" },
  optionalCallables: { most: 32, of: "functions in one search for what a buffer holds" },
  callerFiles: { most: 40, of: "files that may call a function which is no wrapper" },
  optionalSteps: { most: 200_000, of: "steps to find what buffers hold" },
  writerSteps: { most: 250_000, of: "steps in functions that only may set a value" },
  writers: { most: 100, of: "functions that may set one variable or member" },
  options: { most: 64, of: "possible values of one variable" },
  combinations: { most: 256, of: "combinations of possible values" },
  implementations: { most: 16, of: "functions that one call may mean" },
  iterations: { most: 1024, of: "iterations of one loop" },
  items: { most: 1024, of: "items in one list" },
  textLength: { most: 100_000, of: "characters in a string that is put together" },
} as const satisfies Record<string, Limit>;

/** Past one of these the trace goes on with a coarser value, and loses no call. So they are no gaps in themselves. */
export const precisionLimits = {
  idleUnrolling: { most: 400, of: "steps of unrolling a loop that does nothing with OpenCL" },
  repeatedIterations: { most: 2, of: "iterations in a row that make only the calls of those before" },
  refilingIterations: { most: 32, of: "iterations in a row that only store the handles of those before" },
  openIterations: { most: 48, of: "iterations of a loop that may have ended by then" },
  allocationPasses: { most: 48, of: "passes of a loop whose buffers are told apart" },
  mappedItems: { most: 32, of: "items of a range or an iterator that are told apart" },
  manyPaths: { most: 24, of: "paths that meet at one point" },
  guardLengthOfMany: { most: 4, of: "conditions that are kept of each of more paths than that" },
  vagueNumbers: { most: 4, of: "possible values of a number of which some are unknown" },
  guardLength: { most: 48, of: "conditions that are kept of a path where it meets another" },
  speculativeSteps: { most: 4_000, of: "steps in the calls of a function whose callers only may tell more" },
  wrapperSteps: { most: 15_000, of: "steps in a wrapper, or in a function that is run again for a buffer's sake" },
  smallSteps: { most: 150, of: "steps in a function that is followed everywhere once one caller needs it" },
  accessorLength: { most: 500, of: "characters in a function on handles that is followed unasked" },
  hopefulLength: { most: 5_000, of: "characters in a function that is followed for what it only may tell" },
  sizeRatio: { most: 8, of: "times the steps of the smallest function in one round" },
  hopedSteps: { most: 20_000, of: "steps for all runs of a function that only may tell more" },
  wholeLength: { most: 12_000, of: "characters in a function of which every statement is run" },
  sharedHandles: { most: 12, of: "buffers that functions store in one member" },
  storedTries: { most: 16, of: "times that one value's need is handed on to the functions that stored it" },
  thinSteps: { most: 1_000, of: "steps in a wrapper that is followed from any number of callers" },
  lavishSteps: { most: 60_000, of: "steps of one language after which no large function is followed on a hope" },
  hopefulSteps: { most: 800_000, of: "steps of one language after which nothing is tried that only may tell more" },
  sharingSteps: {
    most: 40_000,
    of: "steps of weighing stored values after which nothing is tried that only may tell more",
  },
  assuredRuns: { most: 4, of: "runs that a function gets however many steps they take" },
  runsPastLimit: { most: 2, of: "more runs of a function whose last one ran out of steps" },
  entriesPerStep: { most: 30, of: "stored values that are weighed in the time of one step" },
  getterLength: { most: 80, of: "characters in a method without parameters that is followed unasked" },
  thinLevels: { most: 2, of: "levels of wrappers that are climbed whatever they cost" },
  vagueElements: { most: 8, of: "elements of unknown index that are kept for other functions" },
  needs: { most: 64, of: "leads to one unknown value" },
  keyLength: { most: 300, of: "characters in the name of a run-time value" },
  factors: { most: 12, of: "factors in a size" },
  sharedNumbers: { most: 6, of: "numbers that functions store in one member" },
  objectDepth: { most: 7, of: "levels of an object that are kept for other functions" },
} as const satisfies Record<string, Limit>;
