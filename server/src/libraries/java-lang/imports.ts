// What a file's imports tell of a call that the workspace does not define. JOCL and LWJGL give their functions the same names.
import { lowerJava } from "../../languages/java/lowering/classes";
import type { Call } from "../../trace/library";

const platformPackage = /^javax?\./;
const implicitClass = /^(?:Thread|ThreadLocal|Runtime|System|Object|String\w*|\w*(?:Exception|Error))$/;

export function importsPackage({ place }: Call, name: string): boolean {
  const { imports, staticImports } = lowerJava(place.source);
  return [...imports, ...staticImports].some((path) => path.startsWith(`${name}.`));
}

/** Whether the class of that simple name, which the workspace does not declare, is one of the JDK's. */
export function isPlatformClass({ place }: Call, name: string): boolean {
  const { imports } = lowerJava(place.source);
  const single = imports.find((path) => path.endsWith(`.${name}`));
  if (single) return platformPackage.test(single);
  const sources = imports.filter((path) => path.endsWith("*") && !/^org\.(?:jocl|lwjgl)\./.test(path));
  return implicitClass.test(name) || (sources.length > 0 && sources.every((path) => platformPackage.test(path)));
}
