// The stack of `#pragma pack`. A value that another build may set otherwise is unknown.
import { preprocessorLimits } from "../../../base/limits/preprocessor";
import { requireWithin } from "../../../base/limit-error";
import { unknown, type Unknown } from "../../../base/unknown";
import { integerLiteral } from "./literals";
import { setState, stateOf, type Macros } from "./macro-table";
import type { Token } from "./token";

/** 0 is no packing; a string is why the value is not known. */
type PackValue = number | string;

interface PackState {
  value: PackValue;
  readonly stack: { readonly label?: string; readonly value: PackValue }[];
}

/** Holds the packing that the compiler's options set. */
export const defaultPackKey: `<${string}>` = "<default pack>";

function read(macros: Macros): PackState {
  const state = stateOf(macros, "<pack>");
  return state === undefined ? { value: 0, stack: [] } : (JSON.parse(state) as PackState);
}

export function packInForce(macros: Macros): number | Unknown | undefined {
  const { value } = read(macros);
  if (typeof value === "string") return unknown(value);
  return value || Number(stateOf(macros, defaultPackKey) ?? 0) || undefined;
}

/** Clang ignores a malformed `#pragma pack`. GCC and MSVC obey one that only has a `;` too many. */
export function doubtAboutForm(macros: Macros, tokens: readonly Token[]): Unknown | undefined {
  const form = tokens.map(({ kind, text }) => (kind === "punctuator" ? text : "_")).join("");
  const [list, junk] = /^\((?:_(?:,_)*)?\)(;?)$/.exec(form) ?? [];
  const isObeyed = list !== undefined && (junk === "" || (macros.get("_MSC_VER") && !macros.get("__clang__")));
  return isObeyed ? undefined : unknown("compilers disagree on a malformed `#pragma pack`");
}

/** Applies `#pragma pack`, given the words and numbers between its parentheses. */
export function applyPack(macros: Macros, args: readonly Pick<Token, "kind" | "text">[], doubt?: Unknown): void {
  const state = read(macros);
  const action = args[0]?.text;
  const label = args.slice(1).find((token) => token.kind === "word")?.text;
  const written = args.find((token) => token.kind === "number");
  const number = written && Number(integerLiteral(written.text)?.value);
  if (action === "show" || (number !== undefined && ![0, 1, 2, 4, 8, 16].includes(number))) return;

  if (action === "push") {
    requireWithin(preprocessorLimits.pragmaNesting, state.stack.push({ label, value: state.value }));
    if (label !== undefined && number === undefined && /^[A-Z_\d]*(?:PACK|ALIGN)[A-Z_\d]*$/.test(label)) {
      state.value = `the packing \`${label}\` is not defined`;
    }
  } else if (action === "pop") {
    const index = state.stack.findLastIndex((entry) => label === undefined || entry.label === label);
    if (index >= 0) state.value = state.stack.splice(index)[0]?.value ?? 0;
  } else if (number === undefined) {
    state.value = action === undefined ? 0 : `the packing \`${action}\` is not defined`;
  }
  if (number !== undefined) state.value = doubt?.reason ?? number;
  setState(macros, "<pack>", state.value === 0 && state.stack.length === 0 ? undefined : JSON.stringify(state));
}

/** Applies `#pragma options align=MODE`, which clang obeys and GCC ignores. It shares the stack of `#pragma pack`. */
export function applyAlignMode(macros: Macros, mode: string): void {
  const action = { kind: "word", text: mode === "reset" ? "pop" : "push" } as const;
  const changesNothing = mode === "reset" || (/^(?:natural|native|power)$/.test(mode) && read(macros).value === 0);
  const doubt = unknown(`compilers disagree on \`#pragma options align=${mode}\``);
  applyPack(macros, changesNothing ? [action] : [action, { kind: "number", text: "1" }], doubt);
}

const microsoftStructKey: `<${string}>` = "<ms_struct>";

export function applyMicrosoftStruct(macros: Macros, mode: string | undefined): void {
  setState(macros, microsoftStructKey, mode === "on" ? "" : undefined);
}

export function hasMicrosoftBitFields(macros: Macros): boolean {
  return stateOf(macros, microsoftStructKey) !== undefined;
}

/** Windows packs structs by including `pshpack1.h` and `poppack.h`. */
export function applyPackHeader(macros: Macros, name: string): void {
  const [header, size] = /^(?:pshpack(\d+)|poppack)\.h$/i.exec(name) ?? [];
  if (header === undefined) return;
  const action = { kind: "word", text: size === undefined ? "pop" : "push" } as const;
  applyPack(macros, size === undefined ? [action] : [action, { kind: "number", text: size }]);
}
