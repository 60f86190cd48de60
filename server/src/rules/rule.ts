// What a rule is. Each has one folder, whose index.ts exports a `Rule`, and one line in engine/rules.ts.
// A check sees only the facts that it is handed, and never another rule's result. The engine names its findings.
import type { Gap } from "../base/gap";
import type { Unknown } from "../base/unknown";
import type { Place } from "../base/source";
import type { FixProposer } from "../edits/fix";
import type { KernelResolver } from "../facts/calls/bound-parameters";
import type { Body, DeviceCode } from "../facts/kernel-code/body";
import type { Suppression } from "../facts/suppressions";
import type { StructUses } from "../facts/twins/struct-uses";
import type { Binding, CheckedLaunch, HostCalls, KernelDefinition, KernelFacts } from "../model/bindings";
import type { OddReader, Transfer } from "../model/bindings";
import type { Variable } from "../model/declarations";
import type { RuleInfo, Violation } from "../model/finding";
import type { MemoryFacts } from "../model/memory";
import type { Pair, Sharing, Unpaired } from "../model/pair";
import type { Config } from "../model/settings";
import type { Carrier } from "../model/shared-constants";
import type { AbsentKernel, ProvedMisplacement } from "../model/signatures";
import type { DeviceTarget } from "../model/targets";
import type { RecordType } from "../model/types";
import type { KernelVerdict } from "../model/verdict";
import type { CallContext, Fault } from "./faults";
import type { MemoryContext } from "./memory";
import type { CallWording } from "../languages/call-editing";

export interface Rule extends RuleInfo {
  readonly checks: Checks;
  /** Each is asked about this rule's findings only. Their proposals are offered in this order. */
  readonly fixes?: readonly FixProposer[];
}

/** A pair whose struct crosses the boundary. */
export interface SharedPair extends Pair {
  readonly sharing: Sharing;
}

/** What a check on a struct may ask about the rest of the workspace. Its uses take parsing, so ask once a fault is found. */
export interface StructContext extends Pick<StructUses, "sizeMatters" | "isUnread" | "isCounted" | "memberUse"> {
  /** Whether any host code allocates shared virtual memory. */
  usesSvm(): boolean;
}

export interface HostCodeContext {
  readonly resolve: KernelResolver;
  readonly deviceAt: (place: Place) => DeviceTarget;
  readonly wordingAt: (place: Place) => CallWording;
}

/** One hook for each subject. */
export interface Checks {
  readonly pair?: (pair: SharedPair, context: StructContext) => readonly Violation[];
  /** Whether this rule's fault makes the pair's layouts meaningless. No other rule then checks the pair. */
  readonly claimsPair?: (pair: SharedPair) => boolean;
  /** A shared device struct that has no host twin. */
  readonly unpaired?: (unpaired: Unpaired) => readonly Violation[];
  /** Any struct in kernel code, shared or not. There is no code for one that a library declares at run time. */
  readonly deviceStruct?: (record: RecordType, target: DeviceTarget, code?: DeviceCode) => readonly Violation[];

  /** An initialised variable at program scope that holds vectors. */
  readonly global?: (variable: Variable, code: DeviceCode) => readonly Violation[];
  /** A function's body or a global's initialiser. Only code that may use a vector or `printf` is parsed. */
  readonly body?: (body: Body, code: DeviceCode) => readonly Violation[];

  // These six run once for each chosen host. The engine merges their faults, and names the hosts.
  // A check that cannot judge a binding in full says why with a gap, which costs the kernel its verdict.
  readonly binding?: (binding: Binding, kernel: KernelDefinition, context: CallContext) => Fault | Gap | undefined;
  readonly launch?: (launch: CheckedLaunch, kernel: KernelDefinition, context: CallContext) => Fault | undefined;
  /** One edit that explains a list of arguments. The other checks then see each argument where it was meant to go. */
  readonly misplacement?: (misplacement: ProvedMisplacement, context: CallContext) => Fault | undefined;
  readonly oddReader?: (odd: OddReader, context: CallContext) => Fault | Gap | undefined;
  readonly transfer?: (transfer: Transfer, context: CallContext) => Fault | undefined;
  /** All the buffers of one program, with what its calls and kernels need of them. */
  readonly memory?: (facts: MemoryFacts, context: MemoryContext) => readonly Fault[];
  /** All the calls of one program together, for a fault that does not depend on the host. */
  readonly hostCode?: (calls: HostCalls, context: HostCodeContext) => readonly Violation[];
  /** All that host code does with one kernel, for such a fault too. */
  readonly kernel?: (facts: KernelFacts, context: HostCodeContext) => readonly Violation[];
  readonly absentKernel?: (absent: AbsentKernel) => readonly Violation[];

  /** All the members and parameters for which both sides name constants. */
  readonly carriers?: (carriers: readonly Carrier[]) => readonly Violation[];
  /** All the kernels of the workspace. */
  readonly verdicts?: (kernels: readonly KernelVerdict[]) => readonly Violation[];
  /** A file that could not be read in full. `start` is its first character. */
  readonly unreadFile?: (start: Place, problem: Unknown) => readonly Violation[];
  /** A folder, a setting or a named path that could not be read or used. */
  readonly unreadInput?: (gap: Gap) => readonly Violation[];
  readonly config?: (config: Config) => readonly Violation[];
  /** A suppression comment that covers no finding. */
  readonly unusedSuppression?: (suppression: Suppression, rules: readonly RuleInfo[]) => readonly Violation[];
}
