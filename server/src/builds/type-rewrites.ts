// Some hosts choose their precision by replacing a type such as `double` in a kernel's text before they build it.
// Such a word is then like a macro that is set at run time.
import { sameItems } from "../base/equality";
import type { Memo } from "../base/memo";
import { nameOf } from "../base/paths";
import type { Files } from "../index/files";
import { kindOf } from "../index/file-kinds";
import type { WorkspaceIndex } from "../index/workspace-index";
import { Scanner } from "../languages/parsing/scanner";

export interface TypeRewriteInputs {
  readonly memo: Memo;
  readonly files: Pick<Files, "source">;
  readonly index: Pick<
    WorkspaceIndex,
    "of" | "languageOf" | "identifiersOf" | "includedNamesOf" | "filesWithIdentifier"
  >;
}

const replacers: readonly string[] = ["replace", "Replace", "replaceAll", "replace_all", "regex_replace", "sub"];
const laneCounts: readonly string[] = ["", "2", "3", "4", "8", "16"];

/** The escapes of a regular expression, such as `\b`, part words. */
function typesIn(text: string): string[] {
  return text.replace(/\\+\w/g, " ").match(/\b(?:double|float|half|u?int|u?long)(?:[2348]|16)?\b/g) ?? [];
}

/** `strings` are those among one call's arguments, as written. A replacement that is spelled out must be a type too. */
function replacedTypes([pattern = "", replacement]: readonly string[]): string[] {
  const kept = typesIn(replacement ?? "");
  const isType = replacement === undefined || /[%{$\\]/.test(replacement) || kept.length > 0;
  const types = isType ? typesIn(pattern).filter((type) => !kept.includes(type)) : [];
  // Nearly every piece of C has an integer, so one counts only if it is all that is replaced.
  const isAlone = /^\W*\w+\W*$/.test(pattern);
  return types
    .map((type) => type.replace(/\d+/, ""))
    .flatMap((type) => (!/int|long/.test(type) ? type : isAlone ? [type, type.replace(/^u?/, "u")] : []));
}

export class TypeRewrites {
  /** The names of the types that a file replaces, with their vectors. */
  readonly namesIn: (path: string) => readonly string[];
  private readonly rewriters: () => readonly string[];

  constructor(private readonly inputs: TypeRewriteInputs) {
    const { memo, index } = inputs;
    this.namesIn = memo.keyed(
      (path) => [...new Set(this.replacedIn(path))].flatMap((type) => laneCounts.map((lanes) => type + lanes)),
      sameItems,
    );
    this.rewriters = memo.cell(
      () => [...new Set(replacers.flatMap(index.filesWithIdentifier))].filter((path) => this.namesIn(path).length > 0),
      sameItems,
    );
  }

  /** The files that replace a type, among these hosts and what they import or include. */
  usedBy(hosts: readonly string[]): string[] {
    const { index } = this.inputs;
    const uses = (host: string, path: string): boolean => {
      if (index.languageOf(host) !== index.languageOf(path)) return false;
      const stem = nameOf(path).replace(/\.\w+$/, "");
      if (kindOf(path) === "other") return index.identifiersOf(host).includes(stem);
      return index.includedNamesOf(host).some((name) => name.startsWith(`${stem.toLowerCase()}.`));
    };
    return this.rewriters().filter((path) => hosts.some((host) => host === path || uses(host, path)));
  }

  private replacedIn(path: string): string[] {
    const { files, index } = this.inputs;
    const { strings } = index.of(path);
    if (!strings.some(({ value }) => typesIn(value).length > 0)) return [];
    const [source, language] = [files.source(path), index.languageOf(path)];
    if (!source || !language) return [];

    const types: string[] = [];
    /** For each open parenthesis, the strings of the replacing call that it belongs to. */
    const open: (string[] | undefined)[] = [];
    const scanner = new Scanner(source.text, language.lexicon);
    let word = "";
    for (let kind = scanner.nextCode(); kind !== "end"; kind = scanner.nextCode()) {
      const mark = kind === "punctuator" ? scanner.spelling : "";
      if (kind === "string") open.at(-1)?.push(scanner.spelling);
      else if (mark === "(") open.push(replacers.includes(word) ? [] : open.at(-1));
      else if (mark === ")") {
        const args = open.pop();
        if (args && args !== open.at(-1)) types.push(...replacedTypes(args));
      }
      word = kind === "word" ? scanner.spelling : "";
    }
    return types;
  }
}
