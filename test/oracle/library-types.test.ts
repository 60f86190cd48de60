// The built-in tables against the real headers.
import { describe, expect, test } from "vitest";
import { readUnit } from "../../server/src/languages/c/standalone";
import { layoutOf } from "../../server/src/layout/measure";
import { type Target, hostTargets } from "../../server/src/model/targets";
import { type Compilation, probeLayouts } from "../support/clang";

function check(prelude: string, types: string[], target: Target, options: Partial<Compilation> = {}) {
  // Under `pack`, MSVC shows whether the alignment is one that an attribute demands.
  const structs = types.flatMap((type, index) => [
    { name: `S${index}`, type, text: `struct S${index} { char c; ${type} m; char after; };` },
    { name: `P${index}`, type, text: `#pragma pack(1)\nstruct P${index} { char c; ${type} m; };\n#pragma pack()` },
  ]);
  const files = { "main.cpp": [prelude, ...structs.map(({ text }) => text)].join("\n") };
  const queries = structs.map(({ name }) => ({ type: name, members: ["m"] }));
  const expected = probeLayouts({ files, root: "main.cpp", target, ...options }, queries).map(
    ({ size, offsets }, index) => `${structs[index].type} at ${offsets.m} of ${size}`,
  );
  const records = readUnit(files, "main.cpp", "c++", target).parts.flatMap((part) => part.records);
  const actual = structs.map(({ name, type }) => {
    const layout = layoutOf(records.filter((record) => record.name === name)[0], target);
    return layout.kind === "known" ? `${type} at ${layout.members[1].offset} of ${layout.size}` : layout.reason;
  });
  expect(actual).toEqual(expected);
}

const names = (prefix: string, list: string) => list.split(/\s+/).map((name) => prefix + name);
const native = { systemHeaders: true, flags: ["-I/usr/include/eigen3"] };

test.each(hostTargets)("every cl_ type on %s", (target) => {
  const scalars = names("cl_", "char uchar short ushort int uint long ulong half float double");
  const types = scalars.flatMap((name) => ["", "2", "3", "4", "8", "16"].map((lanes) => name + lanes));
  const api = names("cl_", "bool bitfield mem_flags device_type context_properties channel_order mem kernel event");
  check("#include <CL/cl.h>", [...types, ...api], target);
});

describe.runIf(process.platform === "linux" && process.arch === "x64")("this machine's headers", () => {
  const glm = names(
    "glm::",
    "vec2 vec3 vec4 ivec3 uvec2 bvec4 quat mat2 mat3 mat4 mat4x3 mat3x2 highp_vec3 vec<3,float>",
  );
  const glmHeaders = "#include <glm/glm.hpp>\n#include <glm/gtc/quaternion.hpp>";

  test.each([
    ["by default", "", names("glm::", "dvec3 dmat4 u8vec4 i16vec3 f64vec2 uint")],
    ["with aligned defaults alone", "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES", []],
    ["with aligned defaults and SIMD", "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\n#define GLM_FORCE_INTRINSICS", []],
    [
      "with aligned defaults, SIMD and only x, y, z and w",
      "#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES\n#define GLM_FORCE_INTRINSICS\n#define GLM_FORCE_XYZW_ONLY",
      [],
    ],
    [
      "with aligned typedefs",
      "#define GLM_ENABLE_EXPERIMENTAL\n#include <glm/glm.hpp>\n#include <glm/gtx/type_aligned.hpp>",
      names("glm::aligned_", "vec2 vec3 dvec3 u8vec3 i16vec2 mat2 mat3 f64mat2 quat dquat int16"),
    ],
    [
      "with aligned types",
      "#define GLM_FORCE_INTRINSICS\n#include <glm/glm.hpp>\n#include <glm/gtc/type_aligned.hpp>",
      names("glm::", "aligned_vec2 aligned_vec3 aligned_mat3 aligned_ivec4 packed_vec3"),
    ],
  ])("glm %s", (_, switches, more) => check(`${switches}\n${glmHeaders}`, [...glm, ...more], "linux-x64", native));

  test("Eigen", () => {
    const types =
      "Vector2f Vector3f Vector4f Vector2d Vector3d Vector4d Vector4i Matrix3f Matrix4f Quaternionf Matrix<float,3,4>";
    check("#include <Eigen/Geometry>", names("Eigen::", types), "linux-x64", native);
  });

  test("the standard library and the C++ bindings", () => {
    const headers = ["complex", "atomic", "xmmintrin.h", "CL/opencl.hpp"]
      .map((name) => `#include <${name}>`)
      .join("\n");
    const standard =
      "array<short,3> complex<float> complex<double> pair<char,double> pair<int,int> atomic<int> vector<int> string unique_ptr<int> shared_ptr<int> byte";
    const types = [
      ...names("std::", standard),
      ...names("cl::", "Buffer Image2D Kernel Event"),
      "__m128",
      "_Float16",
      "uint",
      "ulong",
    ];
    check(headers, types, "linux-x64", native);
  });
});
