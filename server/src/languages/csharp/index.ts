// C# as a host language.
import type { HostLanguage } from "../language";
import { csharpCallEditor, csharpWording } from "./editing/calls";
import { csharpStructEditor } from "./editing/structs";
import { csharpLexicon } from "./lexicon";
import { CSharpProgram } from "./program";
import { structsIn } from "./structs";

export const csharp: HostLanguage = {
  id: "csharp",
  name: "C#",
  extensions: ["cs"],
  projectExtensions: ["csproj", "props"],
  editorIds: { csharp: "cs" },
  lexicon: csharpLexicon,
  lineComment: "//",
  callWording: csharpWording,
  callEditor: csharpCallEditor,
  structEditor: csharpStructEditor,
  openClPackages: { modules: ["OpenCL", "Cloo", "SetKernelArg", "SetMemoryArgument"] },
  strings: {
    listOpener: "{",
    joiningOperators: ["+"],
    appendMethods: ["Append", "Write"],
    lineMethods: ["Add", "AppendLine", "WriteLine"],
    formatMethods: new Map(),
    formatFunction: (name) => (name === "Format" || name === "AppendFormat" ? "braces" : undefined),
  },
  structsIn,
  programOf: (workspace) => new CSharpProgram(workspace),
};
