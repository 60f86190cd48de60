// The page is built from nodes, never from markup, so a user's names stay text.
import type { FromWebview } from "./messages";

const editor: ReturnType<typeof acquireVsCodeApi> = acquireVsCodeApi();

export function send(message: FromWebview): void {
  editor.postMessage(message);
}

/** VS Code hands it back to the extension after a reload. */
export function keep(state: unknown): void {
  editor.setState(state);
}

export function checkbox(
  id: string,
  label: string,
  isChecked: boolean,
  onChange: (isChecked: boolean) => void,
): HTMLElement {
  const box = Object.assign(element("input", ""), { id, type: "checkbox", checked: isChecked });
  box.addEventListener("change", () => onChange(box.checked));
  return element("label", "", box, label);
}

export function fileNameOf(uri: string): string {
  return decodeURIComponent(uri.slice(uri.lastIndexOf("/") + 1));
}

type Child = Node | string | undefined | false;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter((child) => child !== undefined && child !== false));
  return node;
}

export function button(className: string, onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = element("button", className, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** A message whose names are in backticks. */
export function prose(message: string): (Node | string)[] {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? element("code", "", part) : part));
}

export function bytes(count: number): string {
  return `${count} ${count === 1 ? "byte" : "bytes"}`;
}
