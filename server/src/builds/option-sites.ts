// The `-D`, `-I` and `#define` texts that one host file passes to the OpenCL compiler.
import { remember } from "../base/collections";
import { namesOtherApi } from "../base/name-words";
import { rangeAt } from "../index/file-index";
import { kindOf } from "../index/file-kinds";
import type { Files } from "../index/files";
import { buildCallsIn, fileNamesIn } from "../index/host-traits";
import type { Inventory } from "../index/inventory";
import type { WorkspaceIndex } from "../index/workspace-index";
import { codeWithOptions } from "../languages/c/option-strings";
import { fileAsCode, hole, optionTextsIn, type BuiltText } from "../languages/embedded/option-texts";
import type { HostReader } from "./host-reader";

export interface SiteInputs {
  readonly files: Pick<Files, "source">;
  readonly index: Pick<WorkspaceIndex, "of" | "filesWithString" | "includersOf">;
  readonly inventory: Inventory;
  readonly hosts: Pick<HostReader, "open">;
}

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

function isKernelText(text: string): boolean {
  return /kernel\s+void|[;{]\s*\n/.test(text);
}

export function optionSitesIn({ files, index, inventory, hosts }: SiteInputs, path: string): OptionSite[] {
  const [source, language] = [files.source(path), inventory.languageOf(path)];
  if (!source || !language) return [];
  const buildCalls = buildCallsIn(source, language);
  const unit = kindOf(path) === "other" ? undefined : hosts.open(path);
  const parts = unit ? codeWithOptions(unit, source) : [fileAsCode(source, language, buildCalls)];
  const texts = parts.flatMap((code) => optionTextsIn(code, language));
  const isMessage = ({ place }: BuiltText): boolean =>
    place.source === source && rangeAt(index.of(path).strings, place.start)?.isMessage === true;
  // The texts of one statement or function share their lists of strings.
  const filesByList = new Map<readonly string[], string[]>();
  const deviceFilesIn = (strings: readonly string[]): string[] =>
    remember(filesByList, strings, () => {
      const named = strings.flatMap(fileNamesIn).flatMap((name) => inventory.meantBy(name, path));
      return [...new Set(named)].filter((file) => kindOf(file) === "device");
    });
  const kernelLists = new Map<readonly string[], boolean>();
  const holdsKernel = ({ text, statementStrings }: BuiltText): boolean =>
    isKernelText(text) || remember(kernelLists, statementStrings, () => statementStrings.some(isKernelText));
  const mayLoadKernels =
    inventory.facts(path).usesOpenCl || inventory.filesNamedBy(path).some((file) => kindOf(file) === "device");
  const buildsSeveral = buildCalls.length > 1 && inventory.filesNamedBy(path).length > 1;

  // A kernel that is written in strings defines its own macros, for itself.
  return texts
    .filter((built) => !holdsKernel(built) && !isMessage(built))
    .flatMap((built) => {
      const nearby = [built.statementStrings, built.branchStrings, built.isInBuildCall ? built.functionStrings : []];
      const files = nearby.map(deviceFilesIn).find((named) => named.length > 0) ?? [];
      const isConditional = built.isConditional || (buildsSeveral && built.isInBuildCall && files.length !== 1);
      const firstIf = built.text.search(/#\s*if/);
      return [...built.text.matchAll(option)].flatMap((match) => {
        const site = siteOf(match.groups ?? {});
        // Graphics code puts `#define` lines before its shaders too.
        if (match.groups?.defined !== undefined && !mayLoadKernels) return [];
        if (namesOtherApi(site?.name ?? "") && !inventory.facts(path).buildsPrograms) return [];
        return site
          ? [{ ...site, isConditional: isConditional || (firstIf >= 0 && firstIf < match.index), files }]
          : [];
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
