// c++ main.cpp -lOpenCL
#define CL_HPP_TARGET_OPENCL_VERSION 300
#include "particles.hpp"

#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

int main()
{
    std::vector<Particle> particles(64);
    for (Particle &particle : particles) particle.mass = 2.0f;
    const size_t bytes = particles.size() * sizeof(Particle);
    const cl_float3 gravity = {{0.0f, -9.8f, 0.0f}};

    std::ifstream file("step.cl");
    cl::Program program(std::string(std::istreambuf_iterator<char>(file), {}), true);
    cl::Buffer buffer(CL_MEM_COPY_HOST_PTR, bytes, particles.data());

    cl::Kernel advance(program, "advance");
    advance.setArg(0, buffer);
    advance.setArg(1, gravity);
    advance.setArg(2, 1.0f);

    cl::CommandQueue queue = cl::CommandQueue::getDefault();
    queue.enqueueNDRangeKernel(advance, cl::NullRange, cl::NDRange(particles.size()));
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes, particles.data());
    std::cout << "height after a second: " << particles.back().position.s[1] << '\n';
}
