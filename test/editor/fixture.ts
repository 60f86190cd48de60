// The workspace that both editor suites open.
import { program } from "../names/program";

export const kernel = `typedef struct {
    float focus;
    float3 origin;
    float3 axis;
    int samples;
} Lens;

__kernel void trace(__global const Lens *lenses,
                    __global float3 *rays)
{
    size_t i = get_global_id(0);
    Lens lens = lenses[i];
    rays[i] = lens.origin + lens.axis * lens.focus;
}
`;

export const header = `#pragma once
#include <CL/cl.h>

struct Lens {
    cl_float focus;
    cl_float3 origin;
    cl_float3 axis;
    cl_int samples;
};
`;

/** A nested struct, a large array and a union, for the panel. */
const scene = {
  "shade.cl": `typedef struct {
    float power;
    float3 colour;
} Light;

typedef struct {
    uint flags;
    uchar mode;
    union { float gain; int level; };
    float curve[1025];
    Light key;
} Scene;

__kernel void shade(__global const Scene *scene,
                    __global float3 *pixels)
{
    pixels[get_global_id(0)] *= scene->key.colour;
}
`,
  "scene.hpp": `#include <CL/cl.h>

struct Light {
    cl_float power;
    cl_float3 colour;
};

struct Scene {
    cl_uint flags;
    cl_uchar mode;
    union { cl_float gain; cl_int level; };
    cl_float curve[1025];
    Light key;
};
`,
};

const cell = (first: string) => `typedef struct {
    ${first};
    struct { float low; float high; } span;
    union { float density; float pressure; int particles; int neighbour; };
} Cell;
`;

/** An unnamed struct and a crowded union, out of place. */
const cells = {
  "cell.cl": `${cell("int kind")}\n__kernel void settle(__global Cell *cells) { cells[1].pressure = cells[0].span.low; }\n`,
  "cell.h": cell("double kind"),
};

export const files = {
  "trace.cl": kernel,
  "lens.hpp": header,
  "opencl-layout.json": "{}",
  ...scene,
  ...cells,
  ...program,
};
