// The ABI of each target: all that decides sizes and offsets there.
import { remember } from "../base/collections";
import type { Target } from "../model/targets";
import type { CLanguage } from "../model/types";
import { macrosFor } from "./predefined-macros";

export type Compiler = "opencl" | "gcc" | "apple-clang" | "msvc" | "clang-cl" | "mingw";

/** What decides sizes and offsets on one target. Sizes are in bytes. */
export interface Abi {
  readonly target: Target;
  readonly os: "device" | "linux" | "macos" | "windows";
  readonly cpu: "device" | "x64" | "x86" | "arm64" | "arm";
  readonly compiler: Compiler;
  readonly algorithm: "itanium" | "microsoft";
  readonly pointerSize: number;
  readonly longSize: number;
  readonly longLongSize: number;
  readonly wcharSize: number;
  /** Of `double` and the 64-bit integers, as members. */
  readonly wideAlign: number;
  readonly longDouble: { readonly size: number; readonly align: number };
  readonly charIsSigned: boolean;
  /** The most that `vector_size` aligns a type to. */
  readonly maxVectorAlign: number;
  /** `arm` lets unnamed bit-fields align the struct; `microsoft` opens a new unit when the type's size changes. */
  readonly bitFields: "system-v" | "arm" | "microsoft";
  /** Which standard's plain old data keeps its tail padding as a base class. */
  readonly plainData: "c++03" | "c++11";
}

type Traits = Omit<Abi, "target">;

const linux: Traits = {
  os: "linux",
  cpu: "x64",
  compiler: "gcc",
  algorithm: "itanium",
  pointerSize: 8,
  longSize: 8,
  longLongSize: 8,
  wcharSize: 4,
  wideAlign: 8,
  longDouble: { size: 16, align: 16 },
  charIsSigned: true,
  maxVectorAlign: Infinity,
  bitFields: "system-v",
  plainData: "c++03",
};
const longDoubleAsDouble: Partial<Traits> = { longDouble: { size: 8, align: 8 } };
const thirtyTwoBit: Partial<Traits> = { pointerSize: 4, longSize: 4 };
const linuxArm: Traits = { ...linux, charIsSigned: false, bitFields: "arm" };
const macos: Traits = { ...linux, os: "macos", compiler: "apple-clang", maxVectorAlign: 16 };
const mingw: Traits = { ...linux, os: "windows", compiler: "mingw", longSize: 4, wcharSize: 2, bitFields: "microsoft" };
const msvc: Traits = { ...mingw, ...longDoubleAsDouble, compiler: "msvc", algorithm: "microsoft" };
const device: Traits = { ...linux, os: "device", cpu: "device", compiler: "opencl", longLongSize: 16 };

const abis: Readonly<Record<Target, Abi>> = {
  opencl64: { ...device, target: "opencl64" },
  opencl32: { ...device, target: "opencl32", pointerSize: 4 },
  "linux-x64": { ...linux, target: "linux-x64" },
  "linux-x86": {
    ...linux,
    ...thirtyTwoBit,
    target: "linux-x86",
    cpu: "x86",
    wideAlign: 4,
    longDouble: { size: 12, align: 4 },
  },
  "linux-arm64": { ...linuxArm, target: "linux-arm64", cpu: "arm64", maxVectorAlign: 16 },
  "linux-arm": {
    ...linuxArm,
    ...thirtyTwoBit,
    ...longDoubleAsDouble,
    target: "linux-arm",
    cpu: "arm",
    maxVectorAlign: 8,
  },
  "macos-x64": { ...macos, target: "macos-x64" },
  "macos-arm64": { ...macos, ...longDoubleAsDouble, target: "macos-arm64", cpu: "arm64", plainData: "c++11" },
  "windows-x64": { ...msvc, target: "windows-x64" },
  "windows-x86": { ...msvc, ...thirtyTwoBit, target: "windows-x86", cpu: "x86" },
  "windows-x64-clang": { ...msvc, target: "windows-x64-clang", compiler: "clang-cl" },
  "windows-x64-mingw": { ...mingw, target: "windows-x64-mingw" },
};

export function abiOf(target: Target): Abi {
  return abis[target];
}

const macroLists: Map<string, readonly string[]> = new Map();

/** As `NAME=value` or `NAME(x)=value`. It includes the few macros of unread headers that layouts depend on. */
export function predefinedMacros(target: Target, language: CLanguage): readonly string[] {
  return remember(macroLists, `${target} ${language}`, () => macrosFor(abiOf(target), language));
}
