/** `@` is the place of the expression. */
export const deviceProgram = `
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable
  typedef struct { float3 origin; uchar flags[2]; union { int id; float weight; }; } Ray;
  enum { LIMIT = 4 };
  __constant short table[2] = {1, 2};
  double2 helper(int n);
  __kernel void k(__global const Ray *rays, __read_only image2d_t image, __global float *out, __global int *count) {
    Ray ray; float f; int i; uint u; long l; uchar c; double d;
    float4 v; int4 m; uchar4 bytes; double8 wide;
    @;
  }`;

/** The oracle suite has clang confirm each type. */
export const deviceExpressions = [
  ["rays[i].origin", "float3"],
  ["rays->origin.zy", "float2"],
  ["(*rays).flags[1]", "uchar"],
  ["ray.weight", "float"],
  ["table[i]", "short"],
  ["LIMIT", "int"],
  ["v.s012", "float3"],
  ["ray.origin.hi", "float2"],
  ["wide.even.lo.x", "double"],
  ["c + c", "int"],
  ["-c", "int"],
  ["i + u", "unsigned int"],
  ["u + l", "long"],
  ["c << l", "int"],
  ["i * f", "float"],
  ["f / 2.0", "double"],
  ["2 * v", "float4"],
  ["bytes + bytes", "uchar4"],
  ["f < i", "int"],
  ["v > 0.0f", "int4"],
  ["wide == wide", "long8"],
  ["!bytes", "char4"],
  ["i ? c : f", "float"],
  ["i ? v : 0.0f", "float4"],
  ["(uint)-1", "uint"],
  ["(f) - i", "float"],
  ["(float4)(f, v.xyz)", "float4"],
  ["(float4)(f, v.xyz).xy", "float2"],
  ["(i, f)", "float"],
  ["sizeof(Ray) * i", "size_t"],
  ["out - out", "ptrdiff_t"],
  ["*(out + 1)", "float"],
  ["0xFFFFFFFF", "unsigned int"],
  ["4294967295", "long"],
  ["1ul", "unsigned long"],
  ["0x1p-2f", "float"],
  ["'a'", "int"],
  ["M_PI_F", "float"],
  ["helper(1).y", "double"],
  ["get_global_id(0) + 1", "size_t"],
  ["get_work_dim()", "unsigned int"],
  ["convert_uchar4_sat_rte(v)", "uchar4"],
  ["as_int(f)", "int"],
  ["vload8(0, out)", "float8"],
  ["dot(v, v)", "float"],
  ["native_sin(v)", "float4"],
  ["pow(f, 2)", "float"],
  ["smoothstep(0.0f, 1.0f, v)", "float4"],
  ["ldexp(v, m)", "float4"],
  ["clamp(m, 0, 9)", "int4"],
  ["abs(m)", "uint4"],
  ["upsample(c, c)", "unsigned short"],
  ["isnan(wide)", "long8"],
  ["isnan(d)", "int"],
  ["any(m)", "int"],
  ["select(v, v, m)", "float4"],
  ["shuffle(v, (uint2)(0, 1))", "float2"],
  ["read_imageui(image, m.xy)", "uint4"],
  ["atomic_inc(count)", "int"],
] as const;
