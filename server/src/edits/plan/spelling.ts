// How an alignment or a type is written so that every compiler that reads the file accepts it.
import type { Unit } from "../../languages/c/unit";
import { sizeOn } from "../../layout/measure";
import { lineEndOf, lineStartAt, opensLine } from "../../base/edits";
import type { Place, Side, SourceFile } from "../../base/source";
import { type Field, innermostElement, type RecordType, sideOf } from "../../model/types";
import type { FixContext } from "../fix";
import type { Rewriter } from "../editing/rewrite";
import { codeAt, prologueEnd, withComments } from "../editing/source-text";
import { writtenIn } from "../editing/written";
import type { MemberChange, Plan, Retype } from "./plan";

/** Offline compilers leave `__OPENCL_VERSION__` undefined, and OpenCL 1.0 and 1.1 have nothing else. */
export const onDevice: string = "defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)";
export const onHost: string = "!defined(__OPENCL_VERSION__) && !defined(__OPENCL_C_VERSION__)";

const alignmentMacro = "OPENCL_ALIGNAS";
export const writtenAlignment: RegExp = /\b(?:alignas|_Alignas|OPENCL_ALIGNAS)\s*\(\s*\d+\s*\)\s*/g;

/** The spellings of the integers that C and OpenCL C both have, at one size everywhere. */
const commonNames: Readonly<Record<string, string>> = {
  char: "signed char",
  uchar: "unsigned char",
  short: "short",
  ushort: "unsigned short",
  int: "int",
  uint: "unsigned int",
  float: "float",
  double: "double",
};

/** `either` is for a `.h` that both languages include, or that nothing does. */
export type HostDialect = "c" | "c++" | "either";

export function hostDialectOf(source: SourceFile, context: FixContext): HostDialect {
  const units = [...context.unitsReading(source, "host")].map(({ root, language }) => ({ root, language }));
  const languages = new Set(units.filter(({ root }) => !/\.h$/i.test(root.path)).map((unit) => unit.language));
  if (languages.size === 1) return languages.has("c") ? "c" : "c++";
  const has = (word: string): boolean => writtenIn(source).indicesOf(word).length > 0;
  const isPlainlyCpp =
    ["namespace", "template", "public", "private"].some(has) ||
    writtenIn(source).tokens.some(({ text }) => text === "::");
  return isPlainlyCpp && !languages.has("c") && !has("__cplusplus") ? "c++" : "either";
}

export function firstUnitReading(source: SourceFile, side: Side, context: FixContext): Unit | undefined {
  for (const unit of context.unitsReading(source, side)) return unit;
  return undefined;
}

function addToPrologue(before: Place, lines: readonly string[], rewriter: Rewriter): void {
  const { source } = before;
  rewriter.insert(source, prologueEnd(source, before.start), lines.map((line) => line + lineEndOf(source)).join(""));
}

export function includes(source: SourceFile, header: string): boolean {
  const name = header.slice(header.lastIndexOf("/") + 1);
  return writtenIn(source)
    .includedNames()
    .some((each) => each === name || each === `c${name.replace(/\.h$/, "")}`);
}

/** Includes a host header, out of the kernel's sight if the kernel reads the file too. */
export function includeOnHost(before: Place, header: string, context: FixContext, rewriter: Rewriter): void {
  if (includes(before.source, header)) return;
  const line = `#include <${header}>`;
  const isShared = firstUnitReading(before.source, "device", context) !== undefined;
  addToPrologue(before, isShared ? [`#if ${onHost}`, line, "#endif"] : [line], rewriter);
}

/** What goes before a host member to align it, after seeing to whatever that spelling needs. */
function alignmentKeyword(before: Place, dialect: HostDialect, rewriter: Rewriter): string {
  if (dialect === "c") return "_Alignas";
  if (dialect === "either" && !includes(before.source, "stdalign.h")) {
    addToPrologue(before, ["#ifndef __cplusplus", "#include <stdalign.h>", "#endif"], rewriter);
  }
  return "alignas";
}

export class Speller {
  private keyword: string | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly record: RecordType,
  ) {}

  alignment(bytes: number): string {
    return `${(this.keyword ??= this.chooseKeyword())}(${bytes}) `;
  }

  /** The member's new type name, or undefined if the written one stays. */
  typeName(field: Field, change: MemberChange, isShared: boolean): string | undefined {
    const { device, host } = change;
    if (!isShared) return this.declared(change[sideOf(this.record.language)]);
    if (device?.name === undefined && host?.name === undefined) return undefined;
    const written = codeAt(field.typePlace);
    const [deviceName, hostName] = [device?.name ?? written, host?.name ?? written];
    if (deviceName === hostName) return deviceName;
    const common = device && host ? commonNames[deviceName] : undefined;
    if (common) return common;
    const candidates = [written.replace(/3(?=\D*$)/, "4"), deviceName, hostName];
    const known =
      device && host && candidates.find((name) => this.means(name, device, "device") && this.means(name, host, "host"));
    return known ?? this.sharedTypedef(deviceName, this.declared(host) ?? written);
  }

  private declared(retype: Retype | undefined): string | undefined {
    const { context, rewriter } = this.plan;
    if (retype?.header) includeOnHost(this.record.declarationPlace, retype.header, context, rewriter);
    return retype?.name;
  }

  private chooseKeyword(): string {
    const { context, rewriter } = this.plan;
    const place = this.record.bodyPlace;
    if (!this.plan.otherSideOf(this.record))
      return alignmentKeyword(place, hostDialectOf(place.source, context), rewriter);
    // OpenCL C has no `alignas`, and MSVC has no attributes.
    const written = writtenIn(place.source);
    const isDefined = written.directives.some(
      ({ name, subject, start }) =>
        name === "define" && subject === alignmentMacro && start < written.indexAt(place.start),
    );
    if (!isDefined) {
      const define = `#define ${alignmentMacro}(bytes)`;
      const lines = ["#ifdef _MSC_VER", `${define} __declspec(align(bytes))`, "#else"];
      addToPrologue(place, [...lines, `${define} __attribute__((aligned(bytes)))`, "#endif"], rewriter);
    }
    return alignmentMacro;
  }

  /** Whether the project already has the name for that type on that side. */
  private means(name: string, { type }: Retype, side: Side): boolean {
    const unit = firstUnitReading(this.record.place.source, side, this.plan.context);
    const entity = unit?.lookup(name, unit.globalScope);
    if (!unit || entity?.kind !== "type") return false;
    const [found, wanted] = [innermostElement(entity.type), innermostElement(type)];
    const sameSize = (sizeOn(found, unit.target) ?? NaN) === sizeOn(wanted, unit.target);
    const lanes = (each: typeof found): unknown => ("lanes" in each ? [each.lanes, each.element?.name].join() : each);
    return sameSize && lanes(found) === lanes(wanted);
  }

  /** One name with a definition for each side, ahead of the first struct that the plan changes. */
  private sharedTypedef(deviceName: string, hostName: string): string {
    const { source } = this.record.place;
    const unit = firstUnitReading(source, "device", this.plan.context);
    const name = `shared_${deviceName.replace(/\W+/g, "_")}`;
    if (unit?.lookup(name, unit.globalScope)) {
      const written = writtenIn(source);
      if ((written.indicesOf(name)[0] ?? -1) < written.indexAt(this.record.bodyPlace.start)) return name;
    }
    const changed = [...this.plan.drafts.values()].flatMap((draft) => [...draft.readings]);
    const start = Math.min(
      ...changed
        .filter((each) => each.place.source === source && this.plan.otherSideOf(each))
        .map((each) => each.bodyPlace.start),
    );
    const first = /^(?:cl_\w+|u?int\d+_t)$/.test(hostName) ? start : this.record.bodyPlace.start;
    const around = (unit?.parts ?? []).flatMap((part) => part.records.map((each) => each.declarationPlace));
    const [outermost = this.record.declarationPlace] = around
      .filter((place) => place.source === source && place.start <= first && first < place.end)
      .sort((a, b) => a.start - b.start);
    const anchor = withComments(outermost);
    const lines = [
      `#if ${onDevice}`,
      `typedef ${deviceName} ${name};`,
      "#else",
      `typedef ${hostName} ${name};`,
      "#endif",
      "",
    ];
    const text = lines.map((line) => line + lineEndOf(source)).join("");
    if (opensLine(anchor)) this.plan.rewriter.insert(source, lineStartAt(source, anchor.start), text);
    else this.plan.rewriter.insert(source, anchor.start, lineEndOf(source) + text);
    return name;
  }
}
