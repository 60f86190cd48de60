// The order in which a check fills the memo, as small steps between which an editor's requests are answered.
import type { DeviceUnits } from "../builds/device-units";
import type { EmbeddedPrograms } from "../builds/embedded-programs";
import type { HostUnits } from "../builds/host-units";
import type { Calls } from "../facts/calls/calls";
import type { HostStructs } from "../facts/twins/host-structs";
import type { Twins } from "../facts/twins/twins";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import type { Finding } from "../model/finding";
import type { Report } from "../model/report";
import type { Checker } from "./checker";
import { type EarlyCallInputs, EarlyCalls } from "./early-calls";
import { type EarlyTwinInputs, EarlyTwins } from "./early-twins";

export type ScanInputs = EarlyTwinInputs &
  EarlyCallInputs & {
    readonly files: Pick<Files, "onlyChangeSince">;
    readonly index: Pick<WorkspaceIndex, "of">;
    readonly inventory: Pick<Inventory, "paths" | "hostFiles" | "facts" | "mayBeIncluded">;
    readonly embedded: Pick<EmbeddedPrograms, "originalsIn">;
    readonly devices: Pick<DeviceUnits, "openRoots" | "firstRoots" | "roots" | "unit">;
    readonly hosts: Pick<HostUnits, "sourceRoots" | "otherFiles" | "unreadHeaders" | "unit">;
    readonly hostStructs: Pick<HostStructs, "declaredIn">;
    readonly twins: Pick<Twins, "mayHavePairs" | "structs" | "pairingOf" | "all">;
    readonly calls: Pick<Calls, "traces">;
  };

type Checks = Pick<Checker, "earlyFindings" | "calls" | "findingsOf" | "report">;

export interface Step {
  /** It only fills memo cells, so it may be cut short and run again. */
  readonly work: () => unknown;
  /** Of all the work. */
  readonly share: number;
  /** Once it is done, gives a part of the report. */
  readonly early?: () => Pick<Report, "findings" | "pairs">;
}

/** The list is a step too, as making it may be much of the work. */
function* each<Item>(list: () => readonly Item[], share: number, work: (item: Item) => unknown): Generator<Step> {
  let items: readonly Item[] = [];
  yield { work: () => (items = list()), share: 0 };
  for (const item of items) yield { work: () => work(item), share: share / items.length };
}

/** A keystroke in a kernel that nothing includes is little work, and walking over all the steps would be more. */
function isSmallChange({ files, inventory }: ScanInputs, scannedAt: number | undefined): boolean {
  const edited = scannedAt === undefined ? undefined : files.onlyChangeSince(scannedAt);
  return edited !== undefined && kindOf(edited) === "device" && !inventory.mayBeIncluded(edited);
}

/** Most of their work is reading units, which the rest of the scan is then spared. */
function* earlySteps(inputs: ScanInputs, checker: Checks): Generator<Step> {
  const { devices, hosts } = inputs;
  yield* each(() => devices.openRoots(), 0, devices.unit);
  yield { work: () => undefined, share: 0, early: () => ({ findings: checker.earlyFindings(), pairs: [] }) };
  const twins = new EarlyTwins(inputs);
  yield* each(twins.subjectRoots, 0, devices.unit);
  yield* each(twins.deviceRoots, 0, devices.unit);
  yield* each(twins.hostRoots, 0, (path) => hosts.unit(path));
  const showing = (onCalls: () => readonly Finding[]): Step => {
    const early: Step["early"] = () => ({
      findings: checker.earlyFindings(twins.settled(), onCalls()),
      pairs: twins.settled().pairs,
    });
    return { work: early, share: 0, early };
  };
  yield showing(() => []);
  const calls = new EarlyCalls(inputs);
  yield* each(() => (calls.part().size > 0 ? devices.firstRoots() : []), 0, devices.unit);
  if (calls.part().size > 0) yield showing(calls.settled);
}

function* allSteps(inputs: ScanInputs, checker: Checks, wantsEarly: boolean): Generator<Step> {
  const { index, inventory, embedded, devices, hosts, hostStructs, twins, calls } = inputs;
  yield* each(inventory.paths, 0.1, index.of);
  yield* each(inventory.hostFiles, 0.05, (path) => [inventory.facts(path), embedded.originalsIn(path)]);
  if (!twins.mayHavePairs()) return;
  if (wantsEarly && inputs.files.open.size > 0) yield* earlySteps(inputs, checker);
  yield* each(devices.firstRoots, 0.3, devices.unit);
  yield* each(devices.roots, 0, devices.unit);
  yield* each(hosts.sourceRoots, 0.25, (path) => hosts.unit(path));
  for (const path of hosts.unreadHeaders()) yield { work: () => hosts.unit(path), share: 0 };
  yield* each(hosts.otherFiles, 0.02, hostStructs.declaredIn);
  yield* each(calls.traces.ids, 0.13, checker.calls.checked);
  yield* each(() => [...twins.structs().keys()], 0.1, twins.pairingOf);
  yield* each(
    () => twins.all().pairs,
    0.05,
    (pair) => checker.findingsOf(pair),
  );
}

/** Fills the memo cells that a check needs, one small piece at a time and each before the cells that gather it. */
export function* scanSteps(
  inputs: ScanInputs,
  checker: Checks,
  scannedAt: number | undefined,
  wantsEarly: boolean,
): Generator<Step> {
  if (!isSmallChange(inputs, scannedAt)) yield* allSteps(inputs, checker, wantsEarly);
  yield { work: checker.report, share: 0 };
}
