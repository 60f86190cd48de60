// Members of a shared struct that cannot cross to the device, or whose size is not fixed.
import { remember } from "../../base/collections";
import { describeType } from "../../model/describe";
import type { Violation, Severity } from "../../model/finding";
import type { MemberLayout, RecordLayout } from "../../model/layout";
import type { Pair, Unpaired } from "../../model/pair";
import { type Field, type RecordType, type ScalarName, innermostElement, withoutAliases } from "../../model/types";
import { type PairComparison, comparePair, isPaddingName } from "../../layout/comparison/pair";
import { ByteComparison } from "../../layout/comparison/bytes";
import { matchByName } from "../../layout/comparison/member-names";
import type { RecordComparison } from "../../layout/comparison/records";
import { recordRegion } from "../../layout/comparison/regions";
import { onTwins, structPlaces } from "../struct-evidence";
import type { SharedPair, StructContext } from "../rule";

type Hazard = "container" | "pointer" | "handle" | "bit-field" | "bool" | "size_t";

interface Member {
  readonly field: Field;
  /** The record that declares it. */
  readonly owner: RecordType;
  readonly isInUnion: boolean;
}

/** One member of the twins. At least one side has it. */
interface Twin {
  readonly device?: Member;
  readonly host?: Member;
}

/** The worst first, for a member that has one hazard on each side. */
const hazards: readonly Hazard[] = ["container", "pointer", "handle", "bit-field", "bool", "size_t"];

/** These harm only a kernel that uses them. */
const mayBeUnused: readonly Hazard[] = ["pointer", "handle", "bit-field"];

const scalarHazards: Partial<Record<ScalarName, Hazard>> = { bool: "bool", size_t: "size_t", ptrdiff_t: "size_t" };

export function nonportableFields(pair: SharedPair, context: StructContext): Violation[] {
  const members = isReordered(pair) && !sharesContainer(pair) ? [] : nonportableMembers(pair, context);
  return [...(sharesContainer(pair) ? [] : openOrder(pair)), ...members];
}

/** The host's members are not where they are declared, so the other rules have no layout to compare. */
export function isReordered({ host }: Pair): boolean {
  return host.openOrder !== undefined && host.problem !== undefined;
}

function openOrder(pair: Pair): Violation[] {
  const { host, readings } = pair;
  if (!host.openOrder) return [];
  const [{ cause, remedy }, isAdvice] = [host.openOrder, !isReordered(pair)];
  const effect = isAdvice ? "They stay in order today" : "The kernel may then read one for another";
  const message = `The compiler may put the members of the host's \`${describeType(host)}\` in any order, because ${cause}. ${effect}. ${remedy}`;
  const targets = readings.map(({ target }) => target);
  return [
    { severity: isAdvice ? "info" : "warning", isAdvice, message, targets, ...onTwins(pair, undefined, undefined) },
  ];
}

function nonportableMembers(pair: SharedPair, context: StructContext): Violation[] {
  const comparison = comparePair(pair);
  const causes = new Set(comparison.hosts.map(({ first }) => first?.cause.kind));
  const targets = pair.readings.map(({ target }) => target);
  const findings: Violation[] = [];
  let wide: ReadonlySet<Field> | undefined;
  // Bit-fields come in runs, and one report covers them all.
  let bitFieldsReported = causes.has("bit-field");
  let hasUnusedBitField = false;

  for (const twin of twinMembers(pair)) {
    const hazard = hazards.find((kind) => [twin.device, twin.host].some((member) => hazardOf(member) === kind));
    const culprit = hazardOf(twin.device) === hazard ? twin.device : twin.host;
    if (!hazard || !culprit || (hazard === "bit-field" && bitFieldsReported)) continue;
    if (hazard === "bool" || hazard === "size_t") {
      // Where it does not agree, `layout-mismatch` has the word, or `not-checked`.
      wide ??= equallyWide(comparison);
      const agrees =
        twin.device && twin.host ? wide.has(twin.device.field) : comparison.agreesOn.length === targets.length;
      if (!agrees) continue;
    }
    const isUnused = mayBeUnused.includes(hazard) && isUnusedByKernel(twin, pair, context);
    if (hazard === "bit-field" && isUnused && hasUnusedBitField) continue;
    if (hazard === "bit-field") [bitFieldsReported, hasUnusedBitField] = [!isUnused, isUnused];
    // In a project that uses shared virtual memory, a pointer in a struct may well be valid.
    const mayBeSvm = hazard === "pointer" && hazardOf(twin.host) !== "handle" && context.usesSvm();
    const isSetOnDevice =
      hazard === "pointer" &&
      twin.device &&
      context.memberUse(pair.sharing, twin.device.owner, twin.device.field) === "written";
    const severity = mayBeSvm || isUnused || isSetOnDevice ? "info" : severityOf(hazard, twin, comparison);
    const message = describe(hazard, culprit.field, culprit === twin.device);
    findings.push({
      severity,
      isAdvice: severity === "info",
      message: isUnused ? `${message} No kernel uses its bytes, so nothing is misread yet.` : message,
      targets,
      ...onTwins(pair, twin.device?.field, twin.host?.field),
      field: (twin.device ?? culprit).field.name,
    });
  }

  return causes.has("vtable") ? findings : [...findings, ...hiddenPointer(pair)];
}

function hiddenPointer(pair: Pair): Violation[] {
  const dynamicClass = hierarchyOf(pair.host).find(
    ({ virtualFunction, bases }) => virtualFunction ?? bases.some((base) => base.isVirtual),
  );
  if (!dynamicClass) return [];
  const cause = dynamicClass.virtualFunction ? "virtual functions" : "a virtual base";
  const message =
    `The host's \`${describeType(dynamicClass)}\` has ${cause}, so it holds a hidden pointer whose size and ` +
    `place depend on the compiler. Move the data into a struct without ${cause}.`;
  const targets = pair.readings.map(({ target }) => target);
  return [{ severity: "warning", message, targets, ...onTwins(pair, undefined, undefined) }];
}

/** Without a twin, the host may only allocate the bytes, and the kernel set the pointers itself. */
export function unpairedPointers({ device }: Unpaired): Violation[] {
  return membersOf(device)
    .filter((member) => hazardOf(member) === "pointer")
    .map(({ field }) => ({
      severity: "info",
      isAdvice: true,
      message: describe("pointer", field, true),
      place: field.place,
      struct: device.name,
      field: field.name,
      targets: [],
      related: [],
      suppressibleAt: structPlaces(device),
    }));
}

/** No layout could make such a struct right, so the other rules leave it to this one. */
export function sharesContainer(pair: Pair): boolean {
  const { hosts } = comparePair(pair);
  return twinMembers(pair).some(({ device, host }) => {
    if (hazardOf(host) !== "container") return false;
    return (
      device !== undefined ||
      hosts.every(({ first }) => !first?.difference.member || first.cause.kind === "extra-member")
    );
  });
}

function twinMembers({ device, host }: Pair): Twin[] {
  if (!hasHazard(device) && !hasHazard(host)) return [];
  const [members, hostMembers] = [membersOf(device), membersOf(host)];
  const matches = matchByName(members, hostMembers);
  const matched = new Set(matches.values());
  return [
    ...members.map((member) => ({ device: member, host: matches.get(member) })),
    ...hostMembers.filter((member) => !matched.has(member)).map((member) => ({ host: member })),
  ];
}

/** The record, its bases and its anonymous members, each once. It needs no layout, which a container may not have. */
function hierarchyOf(record: RecordType): RecordType[] {
  const records = new Set([record]);
  for (const { bases, fields } of records) {
    for (const { type } of [...bases, ...fields.filter((field) => field.name === "")]) {
      const inner = withoutAliases(type);
      if (inner.kind === "record") records.add(inner);
    }
  }
  return [...records];
}

function membersOf(record: RecordType): Member[] {
  return hierarchyOf(record).flatMap((owner) =>
    owner.fields
      .filter(({ name }) => name !== "" && !isPaddingName(name))
      .map((field) => ({ field, owner, isInUnion: owner.keyword === "union" })),
  );
}

function hasHazard(record: RecordType): boolean {
  return hierarchyOf(record).some(({ fields }) => fields.some(hazardIn));
}

function hazardOf(member: Member | undefined): Hazard | undefined {
  return member && hazardIn(member.field);
}

function hazardIn(field: Field): Hazard | undefined {
  if (field.bitWidth !== undefined) return "bit-field";
  const type = innermostElement(field.type);
  if (type.kind === "pointer") return "pointer";
  if (type.kind === "library") return type.role === "numbers" ? undefined : type.role;
  return type.kind === "scalar" ? scalarHazards[type.name] : undefined;
}

/** The device's fields that are as wide as their namesakes on every host. */
function equallyWide({ hosts }: PairComparison): ReadonlySet<Field> {
  const [first = [], ...rest] = hosts.map(({ details }) =>
    [...(details?.counterparts ?? [])].filter(([a, b]) => a.size === b.size).map(([member]) => member.field),
  );
  const others = rest.map((fields) => new Set(fields));
  return new Set(first.filter((field) => others.every((fields) => fields.has(field))));
}

function severityOf(hazard: Hazard, { device, host }: Twin, { hosts }: PairComparison): Severity {
  if (hazard === "bool" || hazard === "size_t") return "info";
  if (hazard !== "pointer" && hazard !== "handle") return "warning";
  // A union may be used through its other members, and what the kernel does not declare it cannot follow.
  const isUnseen = !device && hosts.every(({ details }) => details && isPaddingOnDevice(host, details));
  return isUnseen || [device, host].some((member) => member?.isInUnion) ? "info" : "warning";
}

/** Whether no kernel uses the member, nor any other that lies over the host's bytes of it. */
function isUnusedByKernel({ device, host }: Twin, pair: SharedPair, context: StructContext): boolean {
  // A kernel that declares a bit-field does not compile.
  if (hazardOf(device) === "bit-field") return false;
  const isUnused = ({ owner, field }: Pick<Member, "owner" | "field">): boolean =>
    context.memberUse(pair.sharing, owner, field) === "unused";
  if (device && !isUnused(device)) return false;
  return comparePair(pair).hosts.every(({ details }) => {
    const own = details?.host.members.find(({ field }) => field.name === host?.field.name);
    if (!details || !own) return device !== undefined;
    const overlaps = ({ offset, size }: MemberLayout): boolean =>
      offset < own.offset + own.size && own.offset < offset + size;
    return details.device.members.filter(overlaps).every(isUnused);
  });
}

const membersByName: WeakMap<RecordLayout, ReadonlyMap<string, MemberLayout>> = new WeakMap();

function isPaddingOnDevice(member: Member | undefined, { device, host }: RecordComparison): boolean {
  const byName = remember(membersByName, host, () => new Map(host.members.map((one) => [one.field.name, one])));
  const own = member && byName.get(member.field.name);
  if (!own || own.offset >= device.size) return true;
  const bytes = new ByteComparison();
  const [region, hostRegion] = [recordRegion(device), recordRegion(host)];
  bytes.compare({ start: 0, region }, { start: 0, region: hostRegion }, own.offset, own.offset + own.size);
  return bytes.hostOnly?.at === own.offset;
}

function describe(hazard: Hazard, { name, spelling }: Field, isInKernel: boolean): string {
  const subject = `\`${name}\` is`;
  const side = isInKernel ? "in the kernel" : "on the host";
  switch (hazard) {
    case "container":
      return `${subject} a \`${spelling}\` on the host, which keeps its data elsewhere, so the kernel gets only addresses. Use an array of fixed length, or a separate buffer.`;
    case "pointer":
      return `${subject} a pointer. Only the address is copied, and it means nothing on the other side unless the memory is SVM. Store an index, and pass the data in its own buffer.`;
    case "handle":
      return `${subject} a \`${spelling}\` on the host, a handle that the kernel cannot use from inside a struct. Pass it as an argument of its own.`;
    case "bit-field":
      return `${subject} a bit-field ${side}. OpenCL C has none, and compilers place their bits differently. Use a whole integer and masks.`;
    case "bool":
      return `${subject} a \`bool\` ${side}. It agrees on the chosen targets, but each compiler decides its size. Use \`uchar\` and \`cl_uchar\`.`;
    case "size_t":
      return `${subject} a \`${spelling}\` ${side}. It agrees on the chosen targets, but its size follows the ${isInKernel ? "device" : "host"}'s address width. Use \`ulong\` and \`cl_ulong\`.`;
  }
}
