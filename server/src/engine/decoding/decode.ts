// Reads a dump as an array of a struct, once with the kernel's layout and once with each host's. Only the bytes of the
// elements that are asked for are read.
import { limitReason, type Limit } from "../../base/budget";
import { groupBy } from "../../base/collections";
import { dumpLimits } from "../../base/limits/dumps";
import { isUnknown, unknown, type Unknown } from "../../base/unknown";
import { bytes } from "../../base/words";
import type { ByteSource, DecodedDump, DecodeOptions, DumpColumn, DumpElement } from "../../model/dump";
import type { DumpForm, DumpNote } from "../../model/dump";
import type { StructView } from "../../model/view";
import { alignRows } from "./counterparts";
import { HexDump, hexFormOf } from "./hex-dump";
import { DumpError } from "./hex-lines";
import { lengthNotes, readersOf } from "./notes";
import { openStruct, type OpenedStruct, type Scalar } from "./scalars";
import { comparedAs, valueAt } from "./values";

interface Dump extends Pick<ByteSource, "read"> {
  readonly form: DumpForm;
  readonly length: number | undefined;
}

interface Reader extends Omit<DumpColumn, "paths"> {
  readonly struct: OpenedStruct;
  /** Its scalar in each row. */
  readonly cells: readonly (Scalar | undefined)[];
}

function readersIn({ layouts, pair }: StructView): Reader[] {
  const known = layouts.flatMap(({ side, target, layout }) =>
    isUnknown(layout) || layout.size === 0
      ? []
      : { side, target, stride: layout.size, struct: openStruct(layout, pair?.readPadding) },
  );
  const alike = groupBy(known, ({ side, stride, struct }) => [JSON.stringify([side, stride, struct.scalars])]);
  const distinct = [...alike.values()].flatMap((group) =>
    group
      .slice(0, 1)
      .map(({ side, stride, struct }) => ({ side, stride, struct, targets: group.map((one) => one.target) })),
  );
  const cells = alignRows(distinct.map(({ struct }) => struct));
  return distinct.map((reader, index) => ({ ...reader, cells: cells[index] ?? [] }));
}

/** Equal for structs that read every dump alike, such as the copies of one. */
export function readingKey(view: StructView): string {
  return JSON.stringify(readersIn(view).map(({ targets, stride, struct }) => [targets, stride, struct.scalars]));
}

function structNotes({ layouts, pair }: StructView, readers: readonly Reader[]): DumpNote[] {
  const unknowns = groupBy(layouts, ({ layout }) => (isUnknown(layout) ? [layout.reason] : []));
  const notes = [...unknowns].map(([reason, group]): DumpNote => {
    const who = readersOf(group.map(({ side, target }) => ({ side, targets: [target] })));
    return { kind: "unknown", text: `It is not decoded for ${who}: ${reason}.` };
  });
  if (!pair) notes.push({ kind: "unknown", text: "The struct has no twin, so only its own side is shown." });
  if (readers.some(({ struct }) => struct.isCut)) {
    notes.push({ kind: "limit", text: `The last members are left out: ${limitReason(dumpLimits.valuesInElement)}.` });
  }
  return notes;
}

/** The most elements that one call decodes, and the limit that says so. */
function capacity(readers: readonly Reader[], hasCount: boolean): [number, Limit] {
  const limit = hasCount ? dumpLimits.values : dumpLimits.valuesByDefault;
  const byValues = limit.most / readers.reduce((sum, { cells }) => sum + Math.max(1, cells.length), 0);
  const byBytes = dumpLimits.bytes.most / Math.max(...readers.map(({ stride }) => stride));
  return [Math.max(1, Math.floor(Math.min(byValues, byBytes))), byValues < byBytes ? limit : dumpLimits.bytes];
}

function elementsIn(
  dump: Dump,
  readers: readonly Reader[],
  offset: number,
  first: number,
  count: number,
): DumpElement[] {
  const windows = readers.map((reader) => {
    const { stride, struct } = reader;
    const used = struct.scalars.reduce((end, scalar) => Math.max(end, scalar.offset + scalar.size), 0);
    const start = offset + first * stride;
    const read = dump.read(start, (count - 1) * stride + (stride > dumpLimits.bytes.most ? used : stride));
    const end = dump.length ?? start + read.length;
    return { ...reader, start, end, view: new DataView(read.buffer, read.byteOffset, read.length) };
  });
  const kernel = windows.find(({ side }) => side === "device");
  const comparisons = windows.map(({ side, cells }) =>
    cells.flatMap((cell, row) => {
      const other = side === "host" ? kernel?.cells[row] : undefined;
      return cell && other && !cell.isPadding && !other.isPadding ? { row, scalars: comparedAs(other, cell) } : [];
    }),
  );

  const elements: DumpElement[] = [];
  for (let nth = 0; nth < count && windows.some(({ stride, view }) => nth * stride < view.byteLength); nth++) {
    const readings = windows.map(({ stride, cells, start, end, view }, column) => {
      const at = nth * stride;
      const differs = ([onDevice, onHost]: readonly [Scalar, Scalar]): boolean =>
        kernel !== undefined && valueAt(kernel.view, nth * kernel.stride, onDevice) !== valueAt(view, at, onHost);
      return {
        offset: start + at,
        isWhole: start + at + stride <= end,
        values: cells.map((cell) => (cell ? valueAt(view, at, cell) : null)),
        differing: (comparisons[column] ?? []).filter(({ scalars }) => differs(scalars)).map(({ row }) => row),
      };
    });
    elements.push({ index: first + nth, readings });
  }
  return elements;
}

function open(file: ByteSource, isHex: boolean, notes: DumpNote[]): Dump {
  const form = isHex ? undefined : hexFormOf(file);
  if (isHex || (form !== undefined && form !== "hex")) return new HexDump(file);
  if (form) notes.push({ kind: "form", text: "The dump is plain text, but was read as binary." });
  return { form: "binary", length: file.length, read: (offset, length) => file.read(offset, length) };
}

function decode(view: StructView, file: ByteSource, options: DecodeOptions): DecodedDump {
  const { isHex = false, offset = 0, first = 0 } = options;
  const readers = readersIn(view);
  if (readers.length === 0) {
    const reason = view.layouts.map(({ layout }) => layout).find(isUnknown)?.reason ?? "it has no bytes";
    throw new DumpError(`it cannot be read as \`${view.record.name}\`: ${reason}`);
  }
  const notes = structNotes(view, readers);
  const dump = open(file, isHex, notes);
  const { form, length } = dump;
  if (length === 0) throw new DumpError("it is empty");
  const [most, limit] = capacity(readers, options.count !== undefined);
  const count = Math.min(options.count ?? most, most);
  const elements = elementsIn(dump, readers, offset, first, count);
  if (elements.length === 0) {
    const start = first === 0 ? `offset ${offset}` : `element ${first}`;
    throw new DumpError(`it ends before ${start}${length === undefined ? "" : `, after ${bytes(length)}`}`);
  }

  const afterLast = offset + (first + count) * Math.min(...readers.map(({ stride }) => stride));
  const goesOn = length === undefined ? dump.read(afterLast, 1).length > 0 : afterLast < length;
  if (length !== undefined) notes.push(...lengthNotes(length - offset, readers));
  else notes.push({ kind: "limit", text: `The length is not known: ${limitReason(dumpLimits.hexText)}.` });
  if (goesOn && count !== options.count)
    notes.push({ kind: "limit", text: `Decoding stopped: ${limitReason(limit)}.` });
  return {
    kind: "decoded",
    struct: view.record.name,
    form,
    length,
    columns: readers.map(({ side, targets, stride, cells }) => {
      return { side, targets, stride, paths: cells.map((cell) => cell?.path ?? null) };
    }),
    rows: (readers[0]?.cells ?? []).map((_, row) => {
      const { path = "", type = "" } = readers.find(({ cells }) => cells[row])?.cells[row] ?? {};
      return { path, type };
    }),
    elements,
    next: goesOn ? first + count : undefined,
    notes,
  };
}

/** An Unknown says what is wrong with the dump, or why the struct has no layout. */
export function decodeDump(view: StructView, file: ByteSource, options: DecodeOptions = {}): DecodedDump | Unknown {
  try {
    return decode(view, file, options);
  } catch (error) {
    if (error instanceof DumpError) return unknown(error.message);
    throw error;
  }
}
