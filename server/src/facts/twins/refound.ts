// Finds today's structs for the twins that a trace saw bound before some edits.
import { anchorKey } from "../../base/anchors";
import { groupBy } from "../../base/collections";
import { inRealFile } from "../../base/source";
import type { Files } from "../../index/files";
import type { BoundTwins } from "../../model/pair";
import type { RecordType } from "../../model/types";

type Structs = readonly { readonly record: RecordType }[];

/** Gives nothing if an edit has removed or renamed one of them. */
export function refoundTwins(
  earlier: readonly BoundTwins[],
  onDevice: Structs,
  onHost: Structs,
  files: Pick<Files, "source">,
): BoundTwins[] | undefined {
  const finderIn = (structs: Structs): ((record: RecordType) => readonly RecordType[]) => {
    const byName = groupBy(structs, ({ record }) => [record.name]);
    return (old) => {
      const namesakes = byName.get(old.name)?.map(({ record }) => record) ?? [];
      if (namesakes.includes(old)) return [old];
      const found = namesakes.filter(({ place }) => anchorKey(place) === anchorKey(old.place));
      // A struct in a file that only the trace has read is not listed.
      const { source } = inRealFile(old.place);
      return found.length === 0 && files.source(source.path) === source ? [old] : found;
    };
  };
  const findOnDevice = finderIn(onDevice);
  const findOnHost = finderIn(onHost);
  const found = earlier.map((twins) =>
    findOnDevice(twins.device).flatMap((device) => findOnHost(twins.host).map((host) => ({ ...twins, device, host }))),
  );
  return found.some((one) => one.length === 0) ? undefined : found.flat();
}
