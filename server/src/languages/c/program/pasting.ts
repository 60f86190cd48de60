// A macro may paste a name together, as `cl##name` and `name##_kernel` do. Code that uses it has only the other part.
import { sameData } from "../../../base/equality";
import type { ProgramWorkspace } from "../../language";
import { Macro } from "../preprocess/macro";

interface Affix {
  readonly text: string;
  readonly isPrefix: boolean;
}

function affixesOf({ shape: { body, parameterAt } }: Macro): Affix[] {
  return body.flatMap(({ text, kind }, index) => {
    if (kind !== "word" || parameterAt[index] !== -1) return [];
    const [isPrefix, isSuffix] = [body[index + 1]?.text === "##", body[index - 1]?.text === "##"];
    return isPrefix === isSuffix ? [] : { text, isPrefix };
  });
}

/** Gives what is left of a name without each word that some macro pastes to it. */
export function remaindersIn(workspace: ProgramWorkspace): (name: string) => string[] {
  const { memo, units } = workspace;
  const inFile = memo.keyed((path): Affix[] => {
    const text = workspace.source(path)?.text ?? "";
    if (!text.includes("##")) return [];
    const definitions = units
      .directivesOf(path)
      .macros.map(({ name, start, end }) => new Macro(name, text.slice(start, end)));
    return definitions.filter((macro) => macro.text.includes("##")).flatMap(affixesOf);
  }, sameData);
  const all = memo.cell(() => {
    const affixes = units.files().flatMap(inFile);
    return [true, false].map((wanted) => [
      ...new Set(affixes.flatMap(({ text, isPrefix }) => (isPrefix === wanted ? text : []))),
    ]);
  }, sameData);
  return (name) => {
    const [prefixes = [], suffixes = []] = all();
    return [
      ...prefixes.flatMap((prefix) => (name.startsWith(prefix) ? name.slice(prefix.length) : [])),
      ...suffixes.flatMap((suffix) => (name.endsWith(suffix) ? name.slice(0, -suffix.length) : [])),
    ].filter((remainder) => remainder !== "");
  };
}
