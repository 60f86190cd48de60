// `opencl-layout decode`: a dump as the kernel and each host read it.
import { best, distinctBy } from "../base/collections";
import { isUnknown, type Unknown } from "../base/unknown";
import { decodeDump, readingKey } from "../engine";
import type { ByteSource, DecodedDump } from "../model/dump";
import type { StructView } from "../model/view";
import { standardInput, withByteFile } from "../platform/byte-file";
import { dumpCsvLines, dumpJsonLines, dumpLines } from "../render/dump";
import { describeLocation } from "../render/location";
import { harmless } from "../render/terminal-text";
import { someOf } from "../render/words";
import { structsInFile } from "./layout";
import { exitCodes, type DecodeCommandOptions, type ExitCode } from "./options";
import { note, outputColors, print } from "./output";
import { invocationOf, openSession } from "./session";

const elementsInText = 8;

async function candidates(options: DecodeCommandOptions): Promise<{ views: StructView[]; base: string }> {
  if (options.in !== undefined) return structsInFile(options.in, "`--in`", options);
  const { service, base } = await openSession(invocationOf([], options));
  return { views: service.structsNamed(options.struct), base };
}

/** A struct that crosses the boundary wins over a namesake that does not. Copies that read alike count as one. */
async function structToDecode(options: DecodeCommandOptions): Promise<StructView> {
  const { views, base } = await candidates(options);
  const likeliest = best(
    views,
    ({ pair, sharing }) => 1 + 2 * Number(sharing !== undefined) + Number(pair !== undefined),
  );
  const [view, ...rivals] = distinctBy(likeliest, readingKey);
  if (!view)
    throw new Error(`the workspace has no struct \`${options.struct}\`. If it lies elsewhere, give its file to --in`);
  if (rivals.length === 0) return view;
  const places = [view, ...rivals].map(({ record, pair }) =>
    [...new Set((pair ? [pair.device, pair.host] : [record]).map(({ place }) => describeLocation(place, base)))].join(
      " with ",
    ),
  );
  const remedy =
    options.in === undefined ? "Choose one with --in FILE" : "Give the qualified name, or the file of its twin";
  throw new Error(`several structs are called \`${options.struct}\`: ${someOf(places)}. ${remedy}`);
}

function remarksOn({ notes, next }: DecodedDump, { count, format }: DecodeCommandOptions): string[] {
  const remarks = notes.map(({ kind, text }) => (kind === "form" ? `${text} If it is hex, add --hex.` : text));
  const wasCutShort = notes.some(({ kind }) => kind === "limit") || (format === "text" && count === undefined);
  return next !== undefined && wasCutShort
    ? [...remarks, `There is more. Go on with --first ${next}, or give --count.`]
    : remarks;
}

export async function runDecode(file: string, options: DecodeCommandOptions): Promise<ExitCode> {
  const { hex, offset, first, format } = options;
  const name = file === "-" ? "standard input" : file;
  const view = await structToDecode(options);
  const count = options.count ?? (format === "text" ? elementsInText : undefined);
  const decode = (source: ByteSource): DecodedDump | Unknown =>
    decodeDump(view, source, { isHex: hex, offset, first, count });
  const dump = withByteFile(file === "-" ? standardInput : file, decode);
  if (isUnknown(dump)) throw new Error(`${name}: ${dump.reason}`);

  const remarks = remarksOn(dump, options);
  if (format === "text") {
    const colors = outputColors();
    print([...dumpLines(dump, name, colors), ...remarks.map((text) => `${colors.cyan("note:")} ${harmless(text)}`)]);
  } else {
    print(format === "json" ? dumpJsonLines(dump) : dumpCsvLines(dump));
    for (const text of remarks) note(`opencl-layout: ${text}`);
  }
  return exitCodes.clean;
}
