// How alike two structs are, by their names and by their members' names.
import { remember } from "../model/collections";
import { withoutAliases, type RecordType } from "../model/types";
import { isPaddingName, memberStem } from "./compare-names";

const affixes: ReadonlySet<string> = new Set(
  "cl ocl opencl gpu cpu host device dev kernel t s c st struct type data packed".split(" "),
);
const stemsByRecord: WeakMap<RecordType, ReadonlySet<string>> = new WeakMap();

export function withoutArguments(name: string): string {
  return name.replace(/<.*/, "");
}

export function wordsOf(name: string): string[] {
  return (withoutArguments(name).match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

/** Equal for `cl_Material`, `GPUMaterial`, `material_t` and `MaterialData`. */
export function nameStem(name: string): string {
  const words = wordsOf(name.replace("OpenCL", "Cl"));
  const telling = words.filter((word) => !affixes.has(word));
  return (telling.length > 0 ? telling : words).join("");
}

/** Whether one name has all the telling words of the other, as `RigidBodyData` has `Body`'s. */
export function containsName(a: string, b: string): boolean {
  const [some = [], others = []] = [a, b].map((name) => wordsOf(name).filter((word) => !affixes.has(word)));
  const [fewer, more] = some.length <= others.length ? [some, others] : [others, some];
  return fewer.length > 0 && fewer.every((word) => more.includes(word));
}

/** The members that hold data, inherited and anonymous ones too, in a form that ignores naming style. */
export function memberStems(record: RecordType): ReadonlySet<string> {
  return remember(stemsByRecord, record, () => {
    const stems = new Set<string>();
    const records = new Set([record]);
    for (const { bases, fields } of records) {
      for (const { type } of [...bases, ...fields.filter((field) => field.name === "")]) {
        const inner = withoutAliases(type);
        if (inner.kind === "record") records.add(inner);
      }
      for (const { name } of fields) if (name !== "" && !isPaddingName(name)) stems.add(memberStem(name));
    }
    return stems;
  });
}

/** From 0, for no member in common, to 1, for the same members. */
export function memberLikeness(a: RecordType, b: RecordType): number {
  const [some, others] = [memberStems(a), memberStems(b)];
  let common = 0;
  for (const stem of some) if (others.has(stem)) common++;
  return common === 0 ? 0 : (2 * common) / (some.size + others.size);
}

/** The parts of a file's name that could tie it to another: `10700` in `m10700-pure.cl`. */
export function fileNameParts(path: string): string[] {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/\.\w+$/, "");
  const parts = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return parts.map((part) => part.toLowerCase()).filter((part) => part.length >= 3 && !commonFileWords.test(part));
}

const commonFileWords: RegExp =
  /^(?:kernels?|main|common|types?|structs?|structures|data|opencl|ocl|gpu|host|device|utils?|shared|defs?|inc)$/;
