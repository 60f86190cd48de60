// Writes C#: a twin of a kernel's struct, and checks of a struct's size and offsets. Nothing written needs `unsafe`, but
// for an array, which is a fixed buffer.
import { type SourceFile } from "../../../base/source";
import { elementName, type Shape } from "../../../layout/number-shape";
import { flattened, inDefinitionOrder, isOutline, type Member, type Outline } from "../../../layout/outline";
import { innermostElement, type Type } from "../../../model/types";
import type { Expectation } from "../../struct-editing";
import type { CSharpField } from "../file";
import { primitiveFor } from "./calls";

const interop = "System.Runtime.InteropServices";

/** What the names of the interop classes need in front of them in that file. */
export function interopPrefix({ text }: SourceFile): string {
  return /^[^\S\r\n]*using\s+System\.Runtime\.InteropServices\s*;/m.test(text) ? "" : `${interop}.`;
}

/** Those that C allows as names. */
const keywords: ReadonlySet<string> = new Set(
  (
    "abstract as base byte catch checked class decimal delegate event explicit false finally fixed foreach implicit in " +
    "interface internal is lock namespace new null object operator out override params protected public readonly ref " +
    "sbyte sealed stackalloc string this throw true try typeof unchecked unsafe using virtual"
  ).split(" "),
);

function escaped(name: string): string {
  return keywords.has(name) ? `@${name}` : name;
}

function primitiveOf(shape: Shape): string {
  return primitiveFor(elementName(shape) ?? "") ?? "ushort";
}

/** The members of a struct without a name, and the elements of an array of structs, become fields of their own. */
function fieldsOf(member: Member, start: number, prefix: string): string[] {
  const { holds, lengths, size } = member;
  const [name, offset] = [prefix + member.name, start + member.offset];
  const field = (declaration: string, at: number = offset): string => `[FieldOffset(${at})] public ${declaration};`;
  const count = lengths.reduce((product, length) => product * length, 1);
  if (isOutline(holds)) {
    return Array.from({ length: count }, (_, index) => {
      const [own, at] = [lengths.length > 0 ? `${name}_${index}` : name, offset + (index * size) / count];
      if (holds.name !== "") return [field(`${escaped(holds.name)} ${escaped(own)}`, at)];
      return holds.members.flatMap((inner) => fieldsOf(inner, at, member.name === "" ? prefix : `${own}_`));
    }).flat();
  }
  if (lengths.length === 0 && holds.lanes === 1) return [field(`${primitiveOf(holds)} ${escaped(name)}`)];
  if (lengths.length === 0 && holds.lanes <= 4 && primitiveOf(holds) === "float")
    return [field(`System.Numerics.Vector${holds.lanes} ${escaped(name)}`)];
  const length = flattened(member, holds).lengths.reduce((product, one) => product * one, 1);
  return [field(`unsafe fixed ${primitiveOf(holds)} ${escaped(name)}[${length}]`)];
}

/** Offsets and sizes are spelled out, as C# aligns no vector. */
export function writeStructs(root: Outline): string[] {
  const structs = [...inDefinitionOrder(root)].filter(({ name }) => name !== "");
  return [
    `using ${interop};`,
    ...structs.flatMap(({ name, size, members }) => [
      "",
      `[StructLayout(LayoutKind.Explicit, Size = ${size})]`,
      `public struct ${escaped(name)}`,
      "{",
      ...members.flatMap((member) => fieldsOf(member, 0, "")).map((line) => `    ${line}`),
      "}",
    ]),
  ];
}

/** Whether the marshaller, which alone tells offsets, lays it out as the runtime does. */
function isBlittable(type: Type): boolean {
  const inner = type.kind === "array" ? type.element : type;
  if (inner.kind === "alias") return inner.name !== "bool" && inner.name !== "char";
  const bare = innermostElement(inner);
  return bare.kind !== "record" || bare.fields.every((field) => isBlittable(field.type));
}

/** C# has no assertions at compile time, so these run when the assembly is loaded. Older runtimes must call them. */
export function assertionsOf({ record, size, members }: Expectation): string[] | undefined {
  const { name, place } = record;
  if (place.source.text.includes(`class ${name}Layout`)) return undefined;
  const [marshal, type] = [`${interopPrefix(place.source)}Marshal`, escaped(name)];
  const check = (actual: string, expected: number, message: string): string =>
    `        if (${actual} != ${expected}) throw new System.InvalidOperationException("${message}");`;
  const offsets = (isBlittable(record) ? members : []).map(({ field, offset }) => {
    const stored = (field as CSharpField).form === "field" ? field.name : `<${field.name}>k__BackingField`;
    return check(`(int)${marshal}.OffsetOf<${type}>("${stored}")`, offset, `${field.name} must be at byte ${offset}`);
  });
  const sizeOf = `${isBlittable(record) ? marshal : "System.Runtime.CompilerServices.Unsafe"}.SizeOf<${type}>()`;
  return [
    `internal static class ${name}Layout`,
    "{",
    "#if NET5_0_OR_GREATER",
    "    [System.Runtime.CompilerServices.ModuleInitializer]",
    "#endif",
    "    internal static void Check()",
    "    {",
    check(sizeOf, size, `${name} must be ${size} bytes`),
    ...offsets,
    "    }",
    "}",
  ];
}
