import { describe, expect, test } from "vitest";
import { check, inCpp } from "./check";

describe("the C++ bindings", () => {
  test.each([
    ["cl::Image3D", "read_only image3d_t", "cl::Image3D *given = new cl::Image3D();"],
    ["cl::Image3D", "read_only image3d_t", "extern cl::Image3D *given;"],
    ["cl::Buffer", "__global float *", "cl::Buffer b(ctx, 0, n), *given = &b;"],
  ])("a pointer to a %s is not one", async (name, parameter, setup) => {
    const { findings } = await check({
      "k.cl": `__kernel void use(${parameter} it) {}`,
      ...inCpp(`${setup} cl::Kernel k(p, "use");
        k.setArg(0, *given);
        k.setArg(0, given); // ! kernel-arg`),
    });
    expect(findings[0].message).toContain(`binds a pointer to a \`${name}\`. Bind the object that it points at`);
  });

  test("setArg sends the size of the static type", async () => {
    await check(
      inCpp(`cl::Kernel k(p, "scale");
        std::vector<float> data(n);
        cl::Buffer buffer(ctx, CL_MEM_COPY_HOST_PTR, n * sizeof(float), data.data());
        k.setArg(0, buffer);
        k.setArg(0, sizeof(cl_mem), &buffer());
        k.setArg(1, 2.0f);
        k.setArg<float>(1, 2);
        k.setArg(1, 2.0); // ! kernel-arg
        k.setArg(1, data.size()); // ! kernel-arg
        k.setArg(0, data); // ! kernel-arg
        k.setArg(0, cl::Local(64)); // ! kernel-arg
        clSetKernelArg(k(), 1, sizeof n, &n); // ! kernel-arg
        auto staged = cl::Kernel(p, "stage");
        staged.setArg(0, cl::Local(n));
        staged.setArg(0, n * sizeof(float), nullptr);
        staged.setArg(0, buffer); // ! kernel-arg`),
    );
  });

  test.each([
    "std::vector<glm::vec3> v(n); cl::Buffer b(ctx, v.begin(), v.end(), true);",
    "std::vector<std::array<float, 3>> v(n); cl::Buffer b(std::begin(v), std::end(v), true);",
    "std::vector<float> v(n * 3); cl::Buffer b(CL_MEM_USE_HOST_PTR, v.size() * sizeof(float), &v[0]);",
    "std::vector<float> v; v.resize(3 * n); cl::Buffer b{q, v.begin(), v.end(), true};",
    "std::vector<double> v(n); cl::Buffer b(ctx, 0, n); cl::copy(q, v.begin(), v.end(), b);",
    "std::vector<int> v(n); cl::Buffer b; b = cl::Buffer(ctx, 0, n); cl::copy(b, v.begin(), v.end());",
    "auto v = std::make_unique<float[]>(3 * n); cl::Buffer b(ctx, 0, 3 * n * sizeof(float), v.get());",
    "cl::Buffer b(ctx, 0, n); auto *v = static_cast<double *>(q.enqueueMapBuffer(b, true, 0, 0, n));",
  ])("%s", async (setup) => {
    await check(
      inCpp(`${setup} cl::Kernel k(p, "points");
        k.setArg(0, b); // ! buffer-element
        q.enqueueNDRangeKernel(k, cl::NullRange, cl::NDRange(n));`),
    );
  });

  test("a functor's types decide what is sent", async () => {
    await check(
      inCpp(`cl::Buffer b(ctx, 0, n);
        cl::KernelFunctor<cl::Buffer, float> right(p, "scale");
        right(cl::EnqueueArgs(q, cl::NDRange(n)), b, 2.0);
        auto wrong = cl::make_kernel<cl::Buffer &, double>(cl::Kernel(p, "scale"));
        wrong(cl::EnqueueArgs(q, cl::NDRange(n)), b, 2.0f); // ! kernel-arg
        cl::KernelFunctor<cl::Buffer> partial(p, "scale");
        partial(cl::EnqueueArgs(n), b); // ! unset-kernel-arg
        cl::KernelFunctor old(cl::Kernel(p, "scale"), q, cl::NullRange, cl::NDRange(n), cl::NullRange);
        old(b, 2); // ! kernel-arg`),
    );
  });
});

test("an object that holds a kernel is followed where it is called", async () => {
  await check({
    "main.cpp": `template <class Handle> struct Step {
        Handle handle;
        template <class... All> void operator()(cl::EnqueueArgs range, All... all) { cl::KernelFunctor<All...> f(handle); f(range, all...); }
      };
      Step<cl::Kernel> find(cl::Program p, const char *name) { return {cl::Kernel(p, name)}; }
      void run(cl::Program p) {
        auto step = find(p, "ints");
        step(cl::EnqueueArgs(1), 1.0f); // ! kernel-arg
      }`,
  });
});

test("Boost.Compute", async () => {
  await check({
    "main.cpp": `#include <boost/compute.hpp>
      namespace compute = boost::compute;
      void run(compute::command_queue &queue, compute::vector<double> &given, size_t n) {
        auto program = compute::program::create_with_source_file("k.cl", queue.get_context());
        compute::vector<float> data(n * 3);
        compute::kernel k(program, "scale");
        k.set_args(data, 2.0f);
        k.set_args(data.get_buffer(), 2); // ! kernel-arg
        k.set_arg<compute::float_>(1, n);
        k.set_arg<double>(1, 2.0f); // ! kernel-arg
        k.set_arg(0, given); // ! buffer-element
        k.set_arg(1, sizeof n, &n); // ! kernel-arg
        compute::kernel points = program.create_kernel("points");
        points.set_arg(0, data); // ! buffer-element
        queue.enqueue_1d_range_kernel(points, 0, n, 0);
        compute::kernel stage(program, "stage");
        queue.enqueue_task(stage); // ! unset-kernel-arg
        stage.set_arg(0, compute::local_buffer<float>(n));
        compute::kernel::create_with_source("", "ints", queue.get_context()).set_arg(0, 1.0f); // ! kernel-arg
        std::vector<float> host(n);
        queue.enqueue_write_buffer(data.get_buffer(), 0, n, &host); // ! host-pointer
      }`,
  });
});
