// Java as a host language. It has no structs: its hosts pack bytes by hand.
import type { HostLanguage } from "../language";
import { javaLexicon } from "./lexicon";
import { javaCallEditor, javaWording } from "./editing/calls";
import { JavaProgram } from "./program";

export const java: HostLanguage = {
  id: "java",
  name: "Java",
  extensions: ["java"],
  editorIds: { java: "java" },
  lexicon: javaLexicon,
  lineComment: "//",
  callWording: javaWording,
  callEditor: javaCallEditor,
  openClPackages: { modules: ["jocl", "opencl"] },
  strings: {
    listOpener: "{",
    joiningOperators: ["+"],
    appendMethods: ["append", "write"],
    lineMethods: ["add"],
    formatMethods: new Map([["formatted", "percent"]]),
    formatFunction: (name) => (name === "format" ? "percent" : undefined),
  },
  programOf: (workspace) => new JavaProgram(workspace),
};
