// Python as a host language.
import type { HostLanguage } from "../language";
import { pythonLexicon } from "./lexicon";
import { pythonCallEditor, pythonWording } from "./editing/calls";
import { pythonStructEditor } from "./editing/structs";
import { PythonProgram } from "./program";
import { asMatchedIn, generatedStructs, pythonRecords } from "./structs/records";

export const python: HostLanguage = {
  id: "python",
  name: "Python",
  extensions: ["py", "pyw"],
  editorIds: { python: "py" },
  lexicon: pythonLexicon,
  lineComment: "#",
  keywords: new Set(
    "False None True as assert async await def del elif except finally from import in is lambda nonlocal pass raise with yield".split(
      " ",
    ),
  ),
  namesKernelsAsMembers: true,
  callWording: pythonWording,
  callEditor: pythonCallEditor,
  structEditor: pythonStructEditor,
  openClPackages: { modules: ["pyopencl"] },
  strings: {
    joinsAdjacentLiterals: true,
    hasDocstrings: true,
    listOpener: "[",
    joiningOperators: ["+"],
    formatOperator: "%",
    appendMethods: ["write"],
    lineMethods: ["append", "add"],
    formatMethods: new Map([
      ["format", "braces"],
      ["format_map", "braces"],
    ]),
  },
  structsIn: (source, workspace) =>
    asMatchedIn(workspace.sourcesWithIdentifier("match_dtype_to_c_struct"), source, pythonRecords(source)),
  generatedStructsIn: generatedStructs,
  programOf: (workspace) => new PythonProgram(workspace),
};
