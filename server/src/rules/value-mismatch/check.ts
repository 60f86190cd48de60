// Constants of one name whose values differ between the sides, where the host sends one and kernel code looks for it.
import { placeKey } from "../../base/source";
import { listInWords } from "../../base/words";
import type { Evidence, Violation } from "../../model/finding";
import type { Carrier, SharedConstant } from "../../model/shared-constants";

export interface ValueEvidence extends Evidence {
  readonly kind: "value-mismatch";
  readonly constants: readonly SharedConstant[];
}

export function isValueEvidence(evidence: Evidence | undefined): evidence is ValueEvidence {
  return evidence?.kind === "value-mismatch";
}

const mostNamed = 3;

export function differs({ device, host }: SharedConstant): boolean {
  // A negative code and its unsigned spelling are the same bits.
  return Math.min(device.value, host.value) < 0
    ? (device.value - host.value) % 2 ** 32 !== 0
    : device.value !== host.value;
}

function violationOf(first: SharedConstant, { description, place, constants }: Carrier): Violation {
  const { name, device, host, use } = first;
  const mistaken = constants.find((other) => other.device.value === host.value);
  const effect = mistaken
    ? `takes the host's \`${name}\` for \`${mistaken.name}\``
    : `does not recognise the host's \`${name}\``;
  const others = constants.filter((other) => other !== first && differs(other)).map((other) => `\`${other.name}\``);
  const named = others.length > mostNamed ? `${others.length} more` : listInWords(others);
  const rest = others.length > 0 ? ` ${named} ${others.length > 1 ? "differ" : "differs"} too.` : "";
  const evidence: ValueEvidence = { kind: "value-mismatch", constants };
  return {
    severity: "error",
    message: `The kernel ${effect} in ${description}, because it is ${device.value} in the kernel and ${host.value} on the host.${rest} Give both sides the same values.`,
    place: device.place,
    targets: [],
    related: [
      { place: host.place, message: `The host's \`${name}\``, isTwin: true },
      { place, message: "The value crosses here" },
      ...(use ? [{ place: use, message: "The kernel uses it here" }] : []),
    ],
    suppressibleAt: [host.place, place],
    evidence,
  };
}

/** Constants that cross in several places have one finding. */
export function valueMismatches(carriers: readonly Carrier[]): Violation[] {
  const reported = new Set<string>();
  const keyOf = ({ device, host }: SharedConstant): string => `${placeKey(device.place)} ${placeKey(host.place)}`;
  return carriers.flatMap((carrier) => {
    const first = carrier.constants.find((one) => one.use && differs(one) && !reported.has(keyOf(one)));
    for (const one of first ? carrier.constants : []) reported.add(keyOf(one));
    return first ? violationOf(first, carrier) : [];
  });
}
