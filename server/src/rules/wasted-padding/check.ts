// A struct that another order of its members would make smaller.
import { layoutOf } from "../../layout/measure";
import { describeType } from "../../model/describe";
import type { Violation } from "../../model/finding";
import type { Pair } from "../../model/pair";
import type { DeviceTarget } from "../../model/targets";
import type { RecordType } from "../../model/types";
import { isPaddingName } from "../../layout/comparison/pair";
import { type PaddingEvidence, structPlaces } from "../struct-evidence";

export function smallerOrder(record: RecordType, target: DeviceTarget, pair?: Pair): Violation[] {
  const layout = layoutOf(record, target);
  if (layout.kind === "unknown" || !layout.gaps.some((gap) => gap.why === "alignment")) return [];
  // Named padding shows that the order was chosen with care. The others cannot be moved freely.
  const isFree = layout.members.every(
    ({ field, owner, size, bits }) => owner === record && size > 0 && !bits && !isPaddingName(field.name),
  );
  if (!isFree || layout.members.length !== record.fields.length) return [];

  const order = layout.members.toSorted((a, b) => b.align - a.align).map((member) => member.field);
  const reordered = layoutOf({ ...record, fields: order }, target);
  if (reordered.kind === "unknown" || reordered.size >= layout.size) return [];
  const evidence: PaddingEvidence = { kind: "padding", record };
  return [
    {
      severity: "hint",
      message:
        `\`${describeType(record)}\` is ${layout.size} bytes and could be ${reordered.size}, because its order leaves ` +
        "gaps between members. Declare the most strictly aligned members first, on both sides.",
      place: record.place,
      struct: record.name,
      targets: [],
      related: [],
      suppressibleAt: pair ? structPlaces(record, pair.host) : structPlaces(record),
      evidence,
    },
  ];
}
