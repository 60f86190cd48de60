// The page inside the "Show Layout" panel. The server has worked everything out; this only draws it.
import type { PanelResult } from "../../../server/src/lsp/protocol";
import { button, checkbox, element, keep, prose, send } from "./dom";
import { drawDump } from "./dump";
import { drawMap } from "./map";
import type { ToWebview } from "./messages";
import "./panel.css";
import { enablePointing, forgetPointing } from "./pointing";

function controls({ panel, struct, structs, dump }: PanelResult): HTMLElement {
  const chooser = element("select", "", ...structs.map(({ name }) => element("option", "", name)));
  chooser.id = "struct";
  chooser.ariaLabel = "Struct";
  chooser.selectedIndex = struct.index;
  chooser.addEventListener("change", () => send({ kind: "choose", struct: structs[chooser.selectedIndex] ?? struct }));

  return element(
    "div",
    "controls",
    !dump &&
      checkbox("second", "Second array element", panel.elements > 1, (isShown) => send({ kind: "second", isShown })),
    dump
      ? button("link", () => send({ kind: "dump" }), "Back to the byte map")
      : button("link", () => send({ kind: "pick-dump" }), "Decode a dump…"),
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
    ...(result.dump ? [] : notes).map(({ kind, text }) => element("p", `note ${kind}`, ...prose(text))),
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
let shown: ToWebview["result"];

function draw(result: ToWebview["result"]): void {
  shown = result;
  if (!result) {
    const text =
      result === null
        ? "This file declares no struct. Put the cursor in one to see its bytes."
        : "Reading the workspace…";
    document.body.replaceChildren(element("p", "empty", text));
    return;
  }
  const struct = `${result.uri} ${result.struct.index} ${result.dump?.uri} ${result.dump?.first}`;
  const scrolled = struct === shownStruct ? (document.querySelector("main")?.scrollTop ?? 0) : 0;
  if (struct !== shownStruct) forgetPointing();
  shownStruct = struct;
  const control = document.activeElement?.id ?? "";

  const main = element("main", "", header(result));
  document.body.replaceChildren(main);
  if (result.dump) main.append(drawDump(result.dump));
  else {
    const map = drawMap(result.panel, main.clientWidth);
    const readout = Object.assign(element("div", "readout"), { role: "status" });
    main.append(map.node);
    document.body.append(element("footer", "", readout, legend()));
    enablePointing(map, readout, document.hasFocus() && control === "");
  }
  main.scrollTop = scrolled;
  if (document.hasFocus()) document.getElementById(control)?.focus();
}

window.addEventListener("message", ({ data }: MessageEvent<ToWebview>) => {
  if (data.subject) keep(data.subject);
  draw(data.result);
});
window.addEventListener("resize", () => shown?.dump ?? draw(shown));
draw(undefined);
send({ kind: "ready" });
