// The `-D`, `-I` and `#define` texts that one host file passes to the OpenCL compiler.
import { builtTexts, hole, type BuiltText } from "../languages/c/option-strings";
import type { Lexicon } from "../languages/parsing/lexicon";
import { groupBy, remember } from "../base/collections";
import type { SourceFile } from "../base/source";
import { buildCall, fileNamesIn, stringsIn } from "../index/file-facts";
import { kindOf } from "../index/file-kinds";
import type { Project } from "../engine/project";

export interface OptionSite {
  readonly kind: "define" | "include";
  /** A macro's name, or a folder as written. */
  readonly name: string;
  /** What follows a macro's name in its definition. Undefined if it is only known at run time. */
  readonly text: string | undefined;
  readonly isConditional: boolean;
  /** The device files that it is plainly meant for. Empty if it may be for any that the host builds. */
  readonly files: readonly string[];
}

const option: RegExp = new RegExp(
  String.raw`(?:^|[\s${hole}])-(?:D\s*(?<name>[A-Za-z_]\w*)(?<parameters>\([\w, .]*\))?(?:=(?<value>"[^"]*"|\S*)|(?<more>${hole}))?|I\s*(?<folder>"[^"]*"|\S+)|cl-std=CL(?<major>\d)\.(?<minor>\d))` +
    String.raw`|#\s*define\s+(?<defined>\w+)(?<rest>[^\n]*)(?<end>\n)?`,
  "g",
);

/** Not the `N=4` of `-DN=4`. The value is only looked at, since it may hold another assignment. */
const assignment = /(?<!-D\s{0,2})\b(\w+)\s{0,80}[-+*/]?=(?!=)(?=([^\n;#]{0,80}))/g;

/** A project that also compiles its kernels for another API passes such a switch there only. */
export const otherApi: RegExp = /(?:^|_)(?:CUDA|NVRTC|OPTIX|HIP|METAL|VULKAN|GLSL)(?:_|$)/;

function isKernelText(text: string): boolean {
  return /kernel\s+void|[;{]\s*\n/.test(text);
}

export function optionSitesIn(project: Project, path: string): OptionSite[] {
  const source = project.files.source(path);
  const language = project.inventory.languageOf(path);
  if (!source || !language) return [];
  const isScript = kindOf(path) === "other";
  const unit = isScript ? undefined : project.hosts.open(path, project.configuration.firstHost);
  const texts = unit ? builtTexts(unit, source) : scriptTexts(source, language.lexicon);
  const builds = source.text.split(buildCall).length - 1;
  // The texts of one statement or function share their lists of strings.
  const filesByList = new Map<readonly string[], string[]>();
  const deviceFilesIn = (strings: readonly string[]): string[] =>
    remember(filesByList, strings, () => {
      const named = strings.flatMap(fileNamesIn).flatMap((name) => project.inventory.meantBy(name, path));
      return [...new Set(named)].filter((file) => kindOf(file) === "device");
    });
  const kernelLists = new Map<readonly string[], boolean>();
  const holdsKernel = ({ text, statementStrings }: BuiltText): boolean =>
    isKernelText(text) || remember(kernelLists, statementStrings, () => statementStrings.some(isKernelText));
  const mayLoadKernels =
    project.inventory.facts(path).usesOpenCl || deviceFilesIn(stringsIn(source.text, language.lexicon)).length > 0;
  const buildsSeveral = builds > 1 && project.inventory.filesNamedBy(path).length > 1;

  // A kernel that is written in strings defines its own macros, for itself.
  return texts
    .filter((built) => !holdsKernel(built))
    .flatMap((built) => {
      const inStatement = deviceFilesIn(built.statementStrings);
      const files =
        inStatement.length > 0 ? inStatement : built.isInBuildCall ? deviceFilesIn(built.functionStrings) : [];
      const isConditional = built.isConditional || (buildsSeveral && built.isInBuildCall && files.length !== 1);
      return [...built.text.matchAll(option)].flatMap((match) => {
        const site = siteOf(match.groups ?? {});
        // Graphics code puts `#define` lines before its shaders too.
        if (match.groups?.defined !== undefined && !mayLoadKernels) return [];
        if (otherApi.test(site?.name ?? "") && !project.inventory.facts(path).buildsPrograms) return [];
        return site ? [{ ...site, isConditional, files }] : [];
      });
    });
}

function siteOf(groups: Partial<Record<string, string>>): Pick<OptionSite, "kind" | "name" | "text"> | undefined {
  const { name, parameters = "", value = "1", more, folder, major, minor = "", defined, rest = "", end } = groups;
  const known = (text: string): string | undefined =>
    text.includes(hole) || /%(?:\w|$)/.test(text) ? undefined : text;
  if (folder !== undefined)
    return {
      kind: "include",
      name: folder.replaceAll('"', "").replace(new RegExp(`^.*${hole}/?`), ""),
      text: undefined,
    };
  if (major !== undefined) return { kind: "define", name: "__OPENCL_C_VERSION__", text: ` ${major}${minor}0` };
  if (defined !== undefined)
    return { kind: "define", name: defined, text: end === undefined && rest.trim() === "" ? undefined : known(rest) };
  if (name === undefined) return undefined;
  return {
    kind: "define",
    name,
    text: value === "" || more !== undefined ? undefined : known(`${parameters} ${value}`),
  };
}

/** Other languages are read a line at a time: a value is known if it is a name that is set once, to a number. */
function scriptTexts(source: SourceFile, lexicon: Lexicon): BuiltText[] {
  const { text } = source;
  const assignments = groupBy(text.matchAll(assignment), ([, name]) => [name]);
  const valueOf = (name: string | undefined): string => {
    const [first, second] = assignments.get(name) ?? [];
    const value = first?.[2]?.trim() ?? "";
    return !second && /^\d+$/.test(value) ? value : hole;
  };
  return [...text.matchAll(/^.*$/gm)].flatMap(({ 0: line, index }) => {
    const quote = line.search(/["']/);
    if (quote < 0 || !/-[DI]/.test(line.slice(quote))) return [];
    const operands = /["']\s*(?:%|\.format|,)\s*\(?([\w\s,]+)/.exec(line)?.[1]?.split(",") ?? [];
    const joined = line
      .replace(
        /["']\s*\+\s*(?:str\()?(\w+)\)?\s*(\+\s*["'])?/g,
        (whole, name: string, resumes?: string) => valueOf(name) + (resumes ? "" : whole.charAt(0)),
      )
      .replace(/%[ds]|\{(\w*)\}/g, (_, name?: string) =>
        valueOf(name === undefined || name === "" ? operands.shift()?.trim() : name),
      );
    const strings = stringsIn(joined, lexicon);
    const isInBuildCall = buildCall.test(line);
    const before = text.slice(Math.max(0, index - 200), index);
    const isConditional = !isInBuildCall && (/\bif\b|\?/.test(line) || /\b(?:if|else|elif)\b.*\r?\n\s*$/.test(before));
    const place = { source, start: index, end: index + line.length };
    return [
      { text: strings.join(" "), place, isConditional, isInBuildCall, statementStrings: strings, functionStrings: [] },
    ];
  });
}
