// Seeded Rust declarations, and their layouts as the product gives them.
import fc from "fast-check";
import { rustStructs } from "../../server/src/languages/rust/structs";
import { layoutOf } from "../../server/src/layout/measure";
import type { HostTarget } from "../../server/src/model/targets";

const prelude = `use core::{ffi::c_int, marker::PhantomData, mem::size_of};
const N: usize = (1 << 2) - 1;
mod sizes { pub const WIDE: u8 = super::N as u8 * 2; pub type Real = f64; }
#[derive(Clone, Copy)] #[repr(C)] enum Wide { A, B = 70000 }
#[derive(Clone, Copy)] #[repr(u16)] enum Given { A = 1 }
#[derive(Clone, Copy)] enum Small { A, B, C }
#[derive(Clone, Copy)] enum Signed { A = -200, B }
#[derive(Clone, Copy)] #[repr(transparent)] struct Id(u64, PhantomData<u8>);
#[derive(Clone, Copy)] #[repr(C)] struct Row<T, const L: usize> { first: u8, rest: [T; L] }
`;

const leaves =
  "u8 i8 u16 i16 u32 i32 u64 i64 u128 usize f32 f64 bool char c_int sizes::Real Wide Given Small Signed Id Row<u16,N> Row<f64,2>".split(
    " ",
  );
const lengths = ["", "", "", "", "", "0", "2", "N", "sizes::WIDE as usize", "size_of::<u32>() + 1"];
const reprs = ["C", "C", "C", "", "", "C, packed", "C, packed(2)", "C, packed(4)", "C, align(16)", "C, align(64)"];

const declaration = fc.record({
  repr: fc.constantFrom(...reprs),
  form: fc.constantFrom("struct", "struct", "struct", "tuple", "union"),
  fields: fc.array(fc.tuple(fc.nat(99), fc.constantFrom(...lengths)), { minLength: 2, maxLength: 5 }),
});

export interface Sample {
  readonly text: string;
  /** Each struct's name, and then its fields'. */
  readonly names: readonly (readonly string[])[];
}

export function randomStructs(seed: number, count: number): Sample {
  // A packed struct may hold none with `align`.
  const nestable: string[] = [];
  const structs = fc.sample(declaration, { seed, numRuns: count }).map(({ repr: chosen, form, fields }, index) => {
    const [name, repr] = [`S${index}`, chosen || (form === "union" ? "C" : "")];
    const types = fields.map(([pick, length]) => {
      const element = (pick >= 85 && nestable.at(-1 - (pick % 3))) || leaves[pick % leaves.length];
      return length ? `[${element}; ${length}]` : element;
    });
    if (repr !== "" && !repr.includes("align")) nestable.push(name);
    const labels = types.map((_, at) => (form === "tuple" ? `${at}` : `f${at}`));
    const body =
      form === "tuple" ? `(${types.join(", ")});` : ` { ${types.map((type, at) => `f${at}: ${type}`).join(", ")} }`;
    const text = `#[derive(Clone, Copy)] ${repr && `#[repr(${repr})]`} ${form === "union" ? form : "struct"} ${name}${body}`;
    return { text: repr ? text : `${text} impl OclPrm for ${name} {}`, names: [name, ...labels] };
  });
  return {
    text: `${prelude}trait OclPrm {}\n${structs.map(({ text }) => text).join("\n")}\n`,
    names: structs.map(({ names }) => names),
  };
}

/** For each struct: its size, its alignment and its offsets, or nothing if the product does not know them. */
export function ownLayouts({ text, names }: Sample, target: HostTarget): (number[] | undefined)[] {
  const source = { path: "/lib.rs", text };
  const records = rustStructs(source, {
    source: () => source,
    sourcesWithIdentifier: () => [source],
    projectFilesOf: () => [],
  });
  return names.map(([name]) => {
    const record = records.find((one) => one.name === name)!;
    const layout = layoutOf(record, target);
    if (layout.kind === "unknown" && !record.openOrder) throw new Error(`${name}: ${layout.reason}`);
    return layout.kind === "known"
      ? [layout.size, layout.align, ...layout.members.map(({ offset }) => offset)]
      : undefined;
  });
}

export const recorded = { seed: 16, count: 120, file: new URL("recorded/rustc.txt", import.meta.url) };
