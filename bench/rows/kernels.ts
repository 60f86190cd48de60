// `check` and clang on the kernels of Debian's hashcat-data.
import { readdirSync } from "node:fs";
import { timed, timedCheck } from "../command";
import { type Figure, median } from "../figures";
import { neededFile, neededProgram, type Options } from "../row";

/** What hashcat passes to `clBuildProgram`, for one device and attack. */
export const hashcatFlags: readonly string[] = [
  "-I.",
  ...`KERNEL_STATIC INCLUDE_PATH=. XM2S(x)=#x M2S(x)=XM2S(x) VECT_SIZE=1 DEVICE_TYPE=4 VENDOR_ID=64 LOCAL_MEM_TYPE=1
      DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=4 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0
      FIXED_LOCAL_SIZE=8 FIXED_LOCAL_SIZE_COMP=8`
    .split(/\s+/)
    .map((define) => `-D${define}`),
];

let clangTime: Figure["peer"];

function kernelFolder(options: Options): string {
  return neededFile(options.hashcatData, "OpenCL", "--hashcat-data");
}

function kernelsIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => /^m\d.*\.cl$/.test(name))
    .sort();
}

/** The CPU time for all kernels, scaled up from an evenly spread sample. It is measured once in a run. */
export function clangOnKernels(options: Options): Figure["peer"] {
  if (clangTime) return clangTime;
  const folder = kernelFolder(options);
  const kernels = kernelsIn(folder);
  const step = options.allKernels ? 1 : Math.max(1, kernels.length / options.sample);
  const sample = kernels.filter((_, index) => index % step < 1);
  const command = [neededProgram(options.clang), "-fsyntax-only", ...hashcatFlags];
  const runs = sample.map((kernel) => timed(options, folder, [...command, kernel]));
  const rejected = runs.filter(({ status }) => status !== 0);
  if (rejected.length > runs.length / 2) throw new Error(`clang rejects most kernels: ${rejected[0]?.stderr}`);
  const value = (runs.reduce((sum, { cpu }) => sum + cpu, 0) * kernels.length) / sample.length;
  return (clangTime = { name: step === 1 ? "clang" : `clang, from ${sample.length} kernels`, value });
}

export function* checkKernels(options: Options): Iterable<Figure> {
  const folder = kernelFolder(options);
  const peer = clangOnKernels(options);
  const runs = Array.from({ length: Math.min(3, options.runs) }, () => timedCheck(options, folder, hashcatFlags));
  if (runs.some(({ summary }) => summary.filesNotChecked > 0)) throw new Error("check left kernels unread");
  const work = `\`check\` on hashcat-data's ${kernelsIn(folder).length.toLocaleString("en-US")} kernels`;
  yield { work: `${work}: CPU time`, unit: "ms", ours: median(runs.map(({ cpu }) => cpu)), peer, atMost: 1 / 200 };
  yield { work: `${work}: memory`, unit: "MB", ours: median(runs.map(({ memory }) => memory)), atMost: 500 };
}
