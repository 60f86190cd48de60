// The types of the OpenCL C language and of the headers that are never read. A project's own definition wins over these.
import { type CLanguage, type TemplateArgument, type Type, sideOf, withoutAliases } from "../model/types";
import { deviceType } from "./libraries/device";
import type { HeaderMark, Library, Naming } from "./libraries/library";
import {
  cudaMark,
  cudaType,
  directXType,
  eigenType,
  glmType,
  glmTypedefsMark,
  qtType,
  simdType,
} from "./libraries/math";
import { boostComputeType, openClCppType, openClType } from "./libraries/opencl";
import { standardType } from "./libraries/standard";

const hostLibraries: readonly Library[] = [standardType, openClType, simdType, cudaType];

const librariesOf: Readonly<Record<CLanguage, readonly Library[]>> = {
  opencl: [deviceType],
  clcpp: [deviceType],
  c: hostLibraries,
  "c++": [...hostLibraries, openClCppType, boostComputeType, glmType, eigenType, directXType, qtType],
};

const namespaces: ReadonlySet<string> = new Set(
  ["std", "std::tr1", "cl", "cl::compatibility", "boost", "boost::compute", "glm", "Eigen", "DirectX"].map(
    (name) => `${name}::`,
  ),
);

const builtinHeaders: RegExp = new RegExp(
  [
    String.raw`(?:^|/)(?:CL|OpenCL)/(?:cl|opencl|cl_(?:ext|gl|egl|d3d\d+|dx9|va_api|half|icd|layer)(?:_\w+)?)\.h(?:pp)?$`,
    String.raw`(?:^|/)(?:cl_platform\.h|cl_version\.h|cl2\.hpp|opencl-c(?:-base)?\.h)$`,
    String.raw`^cl\.h(?:pp)?$`,
    String.raw`(?:^|/)(?:glm|Eigen|boost)/`,
    String.raw`(?:^|/)(?:glm\.hpp|DirectXMath\.h)$`,
    String.raw`^(?:stdint|inttypes|stddef|stdbool|stdalign|stdarg|stdio|stdlib|[a-z]+mmintrin|immintrin|intrin)\.h$`,
  ].join("|"),
);

const interned: Map<string, Type> = new Map();

/**
 * `name` is fully qualified.
 * Without template arguments, one name under the same switches always gives the same object.
 */
export function builtinType(
  name: string,
  language: CLanguage,
  args: readonly TemplateArgument[] = [],
  isDefined: (macro: string) => boolean = () => false,
): Type | undefined {
  const naming: Naming = { name, args, isDefined };
  for (const library of librariesOf[language]) {
    const type = library(naming);
    if (!type) continue;
    if (args.length > 0) return type;
    const named = withoutAliases(type);
    const key = `${sideOf(language)} ${name} ${type.kind} ${named.kind === "library" ? (named.switches ?? []).join() : ""}`;
    if (!interned.has(key)) interned.set(key, type);
    return interned.get(key);
  }
  return undefined;
}

/** Headers that change what a library's names mean. */
const markedHeaders: readonly (readonly [RegExp, HeaderMark])[] = [
  [/(?:^|\/)(?:cuda|cuda_runtime|cuda_runtime_api|vector_types)\.h$/, cudaMark],
  [/(?:^|\/)gtx\/type_aligned\.hpp$/, glmTypedefsMark],
];

/** The macro to define for an include that is not read, if a library's types depend on it. */
export function markOfHeader(spelling: string): HeaderMark | undefined {
  return markedHeaders.find(([pattern]) => pattern.test(spelling))?.[1];
}

/** `path` ends in `::`. */
export function isLibraryNamespace(path: string): boolean {
  return namespaces.has(path);
}

/** Whether an include, spelled without its quotes or brackets, is never read, even if the workspace has a copy. */
export function isBuiltinHeader(spelling: string): boolean {
  return builtinHeaders.test(spelling.replaceAll("\\", "/"));
}
