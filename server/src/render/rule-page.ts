// A rule's page for a reader who is not in the manual, where its relative links would lead nowhere.
import { aligned, type Colors, displayWidth } from "./terminal-text";

interface Block {
  readonly kind: "heading" | "code" | "table" | "paragraph";
  readonly lines: readonly string[];
  /** Of code. */
  readonly language?: string;
  readonly file?: string;
}

/** A link to another rule needs no more than its text, which is that rule's name. */
function withoutLinks(text: string): string {
  return text.replace(/\[([^\]]+)\]\(([^)\s]*\.md)?(?:#[\w-]+)?\)/g, (link, label: string, page?: string) => {
    if (link.endsWith("()")) return link;
    return page?.startsWith("../") ? `${label} (docs/${page.slice("../".length)})` : label;
  });
}

function blocksOf(page: string): Block[] {
  const parts = page.replaceAll("\r\n", "\n").split(/^(```.*\n[^]*?)^```$/m);
  return parts.flatMap((part): Block[] => {
    if (part.startsWith("```")) {
      const [fence = "", ...lines] = part.trimEnd().split("\n");
      const [language, file] = fence.slice("```".length).split(" ");
      return [{ kind: "code", lines, language, file }];
    }
    const texts = part.split(/\n{2,}/).map((text) => withoutLinks(text.trim()));
    return texts.flatMap((text) => {
      const kind = text.startsWith("#") ? "heading" : text.startsWith("|") ? "table" : "paragraph";
      return text === "" ? [] : { kind, lines: text.split("\n") };
    });
  });
}

/** Its first paragraph, on one line. */
export function pageIntroduction(page: string): string {
  return (
    blocksOf(page)
      .find(({ kind }) => kind === "paragraph")
      ?.lines.join(" ") ?? ""
  );
}

export function pageMarkdown(page: string): string {
  const texts = blocksOf(page).map(({ kind, lines, language = "", file }) =>
    kind === "code" ? [...(file ? [`\`${file}\`:`, ""] : []), `\`\`\`${language}`, ...lines, "```"] : lines,
  );
  return texts.map((lines) => lines.join("\n")).join("\n\n");
}

const widestTable = 120;

/** A table that would wrap becomes a list, with each cell under the name of its column. */
function tableLines(lines: readonly string[], colors: Colors): string[] {
  const cellsOf = (line: string): string[] =>
    line
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll("\\|", "|"));
  const [titles = [], , ...rows] = lines.map(cellsOf);
  const columns = titles.map((_, at) => aligned([titles, ...rows].map((row) => row[at] ?? "")));
  const [heading = "", ...body] = [titles, ...rows].map((_, line) =>
    columns.map((cells) => `  ${cells[line]}`).join(""),
  );
  if (displayWidth(heading) > widestTable) {
    const named = (cell: string, at: number): string => (titles[at] ? `${colors.dim(`${titles[at]}:`)} ${cell}` : cell);
    return rows.flatMap((row) => row.map((cell, at) => `  ${at === 0 ? "-" : " "} ${named(cell, at)}`));
  }
  return [colors.dim(heading.trimEnd()), ...body.map((line) => line.trimEnd())];
}

export function pageLines(page: string, colors: Colors): string[] {
  const linesOf = ({ kind, lines, file }: Block): readonly string[] => {
    if (kind === "heading") return lines.map((line) => colors.bold(line.replace(/^#+ /, "")));
    if (kind === "table") return tableLines(lines, colors);
    if (kind === "paragraph") return lines;
    return [...(file ? [colors.dim(`  ${file}:`)] : []), ...lines.map((line) => line && `    ${line}`)];
  };
  return blocksOf(page)
    .flatMap((block) => ["", ...linesOf(block)])
    .slice(1);
}
