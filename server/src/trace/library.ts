// The interface by which a library is modelled. The interpreter knows no function by name: it offers each call, symbol
// and operator to the libraries first, and they act through the `Interpreter`.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { HostEvent } from "../model/host-facts";
import type { Callable, Program } from "../model/program";
import type { TemplateArgument, Type } from "../model/types";
import type { Cell } from "./cell";
import type { Frame } from "./frame";
import type { Guard } from "./guards";
import type { Heap } from "./heap";
import type { Handle, Need, Option, Single, TextValue, UnknownValue, Value } from "./values";

/** The result of an expression. An object with parts always has a cell. */
export interface Operand {
  readonly value: Value;
  /** As declared. Absent if it is not known, and in a language that declares none, where the object's cell has it. */
  readonly type?: Type;
  readonly cell?: Cell;
  /** Of the old value that `i++` yields, which its cell no longer holds. */
  readonly wasReadFrom?: Cell;
  /** Of an argument or a receiver: where it is written. */
  readonly place?: Place;
  /** A keyword argument's or a designator's name. */
  readonly name?: string;
  /** Of an item of a list: its key or index, where one is written. */
  readonly key?: Value;
  /** Of a brace list that has no type yet. */
  readonly items?: readonly Operand[];
  readonly provenance?: Provenance;
}

/** The argument of an inlined call that an operand was made from. It decides where a wrapper's finding is shown. */
export interface Provenance {
  readonly call: Call;
  readonly argument: Operand;
  /** `member` is a part of the receiver. */
  readonly role: "argument" | "receiver" | "member";
}

export interface Call {
  /** The function, method or class, unqualified. Empty when a value is called. */
  readonly name: string;
  /** With its qualifiers: `cl::Local`, `numpy.zeros`, `Pointer.to`. For a method it is the name. */
  readonly path: string;
  /** The object of a method, with pointers to it followed. For a construction it is the new object. It has a cell. */
  readonly receiver?: Operand;
  /** The same object as it is written, which tells an array from its first element. */
  readonly object?: Operand;
  /** A value that is itself called, such as a kernel functor. */
  readonly callee?: Operand;
  readonly args: readonly Operand[];
  /** A list of unknown length was spread, so `args` holds only the arguments before it. This is that list. */
  readonly spread?: Operand;
  /** A map whose keys are not known was spread, so there may be more named arguments. This is that map. */
  readonly namedSpread?: Operand;
  readonly typeArguments: readonly TemplateArgument[];
  /** A library that answers a construction has set up `receiver.cell`, or gives the value to store in it. */
  readonly form: "call" | "construction" | "braces";
  readonly place: Place;
  readonly namePlace: Place;
  readonly statement?: Place;
  readonly frame: Frame;
  /** When it began. No other call of the run has the same time. */
  readonly time: number;
}

/** Undefined for what is not the library's own. */
export type Answer = Operand | Value | undefined;

export interface Library {
  /** The names of the library types that the trace is about. Small functions that hand one on are always followed. */
  readonly keyTypes?: RegExp;
  /** A call that is given one of these strings is followed. */
  readonly keyTexts?: ReadonlySet<string>;
  /** The names of its functions that the trace is about, and of their likely wrappers. */
  readonly keyFunctions?: RegExp;
  /** The names of functions without a body that put their later arguments into the first, and bind nothing to them. */
  readonly itemKeepers?: RegExp;
  /** The functions that mention one of these are where tracing starts. */
  readonly entryNames?: readonly string[];
  /** Its model answers the calls of these even where the project defines them, as a loader does. So those are not run. */
  readonly stubNames?: readonly string[];
  call?(call: Call, interpreter: Interpreter): Answer;
  /** A symbol's value, such as a constant's. It is asked for `Sizeof`, and then for `Sizeof.cl_float`. */
  symbol?(path: string, place: Place, interpreter: Interpreter): Answer;
  /** `object` has a cell, and pointers to it have been followed. */
  member?(object: Operand, name: string, place: Place, interpreter: Interpreter): Answer;
  /**
   * `[]`, `->`, `=`, `+=`, and the unary and binary operators, of which `*` with one operand dereferences. It is not asked
   * where all operands are numbers or pointers by their types. `->` gives the object that is pointed at.
   */
  operator?(operator: string, operands: readonly Operand[], place: Place, interpreter: Interpreter): Answer;
  /** Asked where either type is not primitive. */
  convert?(operand: Operand, to: Type, interpreter: Interpreter): Answer;
  /** All the items of a container in their order; or one operand that stands for any of an unknown number. */
  iterate?(container: Operand, interpreter: Interpreter): readonly Operand[] | Operand | undefined;
  /**
   * What a call most likely gives whose function has no body in the workspace; or, with the type that it `returns`, one
   * that was followed and left its result unknown.
   */
  guessResult?(call: Call, interpreter: Interpreter, returns?: Type): Answer;
  /** A string was written in the code, or read from a constant. */
  sawText?(text: TextValue, interpreter: Interpreter): void;
  /** Code that is not followed was given a tracked handle. Without one, it may reach any. */
  escape?(handle: Handle | undefined, gap: Gap, interpreter: Interpreter, call?: Call): void;
}

/** `required`: without it a call goes unchecked. `optional`: it would tell more, as of a buffer's elements. */
export type Urgency = "required" | "optional";

/** One way in which several values can go together. */
export interface Combination {
  readonly values: readonly Single[];
  readonly guard: Guard;
}

export interface Interpreter {
  readonly heap: Heap;
  readonly program: Program;
  /** Whether several kernels of the workspace have that name, or none, so that it matters which program is meant. */
  readonly needsProgram: (name: string) => boolean;
  readonly frame: Frame;
  /** The callable that the run started from. */
  readonly root: Callable;
  /** It grows with each call, and stands still in a loop whose iterations are not told apart. */
  readonly eventTime: number;
  /** Names the open branches, outermost first. */
  readonly branch: string;

  /** A new unknown value. It inherits the needs of those that it was made from, and the gap of the first unknown one. */
  unknown(reason: string, place: Place | undefined, madeFrom?: readonly Value[]): UnknownValue;
  /** Why a value is not known, if it is not, or is not on some path. */
  gapOf(value: Value): Gap | undefined;
  /** A key for what a call makes: equal when the same chain of calls is traced again. */
  keyAt(place: Place): string;

  read(cell: Cell, type?: Type): Operand;
  /** The operand's cell, or a temporary that holds it. */
  locate(operand: Operand): Cell;
  /** What a pointer points at, or an array's first element. */
  dereference(pointer: Operand): Operand;
  /** As `object.name` reads it. */
  readMember(object: Operand, name: string, place: Place): Operand;
  /** Converts to the cell's type and copies, parts included. */
  assign(target: Cell, source: Operand): void;
  convert(operand: Operand, to: Type | undefined): Operand;
  /** Runs the constructor of the cell's type, as `make_shared` and `emplace_back` do. */
  construct(object: Cell, args: readonly Operand[], within: Call): void;
  /** Calls a closure, a function or a functor. */
  invoke(callee: Operand, args: readonly Operand[], within: Call): Operand;
  /** What happens for a call without a model: forgets what it may change, and reports the handles that escape. */
  skip(call: Call): Operand;
  /** The same for a library's function, which binds no kernel, so that no handle escapes. */
  skipInert(call: Call): Operand;
  addressOf(cell: Cell): Operand;
  calculate(operator: string, left: Value, right: Value): Value;
  /** The strings that it may be, also behind a pointer or in an array of characters. */
  textOf(operand: Operand): Value;
  /** A container's items, if their number is known. */
  itemsOf(container: Operand): readonly Operand[] | undefined;

  /** One of these values, with nothing known of which. */
  anyOf(values: readonly Value[]): Value;
  /** Applies `change` to each value that it may be. */
  map(value: Value, change: (option: Single) => Value): Value;
  /** The ways in which these values can go together here. Undefined if there are too many. */
  combinations(values: readonly Value[]): readonly Combination[] | undefined;
  /** Whether this point is reached whenever that option of the value was chosen. */
  isReachedWith(value: Value, option: Option): boolean;
  /** The conditions of the branches that were entered since that time without knowing that they are taken. */
  conditionsSince(time: number): readonly Value[];
  /** A kernel is made from the name at that place. The functions that were handed the name may also find it in a cache. */
  noteCreation(name: Place): void;
  /** Runs work that may or may not happen. */
  maybe(work: () => void): void;
  /** Ends the path, as `exit` does. */
  stop(): void;

  /** Asks the scheduler for the code that may make a value known, or tell which of several it is. */
  demand(value: Value, urgency: Urgency, only?: Need["kind"]): void;
  /** Asks it to run the function from its callers, as for a type that is a template's parameter. */
  demandCallers(urgency: Urgency): void;
  /** An event that is not `isFinal` is dropped if the function is run again from its callers. */
  record(event: HostEvent, isFinal: boolean): void;
  /** Runs work when the run has ended. */
  defer(work: () => void): void;
}

export function asOperand(answer: Operand | Value): Operand {
  return "kind" in answer ? { value: answer } : answer;
}

/** By position, or by keyword where the language has them. */
export function argumentOf(call: Call, position: number, keyword?: string): Operand | undefined {
  const positional = call.args[position];
  if (positional && positional.name === undefined) return positional;
  return keyword === undefined ? undefined : call.args.find(({ name }) => name === keyword);
}
