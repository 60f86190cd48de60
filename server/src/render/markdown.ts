// Users' text in Markdown. It must never turn into a link, an image or HTML.

function longestRunOfBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

export function codeSpan(text: string): string {
  const ticks = "`".repeat(longestRunOfBackticks(text) + 1);
  const space = ticks.length > 1 ? " " : "";
  return text === "" ? "" : ticks + space + text.replace(/\s+/g, " ") + space + ticks;
}

export function codeBlock(text: string, language: string): string {
  const fence = "`".repeat(Math.max(3, longestRunOfBackticks(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** A message whose names are in backticks. The names become code, and the rest loses any meaning in Markdown. */
export function prose(message: string): string {
  return message
    .replace(/\s+/g, " ")
    .split(/`([^`]+)`/)
    .map((part, index) =>
      index % 2 === 1 ? codeSpan(part) : part.replace(/[\\`*_[\]<>&|~#!$@]|:(?=\/)|(?<=www)\./gi, "\\$&"),
    )
    .join("");
}
