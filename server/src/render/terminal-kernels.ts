// What `kernels` prints: each kernel's parameters with the host lines that feed them, its launches and its gaps.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { KernelVerdict, Status } from "../model/verdict";
import { declarationOf, reasonAndRemedy, statusWords } from "./kernel-words";
import { describeLine, describeLocation } from "./location";
import { aligned, type Colors, harmless, type TerminalStyle } from "./terminal-text";
import { counted } from "./words";

export function paintedStatus(status: Status, colors: Colors): string {
  return (status === "checked" ? colors.green : colors.yellow)(statusWords[status]);
}

/** "41 of 49 kernels checked, 3 partly". */
export function kernelTally(kernels: readonly KernelVerdict[]): string {
  const count = (wanted: Status): number => kernels.filter(({ status }) => status === wanted).length;
  const partly = count("partly") > 0 ? `, ${count("partly")} partly` : "";
  return `${count("checked")} of ${counted(kernels.length, "kernel")} checked${partly}`;
}

function linesOf(places: readonly Place[], base: string): string {
  return harmless([...new Set(places.map((place) => describeLine(place, base)))].join(", "));
}

function gapLine(gap: Gap, { base, colors }: TerminalStyle): string {
  const where = gap.place ? `${describeLocation(gap.place, base)}: ` : "";
  return `  ${colors.yellow("gap:")} ${harmless(where + reasonAndRemedy(gap))}`;
}

export function kernelLines(kernel: KernelVerdict, style: TerminalStyle): string[] {
  const { base, colors } = style;
  const declarations = aligned(kernel.parameters.map((parameter) => harmless(declarationOf(parameter))));
  const statusWidth = Math.max(0, ...kernel.parameters.map(({ status }) => statusWords[status].length));
  const parameterLines = kernel.parameters.map(({ status, bindings }, index) =>
    [
      String(index).padStart(4),
      declarations[index],
      paintedStatus(status, colors) + " ".repeat(statusWidth - statusWords[status].length),
      linesOf(bindings, base) || colors.dim("no binding was found"),
    ].join("  "),
  );
  const heading = colors.bold(harmless(`${describeLocation(kernel.place, base)}: ${kernel.name}`));
  return [
    `${heading}: ${paintedStatus(kernel.status, colors)}`,
    ...parameterLines,
    kernel.launches.length > 0
      ? `  launched at ${linesOf(kernel.launches, base)}`
      : colors.dim("  no launch was found"),
    ...kernel.gaps.map((gap) => gapLine(gap, style)),
  ];
}
