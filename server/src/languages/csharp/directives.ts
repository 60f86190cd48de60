// Conditional compilation. A symbol is decided by the file's own `#define` and `#undef`, and else by its project. Code
// under a condition that is not decided is kept, and marked as doubtful.
import type { SourceFile } from "../../base/source";
import { endOfLine } from "../parsing/lexicon";
import { Scanner } from "../parsing/scanner";
import { csharpLexicon } from "./lexicon";

/** Undefined where builds differ, or nothing is known. */
export type Symbols = (name: string) => boolean | undefined;

export interface DoubtfulBranch {
  readonly start: number;
  readonly end: number;
  readonly condition: string;
  /** Where its `#if` is. */
  readonly group: number;
  /** It is compiled whenever none before it is. */
  readonly isLast: boolean;
}

export interface CompiledText {
  /** With spaces for the directives, and for the code that is switched off. */
  readonly text: string;
  /** In the order of their starts. */
  readonly doubtful: readonly DoubtfulBranch[];
}

/** The SDK defines these by the configuration and the framework. */
const buildSymbol = /^(?:DEBUG|TRACE|RELEASE|WINDOWS|ANDROID|IOS|MACOS|NET(?:\d|$|FRAMEWORK|STANDARD|COREAPP)|UNITY_)/;

/** `projects` are the MSBuild files around a source file, nearest first. */
export function projectSymbols(projects: readonly SourceFile[]): Symbols {
  const project = projects.find(({ path }) => /\.csproj$/i.test(path));
  const xml = (project?.text ?? "").replace(/<!--[^]*?-->/g, "");
  const lists = [...xml.matchAll(/<DefineConstants\b([^>]*)>([^<]*)/g)].map(({ 1: own, 2: list = "", index }) => {
    const group = xml.slice(xml.lastIndexOf("<PropertyGroup", index), index).split(">", 1)[0];
    const isConditional = `${own}${group}`.includes("Condition") || xml.includes("<Choose");
    return { names: list.split(/[;,\s]+/), isConditional, isOwnCondition: own?.includes("Condition") };
  });
  return (name) => {
    if (!project || buildSymbol.test(name)) return undefined;
    if (projects.some((other) => other !== project && other.text.includes(name))) return undefined;
    if (!lists.some(({ names }) => names.includes(name))) return false;
    // A project that lists it for each of its configurations always has it.
    const isInAll = lists.length > 1 && lists.every((list) => list.names.includes(name) && !list.isOwnCondition);
    const last = lists.findLast(({ names }) => names.includes(name) || !names.includes("$(DefineConstants)"));
    return isInAll || (last?.names.includes(name) && !last.isConditional) ? true : undefined;
  };
}

/** No real condition has more tokens. */
const longestCondition = 200;

/** 1 if it holds, 0 if it does not, and a half if that is not known. */
function truthOf(condition: string, symbols: Symbols): number {
  const tokens = condition.match(/\w+|[=!]=|&&|\|\||\S/g) ?? [];
  const takes = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;
  const operand = (): number => {
    if (takes("!")) return 1 - operand();
    const token = tokens.shift() ?? "";
    if (token !== "(")
      return token === "true" || token === "false" ? Number(token === "true") : +(symbols(token) ?? 0.5);
    const inner = either();
    takes(")");
    return inner;
  };
  const equality = (): number => {
    const [left, isEqual] = [operand(), takes("==")];
    if (!isEqual && !takes("!=")) return left;
    const right = operand();
    return left === 0.5 || right === 0.5 ? 0.5 : Number((left === right) === isEqual);
  };
  const both = (): number => Math.min(equality(), takes("&&") ? both() : 1);
  const either = (): number => Math.max(both(), takes("||") ? either() : 0);
  return tokens.length > longestCondition ? 0.5 : either();
}

interface OpenGroup {
  readonly start: number;
  /** Whether an earlier branch was taken, as a truth. */
  taken: number;
  isOff: boolean;
  branch?: Omit<DoubtfulBranch, "end">;
}

const nextDirective = /(?<=^[^\S\r\n]*)#/gm;

/** Without `keepsRivals`, only the first branch of a doubtful group stays, for code whose branches split a statement. */
export function compiledText({ text }: SourceFile, given: Symbols, keepsRivals: boolean): CompiledText {
  const [own, groups, doubtful] = [new Map<string, boolean | undefined>(), [] as OpenGroup[], [] as DoubtfulBranch[]];
  const symbols: Symbols = (name) => (own.has(name) ? own.get(name) : given(name));
  const isOff = (): boolean => groups.at(-1)?.isOff === true;
  const directiveAfter = (from: number): number | undefined => {
    nextDirective.lastIndex = from;
    const next = nextDirective.exec(text)?.index;
    // Code that is switched off need not be made of tokens.
    if (next === undefined || isOff()) return next;
    const scanner = new Scanner(text, csharpLexicon, from);
    while (scanner.nextCode() !== "end") if (scanner.startsLine && text[scanner.start] === "#") return scanner.start;
    return undefined;
  };
  let [code, end] = ["", 0];
  for (let start = directiveAfter(0); start !== undefined; start = directiveAfter(end)) {
    code += isOff() ? " ".repeat(start - end) : text.slice(end, start);
    end = endOfLine(text, start);
    code += " ".repeat(end - start);
    const [, keyword = "", rest = ""] = /^#\s*(\w*)([^/]*)/.exec(text.slice(start, end)) ?? [];
    if ((keyword === "define" || keyword === "undef") && !isOff())
      own.set(rest.trim(), groups.some(({ branch }) => branch) ? undefined : keyword === "define");
    if (keyword === "if") groups.push({ start, taken: Number(isOff()), isOff: false });
    const group = /^(?:if|elif|else|endif)$/.test(keyword) ? groups.at(-1) : undefined;
    if (!group) continue;
    const before = group.branch;
    if (before) doubtful.push({ ...before, end: start });
    const truth = keyword === "else" ? 1 : keyword === "endif" ? 0 : truthOf(rest, symbols);
    group.isOff = truth === 0 || group.taken === 1 || (group.taken > 0 && !keepsRivals);
    const isDoubtful = !group.isOff && (truth < 1 || group.taken > 0);
    const condition = rest.trim() || (before?.condition ?? "");
    group.branch = isDoubtful ? { start: end, condition, group: group.start, isLast: truth === 1 } : undefined;
    group.taken = Math.max(group.taken, truth);
    if (keyword === "endif") groups.pop();
  }
  return { text: code + (isOff() ? "" : text.slice(end)), doubtful: doubtful.sort((a, b) => a.start - b.start) };
}
