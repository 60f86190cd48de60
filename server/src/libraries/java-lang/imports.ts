// JOCL and LWJGL give their functions the same names, so a file's imports tell which of them a call means.
import { lowerJava } from "../../languages/java/lowering/classes";
import type { Call } from "../../trace/library";

export function importsPackage({ place }: Call, name: string): boolean {
  const { imports, staticImports } = lowerJava(place.source);
  return [...imports, ...staticImports].some((path) => path.startsWith(`${name}.`));
}
