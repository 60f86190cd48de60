// C and C++ as host languages. The rest of this folder reads OpenCL C too.
import type { FieldStyle } from "../embedded/string-building";
import type { HostLanguage } from "../language";
import { cExtensions } from "./extensions";
import { cLexicon } from "./lexicon";
import { CProgram } from "./program";
import { cCallEditor, cWording } from "./editing/calls";

function formatFunction(name: string, qualifier: string): FieldStyle | undefined {
  if (/^v?[as]s?n?printf(?:_s)?$/.test(name)) return "percent";
  if (name !== "format") return undefined;
  return qualifier === "std" || qualifier === "fmt" ? "braces" : "percent";
}

export const c: HostLanguage = {
  id: "c",
  name: "C and C++",
  extensions: [...cExtensions.header, ...cExtensions.c, ...cExtensions["c++"]],
  editorIds: { c: "c", cpp: "cpp", "cuda-cpp": "cu", "objective-c": "m", "objective-cpp": "mm" },
  lexicon: cLexicon,
  programOf: (workspace) => new CProgram(workspace),
  lineComment: "//",
  callWording: cWording,
  callEditor: cCallEditor,
  openClPackages: { namespaces: ["cl", "compute"] },
  strings: {
    joinsAdjacentLiterals: true,
    hasMacros: true,
    countsLines: true,
    listOpener: "{",
    joiningOperators: ["+", "<<"],
    appendMethods: ["append", "write"],
    lineMethods: ["add"],
    formatMethods: new Map(),
    formatFunction,
  },
};
