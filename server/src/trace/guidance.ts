// What the scheduler has learnt about the program's functions, which tells each run what to follow.
import type { Statement } from "../model/ir";
import type { Callable } from "../model/program";

/** What one root has asked for, for itself alone. */
export interface Requests {
  /** The families of the functions to follow. */
  readonly follows: Set<string>;
  /** The statements of long functions to run. */
  readonly kept: Set<Statement>;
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
  private readonly followedFamilies: Set<string> = new Set();
  private readonly wrapperNames: Set<string> = new Set();
  private readonly wrapperMethods: Set<string> = new Set();

  constructor(readonly entryNames: ReadonlySet<string>) {}

  isFollowed({ family }: Callable, { follows }: Requests): boolean {
    return this.followedFamilies.has(family) || follows.has(family);
  }

  /** Whether a function of that name makes, binds or launches kernels for its callers. */
  isWrapperName(name: string, isMethod?: boolean): boolean {
    return (isMethod ? this.wrapperMethods : this.wrapperNames).has(name);
  }

  /** Whether it names a function of the API, a wrapper, or a variable that holds either. */
  leadsToApi(name: string): boolean {
    return this.entryNames.has(name) || this.wrapperNames.has(name) || this.aliases.has(name);
  }

  followEverywhere(family: string): void {
    this.followedFamilies.add(family);
  }

  addWrapper({ name, owner }: Callable): void {
    this.wrapperNames.add(name);
    this.hasOperatorWrapper ||= /^operator[^\w ]/.test(name);
    if (owner) this.wrapperMethods.add(name);
  }
}
