// The macros that headers really test. Each host stands for a current compiler with its default instruction set.
import type { CLanguage } from "../model/types";
import type { Abi, Compiler } from "./targets";

/** Splits on white space. A bare name is defined as 1. */
function list(text: string): string[] {
  return (text.match(/\S+/g) ?? []).map((macro) => (macro.includes("=") ? macro : `${macro}=1`));
}

const gcc = "__GNUC__=12 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=0 __STDC__";
const clang = "__clang__ __clang_major__=19 __clang_minor__=1 __clang_patchlevel__=0";
const clangAsGcc: string = `${clang} __GNUC__=4 __GNUC_MINOR__=2 __GNUC_PATCHLEVEL__=1 __STDC__`;
const microsoft = "_MSC_VER=1933 _MSC_FULL_VER=193300000 _MSC_EXTENSIONS _INTEGRAL_MAX_BITS=64";

const compilerMacros: Readonly<Record<Compiler, string>> = {
  opencl: clangAsGcc,
  gcc,
  mingw: `${gcc} __MINGW32__ __MINGW64__ __WIN32__ __WIN64__ WIN64`,
  "apple-clang": `${clangAsGcc} __APPLE_CC__=6000`,
  msvc: microsoft,
  "clang-cl": `${microsoft} ${clang}`,
};

const osMacros: Readonly<Record<Abi["os"], string>> = {
  device: "",
  linux: "__linux__ __linux __gnu_linux__ __unix__ __unix __ELF__",
  macos: "__APPLE__ __MACH__",
  // MSVC itself does not define WIN32, but CMake and windows.h do.
  windows: "_WIN32 WIN32",
};

const gnuCpuMacros: Readonly<Record<Abi["cpu"], string>> = {
  device: "",
  x64: "__x86_64__ __x86_64 __amd64__ __amd64 __MMX__ __SSE__ __SSE2__",
  x86: "__i386__ __i386",
  arm64: "__aarch64__ __ARM_ARCH=8 __ARM_NEON",
  arm: "__arm__ __ARM_ARCH=7 __ARM_EABI__",
};

const openClVersions: readonly string[] = ["1_0", "1_1", "1_2", "2_0", "2_1", "2_2", "3_0"];

const deviceFeatures: string = `__ENDIAN_LITTLE__ __IMAGE_SUPPORT__ cl_khr_fp64 cl_khr_fp16
  cl_khr_byte_addressable_store cl_khr_3d_image_writes cl_khr_int64_base_atomics cl_khr_int64_extended_atomics
  cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics
  cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics`;

const cpp17Features: string = `__cpp_aligned_new=201606L __cpp_alias_templates=200704L __cpp_attributes=200809L
  __cpp_constexpr=201603L __cpp_decltype=200707L __cpp_if_constexpr=201606L __cpp_inline_variables=201606L
  __cpp_lambdas=200907L __cpp_nsdmi=200809L __cpp_rvalue_references=200610L __cpp_static_assert=201411L
  __cpp_variable_templates=201304L __cpp_variadic_templates=200704L`;

const int64Max = "9223372036854775807";
const uint64Max = "18446744073709551615";

const fixedLimits: string = `CHAR_BIT=8 SCHAR_MAX=127 SCHAR_MIN=(-128) UCHAR_MAX=255 SHRT_MAX=32767 SHRT_MIN=(-32768)
  USHRT_MAX=65535 INT_MAX=2147483647 INT_MIN=(-2147483647-1) UINT_MAX=4294967295U`;

/** The integers of `<float.h>`, which OpenCL C has too. */
const floatLimits: string = `FLT_RADIX=2 FLT_MANT_DIG=24 FLT_DIG=6 FLT_MIN_EXP=(-125) FLT_MAX_EXP=128 FLT_MIN_10_EXP=(-37)
  FLT_MAX_10_EXP=38 DBL_MANT_DIG=53 DBL_DIG=15 DBL_MIN_EXP=(-1021) DBL_MAX_EXP=1024 DBL_MIN_10_EXP=(-307) DBL_MAX_10_EXP=308`;

const stdintMacros: string = `INT8_MAX=127 INT8_MIN=(-128) UINT8_MAX=255 INT16_MAX=32767 INT16_MIN=(-32768)
  UINT16_MAX=65535 INT32_MAX=2147483647 INT32_MIN=(-2147483647-1) UINT32_MAX=4294967295U
  INT64_MAX=${int64Max}LL INT64_MIN=(-${int64Max}LL-1) UINT64_MAX=${uint64Max}ULL
  LLONG_MAX=${int64Max}LL LLONG_MIN=(-${int64Max}LL-1) ULLONG_MAX=${uint64Max}ULL
  INT32_C(x)=x UINT32_C(x)=x##U INT64_C(x)=x##LL UINT64_C(x)=x##ULL`;

const libraryMacros: string = `__OPENCL_CL_H= __CL_PLATFORM_H= CL_SUCCESS=0 CL_FALSE=0 CL_TRUE=1 CL_CHAR_BIT=8 CL_UCHAR_MAX=255 CL_SHRT_MAX=32767
  CL_USHRT_MAX=65535 CL_INT_MAX=2147483647 CL_INT_MIN=(-2147483647-1) CL_UINT_MAX=0xffffffffU
  CL_API_ENTRY= CL_API_CALL= CL_CALLBACK= EIGEN_MAKE_ALIGNED_OPERATOR_NEW= EIGEN_ALIGN16=alignas(16)`;

export function macrosFor(abi: Abi, language: CLanguage): string[] {
  return [
    compilerMacros[abi.compiler],
    osMacros[abi.os],
    abi.compiler === "msvc" ? "" : gnuMacros(abi),
    abi.os === "windows" ? windowsCpuMacros(abi) : "",
    languageMacros(abi, language),
    limitMacros(abi),
    abi.os === "device" ? deviceMacros() : hostHeaderMacros(abi),
  ].flatMap(list);
}

function gnuMacros(abi: Abi): string {
  const isLp64 = abi.pointerSize === 8 && abi.longSize === 8;
  return `${gnuCpuMacros[abi.cpu]} ${abi.target === "macos-arm64" ? "__arm64__" : ""}
    ${isLp64 ? "__LP64__ _LP64" : ""} ${abi.os === "linux" && !isLp64 ? "__ILP32__ _ILP32" : ""}
    ${abi.charIsSigned ? "" : "__CHAR_UNSIGNED__"} ${abi.compiler === "gcc" ? "" : "__LITTLE_ENDIAN__"}
    __ORDER_LITTLE_ENDIAN__=1234 __ORDER_BIG_ENDIAN__=4321 __BYTE_ORDER__=__ORDER_LITTLE_ENDIAN__
    __CHAR_BIT__=8 __SIZEOF_SHORT__=2 __SIZEOF_INT__=4 __SIZEOF_FLOAT__=4 __SIZEOF_DOUBLE__=8
    __SIZEOF_LONG__=${abi.longSize} __SIZEOF_LONG_LONG__=${abi.longLongSize} __SIZEOF_WCHAR_T__=${abi.wcharSize}
    __SIZEOF_POINTER__=${abi.pointerSize} __SIZEOF_SIZE_T__=${abi.pointerSize}
    __SIZEOF_LONG_DOUBLE__=${abi.longDouble.size} ${abi.pointerSize === 8 ? "__SIZEOF_INT128__=16" : ""}`;
}

function windowsCpuMacros(abi: Abi): string {
  return abi.cpu === "x86" ? "_M_IX86=600 _M_IX86_FP=2" : "_WIN64 _M_X64=100 _M_AMD64=100";
}

function languageMacros(abi: Abi, language: CLanguage): string {
  switch (language) {
    case "opencl":
      return "__OPENCL_VERSION__=120 __OPENCL_C_VERSION__=120 __STDC_VERSION__=199901L";
    case "clcpp":
      return `__OPENCL_VERSION__=300 __OPENCL_CPP_VERSION__=202100 __cplusplus=201703L
        __CL_CPP_VERSION_1_0__=100 __CL_CPP_VERSION_2021__=202100`;
    case "c++":
      return `__cplusplus=201703L __STDC_HOSTED__ ${cpp17Features} ${abi.algorithm === "microsoft" ? "_MSVC_LANG=201703L" : ""}`;
    default:
      return "__STDC_VERSION__=201710L __STDC_HOSTED__";
  }
}

function limitMacros(abi: Abi): string {
  const [longMax, ulongMax] = abi.longSize === 8 ? [int64Max, uint64Max] : ["2147483647", "4294967295"];
  return `${fixedLimits} ${floatLimits} ${abi.charIsSigned ? "CHAR_MAX=127 CHAR_MIN=(-128)" : "CHAR_MAX=255 CHAR_MIN=0"}
    LONG_MAX=${longMax}L LONG_MIN=(-${longMax}L-1) ULONG_MAX=${ulongMax}UL`;
}

function deviceMacros(): string {
  const versions = openClVersions.filter((version) => version !== "2_1" && version !== "2_2");
  return `${deviceFeatures} ${versions.map((version) => `CL_VERSION_${version}=${version.replace("_", "")}0`).join(" ")}`;
}

function longDoubleLimits({ longDouble, cpu, os }: Abi): string {
  const [bits, digits] = longDouble.size === 8 ? [53, 15] : cpu === "arm64" ? [113, 33] : [64, 18];
  return `LDBL_MANT_DIG=${bits} LDBL_DIG=${digits} LDBL_MAX_EXP=${longDouble.size === 8 ? 1024 : 16384}
    FLT_EVAL_METHOD=${cpu === "x86" && os === "linux" ? 2 : 0}`;
}

function hostHeaderMacros(abi: Abi): string {
  const [signedMax, unsignedMax] = abi.pointerSize === 8 ? ["INT64_MAX", "UINT64_MAX"] : ["INT32_MAX", "UINT32_MAX"];
  return `${stdintMacros} ${libraryMacros} ${openClVersions.map((version) => `CL_VERSION_${version}`).join(" ")}
    ${longDoubleLimits(abi)}
    SIZE_MAX=${unsignedMax} UINTPTR_MAX=${unsignedMax} INTPTR_MAX=${signedMax} PTRDIFF_MAX=${signedMax}
    CL_ALIGNED(n)=${abi.algorithm === "microsoft" ? "" : "__attribute__((aligned(n)))"}
    ${abi.os === "windows" ? "MAX_PATH=260" : `__WORDSIZE=${abi.pointerSize * 8}`}`;
}
