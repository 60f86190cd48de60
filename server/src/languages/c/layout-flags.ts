// A compiler's flags reach the reader as macros, so that whatever is cached depends on them as on any other macro.
import { abiOf } from "../../layout/targets";
import type { LayoutFlags } from "../../model/settings";
import type { Target } from "../../model/targets";
import { Macro, macroFromOption } from "./preprocess/macro";
import { stateOf, type Macros } from "./preprocess/macro-table";
import { defaultPackKey } from "./preprocess/pragma-pack";

const shortEnumsKey: `<${string}>` = "<short enums>";

export function macrosOfFlags({ pack, shortEnums, vectorBytes }: LayoutFlags, target: Target): Macro[] {
  const { cpu } = abiOf(target);
  const isX86 = cpu === "x64" || cpu === "x86";
  const macros: Macro[] = [];
  if (pack) macros.push(new Macro(defaultPackKey, String(pack)));
  if (shortEnums) macros.push(new Macro(shortEnumsKey, ""));
  if (isX86 && vectorBytes) macros.push(macroFromOption("__AVX__"));
  if (isX86 && vectorBytes === 64) macros.push(macroFromOption("__AVX512F__"));
  return macros;
}

export function hasShortEnums(macros: Macros): boolean {
  return stateOf(macros, shortEnumsKey) !== undefined;
}
