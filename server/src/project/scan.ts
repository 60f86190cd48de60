import type { Checker } from "./checker";
import { pathOfRoot } from "./device-units";
import { kindOf } from "./file-kinds";
import type { Project } from "./project";

/**
 * Fills the memo cells that a check needs, one small piece at a time and each before the cells that gather it.
 * It yields the share of the work that is done, from 0 to 1.
 */
export function* scanSteps(project: Project, checker: Checker): Generator<number> {
  const { files, inventory, options, devices, hosts, hostStructs, twins } = project;
  let done = 0;
  function* each<Item>(items: readonly Item[], share: number, work: (item: Item) => unknown): Generator<number> {
    for (const item of items) {
      work(item);
      yield (done += share / items.length);
    }
  }
  const openFirst = (ids: readonly string[]): string[] => {
    const isOpen = (id: string): boolean => files.open.has(pathOfRoot(id));
    return [...ids.filter(isOpen), ...ids.filter((id) => !isOpen(id))];
  };

  yield* each(inventory.paths(), 0.1, inventory.includes);
  yield* each(inventory.hostFiles(), 0.05, (path) => [inventory.facts(path), devices.embeddedIn(path)]);
  if (twins.mayHavePairs()) {
    yield* each(options.optionFiles(), 0.05, options.sitesIn);
    yield* each(openFirst(devices.firstRoots()), 0.25, devices.unit);
    yield* each(openFirst(hosts.sourceRoots()), 0.3, (path) => hosts.unit(path));
    const headers = hosts.unreadHeaders();
    while (!headers.next().done) yield done;
    yield* each(
      inventory.hostFiles().filter((path) => kindOf(path) === "python"),
      0.02,
      hostStructs.pythonIn,
    );
    yield* each(openFirst(project.bindings.flow.callers()), 0.05, project.bindings.checked);
    yield* each([...twins.structs().keys()], 0.1, twins.pairingOf);
    yield* each(twins.all().pairs, 0.05, (pair) => checker.findingsOf(pair));
  }
}
