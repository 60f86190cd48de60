// The side bar's tree: kernels and shared structs with their verdicts, faults first. A node's children are made on demand.
import { distinctBy, groupBy } from "../base/collections";
import type { Gap } from "../base/gap";
import { nameOf } from "../base/paths";
import { type Place, placeKey } from "../base/source";
import { viewOfPair } from "../engine";
import type { Finding } from "../model/finding";
import type { Pair } from "../model/pair";
import type { Report } from "../model/report";
import type { KernelVerdict, ParameterVerdict } from "../model/verdict";
import { Faults } from "./kernel-faults";
import { declarationOf, gapText, statusWords, wiringOf } from "./kernel-words";
import { verdictOf } from "./notes";
import { pairVerdict } from "./summary";
import { kernelTally } from "./terminal-kernels";
import { codeAt, counted, fileAndLine, titleOf, twinOf } from "./words";

/** The verdicts, most urgent first. */
const verdictMarks = ["error", "warning", "partly", "not-checked", "checked"] as const;
export type Mark = (typeof verdictMarks)[number] | "binding" | "launch" | "gap" | "twin";

export interface OverviewNode {
  /** Tells it from its siblings, across edits. */
  readonly key: string;
  readonly label: string;
  readonly description?: string;
  /** Sentences, with the user's names in backticks. */
  readonly details?: readonly string[];
  readonly mark?: Mark;
  readonly place?: Place;
  readonly isStruct?: boolean;
  readonly isOpen?: boolean;
  readonly children?: () => OverviewNode[];
}

type Unkeyed = Omit<OverviewNode, "key">;

/** More kernels are grouped by file. */
const longestList = 100;

/** Namesakes are numbered in their order. */
function keyed(nodes: readonly Unkeyed[]): OverviewNode[] {
  const counts = new Map<string, number>();
  return nodes.map((node) => {
    const count = counts.get(node.label) ?? 0;
    counts.set(node.label, count + 1);
    return { ...node, key: `${node.label} ${count}` };
  });
}

function faultsFirst(nodes: readonly OverviewNode[]): OverviewNode[] {
  const urgency = ({ mark }: OverviewNode): number => verdictMarks.findIndex((one) => one === mark);
  return nodes.toSorted((a, b) => urgency(a) - urgency(b));
}

function markOf(faults: readonly Finding[], otherwise: Mark): Mark {
  if (faults.length === 0) return otherwise;
  return faults.some(({ severity }) => severity === "error") ? "error" : "warning";
}

function plain(message: string): string {
  return message.replaceAll("`", "");
}

function faultNode(finding: Finding): Unkeyed {
  const { message, place, rule } = finding;
  return { label: rule, description: plain(message), details: [message], mark: markOf([finding], "warning"), place };
}

function gapNode(gap: Gap): Unkeyed {
  return { label: plain(gapText(gap)), details: [gapText(gap)], mark: "gap", place: gap.place };
}

function lineNode(place: Place, mark: Mark, label: string = fileAndLine(place)): Unkeyed {
  return { label, description: codeAt(place), mark, place };
}

function parameterNode(parameter: ParameterVerdict, index: number, all: Faults): Unkeyed {
  const { name, type, place, status, bindings, gaps = [] } = parameter;
  const faults = all.ofParameter(parameter);
  return {
    label: `${index}  ${name}`,
    description: bindings.length > 0 ? type : `${type} · no binding was found`,
    details: [
      `\`${declarationOf(parameter)}\`: ${statusWords[status]}.`,
      ...gaps.map(gapText),
      ...faults.map(({ message }) => message),
    ],
    mark: markOf(faults, status),
    place,
    children: bindings.length > 0 ? () => keyed(bindings.map((at) => lineNode(at, "binding"))) : undefined,
  };
}

function kernelNode(kernel: KernelVerdict, all: Faults): Unkeyed {
  const { name, place, status, parameters, launches, gaps } = kernel;
  const faults = all.ofKernel(kernel);
  const verdict = `${faults.length > 0 ? `${counted(faults.length, "fault")}, ` : ""}${statusWords[status]}`;
  return {
    label: name,
    description: `${verdict} · ${nameOf(place.source.path)}`,
    details: [`\`${name}\` is ${statusWords[status]}: ${wiringOf(kernel)}.`, ...gaps.slice(0, 1).map(gapText)],
    mark: markOf(faults, status),
    place,
    children: () =>
      keyed([
        ...faults.map(faultNode),
        ...gaps.map(gapNode),
        ...parameters.map((parameter, index) => parameterNode(parameter, index, all)),
        ...launches.map((at) => lineNode(at, "launch", `Launch at ${fileAndLine(at)}`)),
      ]),
  };
}

function kernelNodes(kernels: readonly KernelVerdict[], all: Faults): OverviewNode[] {
  const listed = (some: readonly KernelVerdict[]): OverviewNode[] =>
    faultsFirst(keyed(some.map((one) => kernelNode(one, all))));
  if (kernels.length <= longestList) return listed(kernels);
  const files = [...groupBy(kernels, ({ place }) => [place.source.path])].map(([path, own]): Unkeyed => {
    const nodes = listed(own);
    return {
      label: nameOf(path),
      description: kernelTally(own),
      details: [`\`${path}\``],
      mark: nodes[0]?.mark,
      children: () => nodes,
    };
  });
  return faultsFirst(keyed(files));
}

function pairNode(pair: Pair, all: Faults): Unkeyed {
  const view = viewOfPair(pair);
  const { kind, text } = verdictOf(view);
  const twin = twinOf(view);
  const faults = all.ofStruct(pair.device);
  const sides = [pair.device, ...(twin ? [twin] : [])].map((record): Unkeyed => {
    const side = !twin ? "both sides" : record === twin ? "host" : "kernel";
    return {
      label: fileAndLine(record.place),
      description: `${side}: ${titleOf(record)}`,
      mark: "twin",
      place: record.place,
    };
  });
  return {
    label: titleOf(pair.device),
    description: kind === "agrees" && faults.length > 0 ? counted(faults.length, "fault") : text,
    details: [`\`${titleOf(pair.device)}\`: ${text}.`, ...faults.map(({ message }) => message)],
    mark: markOf(faults, kind === "agrees" ? "checked" : kind === "differs" ? "partly" : "not-checked"),
    place: pair.device.place,
    isStruct: true,
    children: () => keyed([...faults.map(faultNode), ...sides]),
  };
}

/** The shared structs that have a twin, and those that have none. */
function sharedStructs({ pairs, notChecked }: Report): { pairs: Pair[]; alone: Report["notChecked"] } {
  const shared = pairs.filter(({ sharing }) => sharing !== undefined);
  const paired = new Set(shared.map(({ device }) => placeKey(device.place)));
  const alone = notChecked.filter(({ record }) => !paired.has(placeKey(record.place)));
  return { pairs: shared, alone: distinctBy(alone, ({ record }) => placeKey(record.place)) };
}

/** "3 agree, 1 differs". Empty if no struct is shared. */
export function structTally(report: Report): string {
  const { pairs, alone } = sharedStructs(report);
  const count = (wanted: string): number => pairs.filter((pair) => pairVerdict(pair) === wanted).length;
  const [agreeing, differing, unknown] = [count("agrees"), count("differs"), count("unknown") + alone.length];
  return [
    agreeing > 0 && `${agreeing} ${agreeing === 1 ? "agrees" : "agree"}`,
    differing > 0 && `${differing} ${differing === 1 ? "differs" : "differ"}`,
    unknown > 0 && `${unknown} not checked`,
  ]
    .filter(Boolean)
    .join(", ");
}

export function overviewOf(report: Report): OverviewNode[] {
  const all = new Faults(report.findings);
  const { pairs, alone } = sharedStructs(report);
  const unpaired = alone.map(({ record, reason }): Unkeyed => {
    const details = [`\`${titleOf(record)}\` is not checked, as ${reason}.`];
    return {
      label: titleOf(record),
      description: `not checked: ${plain(reason)}`,
      details,
      mark: "not-checked",
      place: record.place,
      isStruct: true,
    };
  });
  const structs = faultsFirst(keyed([...pairs.map((pair) => pairNode(pair, all)), ...unpaired]));
  const kernels = kernelNodes(report.kernels, all);
  const groups = [
    { label: "Kernels", description: kernelTally(report.kernels).replace(/ kernels?/, ""), nodes: kernels },
    { label: "Shared structs", description: structTally(report), nodes: structs },
  ];
  // A struct's fault is that of each kernel that takes it, so it would be lost below them.
  if (structs[0]?.mark === "error" || structs[0]?.mark === "warning") groups.reverse();
  return keyed(
    groups
      .filter(({ nodes }) => nodes.length > 0)
      .map(({ nodes, ...group }) => ({ ...group, isOpen: true, children: () => nodes })),
  );
}
