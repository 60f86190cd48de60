// The documents that the server is told of.
import type { DocumentFilter } from "vscode";

export const hostLanguages: readonly string[] = [
  "c",
  "cpp",
  "cuda-cpp",
  "objective-c",
  "objective-cpp",
  "csharp",
  "java",
  "python",
  "rust",
];

/** The patterns take in kernels whose extension another language has claimed. */
export const sources = [
  ...["opencl", ...hostLanguages].flatMap((language) => ["file", "untitled"].map((scheme) => ({ scheme, language }))),
  { scheme: "file", pattern: "**/*.{cl,cl.in,clh,ocl,opencl,clcpp}" },
  { scheme: "file", pattern: "**/opencl-layout.json" },
] satisfies DocumentFilter[];
