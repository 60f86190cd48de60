// A small program whose every use of `advance`, `Body` and `mass` is in sight, among namesakes that are not theirs.
export const program = {
  "step.cl": `typedef struct { float mass; int id; } Body;
typedef struct { float mass; } Cargo;

__kernel void advance(__global Body *bodies, float seconds)
{
    Cargo cargo = { .mass = 1 };
    float mass = bodies[get_global_id(0)].mass + cargo.mass; // the mass
    float advance = mass * seconds;
    bodies[0] = (Body){ .mass = advance, .id = 1 };
}
`,
  "body.hpp": `#include <cstddef>
struct Body {
    float mass;
    int id;
    Body() : mass(1), id(0) {}
    float twice() const;
};
static_assert(offsetof(Body, mass) == 0, "Body");
float weigh(float mass);
`,
  "main.cpp": `#include <CL/cl.h>
#include <cstdio>
#include <vector>
#include "body.hpp"
float Body::twice() const { return 2 * mass; }
void advance() {}
void run(cl_context context, cl_program program, cl_command_queue queue) {
    std::vector<Body> bodies(4);
    for (auto &body : bodies) body.mass = weigh(2);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 4 * sizeof(Body), bodies.data(), 0);
    cl_kernel kernel = clCreateKernel(program, "advance", 0);
    float dt = 1;
    size_t count = 4;
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof dt, &dt);
    clEnqueueNDRangeKernel(queue, kernel, 1, 0, &count, 0, 0, 0, 0);
    printf("advance: body.mass is %f", bodies[0].mass);
}
`,
};

export const python = {
  "step.cl": program["step.cl"],
  "main.py": `import numpy as np
import pyopencl as cl
Body = np.dtype([("mass", np.float32), ("id", np.int32)])
ctx = cl.create_some_context()
queue = cl.CommandQueue(ctx)
bodies = np.zeros(4, dtype=Body)
mass = 2
bodies["mass"] = mass
buffer = cl.Buffer(ctx, cl.mem_flags.COPY_HOST_PTR, hostbuf=bodies)
prg = cl.Program(ctx, open("step.cl").read()).build()
prg.advance(queue, (4,), None, buffer, np.float32(1))
print(f"{bodies['mass']}")
`,
};
