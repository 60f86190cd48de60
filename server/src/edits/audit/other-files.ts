// The files that no unit reads together with the struct: those of other programs and languages, and those that are
// excluded, ignored or too large.
import { nameOf } from "../../base/paths";
import type { Place, Side, SourceFile } from "../../base/source";
import { kindOf } from "../../index/file-kinds";
import type { FunctionDeclaration, Unit } from "../../languages/c/unit";
import type { Mention } from "../../languages/struct-editing";
import type { Variable } from "../../model/declarations";
import { namesOf, type RecordType } from "../../model/types";
import { isCode, isInKernelText, isLikeC } from "../code-files";
import { wordPattern } from "../editing/code";
import { between } from "../editing/rewrite";
import type { FixContext } from "../fix";
import type { Dependence } from "./dependence";
import type { Sources } from "./sources";
import { lastName } from "./subject";
import { statementAround, tokensIn, writtenIn } from "../editing/written";

function firstUnit(context: FixContext, source: SourceFile, side: Side): Unit | undefined {
  for (const unit of context.unitsReading(source, side)) if (unit.files.includes(source)) return unit;
  return undefined;
}

/** The first place where a file of any language has the word. */
function firstMention(context: FixContext, source: SourceFile, word: string): Place | undefined {
  const written = isLikeC(source.path) ? writtenIn(source) : undefined;
  const places = written
    ? written.indicesOf(word).flatMap((index) => written.tokens[index] ?? [])
    : [...source.text.matchAll(new RegExp(wordPattern([word]), "g"))].map(({ index }) =>
        between(source, index, index + word.length),
      );
  return places.find((place) => !isInKernelText(context, place));
}

export function unreadFile(context: FixContext, { path, source, problem }: Mention, word: string): Dependence[] {
  if (!isCode(path, context.languages)) return [];
  if (!source)
    return [
      {
        on: "anything",
        reason: `${problem?.reason}, and it may use \`${word}\``,
        place: between({ path, text: "" }, 0, 0),
      },
    ];
  const place = firstMention(context, source, word);
  return place
    ? [{ on: "anything", reason: `\`${nameOf(path)}\` uses \`${word}\`, and the fix does not read that file`, place }]
    : [];
}

function unseenWith(sources: Sources, word: string): Mention[] {
  const seen = [...sources.files.keys()];
  // A build keeps copies of sources beside its output, and those of kernels are often stale.
  const isCopyOf = (file: SourceFile, { path, source, isEditable }: Mention): boolean =>
    nameOf(file.path) === nameOf(path) && (file.text === source?.text || (!isEditable && kindOf(path) === "device"));
  const isSeen = (mention: Mention): boolean =>
    seen.some((file) => !file.embedding && (file.path === mention.path || isCopyOf(file, mention)));
  return sources.context.filesMentioning(word).filter((mention) => !isSeen(mention));
}

function definesOwn({ parts }: Unit, name: string): boolean {
  return parts.some(
    ({ records, aliases }) =>
      records.some((record) => namesOf(record).map(lastName).includes(name)) ||
      aliases.some((alias) => alias.name === name && alias.target.kind !== "incomplete"),
  );
}

/** Takes in the units that use one of the type names without a definition of their own. Gives the units that have one. */
export function adoptUnits(sources: Sources, names: Iterable<string>): Unit[] {
  const namesakes = new Map<SourceFile, Unit>();
  for (const name of names) {
    for (const { source } of unseenWith(sources, name)) {
      const isNamed =
        source && !sources.files.has(source) && isLikeC(source.path) && firstMention(sources.context, source, name);
      const unit = isNamed && !namesakes.has(source) && firstUnit(sources.context, source, sources.side);
      if (unit && definesOwn(unit, name)) namesakes.set(source, unit);
      else if (unit) sources.adopt(unit);
    }
  }
  return [...namesakes.values()];
}

export function isExtern({ typePlace }: Variable): boolean {
  return tokensIn(statementAround(typePlace)).some(({ text }) => text === "extern");
}

/** A unit with its own copy of the struct shares the layout if it is linked to this one by a function or a global. */
export function linksTo(namesakes: readonly Unit[], defined: ReadonlySet<string>): Dependence[] {
  return namesakes.flatMap((unit) => {
    const own = new Set(unit.parts.flatMap(({ functions }) => functions.map(({ name }) => name)));
    const prototypes = unit.parts.flatMap((part) => part.prototypes).filter(({ name }) => !own.has(name));
    const externs = unit.parts.flatMap((part) => part.variables).filter(isExtern);
    return [...prototypes, ...externs]
      .filter(({ name }) => defined.has(name))
      .map(({ name, place }): Dependence => ({
        on: "bytes",
        reason: `\`${name}\` is shared with code that has its own copy of the struct`,
        place,
      }));
  });
}

/** Type names count in any file. The names of values count in one that includes a file that was read. */
export function unreadFiles(sources: Sources, types: readonly string[], values: readonly string[]): Dependence[] {
  const { context, side } = sources;
  const otherSide = side === "host" ? "device" : "host";
  const isUnread = ({ path, source }: Mention): boolean => {
    if (side === "host" && kindOf(path) === "device") return false;
    return !source || !(firstUnit(context, source, side) ?? firstUnit(context, source, otherSide));
  };
  const declaring = [...sources.files.keys()].filter((file) => types.some((name) => file.text.includes(name)));
  const includers = declaring
    .map(({ path }) => nameOf(path))
    .flatMap((name) =>
      unseenWith(sources, name).filter(
        ({ path, source }) => source && isLikeC(path) && writtenIn(source).includedNames().includes(name),
      ),
    )
    .filter(isUnread);
  return [
    ...types.flatMap((name) =>
      unseenWith(sources, name)
        .filter(isUnread)
        .flatMap((file) => unreadFile(context, file, name)),
    ),
    ...includers.flatMap((file) => values.flatMap((name) => unreadFile(context, file, name))),
  ];
}

/** Another program that runs the kernels without a twin packs the struct's bytes in some way of its own. */
export function otherHosts(
  { context }: Sources,
  kernels: readonly FunctionDeclaration[],
  twins: readonly RecordType[],
): Dependence[] {
  const isProgram = ({ parts }: Unit): boolean =>
    parts.some(({ functions }) => functions.some(({ name }) => name === "main"));
  const twinFiles = new Set(twins.map(({ place }) => place.source));
  const hasProgram = (): boolean =>
    [...twinFiles].some((file) => [...context.unitsReading(file, "host")].some(isProgram));
  const isOtherHost = (source: SourceFile): boolean => {
    if (twinFiles.has(source) || kindOf(source.path) === "device") return false;
    const unit = firstUnit(context, source, "host");
    if (!unit) return isCode(source.path, context.languages);
    return isProgram(unit) && !unit.files.some((file) => twinFiles.has(file)) && hasProgram();
  };
  return kernels.flatMap(({ name, place: { source: file } }) =>
    (file.embedding ? [] : context.filesMentioning(nameOf(file.path))).flatMap(({ source }): Dependence[] => {
      const start = source?.text.search(wordPattern([name])) ?? -1;
      if (!source || start < 0 || !isOtherHost(source)) return [];
      const reason = `\`${nameOf(source.path)}\` runs \`${name}\` too, and has no twin that the fix could change`;
      return [{ on: "bytes", reason, place: between(source, start, start + name.length) }];
    }),
  );
}
