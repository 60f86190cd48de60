// Generates a struct's twin for the other side.
import { alignHostMembers, insertPadding } from "../structs/align";
import type { FixContext } from "../fix";
import { useFixedWidthTypes } from "../structs/fixed-width";
import { isCLike } from "../plan/twins";
import { withComments } from "../editing/source-text";
import { readUnit } from "../../languages/c/standalone";
import { insertAt, lineEndOf } from "../../base/edits";
import { safe, type Fix } from "../../model/finding";
import type { RecordLayout } from "../../model/layout";
import type { HostReading, Pair } from "../../model/pair";
import { inRealFile, type TextEdit } from "../../base/source";
import { isHostTarget } from "../../model/targets";
import { isUnknown } from "../../base/unknown";
import { type RecordType, sideOf } from "../../model/types";
import type { StructView } from "../../model/view";
import { comparePair } from "../../layout/comparison/pair";
import { type Outline, outlineOf } from "../../layout/outline";
import { writeC } from "./write-c";

export function generateTwins(view: StructView, context: FixContext): Fix[] {
  const { record } = view;
  if (sideOf(record.language) === "host") return deviceTwin(view, context);
  const outline = outlineOf(record, context.device);
  if (!outline) return [];
  const twins = [
    { form: "in C", fileName: `${outline.name}_host.h`, lines: writeC(outline, "c") },
    { form: "in C++", fileName: `${outline.name}_host.hpp`, lines: writeC(outline, "c++") },
    ...context.languages.flatMap(({ structEditor }) => structEditor?.twinsOf(outline) ?? []),
  ];
  return twins.map(({ form, fileName, lines }) =>
    asFix(`Generate the host twin ${form} for ${record.name}`, record, fileName, lines, context),
  );
}

/** Where the hosts disagree among themselves, the twin follows the roomiest and the host struct is pinned to that. */
function deviceTwin({ record, layouts }: StructView, context: FixContext): Fix[] {
  const onHosts = layouts.flatMap(({ side, layout }): RecordLayout[] =>
    side === "host" && !isUnknown(layout) ? [layout] : [],
  );
  const [roomiest] = onHosts.toSorted((a, b) => b.size - a.size || b.align - a.align);
  const outline = roomiest && outlineOf(roomiest.record, roomiest.target);
  if (!outline) return [];
  const lines = writeC(outline, "opencl");
  const readings = onHosts.flatMap(({ record, target }): HostReading[] =>
    isHostTarget(target) ? [{ record, target }] : [],
  );
  const device = readBack(lines, outline, context);
  if (!device) return [];
  const pair: Pair = {
    device,
    deviceTarget: context.device,
    host: record,
    readings,
    evidence: "generated",
    reason: "generated",
  };
  const agrees = comparePair(pair).differsOn.length === 0;
  const pinned = agrees
    ? undefined
    : (useFixedWidthTypes(pair, context) ?? alignHostMembers(pair, context) ?? insertPadding(pair, context));
  if (!agrees && !pinned) return [];
  const fix = asFix(
    `Generate the kernel twin in OpenCL C for ${record.name}`,
    record,
    `${outline.name}_device.clh`,
    lines,
    context,
    pinned?.edits,
  );
  return [{ ...fix, safety: pinned?.safety ?? safe, effect: pinned?.effect }];
}

function readBack(lines: readonly string[], { name }: Outline, context: FixContext): RecordType | undefined {
  const unit = readUnit({ "/twin.cl": lines.join("\n") }, "/twin.cl", "opencl", context.device);
  return unit.parts.flatMap((part) => part.records).find((record) => record.name === name);
}

/** An editor that cannot create a file gets the twin after the struct, switched off. */
function asFix(
  title: string,
  record: RecordType,
  fileName: string,
  lines: readonly string[],
  context: FixContext,
  edits: readonly TextEdit[] = [],
): Fix {
  const { source } = record.declarationPlace;
  const lineEnd = lineEndOf(inRealFile(record.place).source);
  const path = source.path.slice(0, source.path.lastIndexOf("/") + 1) + fileName;
  const note = `The twin of ${record.name}, to be moved to a file of its own:`;
  const parked = isCLike(record)
    ? [`#if 0 // ${note}`, ...lines, "#endif", ""]
    : [note, ...lines].map((line) => `${context.languageOf(source).lineComment} ${line}`.trimEnd());
  const end = isCLike(record) ? withComments(record.declarationPlace).end : source.text.length;
  return {
    title,
    edits: [...edits, insertAt(source, end, ["", "", ...parked].join(lineEndOf(source)))],
    safety: safe,
    withNewFile: { path, text: [...lines, ""].join(lineEnd), edits },
  };
}
