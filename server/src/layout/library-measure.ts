// Sizes and alignments of the types that library-types.ts names, told apart by their library's prefix.
import { describeType } from "../model/describe";
import { type Unknown, unknown } from "../base/unknown";
import { type LibraryType, type ScalarType, type Type, withoutAliases } from "../model/types";
import { isFloating } from "../model/vectors";
import { alignUp, scalarAlign, scalarSize, storedLanes } from "./scalars";
import type { Footprint } from "./shape";
import type { Abi } from "./targets";

interface Numbers {
  readonly type: LibraryType;
  readonly abi: Abi;
  readonly element: ScalarType;
  readonly lanes: number;
  readonly laneSize: number;
  /** The lanes as a plain array. */
  readonly plain: Footprint;
  readonly isOn: (macro: string) => boolean;
}

export const glmSimdSwitches: readonly string[] = [
  "INTRINSICS",
  "SSE2",
  "SSE3",
  "SSSE3",
  "SSE41",
  "SSE42",
  "AVX",
  "AVX2",
  "NEON",
].map((name) => `GLM_FORCE_${name}`);

/** libstdc++ on 64-bit Linux. Other standard libraries, and debug builds, differ. */
const containerSizes: ReadonlyMap<string, number> = new Map([
  ["std::vector", 24],
  ["std::string", 32],
  ["std::unique_ptr", 8],
  ["std::shared_ptr", 16],
]);

const libraries: readonly (readonly [RegExp, (numbers: Numbers) => Footprint | Unknown])[] = [
  [/^cl_/, openClVector],
  [/^glm::/, glmNumbers],
  [/^Eigen::/, eigenNumbers],
  [/^__m\d/, ({ plain }) => alignedTo(plain.size, plain.size)],
  [
    /^DirectX::(?:XMVECTOR|XMMATRIX|\w+A)$/,
    ({ plain, isOn }) => (isOn("_XM_NO_INTRINSICS_") ? plain : alignedTo(plain.size, 16)),
  ],
  [/^QMatrix4x4$/, ({ plain }) => ({ ...plain, size: plain.size + 4 })],
  [/^[a-z]+\d$/, cudaVector],
];

export function measureLibraryType(
  type: LibraryType,
  abi: Abi,
  measureArgument: (argument: Type) => Footprint | Unknown,
): Footprint | Unknown {
  const { name, role, element, lanes, fixed } = type;
  if (fixed) return { kind: "known", ...fixed };
  if (
    role === "handle" &&
    /^cl_|^cl::(?!Device$|.*Functor|make_kernel|NDRange|EnqueueArgs|LocalSpaceArg|ImageFormat)/.test(name)
  ) {
    return { kind: "known", size: abi.pointerSize, align: abi.pointerSize };
  }
  if (role !== "numbers") return containerFootprint(type, abi);
  if (!element || !lanes) return pairFootprint(type, measureArgument);

  const laneSize = scalarSize(element.name, abi);
  const plain: Footprint = { kind: "known", size: laneSize * lanes, align: scalarAlign(element.name, abi) };
  const isOn = (macro: string): boolean => type.switches?.includes(macro) === true;
  const measurer = libraries.find(([pattern]) => pattern.test(name))?.[1];
  return measurer ? measurer({ type, abi, element, lanes, laneSize, plain, isOn }) : plain;
}

/** Whether it is a C type, without constructors. */
export function isPlainLibraryType({ name }: LibraryType): boolean {
  return /^(?:cl_|__m\d|[a-z]+\d$|DirectX::XMVECTOR$)/.test(name);
}

/** Whether its header defines it as a struct, union or class, though it has no record here. */
export function isLibraryClass(type: Type): boolean {
  for (; type.kind === "alias"; type = type.target) if (type.name.startsWith("std::array<")) return true;
  return type.kind === "library" && !/^__m\d|^cl_[a-z_]+$/.test(type.name);
}

function alignedTo(size: number, align: number): Footprint {
  return { kind: "known", size: alignUp(size, align), align, requiredAlign: align };
}

function containerFootprint(type: LibraryType, abi: Abi): Footprint | Unknown {
  const [first, second] = type.args;
  const bare = typeof first === "object" ? withoutAliases(first) : undefined;
  const isBitVector = type.name === "std::vector" && bare?.kind === "scalar" && bare.name === "bool";
  const size = containerSizes.get(type.name);
  if (size && abi.os === "linux" && abi.pointerSize === 8 && second === undefined && !isBitVector) {
    return { kind: "known", size, align: 8 };
  }
  return unknown(`the size of \`${describeType(type)}\` depends on the library and how it is built`);
}

function pairFootprint(
  type: LibraryType,
  measureArgument: (argument: Type) => Footprint | Unknown,
): Footprint | Unknown {
  let end = 0;
  let align = 1;
  let requiredAlign: number | undefined;
  for (const argument of type.args) {
    const member = typeof argument === "bigint" ? unknown(`\`${type.name}\` takes types`) : measureArgument(argument);
    if (member.kind === "unknown") return member;
    end = alignUp(end, member.align) + member.size;
    align = Math.max(align, member.align);
    if (member.requiredAlign) requiredAlign = Math.max(requiredAlign ?? 1, member.requiredAlign);
  }
  return { kind: "known", size: alignUp(end, align), align, requiredAlign };
}

/** `CL_ALIGNED` is empty under `_MSC_VER`. There, only SIMD members of the union align it beyond its element. */
function openClVector({ abi, element, lanes, laneSize, isOn }: Numbers): Footprint {
  const size = laneSize * storedLanes(lanes);
  if (abi.algorithm !== "microsoft") return { kind: "known", size, align: size };
  const has = (macro: string): boolean => isOn(macro) || abi.compiler === "clang-cl";
  if (element.name !== "half") {
    if (size >= 32 && isFloating(element) && isOn("__AVX__")) return alignedTo(size, 32);
    if (size >= 16 && has(element.name === "float" ? "__SSE__" : "__SSE2__")) return alignedTo(size, 16);
    if (size >= 8 && element.name !== "double" && has("__MMX__")) return alignedTo(size, 8);
  }
  return { kind: "known", size, align: laneSize };
}

function cudaVector({ lanes, plain }: Numbers): Footprint {
  return lanes % 2 === 1 ? plain : alignedTo(plain.size, Math.min(plain.size, 16));
}

/** Aligned defaults need language extensions, which gcc and clang are given only together with SIMD. */
function glmNumbers({ type, abi, lanes, laneSize, plain, isOn }: Numbers): Footprint | Unknown {
  // This switch removes the union that carries a vector's alignment.
  if (isOn("GLM_FORCE_XYZW_ONLY") && !/quat?$/.test(type.name)) return plain;
  const isNamedAligned = type.name.startsWith("glm::aligned_");
  if (!isNamedAligned) {
    const hasSimd = glmSimdSwitches.some(isOn) && !isOn("GLM_FORCE_PURE") && !isOn("GLM_FORCE_XYZW_ONLY");
    const isAsked =
      isOn("GLM_FORCE_DEFAULT_ALIGNED_GENTYPES") && !/^glm::(?:packed|lowp|mediump|highp)_/.test(type.name);
    if (!isAsked || (!hasSimd && abi.algorithm !== "microsoft")) return plain;
    if (/^glm::[iuf]\d+/.test(type.name) || (abi.os === "linux" && abi.pointerSize === 4)) {
      return unknown(`whether \`${type.name}\` is aligned depends on glm's version and the instruction set`);
    }
  }
  const rows = glmRows(type) ?? lanes;
  const column = laneSize * storedLanes(rows);
  if (column > 16) return unknown(`the alignment of an aligned \`${type.name}\` depends on glm's version`);
  return alignedTo(column * (lanes / rows), column);
}

/** The length of a matrix's columns. */
export function glmRows({ name, args }: LibraryType): number | undefined {
  const rows = name === "glm::mat" ? args[1] : /^glm::\w*mat(?:\dx)?(\d)$/.exec(name)?.[1];
  return typeof rows === "string" || typeof rows === "bigint" ? Number(rows) : undefined;
}

function eigenNumbers({ type, plain, isOn }: Numbers): Footprint | Unknown {
  if (plain.size % 16 !== 0 || isOn("EIGEN_DONT_ALIGN_STATICALLY") || isOn("EIGEN_DONT_ALIGN")) return plain;
  const setting = type.switches?.find((macro) => macro.startsWith("EIGEN_"));
  if (setting) return unknown(`the alignment of \`${describeType(type)}\` depends on \`${setting}\``);
  if (isOn("__AVX512F__") && plain.size % 64 === 0) return alignedTo(plain.size, 64);
  return alignedTo(plain.size, isOn("__AVX__") && plain.size % 32 === 0 ? 32 : 16);
}
