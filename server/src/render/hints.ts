// Offsets and padding, written beside the members of one struct.
import { addTo } from "../base/collections";
import { inRealFile, type Place } from "../base/source";
import { type Field, sideOf } from "../model/types";
import type { StructView } from "../model/view";
import type { Column } from "./columns";
import { layoutTable, type Row } from "./table";
import { offsetText, widthText } from "./text-table";

export interface Hint {
  /** The hint stands at its end. */
  readonly after: Place;
  readonly label: string;
  readonly tooltip: string;
}

/** After the `;`, unless more members share the declaration. */
function endOf({ declaratorPlace, declarationPlace }: Field): Place {
  const rest = declarationPlace.source.text.slice(declaratorPlace.end, declarationPlace.end);
  return inRealFile(rest.includes(",") ? declaratorPlace : declarationPlace);
}

/** The one value of the columns, or each value with the columns that have it. */
function phrased(values: readonly (string | undefined)[], columns: readonly Column[], everywhere: string = ""): string {
  const labels = new Map<string, string[]>();
  values.forEach((value, index) => {
    if (value !== undefined) addTo(labels, value, columns[index]?.label ?? "");
  });
  const phrases = [...labels].map(([value, names]) =>
    names.length === columns.length ? value + everywhere : `${value} on ${names.join(", ")}`,
  );
  return phrases.join(" · ");
}

/** Without `everyOffset`, only padding and the first difference. */
export function hintsOn(view: StructView, everyOffset: boolean): Hint[] {
  const { columns, rows } = layoutTable(view);
  const side = sideOf(view.record.language);
  const isOwn = (_: unknown, index: number): boolean => columns[index]?.side === side;
  const ownColumns = columns.filter(isOwn);
  const body = inRealFile(view.record.bodyPlace);
  const hints: Hint[] = [];

  function offsetLabel({ cells, isFirstDifference }: Row): string {
    const offsets = cells.map((cell) => cell && `@${offsetText(cell)}`);
    if (!isFirstDifference) return phrased(offsets.filter(isOwn), ownColumns);
    const [device, ...hosts] = cells;
    const moves = hosts.some((cell) => cell?.isFirstDifference && cell.offset !== device?.offset);
    const [inKernel = "none", ...onHosts] = moves ? offsets : cells.map((cell) => cell && widthText(cell));
    const differing = onHosts.map((value, index) =>
      hosts[index]?.isFirstDifference && value !== inKernel ? value : undefined,
    );
    // Editors cut a long hint short, so it leaves unsaid the side that it stands on.
    const there = phrased(differing, columns.slice(1), side === "device" ? " on the host" : "");
    if (there === "") return side === "device" ? "≠ the host" : "≠ the kernel";
    return side === "device" ? `${inKernel} ≠ ${there}` : `${there} ≠ ${inKernel} in the kernel`;
  }

  // Padding is written after the member that it follows, which differs by column once the twins' orders differ.
  const fieldsEndingAt = columns.map(() => new Map<number, Field>());
  for (const { cells } of rows) {
    cells.forEach(
      (cell, index) => cell?.field && fieldsEndingAt[index]?.set((cell.offset ?? 0) + cell.size, cell.field),
    );
  }
  const paddingAfter = new Map<string, (string | undefined)[]>();
  for (const { cells } of rows.filter(({ kind, name }) => kind === "padding" && name === "padding")) {
    cells.forEach((cell, index) => {
      const field = cell && fieldsEndingAt[index]?.get(cell.offset ?? 0);
      if (!cell || !field || !isOwn(cell, index)) return;
      const sizes = paddingAfter.get(field.name) ?? columns.map(() => undefined);
      paddingAfter.set(field.name, sizes.with(index, `+${cell.size} padding`));
    });
  }

  for (const row of rows) {
    const field = row.cells.filter(isOwn).find((cell) => cell?.field)?.field;
    if (!field || field.declarationPlace.fromMacro) continue;
    const after = endOf(field);
    // An inherited member is written in another struct, which has its own hints.
    if (after.source.path !== body.source.path || after.end < body.start || after.end > body.end) continue;
    if (everyOffset || row.isFirstDifference) {
      const tooltip = row.isFirstDifference ? "The twins first differ here" : "Offset in bytes";
      hints.push({ after, label: offsetLabel(row), tooltip });
    }
    const padding = paddingAfter.get(field.name)?.filter(isOwn);
    if (padding) hints.push({ after, label: phrased(padding, ownColumns), tooltip: "Unused bytes after this member" });
  }
  return hints;
}
