// The requests behind the VS Code client's side bar and status bar. They answer from the latest report, and never wait.
import type { TextDocumentPositionParams } from "vscode-languageserver";
import { distinctBy, remember } from "../base/collections";
import { faultKeyOf } from "../model/finding";
import type { Report } from "../model/report";
import { prose } from "../render/markdown";
import { type OverviewNode, overviewOf, structTally } from "../render/overview";
import { kernelTally } from "../render/terminal-kernels";
import { type Context, pointOf, touches } from "./context";
import type { OverviewItem, Status } from "./protocol";

const trees: WeakMap<Report, OverviewNode[]> = new WeakMap();

function rootsOf({ analysis: { lastReport } }: Context): OverviewNode[] {
  return lastReport ? remember(trees, lastReport, () => overviewOf(lastReport)) : [];
}

function itemOf({ documents }: Context, node: OverviewNode, above: readonly string[]): OverviewItem {
  const { key, place, details, children, ...rest } = node;
  const [tooltip, link] = [details?.map(prose).join("\n\n"), place && documents.locationOf(place)];
  return { ...rest, path: [...above, key], tooltip, link, hasChildren: children !== undefined };
}

export function overview(context: Context, { path }: Pick<OverviewItem, "path">): OverviewItem[] {
  return path
    .reduce((nodes, step) => nodes.find(({ key }) => key === step)?.children?.() ?? [], rootsOf(context))
    .map((node) => itemOf(context, node, path));
}

export function overviewItem(context: Context, params: TextDocumentPositionParams): OverviewItem | null {
  const [file, offset] = pointOf(context, params) ?? [];
  // Only groups and files have no place of their own.
  const search = (nodes: readonly OverviewNode[], above: readonly string[]): OverviewItem[] =>
    nodes.flatMap((node) => {
      if (!node.place) return search(node.children?.() ?? [], [...above, node.key]);
      return file !== undefined && touches(node.place, file, offset ?? 0, offset ?? 0)
        ? itemOf(context, node, above)
        : [];
    });
  return search(rootsOf(context), [])[0] ?? null;
}

export function status({ service, analysis, documents }: Context, { uri }: { readonly uri?: string }): Status {
  const report = analysis.lastReport;
  const path = uri === undefined ? undefined : documents.pathOf(uri);
  const kernels = report?.kernels ?? [];
  const faults = distinctBy(report?.findings ?? [], faultKeyOf);
  return {
    ...service.targets(path),
    configuredHosts: service.configuredHosts(path),
    isScanning: report === undefined,
    errors: faults.filter(({ severity }) => severity === "error").length,
    warnings: faults.filter(({ severity }) => severity === "warning").length,
    kernels: kernels.length > 0 ? kernelTally(kernels) : "",
    structs: report ? structTally(report) : "",
  };
}
