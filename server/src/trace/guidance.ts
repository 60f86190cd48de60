// What the scheduler has learnt about the program's functions, which tells each run what to follow.
import type { Callable } from "../model/program";
import type { Urgency } from "./library";

/** What one root has asked for, for itself alone. */
export interface Requests {
  /** It calls the API or a wrapper. Otherwise it is run only for what it stores or may add, and its gaps are no gaps. */
  mayBind: boolean;
  /** The families of the functions to follow, and why. */
  readonly follows: Map<string, Urgency>;
  /** The statements of long functions to run, by `anchorKey`. */
  readonly kept: Set<string>;
}

export function follow(families: Map<string, Urgency>, family: string, urgency: Urgency): void {
  if (families.get(family) !== "required") families.set(family, urgency);
}

export class Guidance {
  /** The variables and members in which a function of the API, a wrapper or a kernel is kept for calling. */
  readonly aliases: Set<string> = new Set();
  /** The members and globals whose values some function wants to know. */
  readonly soughtNames: Set<string> = new Set();
  /** The functions that some root follows. */
  readonly followedNames: Set<string> = new Set();
  /** Then any statement may bind, whatever names it has. */
  hasOperatorWrapper: boolean = false;
  /** The families that are too large to be followed for what they only may tell. */
  readonly costlyFamilies: Set<string> = new Set();
  /** Whether each function is followed unasked. */
  readonly accessors: Map<Callable, boolean> = new Map();
  private readonly followedFamilies: Map<string, Urgency> = new Map();
  private readonly wrapperNames: Set<string> = new Set();
  private readonly wrapperMethods: Set<string> = new Set();

  constructor(readonly entryNames: ReadonlySet<string>) {}

  isFollowed({ family }: Callable, { follows }: Requests): boolean {
    const everywhere = this.followedFamilies.get(family);
    const here = follows.get(family);
    if (everywhere === "required" || here === "required") return true;
    return (everywhere ?? here) !== undefined && !this.costlyFamilies.has(family);
  }

  /** Whether a function of that name makes, binds or launches kernels for its callers. */
  isWrapperName(name: string, isMethod?: boolean): boolean {
    return (isMethod ? this.wrapperMethods : this.wrapperNames).has(name);
  }

  /** Whether it names a function of the API, a wrapper, or a variable that holds either. */
  leadsToApi(name: string): boolean {
    return this.entryNames.has(name) || this.wrapperNames.has(name) || this.aliases.has(name);
  }

  followEverywhere(family: string, urgency: Urgency): void {
    follow(this.followedFamilies, family, urgency);
  }

  addWrapper({ name, owner }: Callable): void {
    this.wrapperNames.add(name);
    this.hasOperatorWrapper ||= /^operator[^\w ]/.test(name);
    if (owner) this.wrapperMethods.add(name);
  }
}
