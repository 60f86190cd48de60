// The extensions of the files that C's front end reads.
import { cudaMark } from "../../layout/libraries/math";

export const cExtensions = {
  device: ["cl", "clh", "ocl", "opencl", "clcpp"],
  header: ["h", "hh", "hpp", "hxx", "h++", "inl", "inc", "ipp", "tpp", "tcc", "txx", "cuh", "hcl"],
  c: ["c", "m"],
  "c++": ["cc", "cpp", "cxx", "c++", "cu", "mm"],
} as const;

const cudaMacros: readonly string[] = [
  "__CUDACC__",
  // The compiler includes its runtime's header by itself.
  `${cudaMark}=`,
  ...["global", "device", "host", "shared", "constant", "managed", "forceinline", "noinline"].map(
    (word) => `__${word}__=`,
  ),
  "__launch_bounds__(...)=",
  "__align__(n)=alignas(n)",
];
const objectiveCMacros: readonly string[] = [
  "__OBJC__",
  "NSInteger=ptrdiff_t",
  "NSUInteger=size_t",
  "IBAction=void",
  "IBOutlet=",
];

/** For the languages that extend C or C++, what their compilers define, as it would follow `-D`. */
export const extendingLanguages: ReadonlyMap<string, readonly string[]> = new Map([
  ["cu", cudaMacros],
  ["cuh", cudaMacros],
  ["m", objectiveCMacros],
  ["mm", objectiveCMacros],
]);

/** A file with one of these is read only if it touches OpenCL. Most `.hcl` files are HashiCorp's settings. */
export const optionalExtensions: ReadonlySet<string> = new Set([...extendingLanguages.keys(), "hcl"]);
