// Both servers on a small program whose host file includes opencl.hpp.
import { join } from "node:path";
import { clangd, Editor, ourServer, type Server } from "../editor";
import { type Figure, inTurns, median } from "../figures";
import { folderWith, neededFile, type Options } from "../row";
import { compareEdits } from "./edits";

const kernel: string = `typedef struct {
    float4 position;
    float4 velocity;
    float mass;
    float padding[3];
} Particle;

__kernel void advance(__global Particle *particles, float4 force, float seconds)
{
    __global Particle *particle = particles + get_global_id(0);
    particle->velocity += force / particle->mass * seconds;
    particle->position += particle->velocity * seconds;
}
`;

/** `cl_int mass` is a fault to both: it is a float in the kernel, and 2.5 does not fit in it. */
const host: string = `#define CL_HPP_TARGET_OPENCL_VERSION 300
#include <CL/opencl.hpp>

#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

struct Particle {
    cl_float4 position;
    cl_float4 velocity;
    cl_int mass;
    cl_float padding[3];
};

int main()
{
    std::vector<Particle> particles(1024);
    for (Particle &particle : particles) particle.mass = 2.5f;
    const size_t bytes = particles.size() * sizeof(Particle);
    const cl_float4 force = {{0.0f, -9.8f, 0.0f, 0.0f}};

    std::ifstream file("advance.cl");
    cl::Program program(std::string(std::istreambuf_iterator<char>(file), {}), true);
    cl::Buffer buffer(CL_MEM_COPY_HOST_PTR, bytes, particles.data());

    cl::Kernel advance(program, "advance");
    advance.setArg(0, buffer);
    advance.setArg(1, force);
    advance.setArg(2, 0.01f);

    cl::CommandQueue queue = cl::CommandQueue::getDefault();
    for (int step = 0; step < 100; step++) {
        queue.enqueueNDRangeKernel(advance, cl::NullRange, cl::NDRange(particles.size()));
    }
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, particles.data());
    std::cout << particles.back().position.s[1] << std::endl;
}
`;

function setUp(options: Options): { folder: string; path: string; peer: Server } {
  neededFile(options.openclHeaders, "CL/opencl.hpp", "--opencl-headers");
  const folder = folderWith(options, { "advance.cl": kernel, "main.cpp": host });
  return { folder, path: join(folder, "main.cpp"), peer: clangd(options, [`-idirafter${options.openclHeaders}`]) };
}

export async function* startOnHostFile(options: Options): AsyncIterable<Figure> {
  const { folder, path, peer } = setUp(options);
  const start = (server: Server) => (): Promise<Record<Figure["unit"], number>> =>
    Editor.session(server, folder, path, async (editor) => {
      if ((await editor.diagnostics()).length === 0) throw new Error(`${server.program} gave no squiggle`);
      return { ms: editor.elapsed(), MB: editor.peakMemory() };
    });
  const [ours, theirs] = await inTurns(options.runs, start(ourServer(options)), start(peer));
  const figure = (quantity: string, unit: Figure["unit"]): Figure => ({
    work: `Start to first squiggle, C++ host file: ${quantity}`,
    unit,
    ours: median(ours.map((run) => run[unit])),
    peer: { name: "clangd", value: median(theirs.map((run) => run[unit])) },
    atMost: 0.7,
  });
  yield* [figure("time", "ms"), figure("memory", "MB")];
}

export async function* editHostFile(options: Options): AsyncIterable<Figure> {
  const edit = { subject: "C++ host file", original: "cl_int mass", changed: "cl_float mass" };
  yield await compareEdits(options, { ...setUp(options), ...edit });
}
