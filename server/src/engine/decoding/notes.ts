// What a dump's length says about who wrote it.
import { bytes, listInWords } from "../../base/words";
import type { DumpColumn, DumpNote } from "../../model/dump";

type Stride = Pick<DumpColumn, "side" | "targets" | "stride">;

export function readersOf(columns: readonly Pick<DumpColumn, "side" | "targets">[]): string {
  return listInWords(
    columns.flatMap(({ side, targets }): readonly string[] => (side === "device" ? ["the kernel"] : targets)),
  );
}

function division(length: number, columns: readonly Stride[], stride: number): string {
  const [whole, spare] = [Math.floor(length / stride), length % stride];
  const readers = readersOf(columns.filter((column) => column.stride === stride));
  const elements = `${whole} ${whole === 1 ? "element" : "elements"} of ${bytes(stride)} for ${readers}`;
  return spare === 0 ? `exactly ${elements}` : `${elements}, with ${bytes(spare)} left over`;
}

/** `length` is what follows the offset. There is nothing to say if every side finds the same whole number of elements. */
export function lengthNotes(length: number, columns: readonly Stride[]): DumpNote[] {
  const strides = [...new Set(columns.map(({ stride }) => stride))];
  const fitting = strides.filter((stride) => length % stride === 0);
  const others = strides.filter((stride) => length % stride !== 0);
  if (strides.length === 1 && others.length === 0) return [];
  const divisions = (some: readonly number[]): string =>
    some.map((stride) => division(length, columns, stride)).join("; ");
  const writers = readersOf(columns.filter(({ stride }) => fitting.includes(stride)));
  const subject = `A length of ${bytes(length)}`;
  if (others.length === 0) return [{ kind: "length", text: `${subject} fits every stride: ${divisions(strides)}.` }];
  const text =
    fitting.length === 0
      ? `${subject} fits no stride: ${divisions(others)}. The dump may be cut short, or start with a header.`
      : `${subject} is ${divisions(fitting)}, but ${divisions(others)}. It was probably written with the stride of ${writers}.`;
  return [{ kind: "length", text }];
}
