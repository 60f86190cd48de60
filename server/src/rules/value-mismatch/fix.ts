// Writes one side's values into the other's definitions.
import { insertAfter, replace } from "../../base/edits";
import { type Finding, type Fix, unsafe } from "../../model/finding";
import type { SharedConstant } from "../../model/shared-constants";
import { differs, isValueEvidence } from "./check";

function renumbered(constants: readonly SharedConstant[], side: "device" | "host", title: string): Fix {
  // An enumerator without a value would follow the one before it, so it gets its own.
  const changed = constants.filter((one) => differs(one) || !one[side].written);
  const edits = changed.map((one) => {
    const [{ place, written }, { value }] = side === "device" ? [one.device, one.host] : [one.host, one.device];
    return written ? replace(written, `${value}`) : insertAfter(place, ` = ${value}`);
  });
  return { title, edits, safety: unsafe("other code, or saved data, may rely on the old values", edits[0]?.place) };
}

export function renumberingFixes({ evidence }: Finding): Fix[] {
  if (!isValueEvidence(evidence)) return [];
  const { constants } = evidence;
  const name = constants.find(differs)?.name;
  // Not every language lets an enumerator be given a value.
  const isWritten = constants.every(({ host }) => host.written);
  return [
    renumbered(constants, "device", `Give the kernel the host's values for ${name}`),
    ...(isWritten ? [renumbered(constants, "host", `Give the host the kernel's values for ${name}`)] : []),
  ];
}
