/** The kernels that the host snippets bind. */
export const kernels = `
typedef struct { float4 eye; float zoom; } Camera;
__kernel void ints(int count) {}
__kernel void floats(float gain) {}
__kernel void triple(float3 weights) {}
__kernel void look(Camera camera) {}
__kernel void scale(__global float *data, float gain) { data[get_global_id(0)] *= gain; }
__kernel void stage(__local float *scratch) {}
__kernel void blur(__read_only image2d_t picture, sampler_t sampler) {}
__kernel void points(__global float3 *data) { data[get_global_id(0)] *= 2.0f; }
__kernel void quads(__global float4 *data) {}
__kernel void pixels(__global uchar3 *data) {}
__kernel void flat(__global float *data) {}
__kernel void wide(__global double *data) {}
__kernel void counts(__global uint *data) {}
__kernel void raw(__global uchar *data) {}
__kernel void any(__global void *data) {}
__kernel void halves(__global half *data) {}
__kernel void recast(__global float3 *data) { vload3(get_global_id(0), (__global float *)data); }
__kernel void bits(__global int *data) { data[0] = as_int(1.0f); }
__kernel void optional(int first
#ifdef WITH_SECOND
    , float second
#endif
    , int last) {}
`;
