import { applyEdits, editsBySource } from "../../server/src/base/edits";
import type { Finding, Fix } from "../../server/src/model/finding";
import { positionAt } from "../../server/src/base/position";
import type { Settings } from "../../server/src/model/settings";
import { inRealFile, textAt } from "../../server/src/base/source";
import { comparePair } from "../../server/src/layout/comparison/pair";
import { createService } from "../../server/src/engine/service";
import { memoryFiles } from "./memory-files";

export const root = "/workspace";

export const pathOf = (name: string) => `${root}/${name}`;
const nameOf = (path: string) => path.slice(root.length + 1);

export const isAboutCode = ({ costs }: Finding) => costs === undefined;

/** A service over files that exist only in memory. An internal error fails the test. */
export async function openWorkspace(initial: Record<string, string>, settings?: Settings) {
  const texts = { ...initial };
  const service = await createService({
    folders: [root],
    settings,
    files: memoryFiles(
      () => Object.keys(texts).map(pathOf),
      (path) => (path.startsWith(`${root}/`) ? texts[nameOf(path)] : undefined),
    ),
    log: (message) => {
      throw new Error(message);
    },
  });

  /** Saves a file, or deletes it. */
  async function write(name: string, text: string | undefined) {
    if (text === undefined) delete texts[name];
    else texts[name] = text;
    service.changedOnDisk(pathOf(name));
    await service.refresh();
  }

  return {
    service,
    texts,
    write,
    /** Without the infos on unchecked kernels, which most fixtures would have for want of a host. */
    findings: () => service.check().findings.filter(isAboutCode).map(describeFinding),
    /** Those infos. */
    kernelGaps: () =>
      service
        .check()
        .findings.filter((finding) => !isAboutCode(finding))
        .map(describeFinding),
    /** By the kernel's name. */
    verdicts: () => Object.fromEntries(service.check().kernels.map(({ name, status }) => [name, status])),
    /** Errors and warnings only. */
    alarms: () =>
      service
        .check()
        .findings.map(describeFinding)
        .filter(({ severity }) => severity === "error" || severity === "warning"),
    pairs: () =>
      service.check().pairs.map((pair) => {
        const { agreesOn, differsOn, unknownOn, device } = comparePair(pair);
        return {
          device: `${nameOf(pair.device.place.source.path)} ${pair.device.name}`,
          host: `${nameOf(pair.host.place.source.path)} ${pair.host.name}`,
          size: device.kind === "known" ? device.size : undefined,
          reason: pair.reason,
          agreesOn,
          differsOn,
          unknownOn,
        };
      }),
    /** What is under the first character of the first `needle` in a file. */
    pointAt: (name: string, needle: string) => service.layoutAt(pathOf(name), texts[name]!.indexOf(needle)),
    async apply(fix: Fix) {
      for (const [source, edits] of editsBySource(fix.edits))
        await write(nameOf(source.path), applyEdits(source.text, edits));
    },
  };
}

export function describeFinding(finding: Finding) {
  const { rule, severity, message, struct, field, targets } = finding;
  const place = inRealFile(finding.place);
  const { line, character } = positionAt(place.source, place.start);
  const where = { file: nameOf(place.source.path), line: line + 1, column: character + 1, text: textAt(place) };
  return { rule, severity, message, struct, field, targets, ...where };
}
