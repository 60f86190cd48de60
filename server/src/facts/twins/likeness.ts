// How alike two structs are, by their names and by their members' names.
import { remember } from "../../base/collections";
import { layoutLimits } from "../../base/limits/layout";
import { tellingWords } from "../../base/name-words";
import { innermostElement, withoutAliases, type Field, type RecordType } from "../../model/types";
import { isPaddingName, matchByName, memberStem } from "../../layout/comparison/member-names";

const commonFileWords =
  /^(?:kernels?|main|common|types?|structs?|structures|data|opencl|ocl|gpu|host|device|utils?|shared|defs?|inc)$/;
const membersByRecord: WeakMap<RecordType, Members> = new WeakMap();

/** Whether one name has all the telling words of the other, as `RigidBodyData` has `Body`'s. */
export function containsName(a: string, b: string): boolean {
  const [some, others] = [tellingWords(a), tellingWords(b)];
  const [fewer, more] = some.length <= others.length ? [some, others] : [others, some];
  return fewer.length > 0 && fewer.every((word) => more.includes(word));
}

interface Members {
  readonly stems: ReadonlySet<string>;
  /** How many there are, where a union's alternatives count once. */
  readonly count: number;
}

/** Of a struct that is too wide or too deep to have a layout. */
const pastLimit: Members = { stems: new Set(), count: 0 };

function membersOf(record: RecordType): Members {
  return remember(membersByRecord, record, () => {
    const stems = new Set<string>();
    const entered = new Set<RecordType>();
    /** Adds the stems and gives the count, which is infinite past a limit. */
    const gather = (holder: RecordType, depth: number): number => {
      const isTooMuch =
        depth > layoutLimits.structNesting.most || holder.fields.length > layoutLimits.structMembers.most;
      if (isTooMuch || membersByRecord.get(holder) === pastLimit) return Infinity;
      if (entered.has(holder)) return 0;
      entered.add(holder);
      const counts = [...holder.bases, ...holder.fields].map((part) => {
        const inner = withoutAliases(part.type);
        if (!("name" in part) || part.name === "") return inner.kind === "record" ? gather(inner, depth + 1) : 0;
        if (isPaddingName(part.name)) return 0;
        stems.add(memberStem(part.name));
        return 1;
      });
      const countsOnce = holder.keyword === "union" && holder.name === "";
      return counts.reduce((all, count) => (countsOnce ? Math.max(all, count) : all + count), 0);
    };
    const count = gather(record, 0);
    return count === Infinity ? pastLimit : { stems, count };
  });
}

/** The members that hold data, inherited and anonymous ones too, in a form that ignores naming style. */
export function memberStems(record: RecordType): ReadonlySet<string> {
  return membersOf(record).stems;
}

/** From 0, for no member in common, to 1, for the same members. */
export function memberLikeness(a: RecordType, b: RecordType): number {
  const [some, others] = [membersOf(a), membersOf(b)];
  let common = 0;
  for (const stem of some.stems) if (others.stems.has(stem)) common++;
  return common === 0 ? 0 : (2 * Math.min(common, some.count, others.count)) / (some.count + others.count);
}

/** A struct with a member such as `cl_float4` was written for a device. */
export function hasOpenClMembers({ fields }: RecordType): boolean {
  return fields.some(({ spelling }) => /^cl(?:_|types)/.test(spelling));
}

function isIndirect({ type }: Field): boolean {
  const element = innermostElement(type);
  return element.kind === "pointer" || (element.kind === "library" && element.role !== "numbers");
}

export function hasIndirectMembers({ fields }: RecordType): boolean {
  return fields.some(isIndirect);
}

/** Without pointers, containers, bases or virtual functions of its own. */
export function isPlainData({ fields, bases, virtualFunction }: RecordType): boolean {
  return bases.length === 0 && !virtualFunction && !fields.some(isIndirect);
}

/** Whether the host keeps behind pointers all that the two have in common: a struct of arrays, copied one by one. */
export function pointsToMembers(device: RecordType, host: RecordType): boolean {
  const [members, hostMembers] = [device, host].map(({ fields }) => fields.map((field) => ({ field })));
  const matches = [...matchByName(members ?? [], hostMembers ?? [])];
  return (
    matches.length > 1 &&
    matches.every(([member, hostMember]) => !isIndirect(member.field) && isIndirect(hostMember.field))
  );
}

/** The parts of a file's name that could tie it to another: `10700` in `m10700-pure.cl`. */
export function fileNameParts(path: string): string[] {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  const parts = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return parts.map((part) => part.toLowerCase()).filter((part) => part.length >= 3 && !commonFileWords.test(part));
}
