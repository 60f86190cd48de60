// Asks clang, imitating each target without its SDK. Only the suites in test/oracle/ may use this.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { CLanguage } from "../../server/src/languages/c/unit";
import { type Target, isDeviceTarget } from "../../server/src/model/targets";

export const clang = process.env.CLANG ?? "clang-19";
const openClHeaders = process.env.OPENCL_HEADERS ?? "/usr/include/CL";

// MSVC defines none of these, and cl_platform.h aligns its vectors by them.
const noSse = ["-U__SSE__", "-U__SSE2__", "-U__MMX__"];

const targetFlags: Record<Target, string[]> = {
  opencl64: ["--target=spir64"],
  opencl32: ["--target=spir"],
  "linux-x64": ["--target=x86_64-linux-gnu"],
  "linux-x86": ["--target=i686-linux-gnu"],
  "linux-arm64": ["--target=aarch64-linux-gnu"],
  "linux-arm": ["--target=armv7-linux-gnueabihf"],
  "macos-arm64": ["--target=arm64-apple-macos11"],
  "macos-x64": ["--target=x86_64-apple-macos11"],
  "windows-x64": ["--target=x86_64-pc-windows-msvc", ...noSse],
  "windows-x86": ["--target=i686-pc-windows-msvc", ...noSse],
  "windows-x64-clang": ["--target=x86_64-pc-windows-msvc"],
  "windows-x64-mingw": ["--target=x86_64-w64-windows-gnu", ...noSse],
};

const languageFlags: Record<CLanguage, string[]> = {
  opencl: ["-x", "cl", "-cl-std=CL1.2", "-D__OPENCL_VERSION__=120"],
  clcpp: ["-x", "clcpp", "-cl-std=CLC++2021", "-D__OPENCL_VERSION__=300"],
  c: ["-x", "c", "-std=c17"],
  "c++": ["-x", "c++", "-std=c++17"],
};

const fixedWidthNames = [8, 16, 32, 64].flatMap((bits) => [`int${bits}_t`, `uint${bits}_t`]);

/** The little of the standard libraries that shared structs use. */
const standInHeaders: Record<string, string> = {
  cstddef: "#pragma once\n#include <stddef.h>\nnamespace std { using ::size_t; using ::ptrdiff_t; }\n",
  cstdint: `#pragma once\n#include <stdint.h>\nnamespace std { ${fixedWidthNames.map((name) => `using ::${name};`).join(" ")} }\n`,
  array: `#pragma once\n#include <cstddef>\nnamespace std { template <class T, size_t N> struct array {
    T items[N]; T &operator[](size_t i) { return items[i]; } const T &operator[](size_t i) const { return items[i]; } }; }\n`,
  "stdlib.h": "#pragma once\n#include <stddef.h>\n",
  "assert.h": "#pragma once\n#ifndef __cplusplus\n#define static_assert _Static_assert\n#endif\n",
};

export interface Compilation {
  /** By relative path. */
  readonly files: Record<string, string>;
  readonly root: string;
  readonly target: Target;
  /** By default, from the target and the root's extension: on a host only `.c` and `.h` are C. */
  readonly language?: CLanguage;
  readonly flags?: readonly string[];
  /** Use this machine's real headers, such as `<vector>` and `opencl.hpp`. The target must be this machine. */
  readonly systemHeaders?: boolean;
}

export interface StructQuery {
  /** As C code names it: `struct Ray`, `geometry::Ray`. */
  readonly type: string;
  readonly members: readonly string[];
}

export interface ClangLayout {
  readonly size: number;
  readonly align: number;
  readonly offsets: Record<string, number>;
}

function languageOf({ language, root, target }: Compilation): CLanguage {
  if (language) return language;
  if (isDeviceTarget(target)) return root.endsWith(".clcpp") ? "clcpp" : "opencl";
  return /\.[ch]$/.test(root) ? "c" : "c++";
}

function writeAll(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export function runClang(compilation: Compilation, action: readonly string[]) {
  const folder = mkdtempSync(join(tmpdir(), "clang-"));
  try {
    const [work, include] = [join(folder, "work"), join(folder, "include")];
    writeAll(work, compilation.files);
    writeAll(include, standInHeaders);
    symlinkSync(openClHeaders, join(include, "CL"));
    symlinkSync(openClHeaders, join(include, "OpenCL"));
    const args = [
      ...targetFlags[compilation.target],
      ...languageFlags[languageOf(compilation)],
      ...(compilation.systemHeaders ? [] : ["-ffreestanding", "-nostdlibinc", "-I", include]),
      ...["-I", ".", "-w", ...(compilation.flags ?? []), ...action, compilation.root],
    ];
    const run = spawnSync(clang, args, { cwd: work, encoding: "utf8", maxBuffer: 1 << 28 });
    if (run.error) throw run.error;
    return run;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** clang's error lines. Empty if it compiles. */
export function compileErrors(compilation: Compilation): string[] {
  const { status, stderr } = runClang(compilation, ["-fsyntax-only"]);
  const errors = stderr.split("\n").filter((line) => line.includes("error:"));
  return status === 0 || errors.length > 0 ? errors : [stderr];
}

/** The values of non-negative constant expressions, written after the root's text. Throws if it does not compile. */
export function evaluate(compilation: Compilation, expressions: readonly string[]): number[] {
  const qualifier = isDeviceTarget(compilation.target) ? "__constant" : "";
  const linkage = ["c++", "clcpp"].includes(languageOf(compilation)) ? 'extern "C"' : "";
  // The leading 1 keeps an array of zeros from being printed as `zeroinitializer`.
  const values = ["1", ...expressions.map((expression) => `(unsigned)(${expression})`)].join(",\n");
  const probe = `\n${linkage} ${qualifier} unsigned probe_answers[] = {${values}, 1};\n`;
  const files = { ...compilation.files, [compilation.root]: compilation.files[compilation.root] + probe };
  const action = ["-fno-access-control", "-S", "-emit-llvm", "-o", "-"];
  const { stdout, stderr } = runClang({ ...compilation, files }, action);
  const answers = /^@probe_answers = .*? x i32\] \[(.*?)\]/m.exec(stdout)?.[1];
  if (!answers) throw new Error(`clang gave no answers for ${compilation.target}:\n${stderr.slice(0, 4000)}`);
  return [...answers.matchAll(/i32 (-?\d+)/g)].map((match) => Number(match[1]) >>> 0).slice(1, -1);
}

/** One run of clang for all the structs. Members may be paths such as `ray.origin`, but not bit-fields. */
export function probeLayouts(compilation: Compilation, structs: readonly StructQuery[]): ClangLayout[] {
  const questions = structs.flatMap(({ type, members }) => [
    `sizeof(${type})`,
    `_Alignof(${type})`,
    ...members.map((member) => `__builtin_offsetof(${type}, ${member})`),
  ]);
  const answers = evaluate(compilation, questions);
  let next = 0;
  return structs.map(({ members }) => ({
    size: answers[next++],
    align: answers[next++],
    offsets: Object.fromEntries(members.map((member) => [member, answers[next++]])),
  }));
}
