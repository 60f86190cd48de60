// What `kernels` prints: each kernel's parameters with the host lines that feed them, its launches and its gaps.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { KernelVerdict, ParameterVerdict, Status } from "../model/verdict";
import { describeLocation, locationOf } from "./location";
import { displayWidth, harmless, type Colors, type TerminalStyle } from "./terminal-text";
import { counted } from "./words";

export const statusWords: Readonly<Record<Status, string>> = {
  checked: "checked",
  partly: "partly checked",
  "not-checked": "not checked",
};

export function paintedStatus(status: Status, colors: Colors): string {
  return (status === "checked" ? colors.green : colors.yellow)(statusWords[status]);
}

/** "41 of 49 kernels checked, 3 partly". */
export function kernelTally(kernels: readonly KernelVerdict[]): string {
  const count = (wanted: Status): number => kernels.filter(({ status }) => status === wanted).length;
  const partly = count("partly") > 0 ? `, ${count("partly")} partly` : "";
  return `${count("checked")} of ${counted(kernels.length, "kernel")} checked${partly}`;
}

/** "9 of 9 bound, 2 launches". */
export function wiringOf({ parameters, launches }: KernelVerdict): string {
  const bound = parameters.filter(({ bindings }) => bindings.length > 0).length;
  return `${bound} of ${parameters.length} bound, ${launches.length} ${launches.length === 1 ? "launch" : "launches"}`;
}

export function declarationOf({ type, name }: Pick<ParameterVerdict, "type" | "name">): string {
  return type.endsWith("*") ? type + name : `${type} ${name}`;
}

function linesOf(places: readonly Place[], base: string): string {
  const lines = places.map((place) => locationOf(place, base)).map(({ file, line }) => `${file}:${line}`);
  return harmless([...new Set(lines)].join(", "));
}

function gapLine({ reason, place, remedy }: Gap, { base, colors }: TerminalStyle): string {
  const where = place ? `${describeLocation(place, base)}: ` : "";
  return `  ${colors.yellow("gap:")} ${harmless(`${where}${reason}.${remedy ? ` ${remedy}` : ""}`)}`;
}

export function kernelLines(kernel: KernelVerdict, style: TerminalStyle): string[] {
  const { base, colors } = style;
  const declarations = kernel.parameters.map((parameter) => harmless(declarationOf(parameter)));
  const width = Math.max(0, ...declarations.map(displayWidth));
  const statusWidth = Math.max(0, ...kernel.parameters.map(({ status }) => statusWords[status].length));
  const parameterLines = kernel.parameters.map(({ status, bindings }, index) => {
    const declaration = declarations[index] ?? "";
    return [
      String(index).padStart(4),
      declaration + " ".repeat(width - displayWidth(declaration)),
      paintedStatus(status, colors) + " ".repeat(statusWidth - statusWords[status].length),
      linesOf(bindings, base) || colors.dim("no binding was found"),
    ].join("  ");
  });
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
