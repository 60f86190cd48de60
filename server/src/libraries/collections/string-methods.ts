// The methods of strings that may shape a kernel's name. The languages differ only in how they spell them.
import type { StringMethod } from "./strings";

const methods: readonly (readonly [RegExp, StringMethod])[] = [
  [/^(?:to)?lower(?:case|invariant)?$/i, (text) => text.toLowerCase()],
  [/^(?:to)?upper(?:case|invariant)?$/i, (text) => text.toUpperCase()],
  [/^trim$/i, (text) => text.trim()],
  [/^(?:toString|encode|decode)$/, (text) => text],
  [/^concat$/, (text, more = "") => text + more],
  [/^replace$/i, (text, old = "", replacement = "") => text.replaceAll(old, () => replacement)],
  [/^equals$/i, (text, other) => text === other],
  [/^equalsIgnoreCase$/, (text, other = "") => text.toLowerCase() === other.toLowerCase()],
  [/^startsWith$/i, (text, start = "") => text.startsWith(start)],
  [/^endsWith$/i, (text, end = "") => text.endsWith(end)],
  [/^contains$/i, (text, part = "") => text.includes(part)],
  [/^isEmpty$/, (text) => text === ""],
];

export function stringMethodNamed(name: string): StringMethod | undefined {
  return methods.find(([names]) => names.test(name))?.[1];
}
