// Traces what a program's host code does with OpenCL. One interpreter runs the IR of every language; it knows no language
// and no library by name. See scheduler.ts for what is run, machine.ts for one run, and library.ts for models.
export type { Library } from "./library";
export { Scheduler, type Trace } from "./scheduler";
