// Python's twins of a kernel's struct: numpy dtypes and ctypes structures.
import type { StructEditor } from "../../struct-editing";
import { ctypesFixes } from "./ctypes-padding";
import { dtypeFixes } from "./dtype-offsets";
import { memberUses } from "./member-uses";
import { writeNumpy } from "./write-numpy";

export const pythonStructEditor: StructEditor = {
  conform: (pair, workspace) => (pair.host.language === "numpy" ? dtypeFixes : ctypesFixes)(pair, workspace),
  memberUses,
  twinsOf: (outline) => [
    { form: "as a numpy dtype", fileName: `${outline.name}_dtype.py`, lines: writeNumpy(outline) },
  ],
};
