// The uses of a table that its promotion cannot see, and so would leave with a vector of the wrong width.
import { extensionOf, nameOf } from "../../base/paths";
import { type Place, placeKey, type SourceFile } from "../../base/source";
import { unreadFile } from "../../edits/audit/other-files";
import { isInKernelText } from "../../edits/code-files";
import { type Code, codeMatching, wordPattern } from "../../edits/editing/code";
import type { FixContext } from "../../edits/fix";
import type { Mention } from "../../languages/struct-editing";
import { macroBodiesOf, resolvedMentions, unseenMentions } from "../../edits/mentions";
import { wholeOf } from "../../facts/kernel-code/inactive-code";
import { kindOf } from "../../index/file-kinds";
import { indexOf } from "../../index/indexer";
import { cLexicon } from "../../languages/c/lexicon";
import type { Unit } from "../../languages/c/unit";
import { snippetOfFile } from "../../languages/parsing/snippet";
import type { Variable } from "../../model/declarations";
import type { Hazard } from "../../model/finding";

function seenIn({ roots, records }: Code, name: string): Set<string> {
  const members = [...records].flatMap(({ fields }) => fields.filter((field) => field.name === name));
  return new Set([...resolvedMentions(roots, name), ...members.map(({ place }) => placeKey(place))]);
}

function definitionIn({ parts }: Unit, name: string): Variable | undefined {
  return parts.flatMap(({ variables }) => variables).find((each) => each.name === name && each.initializer);
}

/** A program without a table of that name may be joined to this one when it is built. */
function inOtherPrograms(name: string, path: string, units: readonly Unit[]): Hazard[] {
  const code = codeMatching(
    units.filter((unit) => !definitionIn(unit, name)),
    new RegExp(wordPattern([name])),
  );
  return unseenMentions(name, [...code.files].filter((file) => file.path === path).map(wholeOf), seenIn(code, name));
}

/** Pieces of a kernel that a host puts together in a way that was not followed. */
function inStrings(name: string, source: SourceFile, context: FixContext): Hazard[] {
  const indexed = new RegExp(String.raw`${wordPattern([name])}\s*\[`, "g");
  return snippetOfFile({ source }, context.languageOf(source).lexicon)
    .filter(({ kind }) => kind === "string")
    .flatMap(({ text, place }) => [...text.matchAll(indexed)].map(({ index }) => place.start + index))
    .map((start) => ({ source, start, end: start + name.length }))
    .filter((place) => !isInKernelText(context, place))
    .map((place) => ({ reason: `this string may be kernel code that uses \`${name}\``, place }));
}

function inOtherFile({ name, place }: Variable, mention: Mention, code: Code, context: FixContext): Hazard[] {
  const { path, source } = mention;
  if (!source) return unreadFile(context, mention, name);
  if (code.files.has(source)) return [];
  const units = [...context.unitsReading(source, "device")];
  const others = units.filter(({ files }) => !files.some((file) => file === place.source));
  const includesTable = (): boolean =>
    indexOf(source, cLexicon).includes.some((include) => nameOf(include.name) === nameOf(place.source.path));
  const isHosts = (): boolean => [...context.unitsReading(source, "host")].length > 0;
  const isUnread =
    units.length === 0 && (kindOf(path) === "device" || (kindOf(path) !== "other" && includesTable() && !isHosts()));
  const isHostCode = kindOf(path) !== "device" && context.languageOf(source).extensions.includes(extensionOf(path));
  return [
    ...inOtherPrograms(name, path, others),
    ...(isUnread ? unreadFile(context, mention, name) : []),
    ...(isHostCode ? inStrings(name, source, context) : []),
  ];
}

function onHost({ name, place }: Variable, context: FixContext): Hazard[] {
  for (const unit of context.unitsReading(place.source, "host")) {
    const own = definitionIn(unit, name);
    if (own && placeKey(own.place) === placeKey(place))
      return [{ reason: `host code compiles \`${name}\` too`, place }];
  }
  return [];
}

/** `scope` is the body of the function that declares the table, if one does. */
export function unseenUses(table: Variable, scope: Place | undefined, code: Code, context: FixContext): Hazard[] {
  const { name } = table;
  const [files, seen] = [[...code.files], seenIn(code, name)];
  if (scope) return unseenMentions(name, [scope, ...files.flatMap((source) => macroBodiesOf({ source }))], seen);
  return [
    ...unseenMentions(name, files.map(wholeOf), seen),
    ...context.filesMentioning(name).flatMap((mention) => inOtherFile(table, mention, code, context)),
    ...onHost(table, context),
  ];
}
