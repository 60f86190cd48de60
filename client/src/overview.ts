// The "OpenCL" view in the side bar. The server has made the tree; this asks for the parts that are open.
import {
  type Event,
  MarkdownString,
  ThemeColor,
  ThemeIcon,
  type TreeDataProvider,
  TreeItem,
  TreeItemCollapsibleState,
  type TreeView,
  window,
} from "vscode";
import type { OverviewItem } from "../../server/src/lsp/protocol";
import type { Mark } from "../../server/src/render/overview";
import type { Spot } from "./commands";
import type { Server } from "./server";

/** VS Code asks for an item's parent, of which the path is enough. */
type Item = Pick<OverviewItem, "path"> & Partial<OverviewItem>;

const icons: Readonly<Record<Mark, readonly [icon: string, colour?: string]>> = {
  error: ["error", "problemsErrorIcon.foreground"],
  warning: ["warning", "problemsWarningIcon.foreground"],
  partly: ["circle-large", "problemsInfoIcon.foreground"],
  "not-checked": ["question", "descriptionForeground"],
  checked: ["pass", "testing.iconPassed"],
  binding: ["arrow-left"],
  launch: ["play"],
  gap: ["info", "problemsInfoIcon.foreground"],
  twin: ["symbol-structure"],
};

export class Overview implements TreeDataProvider<Item> {
  readonly onDidChangeTreeData: Event<void>;
  private readonly view: TreeView<Item>;

  constructor(private readonly server: Server) {
    this.onDidChangeTreeData = server.onChange;
    this.view = window.createTreeView("openclLayout.overview", { treeDataProvider: this, showCollapseAll: true });
  }

  async getChildren(item?: Item): Promise<Item[]> {
    if (!this.server.hasStarted) return [];
    return (await this.server.ask("openclLayout/overview", { path: item?.path ?? [] }).catch(() => null)) ?? [];
  }

  getParent({ path }: Item): Item | undefined {
    return path.length > 1 ? { path: path.slice(0, -1) } : undefined;
  }

  getTreeItem({ path, label = "", description, tooltip, mark, link, hasChildren, isOpen, isStruct }: Item): TreeItem {
    const { None, Collapsed, Expanded } = TreeItemCollapsibleState;
    const [icon, colour] = mark ? icons[mark] : [];
    return Object.assign(new TreeItem(label, hasChildren ? (isOpen ? Expanded : Collapsed) : None), {
      id: JSON.stringify(path),
      description,
      tooltip: tooltip && new MarkdownString(tooltip),
      iconPath: icon && new ThemeIcon(icon, colour === undefined ? undefined : new ThemeColor(colour)),
      contextValue: isStruct ? "struct" : undefined,
      command: link && { title: "Go to It", command: "openclLayout.reveal", arguments: [link] },
    });
  }

  async showKernel(spot: Spot | undefined): Promise<void> {
    const item = spot && (await this.server.ask("openclLayout/overviewItem", { ...spot, textDocument: spot }));
    if (item) await this.view.reveal(item, { expand: true, focus: true });
  }

  dispose(): void {
    this.view.dispose();
  }
}
