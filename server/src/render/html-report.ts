// `check --format html`: one page that loads nothing and runs no script. In each section the faults come first.
import { inRealFile, type Place } from "../base/source";
import { isUnknown } from "../base/unknown";
import { viewOfPair, type Outcome } from "../engine";
import { isLoud, severities, type Finding, type Severity } from "../model/finding";
import type { Pair } from "../model/pair";
import type { KernelVerdict, Status } from "../model/verdict";
import type { StructView } from "../model/view";
import { excerptOf } from "./excerpt";
import { reportStyle } from "./html-style";
import { markup, Markup, sentences } from "./html-text";
import { Faults } from "./kernel-faults";
import { reasonAndRemedy, statusWords } from "./kernel-words";
import { describeLocation } from "./location";
import { verdictOf } from "./notes";
import { faultsOf, pairVerdict } from "./summary";
import { renderPageSvg } from "./svg";
import { abridged, layoutTable, type Cell, type LayoutTable, type Row } from "./table";
import { offsetText, widthText } from "./text-table";
import { counted, twinOf } from "./words";

export interface ReportPage {
  /** The project's name. */
  readonly title: string;
  /** Paths are shown relative to this folder. */
  readonly base: string;
  readonly targets: readonly string[];
  /** The counts, of which the first line is the result. */
  readonly summary: readonly string[];
}

type Tone = "good" | "warn" | "bad" | "faint";

const severityTones: Readonly<Record<Severity, Tone>> = { error: "bad", warning: "warn", info: "faint", hint: "faint" };
const statusTones: Readonly<Record<Status, Tone>> = { checked: "good", partly: "warn", "not-checked": "warn" };
const mostRowsInTable = 200;

function toned(tone: Tone, text: string): Markup {
  return markup`<span class="${tone}">${text}</span>`;
}

function located(places: readonly Place[], base: string): Markup {
  return markup`<span class="place">${[...new Set(places.map((place) => describeLocation(place, base)))].join(", ")}</span>`;
}

function excerpt(place: Place): Markup | false {
  const { before, marked, after } = excerptOf(place);
  return (
    (before + marked + after).trim() !== "" && markup`<pre>${before.trimStart()}<mark>${marked}</mark>${after}</pre>`
  );
}

function faultHtml(
  [finding, ...copies]: readonly Finding[],
  structId: string | undefined,
  base: string,
): Markup | undefined {
  if (!finding) return undefined;
  const { severity, rule, place, message, related } = finding;
  const others = related.map((other) => [
    markup`<p>${located([other.place], base)} ${sentences(other.message)}</p>`,
    isLoud(finding) && excerpt(other.place),
  ]);
  const elsewhere = copies.map((copy) => copy.place);
  return markup`<article>
    <div>${toned(severityTones[severity], severity)} <code>${rule}</code> ${located([place], base)}</div>
    <p>${sentences(message)} ${structId && markup`<a href="#${structId}">Byte map</a>`}</p>
    ${isLoud(finding) && excerpt(place)}${others}
    ${copies.length > 0 && markup`<p>The same fault is in ${counted(copies.length, "more place")}: ${located(elsewhere, base)}</p>`}
  </article>`;
}

function tableHtml({ columns, rows }: LayoutTable): Markup {
  const headings = columns.map(({ side, targets }) => {
    const names = side === "device" ? ["kernel"] : targets;
    return markup`<th class="number" colspan="2">${names.map((name) => markup`<div>${name}</div>`)}</th>`;
  });
  const cellHtml = (cell: Cell | undefined, row: Row, isKnown: boolean): Markup => {
    const tone = cell?.isFirstDifference ? "number bad" : "number";
    const offset = row.kind === "total" ? cell && `align ${cell.align}` : cell && `at ${offsetText(cell)}`;
    const size = cell ? widthText(cell) : row.kind === "total" && !isKnown && "unknown";
    return markup`<td class="${tone}">${cell?.isFirstDifference && "≠ "}${offset}</td><td class="${tone}">${size}</td>`;
  };
  const lines = rows.map((row) => {
    const cells = columns.map(({ layout }, at) => cellHtml(row.cells[at], row, !isUnknown(layout)));
    const tone = row.kind === "member" || row.kind === "total" ? "" : "faint";
    return markup`<tr class="${tone}"><td class="${row.isFirstDifference && "bad"}">${row.name}</td><td>${row.type}</td>${cells}</tr>`;
  });
  return markup`<div class="wide"><table><tr><th>member</th><th>type</th>${headings}</tr>${lines}</table></div>`;
}

/** Twins that nothing shows to share bytes may differ and do no harm. */
function urgencyOf(pair: Pair): number {
  return pair.sharing ? ["differs", "unknown", "agrees"].indexOf(pairVerdict(pair)) : 3;
}

function structHtml(view: StructView, id: string, hasFault: boolean, base: string): Markup {
  const { kind, text } = verdictOf(view);
  const tone = !view.sharing ? "faint" : kind === "differs" ? "bad" : kind === "agrees" ? "good" : "warn";
  const table = abridged(layoutTable(view), mostRowsInTable);
  const places = [view.record, twinOf(view)].flatMap((record) => record?.place ?? []);
  return markup`<details id="${id}" ${(hasFault || tone === "bad") && "open"}>
    <summary><code>${table.title}</code> ${toned(tone, view.sharing ? text : `${text}; not known to be shared`)} ${located(places, base)}</summary>
    <div class="wide">${new Markup(renderPageSvg(view, `${id}-padding`))}</div>
    ${tableHtml(table)} ${table.notes.map((note) => markup`<p>${sentences(note.text)}</p>`)}
  </details>`;
}

function kernelHtml(
  { name, place, status, parameters, launches, gaps }: KernelVerdict,
  faults: number,
  base: string,
): Markup {
  const rows = parameters.map(({ name, type, status, bindings }, index) => {
    const bound = bindings.length > 0 ? located(bindings, base) : toned("faint", "no binding was found");
    const verdict = toned(statusTones[status], statusWords[status]);
    return markup`<tr><td class="number">${index}</td><td>${type}</td><td>${name}</td><td>${verdict}</td><td>${bound}</td></tr>`;
  });
  const reasons = gaps.map(
    (gap) =>
      markup`<p>${toned("warn", "gap")} ${gap.place && located([gap.place], base)} ${sentences(reasonAndRemedy(gap))}</p>`,
  );
  const alarm = faults > 0 && toned("bad", `· ${counted(faults, "fault")} in its arguments`);
  return markup`<details ${faults > 0 && "open"}>
    <summary><code>${name}</code> ${toned(statusTones[status], statusWords[status])} ${alarm} ${located([place], base)}</summary>
    <div class="wide"><table>${rows}</table></div>
    <p>${launches.length > 0 ? markup`Launched at ${located(launches, base)}` : "No launch was found."}</p>
    ${reasons}
  </details>`;
}

function kernelsHtml({ kernels, findings }: Outcome, base: string): Markup[] {
  const all = new Faults(findings);
  const rated = kernels.map((kernel) => {
    const faults = all.ofKernel(kernel).length;
    return { kernel, faults, urgency: faults > 0 ? 0 : kernel.status === "checked" ? 2 : 1 };
  });
  return rated.sort((a, b) => a.urgency - b.urgency).map(({ kernel, faults }) => kernelHtml(kernel, faults, base));
}

function isAbout({ struct, place, related }: Finding, { device, host }: Pair): boolean {
  const liesIn = (inner: Place, outer: Place): boolean => {
    const [a, b] = [inRealFile(inner), inRealFile(outer)];
    return a.source.path === b.source.path && a.start >= b.start && a.end <= b.end;
  };
  if (struct !== device.name || !liesIn(place, device.declarationPlace)) return false;
  const twins = related.filter(({ isTwin }) => isTwin);
  return twins.length === 0 || twins.some((twin) => liesIn(twin.place, host.declarationPlace));
}

export function reportHtml(outcome: Outcome, { title, base, targets, summary }: ReportPage): string {
  const pairs = outcome.pairs.toSorted((a, b) => urgencyOf(a) - urgencyOf(b));
  const idOf = (index: number): string => `struct-${index + 1}`;
  const faults = faultsOf(
    outcome.findings.toSorted((a, b) => severities.indexOf(a.severity) - severities.indexOf(b.severity)),
  );
  const pairOfFault = faults.map(([first]) => (first?.struct ? pairs.findIndex((pair) => isAbout(first, pair)) : -1));
  const faulty = new Set(pairOfFault.filter((_, at) => faults[at]?.some(isLoud)));
  const sections = {
    Findings: faults.map((fault, at) => {
      const index = pairOfFault[at] ?? -1;
      return faultHtml(fault, index < 0 ? undefined : idOf(index), base);
    }),
    Structs: pairs.map((pair, index) => structHtml(viewOfPair(pair), idOf(index), faulty.has(index), base)),
    "Structs not checked": outcome.notChecked.map(
      ({ record, reason }) =>
        markup`<p><code>${record.name}</code> ${located([record.place], base)} ${sentences(reason)}</p>`,
    ),
    Kernels: kernelsHtml(outcome, base),
  };
  const shown = Object.entries(sections).filter(([, items]) => items.length > 0);
  const worst = faults[0]?.[0];
  const [result = "", ...counts] = summary;
  const page = markup`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>${title}: OpenCL Layout</title>
        <style>${new Markup(reportStyle)}</style>
      </head>
      <body>
        <h1>${title}</h1>
        <p class="faint">OpenCL Layout, for ${targets.join(", ")}</p>
        <p>${toned(worst && isLoud(worst) ? severityTones[worst.severity] : "good", result)} ${counts.join(" ")}</p>
        <nav>${shown.map(([name, items], at) => markup`<a href="#section-${at + 1}">${name} (${items.length})</a> `)}</nav>
        ${shown.map(([name, items], at) => markup`<h2 id="section-${at + 1}">${name}</h2>${items}`)}
      </body>
    </html>`;
  return page.source;
}
