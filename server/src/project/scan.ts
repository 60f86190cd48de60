import type { Checker } from "./checker";
import { kindOf } from "./file-kinds";
import type { Project } from "./project";

export interface Step {
  /** Of all the work, from 0 to 1. */
  readonly share: number;
  readonly hasReadOpenKernels?: boolean;
}

/** Fills the memo cells that a check needs, one small piece at a time and each before the cells that gather it. */
export function* scanSteps(project: Project, checker: Checker): Generator<Step> {
  const { inventory, options, devices, hosts, hostStructs, twins, bindings } = project;
  let done = 0;
  function* each<Item>(items: readonly Item[], share: number, work: (item: Item) => unknown): Generator<Step> {
    for (const item of items) {
      work(item);
      yield { share: (done += share / items.length) };
    }
  }

  yield* each(inventory.paths(), 0.1, inventory.includes);
  yield* each(inventory.hostFiles(), 0.05, (path) => [inventory.facts(path), devices.embeddedIn(path)]);
  if (!twins.mayHavePairs()) return;
  yield* each(options.optionFiles(), 0.05, options.sitesIn);
  yield* each(devices.openRoots(), 0, devices.unit);
  yield { share: done, hasReadOpenKernels: true };
  yield* each(devices.firstRoots(), 0.25, devices.unit);
  yield* each(hosts.sourceRoots(), 0.25, (path) => hosts.unit(path));
  const headers = hosts.unreadHeaders();
  while (!headers.next().done) yield { share: done };
  const scripts = inventory.hostFiles().filter((path) => kindOf(path) === "python");
  yield* each(scripts, 0.02, hostStructs.pythonIn);
  yield* each(bindings.flow.callers(), 0.13, bindings.checked);
  yield* each([...twins.structs().keys()], 0.1, twins.pairingOf);
  yield* each(twins.all().pairs, 0.05, (pair) => checker.findingsOf(pair));
}
