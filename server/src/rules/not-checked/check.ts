// A struct or a file that could not be checked, with the reason and the setting that would help.
import { layoutOf } from "../../layout/measure";
import { describeType } from "../../model/describe";
import type { Violation, Related } from "../../model/finding";
import { layoutLimits } from "../../base/limits/layout";
import type { Unpaired } from "../../model/pair";
import type { Place, Side } from "../../base/source";
import type { Unknown } from "../../base/unknown";
import { listInWords } from "../../base/words";
import { comparePair } from "../../layout/comparison/pair";
import { structPlaces } from "../struct-evidence";
import { nameOf } from "../../base/paths";
import type { SharedPair } from "../rule";

const inConfig = "in opencl-layout.json";

export function pairNotChecked(pair: SharedPair): Violation[] {
  const { device, hosts, unknownOn } = comparePair(pair);
  const problem = hosts.find((host) => host.problem)?.problem;
  // What is unknown in a nested struct is unknown in the struct around it, which reports it.
  if (!problem || !pair.sharing.isDirect) return [];
  const where = unknownOn.length === hosts.length ? "" : ` on ${listInWords(unknownOn)}`;
  const side = device.kind === "unknown" ? "device" : "host";
  const because = `For the ${side === "device" ? "kernel" : "host"}, ${problem.reason}.${remedyFor(problem, side)}`;
  const twin: Related = { place: pair.host.place, message: `The host's \`${describeType(pair.host)}\`` };
  return [
    {
      severity: "info",
      message: `\`${describeType(pair.device)}\` could not be checked${where}. ${because}`,
      place: pair.device.place,
      struct: pair.device.name,
      targets: unknownOn,
      related: [...placeOf(problem), twin],
      suppressibleAt: structPlaces(pair.device, pair.host),
    },
  ];
}

function whyUnpaired({ rivals, isCrowded }: Unpaired): string {
  if (rivals.length > 0) {
    return `${rivals.length} host structs are equally likely to be its twin, and they disagree. Name the right one`;
  }
  return isCrowded
    ? `more than ${layoutLimits.possibleTwins.most} host structs, which is the limit, share its name or a member, and the likeliest do not fit. If it has a twin, name it`
    : "no host struct was found to be its twin. If there is one, name it";
}

export function unpairedNotChecked(unpaired: Unpaired): Violation[] {
  if (!unpaired.sharing.isDirect) return [];
  const { device, deviceTarget, rivals } = unpaired;
  const layout = layoutOf(device, deviceTarget);
  const problem = layout.kind === "unknown" ? layout : undefined;
  const also = problem ? ` Its own layout is unknown too, because ${problem.reason}.${remedyFor(problem)}` : "";
  return [
    {
      severity: "info",
      message: `\`${describeType(device)}\` could not be checked, because ${whyUnpaired(unpaired)} under \`pairs\` ${inConfig}.${also}`,
      place: device.place,
      struct: device.name,
      targets: [],
      related: [
        ...rivals.map((rival) => ({ place: rival.place, message: `A possible twin, \`${describeType(rival)}\`` })),
        ...(problem ? placeOf(problem) : []),
      ],
      suppressibleAt: structPlaces(device),
    },
  ];
}

/** A sentence, after a space, that names the setting which would supply what is missing. Empty if none would. */
function remedyFor({ missing }: Unknown, side: Side = "device"): string {
  const where = side === "device" ? inConfig : `${inConfig}, within an \`overrides\` entry for the host side`;
  switch (missing?.what) {
    case "type":
      return ` Add the folder of the header that defines \`${missing.name}\` to \`includePaths\`, or the header to \`prelude\`, ${where}.`;
    case "macro":
      return ` Give \`${missing.name}\` its value under \`defines\` ${where}.`;
    case "file":
      return ` Add the folder that holds \`${missing.name}\` to \`includePaths\` ${where}.`;
    case undefined:
      return "";
  }
}

function placeOf({ place, reason }: Unknown): Related[] {
  return place ? [{ place, message: `Here, ${reason}` }] : [];
}

export function fileNotChecked(place: Place, problem: Unknown): Violation[] {
  const message = `\`${nameOf(place.source.path)}\` could not be checked in full, because ${problem.reason}.`;
  return [{ severity: "info", message, place, targets: [], related: placeOf(problem) }];
}
