// Finds structs by the name that a user types.
import { withoutScopes } from "../base/name-words";
import { distinctBy } from "../base/collections";
import { declarationKey } from "../facts/twins/identity";
import { namesOf, type RecordType } from "../model/types";
import type { StructView } from "../model/view";

/** The qualified name wins, then the plain one, then that of a template. */
export function viewsNamed(views: readonly StructView[], wanted: string): StructView[] {
  const spellings: ((record: RecordType, name: string) => string)[] = [
    (record, name) => record.within + name,
    (_, name) => name,
    (_, name) => name.replace(/<.*/, ""),
  ];
  const matches = spellings.map((spell) =>
    views.filter(({ record }) => namesOf(record).some((name) => spell(record, name) === wanted)),
  );
  return matches.find((found) => found.length > 0) ?? [];
}

interface StructSearch {
  /** The structs that the kernels declare, and their twins. Macros or strings may have written their names. */
  readonly known: readonly RecordType[];
  filesWithIdentifier(name: string): readonly string[];
  structsIn(path: string): StructView[];
}

/** In the whole workspace. A pair is given once, though both of its twins bear the name. */
export function structsNamed(wanted: string, search: StructSearch): StructView[] {
  const plainName = (name: string): string => withoutScopes(name.replace(/<.*/, ""));
  const identifier = plainName(wanted);
  const declaring = search.known.filter((record) => namesOf(record).some((name) => plainName(name) === identifier));
  const paths = new Set([
    ...declaring.map(({ place }) => place.source.path),
    ...search.filesWithIdentifier(identifier),
  ]);
  const views = [...paths].flatMap((path) => viewsNamed(search.structsIn(path), wanted));
  return distinctBy(views, ({ record, pair }) =>
    (pair ? [pair.device, pair.host] : [record]).map(declarationKey).join(),
  );
}
