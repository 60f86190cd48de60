// A dump of a buffer, and what each side reads in it. `DecodedDump` is plain data that can be sent to an editor.
import type { Side } from "../base/source";
import type { Target } from "./targets";

/** A file of which any range can be read without the rest. */
export interface ByteSource {
  readonly length: number;
  /** Fewer bytes come back only at the end. */
  read(offset: number, length: number): Uint8Array;
}

export interface DecodeOptions {
  /** The file is hex text. Output of xxd, hexdump and gdb is recognised without this. */
  readonly isHex?: boolean;
  /** The bytes before element 0, on every target. */
  readonly offset?: number;
  /** The index of the first element to decode. */
  readonly first?: number;
  readonly count?: number;
}

/**
 * A number where JSON can hold it exactly. Otherwise a string: `NaN`, `Infinity`, `-Infinity`, the digits of a large
 * integer, or `0x...` for a pointer and for bytes that are no number.
 */
export type DumpValue = number | string;

/** The kernel, or the hosts that read every byte alike. */
export interface DumpColumn {
  readonly side: Side;
  readonly targets: readonly Target[];
  readonly stride: number;
  /** For each row, this side's own path, such as `history[2].id`. Null if it has no such member. */
  readonly paths: readonly (string | null)[];
}

/** One scalar of the struct, named as the first column that has it does. */
export interface DumpRow {
  readonly path: string;
  readonly type: string;
}

/** One element as one column reads it. */
export interface DumpReading {
  /** Where the element starts in the dump. */
  readonly offset: number;
  /** False if the dump ends before the element does. */
  readonly isWhole: boolean;
  /** For each row. Null if the column has no such member, or if it lies past the end of the dump. */
  readonly values: readonly (DumpValue | null)[];
  /** The rows in which a host reads another value than the kernel. */
  readonly differing: readonly number[];
}

export interface DumpElement {
  readonly index: number;
  /** One for each column. */
  readonly readings: readonly DumpReading[];
}

export interface DumpNote {
  readonly kind: "length" | "unknown" | "limit" | "form";
  /** Sentences, with the user's names in backticks. */
  readonly text: string;
}

export type DumpForm = "binary" | "xxd" | "hexdump" | "gdb" | "hex";

export interface DecodedDump {
  readonly kind: "decoded";
  readonly struct: string;
  readonly form: DumpForm;
  /** In bytes, after hex is undone. Absent for hex without addresses that is too long to read whole. */
  readonly length?: number;
  /** The kernel comes first, if its layout is known. */
  readonly columns: readonly DumpColumn[];
  readonly rows: readonly DumpRow[];
  readonly elements: readonly DumpElement[];
  /** The `first` that goes on where this stops. Absent at the end of the dump. */
  readonly next?: number;
  readonly notes: readonly DumpNote[];
}
