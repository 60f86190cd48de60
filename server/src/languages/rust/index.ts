// Rust as a host language.
import type { HostLanguage } from "../language";
import { rustCallEditor, rustWording } from "./editing/calls";
import { rustStructEditor } from "./editing/structs";
import { rustLexicon } from "./lexicon";
import { RustProgram } from "./program";
import { rustStructs } from "./structs";

export const rust: HostLanguage = {
  id: "rust",
  name: "Rust",
  extensions: ["rs"],
  projectExtensions: ["toml"],
  editorIds: { rust: "rs" },
  lexicon: rustLexicon,
  lineComment: "//",
  callWording: rustWording,
  callEditor: rustCallEditor,
  structEditor: rustStructEditor,
  openClPackages: { modules: ["ocl", "ocl_core", "ocl_macros", "opencl3", "cl3", "OclPrm"] },
  strings: {
    listOpener: "[",
    joiningOperators: ["+"],
    appendMethods: ["push_str"],
    lineMethods: ["push"],
    formatMethods: new Map(),
    formatFunction: (name) => (/^(?:format|write|writeln)$/.test(name) ? "braces" : undefined),
  },
  structsIn: rustStructs,
  programOf: (workspace) => new RustProgram(workspace),
};
