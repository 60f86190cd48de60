// Writes an outline as Rust structs, and assertions on a struct's layout. Vectors become arrays, and all padding is a field.
import { flattened, inDefinitionOrder, isOutline, type Member, type Outline } from "../../../layout/outline";
import type { Expectation } from "../../struct-editing";
import { primitiveOf } from "./calls";

const keywords =
  /^(?:as|async|await|box|dyn|final|fn|gen|impl|in|let|loop|macro|match|mod|move|mut|override|priv|pub|ref|trait|try|type|unsafe|use|where|yield)$/;
/** The longest array that has a `Default`. */
const longestPadding = 32;

export interface Padding {
  readonly name: string;
  readonly length: number;
}

/** It adds their names to those that are taken. */
export function paddingOf(bytes: number, taken: Set<string>): Padding[] {
  if (bytes <= 0) return [];
  let number = 0;
  while (taken.has(`_pad${number}`)) number++;
  taken.add(`_pad${number}`);
  const length = Math.min(bytes, longestPadding);
  return [{ name: `_pad${number}`, length }, ...paddingOf(bytes - length, taken)];
}

function largestLane(held: Member["holds"]): number {
  return isOutline(held) ? Math.max(...held.members.map(({ holds }) => largestLane(holds))) : held.size;
}

export function writeRust(root: Outline): string[] {
  const outlines = [...inDefinitionOrder(root)];
  const nameOf = (outline: Outline): string => outline.name || `${root.name}Part${outlines.indexOf(outline)}`;
  const typeOf = (member: Member): string => {
    const { holds } = member;
    const [element, lengths] = isOutline(holds)
      ? [nameOf(holds), member.lengths]
      : [primitiveOf(holds).replace("f16", "u16"), flattened(member, holds).lengths];
    return lengths.reduceRight((inner, length) => `[${inner}; ${length}]`, element);
  };
  const definitions = outlines.map((outline) => {
    const { kind, members, size } = outline;
    const taken = new Set(members.map(({ name }) => name));
    const pad = (bytes: number): string[] =>
      paddingOf(bytes, taken).map(({ name, length }) => `${name}: [u8; ${length}]`);
    let end = 0;
    const fields = members.flatMap((member, index) => {
      const before = pad(member.offset - end);
      end = Math.max(end, member.offset + member.size);
      const name = /^(?:self|super|crate|Self)$/.test(member.name)
        ? `${member.name}_`
        : member.name.replace(keywords, "r#$&");
      return [...before, `${name || `part${index}`}: ${typeOf(member)}`];
    });
    const tail = kind === "struct" ? pad(size - end) : size > end ? [`_bytes: [u8; ${size}]`] : [];
    const isPacked =
      size % largestLane(outline) !== 0 || members.some(({ offset, holds }) => offset % largestLane(holds) !== 0);
    const body = [...fields, ...tail].map((field) => `    pub ${field},`);
    return [
      `#[repr(C${isPacked ? ", packed" : ""})]`,
      "#[derive(Clone, Copy)]",
      `pub ${kind} ${nameOf(outline)} {`,
      ...body,
      "}",
    ];
  });
  return definitions.flatMap((lines, index) => (index === 0 ? lines : ["", ...lines]));
}

export function assertionsOf({ record, size, members }: Expectation): string[] | undefined {
  const { name, place, keywordPlace, bodyPlace } = record;
  const isGeneric = place.source.text.slice(place.end, bodyPlace.start).includes("<");
  const sizeTest = `std::mem::size_of::<${name}>() ==`;
  if (isGeneric || keywordPlace.fromMacro || place.source.text.includes(sizeTest)) return undefined;
  return [
    `const _: () = assert!(${sizeTest} ${size}, "${name} must be ${size} bytes");`,
    ...members.map(
      ({ field, offset }) =>
        `const _: () = assert!(std::mem::offset_of!(${name}, ${field.name.replace(keywords, "r#$&")}) == ${offset}, "${field.name} must be at byte ${offset}");`,
    ),
  ];
}
