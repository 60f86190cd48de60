// The page inside the "Show Layout" panel. The server has worked everything out; this only draws it.
import type { PanelResult } from "../../../server/src/lsp/protocol";
import { button, element, prose, send } from "./dom";
import { drawMap } from "./map";
import type { ToWebview } from "./messages";
import "./panel.css";
import { enablePointing, forgetPointing } from "./pointing";

function controls({ panel, struct, structs }: PanelResult): HTMLElement {
  const chooser = element("select", "", ...structs.map(({ name }) => element("option", "", name)));
  chooser.id = "struct";
  chooser.ariaLabel = "Struct";
  chooser.selectedIndex = struct.index;
  chooser.addEventListener("change", () => send({ kind: "choose", struct: structs[chooser.selectedIndex] ?? struct }));

  const second = element("input", "");
  second.id = "second";
  second.type = "checkbox";
  second.checked = panel.elements > 1;
  second.addEventListener("change", () => send({ kind: "second", isShown: second.checked }));
  return element(
    "div",
    "controls",
    element("label", "", second, "Second array element"),
    structs.length > 1 && chooser,
  );
}

function header(result: PanelResult): HTMLElement {
  const { title, verdict, notes } = result.panel;
  const problems = result.problems.map(({ severity, message, link }) =>
    element(
      "p",
      `note ${severity}`,
      ...prose(message),
      " ",
      button("link", () => send({ kind: "reveal", link }), "Go to it"),
    ),
  );
  return element(
    "header",
    "",
    element("div", "title", element("h1", "", title), element("span", `verdict ${verdict.kind}`, verdict.text)),
    ...notes.map(({ kind, text }) => element("p", `note ${kind}`, ...prose(text))),
    ...problems,
    controls(result),
  );
}

function legend(): HTMLElement {
  return element(
    "div",
    "legend",
    element("span", "", element("i", "swatch padding"), "padding or spare lane"),
    element("span", "", element("i", "swatch differs"), "≠ misplaced"),
    element("span", "", "Keys: arrows, Space expands, Enter opens"),
  );
}

let shownStruct: string | undefined;

function draw(result: PanelResult | null): void {
  if (!result) {
    document.body.replaceChildren(
      element("p", "empty", "This file declares no struct. Put the cursor in one to see its bytes."),
    );
    return;
  }
  const struct = `${result.uri} ${result.struct.index}`;
  const scrolled = struct === shownStruct ? (document.querySelector("main")?.scrollTop ?? 0) : 0;
  if (struct !== shownStruct) forgetPointing();
  shownStruct = struct;
  const control = document.activeElement?.id ?? "";

  const map = drawMap(result.panel);
  const readout = element("div", "readout");
  readout.role = "status";
  const main = element("main", "", header(result), map.node);
  document.body.replaceChildren(main, element("footer", "", readout, legend()));
  main.scrollTop = scrolled;
  enablePointing(map, readout, document.hasFocus() && control === "");
  if (document.hasFocus()) document.getElementById(control)?.focus();
}

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => draw(data.result));
send({ kind: "ready" });
