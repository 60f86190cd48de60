// A decoded dump: for each element, the kernel's values beside the host's on each platform.
import type { DumpParams, PanelResult } from "../../../server/src/lsp/protocol";
import type { DumpTable } from "../../../server/src/render/dump";
import { button, checkbox, element, fileNameOf, prose, send } from "./dom";

type Dump = NonNullable<PanelResult["dump"]>;

function controls({ uri, offset = 0, first = 0, isHex, table }: Dump): HTMLElement {
  const change = (some: Partial<DumpParams>): void =>
    send({ kind: "dump", dump: { uri, offset, first, isHex, ...some } });
  const field = (id: "offset" | "first", label: string, value: number): HTMLElement => {
    const input = Object.assign(element("input", "number"), { id, value: String(value) });
    input.addEventListener("change", () => {
      const number = Number(input.value);
      if (Number.isSafeInteger(number) && number >= 0) change({ [id]: number });
      else input.value = String(value);
    });
    return element("label", "", label, input);
  };
  const next = table?.next;
  return element(
    "div",
    "controls",
    field("first", "From element", first),
    field("offset", "Header bytes", offset),
    checkbox("hex", "Hex text", isHex === true, (isChecked) => change({ isHex: isChecked })),
    next !== undefined &&
      Object.assign(
        button("link", () => change({ first: next }), "Next elements"),
        { id: "next" },
      ),
  );
}

function values({ columns, elements }: DumpTable): HTMLElement {
  const headings = columns.map(({ side, targets, stride }) =>
    element(
      "th",
      "",
      ...(side === "device" ? ["kernel"] : targets).map((name) => element("div", "", name)),
      element("div", "type", `stride ${stride}`),
    ),
  );
  const bodies = elements.map(({ index, offsets, rows }) =>
    element(
      "tbody",
      "",
      element(
        "tr",
        "element",
        element("th", "", `[${index}]`),
        ...offsets.map((offset) => element("td", "type", `at ${offset}`)),
      ),
      ...rows.map(({ path, type, cells }) =>
        element(
          "tr",
          "",
          Object.assign(element("th", "", path), { title: type }),
          ...cells.map(({ text, differs }) => element("td", differs ? "wrong" : "", differs ? `≠ ${text}` : text)),
        ),
      ),
    ),
  );
  return element("table", "dump", element("thead", "", element("tr", "", element("th", ""), ...headings)), ...bodies);
}

export function drawDump(dump: Dump): HTMLElement {
  const { uri, table, problem } = dump;
  const notes =
    problem === undefined ? (table?.notes.map(({ text }) => text) ?? []) : [`It cannot be decoded: ${problem}.`];
  return element(
    "section",
    "",
    element("h2", "", fileNameOf(uri), " ", element("span", "type", table?.facts)),
    ...notes.map((text) => element("p", "note unknown", ...prose(text))),
    controls(dump),
    table && values(table),
  );
}
