// Idioms whose names come from headers or build files that are not read.
import { test } from "vitest";
import { expectFollowed } from "../support/idioms";

const buffer = "clCreateBuffer(ctx, CL_MEM_COPY_HOST_PTR, 64, data, 0)";
const inC = (head: string, kernel: string): Record<string, string> => ({
  "main.c": `#include <CL/cl.h>
${head}
void run(cl_context ctx, cl_program p, float *data, int n) {
  cl_kernel k = ${kernel};
  cl_mem b = ${buffer};
  clSetKernelArg(k, 0, sizeof b, &b);
  clSetKernelArg(k, 1, sizeof n, &n);
}`,
});

test("a string that follows a macro of the build's", async () => {
  const make =
    "cl_kernel make(cl_program p, const char *file, const char *name) { return clCreateKernel(p, name, 0); }";
  await expectFollowed(inC(make, 'make(p, SOURCE_DIR "/k.cl", "step")'));
});

test("the length of an array by a library's macro", async () => {
  await expectFollowed(
    inC('const char *const names[] = {"step"};', "clCreateKernel(p, names[_countof(names) - 1], 0)"),
  );
});

test("a smart pointer that is made by its class's name", async () => {
  await expectFollowed({
    "main.cpp": `#include <CL/opencl.hpp>
#include <boost/shared_ptr.hpp>
void run(cl_context ctx, cl::Program p, float *data, int n) {
  auto k = boost::shared_ptr<cl::Kernel>(new cl::Kernel(p, "step"));
  k->setArg(0, ${buffer});
  k->setArg(1, n);
}`,
  });
});

test("a method of a base whose template argument is of an unread library", async () => {
  await expectFollowed({
    "main.cpp": `#include <CL/opencl.hpp>
template <class T, class M = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> > struct Base {
  cl::Program p; cl::Kernel k;
  void make(const char *name) { k = cl::Kernel(p, name); }
  void run(cl_context ctx, float *data, int n) { k.setArg(0, ${buffer}); k.setArg(1, n); }
};
template <class T, class M = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic> > struct Step : Base<T, M> {
  using Base<T, M>::make;
  Step();
};
template <class T, class M> Step<T, M>::Step() { make("step"); }
template struct Step<float>;`,
  });
});

test("a project's own `cl::Kernel` is not the bindings'", async () => {
  await expectFollowed({
    "main.cpp": `#include <CL/cl.h>
namespace cl { struct Kernel { cl_kernel own; Kernel(cl_program, cl_kernel k) : own(k) {}
  void setArg(unsigned at, size_t size, const void *value) { clSetKernelArg(own, at, size, value); } }; }
void run(cl_context ctx, cl_program p, float *data, int n) {
  auto k = std::make_shared<cl::Kernel>(p, clCreateKernel(p, "step", 0));
  cl_mem b = ${buffer};
  k->setArg(0, sizeof b, &b);
  k->setArg(1, sizeof n, &n);
}`,
  });
});

test("the size of a copy tells the elements where neither its pointer nor the buffer's size does", async () => {
  await expectFollowed({
    "main.c": `#include <CL/cl.h>
void run(cl_context ctx, cl_command_queue q, cl_program p, void *data, int n) {
  cl_kernel k = clCreateKernel(p, "step", 0);
  cl_mem b = clCreateBuffer(ctx, 0, capacity(), 0, 0);
  clEnqueueWriteBuffer(q, b, 1, 0, n * sizeof(float), data, 0, 0, 0);
  clSetKernelArg(k, 0, sizeof b, &b);
  clSetKernelArg(k, 1, sizeof n, &n);
}`,
  });
});
