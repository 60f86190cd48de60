// How alike two structs are, by their names and by their members' names.
import { remember } from "../model/collections";
import { withoutAliases, type RecordType, type ScalarType, type Type } from "../model/types";
import { isPaddingName, memberStem } from "./member-names";

const affixes: ReadonlySet<string> = new Set(
  "cl ocl opencl gpu cpu host device dev kernel t s c st struct type data packed".split(" "),
);
const wordsByName: Map<string, readonly string[]> = new Map();
const mostNamesKept: number = 50_000;
const mostLanes: number = 512;
const membersByRecord: WeakMap<RecordType, Members> = new WeakMap();

export function withoutArguments(name: string): string {
  return name.replace(/<.*/, "");
}

export function wordsOf(name: string): string[] {
  return (withoutArguments(name).match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** Without affixes, and without a library's short prefix such as `b3`. */
export function tellingWords(name: string): readonly string[] {
  const known = wordsByName.get(name);
  if (known) return known;
  if (wordsByName.size > mostNamesKept) wordsByName.clear();
  // A name may be a slice of a file's text, all of which it would keep alive.
  const copy = structuredClone(name);
  const words = wordsOf(copy.replace("OpenCL", "Cl"));
  const telling = words.filter((word, index) => !affixes.has(word) && !(index === 0 && word.length <= 2));
  wordsByName.set(copy, telling.length > 0 ? telling : words);
  return tellingWords(name);
}

/** Equal for `cl_Material`, `GPUMaterial`, `material_t` and `MaterialData`. */
export function nameStem(name: string): string {
  return tellingWords(name).join("");
}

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

function membersOf(record: RecordType): Members {
  return remember(membersByRecord, record, () => {
    const stems = new Set<string>();
    const countsOnce = record.keyword === "union" && record.name === "";
    let count = 0;
    for (const part of [...record.bases, ...record.fields]) {
      const inner = withoutAliases(part.type);
      let own = 0;
      if ("name" in part && part.name !== "") {
        if (isPaddingName(part.name)) continue;
        stems.add(memberStem(part.name));
        own = 1;
      } else if (inner.kind === "record") {
        for (const stem of membersOf(inner).stems) stems.add(stem);
        own = membersOf(inner).count;
      }
      count = countsOnce ? Math.max(count, own) : count + own;
    }
    return { stems, count };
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

/** A record's numbers in order, as `f` and `i`. A 3-vector's spare lane is `?`. Undefined if it holds anything else. */
function lanesIn(type: Type, depth: number = 0): string | undefined {
  const bare = withoutAliases(type);
  const letter = (scalar: ScalarType): string => (/half|float|double/.test(scalar.name) ? "f" : "i");
  if (bare.kind === "scalar" || bare.kind === "enum") return bare.kind === "enum" ? "i" : letter(bare);
  if ((bare.kind === "vector" || bare.kind === "library") && bare.element && bare.lanes !== undefined) {
    return (
      letter(bare.element).repeat(bare.lanes) +
      (bare.kind === "vector" && bare.lanes === 3 ? `${letter(bare.element)}?` : "")
    );
  }
  if (bare.kind === "array") {
    const lanes =
      typeof bare.length === "number" && bare.length <= 64
        ? lanesIn(bare.element, depth)?.repeat(bare.length)
        : undefined;
    return lanes !== undefined && lanes.length <= mostLanes ? lanes : undefined;
  }
  if (bare.kind !== "record" || depth > 3) return undefined;
  const fields =
    bare.keyword === "union" ? bare.fields.slice(0, 1) : bare.fields.filter(({ name }) => !isPaddingName(name));
  let lanes = "";
  for (const part of [...bare.bases, ...fields]) {
    const own = lanesIn(part.type, depth + 1);
    if (own === undefined || (lanes += own).length > mostLanes) return undefined;
  }
  return lanes;
}

/** Whether both hold the same run of floats and integers, whatever they call them and however they group them. */
export function holdSameNumbers(device: RecordType, host: RecordType): boolean {
  const [wanted, found] = [lanesIn(device), lanesIn(host)];
  if (wanted === undefined || found === undefined) return false;
  return [wanted.replace(/.\?/g, ""), wanted.replaceAll("?", "")].includes(found);
}

/** The parts of a file's name that could tie it to another: `10700` in `m10700-pure.cl`. */
export function fileNameParts(path: string): string[] {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  const parts = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return parts.map((part) => part.toLowerCase()).filter((part) => part.length >= 3 && !commonFileWords.test(part));
}

const commonFileWords: RegExp =
  /^(?:kernels?|main|common|types?|structs?|structures|data|opencl|ocl|gpu|host|device|utils?|shared|defs?|inc)$/;
