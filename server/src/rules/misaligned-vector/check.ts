// Vectors that packing, or a cast of a pointer, puts at an address that is not aligned for them.
import { measure } from "../../layout/measure";
import type { Evidence, Violation } from "../../model/finding";
import type { CastExpression } from "../../model/syntax";
import type { DeviceTarget } from "../../model/targets";
import { bareKindOf, type RecordType, type VectorType } from "../../model/types";
import { asVector, deviceName } from "../../model/vectors";
import { bytes } from "../../base/words";
import type { Body, DeviceCode } from "../../facts/kernel-code/body";
import { misplacedVectors, type PlacedVector } from "./packed-vectors";
import { pointeeType, Residues, type Residue } from "../../facts/kernel-code/residues";
import { shown } from "../../facts/kernel-code/spelling";
import { placementOf } from "../../facts/kernel-code/record-placement";

export interface PackedEvidence extends Evidence {
  readonly kind: "packed-vector";
  readonly record: RecordType;
}

export interface CastEvidence extends Evidence {
  readonly kind: "vector-cast";
  readonly cast: CastExpression;
  readonly vector: VectorType;
  readonly address: Residue;
  readonly body: Body;
}

export function isCastEvidence(evidence: Evidence | undefined): evidence is CastEvidence {
  return evidence?.kind === "vector-cast";
}

function alsoMisaligned(others: readonly PlacedVector[]): string {
  if (others.length > 1) return ` So are ${others.length} more vectors.`;
  return others[0] ? ` So is \`${others[0].path}\`.` : "";
}

/** Why no misaligned vector is reached, or none in a way that any driver gets wrong. */
function whyHarmless(record: RecordType, isInLaterElements: boolean, code: DeviceCode | undefined): string | undefined {
  const placement = code && placementOf(record, code.allBodies());
  if (!placement) return undefined;
  if (isInLaterElements && !placement.isInArray) return "No kernel indexes it";
  return placement.isInMemory || placement.hasMemberPointer
    ? undefined
    : "It stays in private memory and is reached only by its members' names";
}

/** One finding for a device struct whose packing under-aligns vectors, at the first of them. */
export function misalignedMemberFindings(record: RecordType, target: DeviceTarget, code?: DeviceCode): Violation[] {
  const misplaced = record.name === "" ? undefined : misplacedVectors(record, target);
  const [first, ...others] = misplaced?.vectors ?? [];
  if (!misplaced || !first) return [];
  const { layout, isInLaterElements } = misplaced;
  const { path, offset, align, vector, member } = first;
  const where = isInLaterElements
    ? `at byte ${layout.size + offset} in the second element of an array of \`${record.name}\``
    : `at byte ${offset} of \`${record.name}\``;
  const packer = member.alignedBy === "pragma-pack" ? "`#pragma pack`" : "packing";
  const cause = isInLaterElements
    ? `${packer} leaves the struct ${layout.size} bytes long`
    : `${packer} removes the padding before it`;
  const advice = isInLaterElements
    ? `Make the struct's size a multiple of ${align}`
    : `Move it to a multiple of ${align}`;
  const harmless = whyHarmless(record, isInLaterElements, code);
  const effect = harmless
    ? `${harmless}, so nothing is misread yet.`
    : "Older drivers misread it, and access through a pointer to it can crash.";
  const evidence: PackedEvidence = { kind: "packed-vector", record };
  return [
    {
      severity: harmless ? "info" : "warning",
      isAdvice: harmless !== undefined,
      message:
        `\`${path}\` is misaligned: it is ${where}, because ${cause}, but a \`${deviceName(vector)}\` needs a multiple of ${align}.` +
        `${alsoMisaligned(others)} ${effect} ${advice}, on both sides.`,
      place: member.field.place,
      struct: record.name,
      field: member.field.name,
      targets: [],
      related: others.map((other) => ({
        place: other.member.field.place,
        message: `\`${other.path}\` is misaligned too.`,
      })),
      suppressibleAt: [record.keywordPlace, record.place],
      evidence,
    },
  ];
}

function castFinding(cast: CastExpression, body: Body, code: DeviceCode): Violation | undefined {
  const pointee = bareKindOf(cast.type) === "pointer" ? pointeeType(cast.type) : undefined;
  const vector = asVector(pointee);
  const measured = pointee && vector && measure(pointee, code.target);
  const { parent } = body.contextOf(cast);
  if (!vector || measured?.kind !== "known" || !pointeeType(cast.operand.type)) return undefined;
  // A member of a packed struct has its own finding, and a pointer that is only passed through reads nothing.
  if (asVector(pointeeType(cast.operand.type))?.lanes === vector.lanes && cast.operand.kind === "unary")
    return undefined;
  if (parent?.kind === "cast" || parent?.kind === "sizeof" || cast.isDoubtful) return undefined;
  const address = new Residues(code).of(cast.operand, body);
  const modulus = Math.min(address.modulus, measured.align);
  const excess = address.rest % modulus;
  if (excess === 0) return undefined;
  const name = deviceName(vector);
  const evidence: CastEvidence = { kind: "vector-cast", cast, vector, address, body };
  return {
    severity: "warning",
    message:
      `Access through this \`${name}\` pointer can crash or reach the wrong bytes, because \`${shown(cast.operand)}\` ` +
      `is always ${bytes(excess)} past a multiple of ${modulus}, and a \`${name}\` needs a ` +
      `multiple of ${measured.align}. Use \`vload${vector.lanes}\` and \`vstore${vector.lanes}\`.`,
    place: cast.place,
    targets: [],
    related: [],
    evidence,
  };
}

export function misalignedCastFindings(body: Body, code: DeviceCode): Violation[] {
  return body.nodes.flatMap((node) => (node.kind === "cast" ? (castFinding(node, body, code) ?? []) : []));
}
