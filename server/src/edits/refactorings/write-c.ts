// Writes an outline as a C, C++ or OpenCL C struct with exactly its offsets and size.
import { type Shape } from "../../layout/number-shape";
import { deviceSpelling, hostSpelling } from "../plan/shapes";
import { alignUp } from "../../layout/scalars";
import { laneCounts } from "../../model/vectors";
import { flattened, inDefinitionOrder, isOutline, type Member, type Outline } from "../../layout/outline";

type CLike = "c" | "c++" | "opencl";

const indent = "    ";

export function writeC(root: Outline, language: CLike): string[] {
  const outlines = [...inDefinitionOrder(root)];
  // Compilers disagree on packing and alignment together, so a packed struct gets padding alone, at every depth.
  const isPacked = outlines.some((outline) => !fitsUnpacked(outline, language));
  const writer = new StructWriter(root, language, isPacked);
  const definitions = outlines
    .filter(({ name }) => name !== "")
    .flatMap((outline) => ["", ...writer.definition(outline)]);
  if (language === "opencl") return definitions.slice(1);
  const structs = isPacked ? ["", "#pragma pack(push, 1)", ...definitions.slice(1), "#pragma pack(pop)"] : definitions;
  return ["#pragma once", "#include <CL/cl_platform.h>", ...structs];
}

function storedSize({ size, lanes }: Shape): number {
  return size * (lanes === 3 ? 4 : lanes);
}

/** A host's vector that is less aligned becomes a plain array on the device, so only its lanes count there. */
function fitsUnpacked({ members }: Outline, language: CLike): boolean {
  return members.every(({ holds, align }) => {
    if (isOutline(holds)) return align >= holds.align;
    return align >= (language === "opencl" ? holds.size : storedSize(holds));
  });
}

class StructWriter {
  private paddings: number = 0;

  constructor(
    private readonly root: Outline,
    private readonly language: CLike,
    private readonly isPacked: boolean,
  ) {}

  definition(outline: Outline): string[] {
    if (this.language === "c++") return [`${outline.kind} ${outline.name} {`, ...this.body(outline), "};"];
    return [`typedef ${this.opening(outline)}`, ...this.body(outline), `} ${outline.name};`];
  }

  private opening({ kind }: Outline): string {
    return this.isPacked && this.language === "opencl" ? `${kind} __attribute__((packed)) {` : `${kind} {`;
  }

  private body(outline: Outline): string[] {
    const lines: string[] = [];
    const pad = (size: number): void => void lines.push(`char padding${this.paddings++}[${size}];`);
    let end = 0;
    for (const member of outline.members) {
      // A struct's own alignment is written on its first member.
      const isRaised = member === outline.members[0] && outline.members.every((each) => each.align < outline.align);
      const align = this.isPacked ? 1 : (isRaised ? outline : member).align;
      if (outline.kind === "struct" && alignUp(end, align) < member.offset) pad(member.offset - end);
      lines.push(...this.declaration(member, align, outline));
      end = Math.max(end, member.offset + member.size);
    }
    const align = this.isPacked ? 1 : outline.align;
    if (alignUp(end, align) < outline.size) pad(outline.kind === "union" ? outline.size : outline.size - end);
    return lines.map((line) => indent + line);
  }

  private declaration(member: Member, align: number, owner: Outline): string[] {
    const { holds, name } = member;
    const declarator = (lengths: readonly number[]): string => name + lengths.map((length) => `[${length}]`).join("");
    if (isOutline(holds) && holds.name === "") {
      return [this.opening(holds), ...this.body(holds), name === "" ? "};" : `} ${declarator(member.lengths)};`];
    }
    if (isOutline(holds)) return [`${this.alignment(align, holds.align)}${holds.name} ${declarator(member.lengths)};`];
    const shape = this.keepsVector(member, holds, owner) ? holds : flattened(member, holds);
    const spelling = this.language === "opencl" ? deviceSpelling(shape) : hostSpelling(shape, "cl");
    // MSVC aligns a `cl_float4` as a float, and 32-bit x86 aligns no scalar beyond 4 bytes.
    const certain = this.language === "opencl" ? storedSize(shape) : Math.min(shape.size, 4);
    return [`${this.alignment(align, certain)}${spelling?.name} ${declarator(spelling?.lengths ?? [])};`];
  }

  private keepsVector(member: Member, shape: Shape, owner: Outline): boolean {
    const size = storedSize(shape);
    if (this.isPacked || (shape.lanes > 1 && !laneCounts.includes(shape.lanes))) return false;
    if (member.size !== member.lengths.reduce((total, length) => total * length, size)) return false;
    return member.align >= size || (owner === this.root && member.offset % size === 0 && owner.size % size === 0);
  }

  private alignment(wanted: number, certain: number): string {
    if (wanted <= certain) return "";
    if (this.language === "opencl") return `__attribute__((aligned(${wanted}))) `;
    return `${this.language === "c" ? "_Alignas" : "alignas"}(${wanted}) `;
  }
}
