/** A small project in every language, with a fault for most rules. It has includes, options, fragments and a config. */
export const sample: Record<string, string> = {
  "opencl-layout.json": `{ "defines": ["TAPS=4"], "pairs": [{ "device": "Lamp", "host": "Light" }] }\n`,

  "kernels/types.h": `#ifndef TYPES_H
#define TYPES_H
#ifdef __OPENCL_VERSION__
typedef float3 vec;
#else
typedef struct { float x, y, z; } vec;
#endif
#define FIELD(type, name) type name;
enum { SLOTS = 2 << 1 };
typedef struct {
    FIELD(float, mass)
    vec position;
    int links[SLOTS];
} Body;
#endif
`,

  "kernels/step.cl": `#include "types.h"
typedef struct { float weights[TAPS]; int bins[BINS]; } Filter;
typedef struct __attribute__((packed)) { char on; float4 colour; } Lamp;
__constant float3 corners[2] = { (float3)(0, 0, 1), (float3)(1, 0, 0) };
__constant float4 tints[2] = { 1, 2, 3, 4, 5, 6, 7, 8 };

__kernel void step(__global Body *bodies, Filter filter, __global Lamp *lamps, ulong count, __local float *scratch) {
    const int i = get_global_id(0);
    float4 push = (1.0f, 2.0f, 3.0f, 4.0f);
    for (int k = 0; k < SLOTS && i < count; k++) {
        if (lamps[k].on) bodies[i].position += corners[k & 1] * filter.weights[k];
        else scratch[k] = push.x > 0 ? tints[0].x : vload4(0, scratch).y;
    }
    // opencl-layout-ignore printf-format
    printf("%d\\n", push.y);
    printf("%f\\n", push);
}
`,

  "kernels/ray_types.cl": `typedef struct { float3 origin; float length; } Ray;\n`,

  "kernels/trace.cl": `__kernel void trace(__global Ray *rays, __global float3 *hits, float far) {
    hits[get_global_id(0)] = rays[get_global_id(0)].origin * far;
}
`,

  "src/scene.hpp": `#pragma once
#include <array>
#include "../kernels/types.h"
namespace scene {
template <typename T, int N = 4> struct Row { T values[N]; };
struct Filter { Row<float> weights; std::array<cl_int, 8> bins; };
class Light {
public:
    Light() : on(1) {}
    bool isOn() const { return on != 0; }
private:
    cl_char on;
    cl_float4 colour;
};
}
`,

  "src/main.cpp": `#include <CL/opencl.hpp>
#include "scene.hpp"
using namespace scene;

void run(cl::Context &context, cl::CommandQueue &queue, std::vector<Body> &bodies) {
    cl::Program program(context, load("kernels/step.cl"));
    program.build("-D BINS=8 -I kernels");
    cl::Kernel kernel(program, "step");
    cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, bodies.size() * sizeof(Body), &bodies);
    Filter filter{};
    int count = static_cast<int>(bodies.size()), index = 0;
    auto bind = [&](const cl::Buffer &one) { kernel.setArg(index++, one); };
    bind(buffer);
    kernel.setArg(1, filter);
    kernel.setArg(2, buffer);
    kernel.setArg(3, count);
    queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(count));
}
`,

  "src/trace.c": `#include <CL/cl.h>
#pragma pack(push, 4)
typedef struct { float origin[3]; float length; } Ray;
#pragma pack(pop)
static const char *files[] = { "ray_types.cl", "trace.cl" };
static const char *source =
    "typedef struct { char tag; long total; } Sum;\\n"
    "__kernel void add(__global Sum *sums) { printf(\\"%s\\", sums[1].total); }\\n";
typedef struct { char tag; int total; } Sum;

int trace(cl_context context, cl_program program, size_t count) {
    double far = 10.0;
    cl_kernel kernel = clCreateKernel(program, "trace", NULL);
    cl_mem rays = clCreateBuffer(context, CL_MEM_READ_ONLY, count * sizeof(Ray), NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &rays);
    return clSetKernelArg(kernel, 2, sizeof far, &far);
}
`,

  "tools/blur.py": `import numpy as np
import pyopencl as cl

Pixel = np.dtype([("kind", np.uint8), ("level", np.float32)])
SOURCE = """
typedef struct { uchar kind; float level; } Pixel;
__kernel void blur(__global Pixel *pixels, __global float *out, int radius) { out[0] = pixels[radius].level; }
"""

def blur(context, queue, size):
    program = cl.Program(context, SOURCE).build()
    pixels = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(size, dtype=Pixel))
    out = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.zeros(size))
    program.blur(queue, (size,), None, pixels, out, np.int64(3))
`,

  "tools/Meters.cs": `using OpenCL.Net;

struct Reading { public int Meter; public long Ticks; }

static class Meters {
    const string Source = @"typedef struct { int meter; int ticks; } Reading;
__kernel void since(__global Reading *readings, int start) { readings[get_global_id(0)].ticks -= start; }";

    static void Since(Context context, Reading[] readings, long start) {
        var program = Cl.CreateProgramWithSource(context, 1, new[] { Source }, null, out _);
        var kernel = Cl.CreateKernel(program, "since", out _);
        Cl.SetKernelArg(kernel, 0, Cl.CreateBuffer(context, MemFlags.CopyHostPtr, readings, out _));
        Cl.SetKernelArg(kernel, 1, start);
    }
}
`,

  "tools/fade.rs": `use opencl3::{context::Context, kernel::Kernel, memory::Buffer, program::Program};

const SOURCE: &str = r#"typedef struct { float glow[2]; } Spark;
__kernel void fade(__global Spark *sparks, float by) { sparks[get_global_id(0)].glow[1] *= by; }"#;
const LANES: usize = 1 + 2;

#[repr(C)]
struct Spark { glow: [f32; LANES] }

unsafe fn fade(context: &Context, sparks: Buffer<Spark>, by: f64) -> opencl3::Result<()> {
    let program = Program::create_and_build_from_source(context, SOURCE, "").unwrap();
    let kernel = Kernel::create(&program, "fade")?;
    kernel.set_arg(0, &sparks)?;
    kernel.set_arg(1, &by)
}
`,

  "tools/Scale.java": `import static org.jocl.CL.*;
import org.jocl.*;

public class Scale {
    private static final String SOURCE = "__kernel void scale(__global float *data, float by) {" +
        "  data[get_global_id(0)] *= by; }";

    static void scale(cl_context context, double[] data) {
        cl_program program = clCreateProgramWithSource(context, 1, new String[] { SOURCE }, null, null);
        cl_kernel kernel = clCreateKernel(program, "scale", null);
        cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, Sizeof.cl_double * data.length, Pointer.to(data), null);
        clSetKernelArg(kernel, 0, Sizeof.cl_mem, Pointer.to(buffer));
        clSetKernelArg(kernel, 1, Sizeof.cl_double, Pointer.to(new double[] { 2 }));
    }
}
`,
};
