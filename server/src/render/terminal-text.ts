// Makes a user's text safe to print, and measures it.
import type { createColors } from "picocolors";

export type Colors = ReturnType<typeof createColors>;

export interface TerminalStyle {
  /** Paths are shown relative to this folder. */
  readonly base: string;
  readonly colors: Colors;
}

/** Characters that would move the cursor, start an escape sequence or reorder a line. */
const steering = /[^\P{Cc}\t]|[\u061C\u200E\u200F\u2028-\u202E\u2066-\u2069]/gu;

/** A user's text, with U+FFFD for each character that a terminal would obey instead of showing. */
export function harmless(text: string): string {
  return text.replace(steering, "\uFFFD");
}

/** The cells that a text takes, near enough to put a marker under it. */
export function displayWidth(text: string): number {
  const spacing = text.replace(/[\p{Mn}\p{Cf}]/gu, "");
  const wide = /[\p{Emoji_Presentation}\p{sc=Han}\u3000-\u30FF\uAC00-\uD7A3\uFF01-\uFF60]/gu;
  return [...spacing].length + (spacing.match(wide)?.length ?? 0);
}

/** A column of a table: each text with the spaces that make it as wide as the widest. */
export function aligned(texts: readonly string[], side: "left" | "right" = "left"): string[] {
  const widths = texts.map(displayWidth);
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  return texts.map((text, at) => {
    const space = " ".repeat(widest - (widths[at] ?? 0));
    return side === "left" ? text + space : space + text;
  });
}
