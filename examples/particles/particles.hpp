#pragma once
#include <CL/opencl.hpp>

// The same members as in step.cl, in the same order, with OpenCL's own types.
struct Particle {
    cl_float mass;
    cl_float3 position;
    cl_float3 velocity;
};
