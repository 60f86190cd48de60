// Vector and matrix types of the maths libraries that hosts put into shared structs.
import type { ScalarName, Type } from "../../model/types";
import { defaultDevice } from "../../model/targets";
import { glmRows, glmSimdSwitches } from "../library-measure";
import { scalarSize, storedLanes } from "../scalars";
import { abiOf } from "../targets";
import {
  type HeaderMark,
  type Naming,
  countArgument,
  numbers,
  objectType,
  scalarAlias,
  scalarArgument,
  scalarTable,
} from "./library";

export const cudaMark: HeaderMark = "<cuda>";
export const glmTypedefsMark: HeaderMark = "<glm/gtx/type_aligned>";

const glmPrefixes: ReadonlyMap<string, ScalarName> = scalarTable({
  bool: "b",
  schar: "i8 int8",
  uchar: "u8 uint8",
  short: "i16 int16",
  ushort: "u16 uint16",
  int: "i i32 int32",
  uint: "u u32 uint32 uint",
  int64: "i64 int64",
  uint64: "u64 uint64",
  float: "f f32 float32",
  double: "d f64 float64",
});

const glmSwitches: readonly string[] = [
  "GLM_FORCE_DEFAULT_ALIGNED_GENTYPES",
  "GLM_FORCE_PURE",
  "GLM_FORCE_XYZW_ONLY",
  ...glmSimdSwitches,
];

/** Unlike those of gtc/type_aligned.hpp, the aligned types of gtx are typedefs: aligned, but no larger. */
function glmAlignedTypedef(naming: Naming): Type | undefined {
  const target = glmType({ ...naming, name: naming.name.replace("aligned_", "") });
  if (target?.kind !== "library" || !target.element || !target.lanes) return target;
  const laneSize = scalarSize(target.element.name, abiOf(defaultDevice));
  const aligned = laneSize * (glmRows(target) ? 4 : storedLanes(target.lanes));
  return { kind: "alias", name: naming.name, target, aligned };
}

export function glmType(naming: Naming): Type | undefined {
  if (naming.name.startsWith("glm::aligned_") && naming.isDefined(glmTypedefsMark)) return glmAlignedTypedef(naming);
  const member = /^glm::(?:(?:aligned|packed)_)?(?:(?:low|medium|high)p_)?(\w+)$/.exec(naming.name)?.[1];
  if (member === undefined) return undefined;
  const [first, second, third] = naming.args;
  // A further argument is a qualifier, which may ask for alignment.
  const make = (argumentCount: number, element: ScalarName | undefined, lanes: number): Type | undefined =>
    naming.args.length === argumentCount ? numbers(naming, element, lanes, glmSwitches) : undefined;
  if (member === "vec") return make(2, scalarArgument(second), countArgument(first));
  if (member === "mat") return make(3, scalarArgument(third), countArgument(first) * countArgument(second));
  if (member === "qua") return make(1, scalarArgument(first), 4);

  const match = /^([a-z]\d*)?(?:vec([1-4])|mat([2-4])(?:x([2-4]))?|quat)$/.exec(member);
  if (!match) return member.length > 1 ? scalarAlias(naming.name, glmPrefixes.get(member)) : undefined;
  const [, prefix = "f", length = "4", columns, rows = columns] = match;
  const lanes = columns ? Number(columns) * Number(rows) : Number(length);
  return prefix === "t" ? make(1, scalarArgument(first), lanes) : make(0, glmPrefixes.get(prefix), lanes);
}

const eigenSuffixes: ReadonlyMap<string, ScalarName> = scalarTable({ float: "f", double: "d", int: "i" });

const eigenSwitches: readonly string[] = [
  "EIGEN_DONT_ALIGN",
  "EIGEN_DONT_ALIGN_STATICALLY",
  "EIGEN_DONT_VECTORIZE",
  "EIGEN_MAX_ALIGN_BYTES",
  "EIGEN_MAX_STATIC_ALIGN_BYTES",
  "__AVX__",
  "__AVX512F__",
];

export function eigenType(naming: Naming): Type | undefined {
  const { name, args } = naming;
  if (!name.startsWith("Eigen::")) return undefined;
  const make = (element: ScalarName | undefined, lanes: number): Type | undefined =>
    numbers(naming, element, lanes, eigenSwitches);
  if (/^Eigen::(?:Matrix|Array)$/.test(name) && args.length === 3) {
    return make(scalarArgument(args[0]), Math.max(countArgument(args[1]), 0) * countArgument(args[2]));
  }
  if (name === "Eigen::Quaternion" && args.length === 1) return make(scalarArgument(args[0]), 4);
  const [, form, length, suffix = ""] =
    /^Eigen::(Vector|RowVector|Array|Matrix|Quaternion)([2-4X]?)([fdi])$/.exec(name) ?? [];
  if (length === "X") return objectType(naming, "container");
  return make(eigenSuffixes.get(suffix), form === "Quaternion" ? 4 : Number(length) ** (form === "Matrix" ? 2 : 1));
}

const cudaElements: ReadonlyMap<string, ScalarName> = scalarTable({
  schar: "char",
  uchar: "uchar",
  short: "short",
  ushort: "ushort",
  int: "int",
  uint: "uint",
  long: "long",
  ulong: "ulong",
  int64: "longlong",
  uint64: "ulonglong",
  float: "float",
  double: "double",
});

/** A bare `float3` is as often a project's own, so it is CUDA's only once a CUDA header has been included. */
export function cudaType(naming: Naming): Type | undefined {
  const [, base = "", lanes] = /^([a-z]+)([1-4])$/.exec(naming.name) ?? [];
  const element = cudaElements.get(base);
  return element && naming.isDefined(cudaMark) ? numbers(naming, element, Number(lanes)) : undefined;
}

const simdElements: Readonly<Record<string, ScalarName>> = { "": "float", d: "double", i: "int" };

export function simdType(naming: Naming): Type | undefined {
  const [, bits, suffix = ""] = /^__m(128|256|512)([di]?)$/.exec(naming.name) ?? [];
  return bits ? numbers(naming, simdElements[suffix], Number(bits) / (suffix === "d" ? 64 : 32)) : undefined;
}

const directXElements: ReadonlyMap<string, ScalarName> = scalarTable({ float: "FLOAT", int: "INT", uint: "UINT" });

export function directXType(naming: Naming): Type | undefined {
  if (naming.name === "DirectX::XMVECTOR") return numbers(naming, "float", 4, ["_XM_NO_INTRINSICS_"]);
  if (naming.name === "DirectX::XMMATRIX") return numbers(naming, "float", 16, ["_XM_NO_INTRINSICS_"]);
  const [, base = "", rows, columns = "1"] = /^DirectX::XM([A-Z]+)([2-4])(?:X([34]))?A?$/.exec(naming.name) ?? [];
  return numbers(naming, directXElements.get(base), Number(rows) * Number(columns));
}

const qtNumbers: ReadonlyMap<string, readonly [ScalarName, number]> = new Map([
  ["QVector2D", ["float", 2]],
  ["QVector3D", ["float", 3]],
  ["QVector4D", ["float", 4]],
  ["QMatrix4x4", ["float", 16]],
  ["QPointF", ["double", 2]],
]);

export function qtType(naming: Naming): Type | undefined {
  if (/^Q(?:String|ByteArray|Vector|List|Map|Hash)$/.test(naming.name)) return objectType(naming, "container");
  const entry = qtNumbers.get(naming.name);
  return entry && numbers(naming, ...entry);
}
