// The one row-and-column view of a struct. The hover and the terminal both draw it.
import { addTo } from "../base/collections";
import type { Padding, MemberLayout, RecordLayout } from "../model/layout";
import { placeKey } from "../base/source";
import { isUnknown } from "../base/unknown";
import { type Field, sideOf } from "../model/types";
import type { StructView } from "../model/view";
import { type Column, columnsOf, knownLayout } from "./columns";
import { counterparts } from "./matching";
import { type Note, notesOn } from "./notes";
import { counted, titleOf } from "./words";

export interface Cell {
  /** Absent in the total row, which has `align`. */
  readonly offset?: number;
  readonly size: number;
  readonly align?: number;
  readonly bits?: MemberLayout["bits"];
  readonly field?: Field;
  /** This host first parts from the kernel here. */
  readonly isFirstDifference: boolean;
}

export interface Row {
  readonly kind: "member" | "padding" | "total" | "omitted";
  /** A member's name (both names, if the twins use two), or words such as "padding". */
  readonly name: string;
  /** As the struct that was asked about spells it. Empty unless it is a member. */
  readonly type: string;
  /** One for each column; undefined where that column has no such bytes, or its layout is unknown. */
  readonly cells: readonly (Cell | undefined)[];
  readonly isFirstDifference: boolean;
}

export interface LayoutTable {
  readonly title: string;
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  readonly notes: readonly Note[];
}

/** One member of each column. */
type Line = (MemberLayout | undefined)[];

/** The first known column sets the order. Another's extra members follow the member that precedes them there. */
function linesOf(layouts: readonly (RecordLayout | undefined)[]): Line[] {
  const reference = layouts.find((layout) => layout !== undefined);
  if (!reference) return [];
  const lineOf = new Map(reference.members.map((member): [MemberLayout, Line] => [member, []]));
  const extrasAfter = new Map<MemberLayout | undefined, Map<string, Line>>();
  layouts.forEach((layout, column) => {
    if (!layout) return;
    const matches = counterparts(reference, layout);
    let previous: MemberLayout | undefined;
    for (const member of layout.members) {
      const match = matches.get(member);
      previous = match ?? previous;
      let line = match && lineOf.get(match);
      if (!line) {
        const extras = extrasAfter.get(previous) ?? new Map<string, Line>();
        line = extras.get(member.field.name) ?? [];
        extrasAfter.set(previous, extras.set(member.field.name, line));
      }
      line[column] = member;
    }
  });
  const extras = (member?: MemberLayout): Line[] => [...(extrasAfter.get(member)?.values() ?? [])];
  return [...extras(), ...[...lineOf].flatMap(([member, line]) => [line, ...extras(member)])];
}

/** Each gap, under the first member at or past its end; a gap that no member follows is under undefined. */
function gapsByNextMember(layout: RecordLayout): Map<MemberLayout | undefined, Padding[]> {
  const members = layout.members.toSorted((a, b) => a.offset - b.offset);
  const gaps = new Map<MemberLayout | undefined, Padding[]>();
  let next = 0;
  for (const gap of layout.gaps.toSorted((a, b) => a.offset - b.offset)) {
    while ((members[next]?.offset ?? Infinity) < gap.offset + gap.size) next++;
    addTo(gaps, members[next], gap);
  }
  return gaps;
}

export function gapName(gap: Padding): string {
  return gap.why === "vtable" ? "vtable pointer" : "padding";
}

function gapRows(gapsOfColumns: readonly (readonly Padding[])[]): Row[] {
  const count = Math.max(0, ...gapsOfColumns.map((gaps) => gaps.length));
  return Array.from({ length: count }, (_, index) => gapsOfColumns.map((gaps) => gaps[index])).flatMap((gaps) =>
    [...new Set(gaps.flatMap((gap) => (gap ? [gapName(gap)] : [])))].map((name): Row => ({
      kind: "padding",
      name,
      type: "",
      cells: gaps.map((gap) =>
        gap && gapName(gap) === name ? { offset: gap.offset, size: gap.size, isFirstDifference: false } : undefined,
      ),
      isFirstDifference: false,
    })),
  );
}

function memberRow(line: Line, columns: readonly Column[], view: StructView): Row {
  const members = line.filter((member) => member !== undefined);
  const own = line.find((member, index) => member && columns[index]?.side === sideOf(view.record.language));
  const differsIn = columns.map(({ difference }) =>
    members.some(({ field }) => field === (difference?.member ?? difference?.hostMember)?.field),
  );
  return {
    kind: "member",
    name: [...new Set(members.map(({ field }) => field.name))].join(" / "),
    type: (own ?? members[0])?.field.spelling ?? "",
    cells: differsIn.map((isFirstDifference, index) => {
      const member = line[index];
      return (
        member && {
          offset: member.offset,
          size: member.size,
          bits: member.bits,
          field: member.field,
          isFirstDifference,
        }
      );
    }),
    isFirstDifference: differsIn.includes(true),
  };
}

function totalRow(columns: readonly Column[]): Row {
  const cells = columns.map(({ layout, difference }) => {
    if (isUnknown(layout)) return undefined;
    const isFirstDifference = difference !== undefined && !difference.member && !difference.hostMember;
    return { size: layout.size, align: layout.align, isFirstDifference };
  });
  const isFirstDifference = cells.some((cell) => cell?.isFirstDifference);
  return { kind: "total", name: "total", type: "", cells, isFirstDifference };
}

export function layoutTable(view: StructView): LayoutTable {
  const columns = columnsOf(view);
  const layouts = columns.map(knownLayout);
  const gaps = layouts.map((layout) => layout && gapsByNextMember(layout));
  const rows = linesOf(layouts).flatMap((line) => [
    ...gapRows(gaps.map((ofColumn, index) => (line[index] && ofColumn?.get(line[index])) ?? [])),
    memberRow(line, columns, view),
  ]);
  rows.push(...gapRows(gaps.map((ofColumn) => ofColumn?.get(undefined) ?? [])), totalRow(columns));
  return { title: titleOf(view.record), columns, rows, notes: notesOn(view) };
}

export function holdsField(row: Row, field: Field | undefined): boolean {
  const key = field && placeKey(field.place);
  return row.cells.some((cell) => cell?.field && cell.field.name === field?.name && placeKey(cell.field.place) === key);
}

/** A table of more than `limit` rows keeps its ends and the surroundings of first differences and of `field`. */
export function abridged(table: LayoutTable, limit: number, field?: Field): LayoutTable {
  const { rows } = table;
  if (rows.length <= limit) return table;
  const anchors = rows.flatMap((row, index) => (row.isFirstDifference || holdsField(row, field) ? [index] : []));
  const reach = Math.floor(limit / (2 * anchors.length + 2));
  const centres = [0, rows.length - 1, ...anchors];
  const kept: Row[] = [];
  let omitted = 0;
  rows.forEach((row, index) => {
    if (centres.every((centre) => Math.abs(centre - index) > reach)) {
      if (row.kind === "member") omitted++;
      return;
    }
    if (omitted > 0) {
      const name = `… ${counted(omitted, "more member")}`;
      kept.push({ kind: "omitted", name, type: "", cells: row.cells.map(() => undefined), isFirstDifference: false });
    }
    omitted = 0;
    kept.push(row);
  });
  return { ...table, rows: kept };
}
