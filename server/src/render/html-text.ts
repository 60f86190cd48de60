// HTML in which users' text stays text: whatever is put into a `markup` template is escaped, unless it is `Markup`.
import { harmless } from "./terminal-text";

export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | false | undefined | readonly Content[];

/** For HTML and for XML, which cannot hold half of a surrogate pair at all. */
export function escaped(text: string): string {
  return harmless(text)
    .replace(/[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(sourceOf).join("");
  if (content === false || content === undefined) return "";
  return escaped(String(content));
}

/** The template's own indentation is dropped. */
export function markup(parts: TemplateStringsArray, ...contents: readonly Content[]): Markup {
  return new Markup(parts.map((part, at) => part.replace(/\n\s+/g, "\n") + sourceOf(contents[at])).join(""));
}

/** A message whose names are in backticks. */
export function sentences(message: string): Markup {
  return markup`${message.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? markup`<code>${part}</code>` : part))}`;
}
