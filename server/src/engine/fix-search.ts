// What fixes ask of the workspace beyond the code that is analysed: all files, and the build's language standard.
import { remember } from "../base/collections";
import { isUnknown } from "../base/unknown";
import type { Configuration } from "../builds/configuration";
import { isBuildFile, standardHints, yearOfStandard } from "../builds/language-standard";
import type { FixContext } from "../edits/fix";
import type { Files } from "../index/files";
import type { Mention } from "../languages/struct-editing";

/** Its answers are kept, so it must not outlive a change to the files. */
export function fixSearch(
  files: Pick<Files, "listed" | "content" | "source" | "unlistedMentioning">,
  configuration: Pick<Configuration, "buildFor" | "configFor">,
): Pick<FixContext, "filesMentioning" | "standardOf"> {
  const mentions = new Map<string, readonly Mention[]>();
  const years = new Map<string, number | undefined>();

  function filesMentioning(word: string): readonly Mention[] {
    return remember(mentions, word, () => {
      const listed = files.listed.get().filter((path) => files.source(path)?.text.includes(word));
      return [...listed, ...files.unlistedMentioning(word)].flatMap((path): Mention[] => {
        const content = files.content(path);
        const isEditable = listed.includes(path) && !configuration.configFor(path).excludes(path);
        return content
          ? [{ path, isEditable, ...(isUnknown(content) ? { problem: content } : { source: content }) }]
          : [];
      });
    });
  }

  return {
    filesMentioning,
    standardOf: ({ path }, language) =>
      remember(years, `${language} ${path}`, () => {
        const { standard } = configuration.buildFor(path, "host");
        if (standard?.language === language) return standard.year;
        const paths = new Set(standardHints.flatMap((hint) => files.unlistedMentioning(hint)).filter(isBuildFile));
        return yearOfStandard(
          path,
          language,
          [...paths].flatMap((each) => files.source(each) ?? []),
        );
      }),
  };
}
