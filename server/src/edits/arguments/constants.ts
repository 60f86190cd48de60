// Finds where a name in a call is given its value. A name that is given a value twice, or is changed, has no definition.
import { nearest } from "../../base/nearest";
import type { Place } from "../../base/source";
import { languageOf } from "../../languages/language";
import { type Definition as Written, occurrencesIn, tokensOfFile } from "../../languages/parsing/definitions";
import type { FixContext } from "../fix";

export interface Definition extends Written {
  /** Every other place where the name stands, in the files that may mean this one. */
  readonly uses: readonly Place[];
}

type Workspace = Pick<FixContext, "filesMentioning" | "languageOf" | "languages">;

/** The one in the file of the use, or else in the nearest file of its language. */
export function definitionOf(name: string, use: Place, workspace: Workspace): Definition | undefined {
  const language = workspace.languageOf(use.source);
  const sources = workspace
    .filesMentioning(name)
    .flatMap(({ path, source }) => (source && languageOf(workspace.languages, path) === language ? source : []));
  const found = new Map(
    sources.map((source) => [source.path, occurrencesIn(tokensOfFile(source, language.lexicon), name)]),
  );
  const definers = [...found].flatMap(([path, { definitions }]) => (definitions.length > 0 ? path : []));
  const [home, rival] = definers.includes(use.source.path) ? [use.source.path] : nearest(definers, use.source.path);
  const own = home === undefined || rival !== undefined ? undefined : found.get(home);
  const [definition, another] = own?.definitions ?? [];
  const users = [...found.values()].filter((one) => one === own || one.definitions.length === 0);
  if (!definition || another || users.some(({ isChanged }) => isChanged)) return undefined;
  return { ...definition, uses: users.flatMap(({ uses }) => uses) };
}
