// Each marked line is wrong only if the value was followed there, and each unmarked one is right only then.
import { describe, expect, test } from "vitest";
import { check, inC, inCpp } from "./check";

describe("within a function", () => {
  test("counters and reassigned handles", async () => {
    await check(
      inC(`float gain = 1; int count = 1, arg = 0;
        const char *name = "scale";
        cl_kernel k = clCreateKernel(p, name, NULL);
        clSetKernelArg(k, arg++, sizeof(cl_mem), NULL);
        clSetKernelArg(k, arg++, sizeof gain, &gain);
        clSetKernelArg(k, arg++, sizeof gain, &gain); // ! kernel-arg
        k = clCreateKernel(p, "ints", NULL);
        clSetKernelArg(k, 0, sizeof count, &count);
        for (size_t step = 0; step < n; step++) {
          arg = -1;
          if (clSetKernelArg(k, ++arg, sizeof gain, &gain)) return; // ! kernel-arg
        }`),
    );
  });

  test("a counter that a branch or loop may have moved is unknown", async () => {
    await check(
      inC(`float gain = 1; int a = 0, b = 0;
        cl_kernel k = clCreateKernel(p, "ints", NULL);
        if (n) a++;
        clSetKernelArg(k, a, sizeof a, &a);
        while (more()) clSetKernelArg(k, b++, sizeof gain, &gain);`),
      { untraced: 1, partly: ["ints"] },
    );
  });

  test("a call that is made with either of two kernels must fit both", async () => {
    await check(
      inC(`float gain = 1;
        cl_kernel k = clCreateKernel(p, n ? "ints" : "floats", NULL);
        if (!n) clSetKernelArg(k, 0, sizeof gain, &gain);
        clSetKernelArg(k, 0, sizeof gain, &gain); // ! kernel-arg`),
    );
  });

  test("arrays of names and handles", async () => {
    await check(
      inC(`const char *names[] = {"ints", "floats"}; cl_kernel k[2]; float gain = 1;
        for (int i = 0; i < 2; i++) k[i] = clCreateKernel(p, names[i], NULL);
        clSetKernelArg(k[0], 0, sizeof gain, &gain); // ! kernel-arg
        clSetKernelArg(k[1], 0, sizeof gain, &gain);
        cl_kernel each[64];
        for (size_t i = 0; i < n; i++) each[i] = clCreateKernel(p, "ints", NULL);
        clSetKernelArg(each[n - 1], 0, sizeof gain, &gain); // ! kernel-arg`),
    );
  });

  test("maps, smart pointers and lambdas", async () => {
    await check(
      inCpp(`std::map<std::string, cl::Kernel> all;
        for (const char *name : {"ints", "floats"}) all[name] = cl::Kernel(p, name);
        all["floats"].setArg(0, 1.0f);
        all.at("ints").setArg(0, 1.0f); // ! kernel-arg
        auto owned = std::make_shared<cl::Kernel>(p, "ints");
        owned->setArg(0, 1.0f); // ! kernel-arg
        int next = 0;
        auto add = [&](auto value) { owned->setArg(next++, value); };
        add(1);
        add(1); // ! kernel-arg`),
    );
  });
});

describe("through wrappers", () => {
  test("macros and functions, reported where the value is chosen", async () => {
    await check({
      "main.c": `#define SET(k, i, x) check(clSetKernelArg(k, i, sizeof(x), &(x)))
        static cl_kernel make(cl_program p, const char *name) {
          cl_kernel k = clCreateKernel(p, name, NULL);
          if (!k) return NULL;
          return k;
        }
        static void set(cl_kernel k, int *index, size_t size, const void *value) {
          clSetKernelArg(k, (*index)++, size, value);
        }
        static void upload(cl_context ctx, cl_mem *out, void *data, size_t size) {
          *out = clCreateBuffer(ctx, 0, size, data, NULL);
        }
        void run(cl_context ctx, cl_program p, double *wide, size_t n) {
          cl_kernel k = make(p, "scale");
          cl_mem buffer; float gain = 1; int index = 0;
          upload(ctx, &buffer, wide, n);
          upload(ctx, &(cl_mem){0}, &wide, n); // ! host-pointer
          SET(k, 1, gain);
          SET(k, 1, n); // ! kernel-arg
          set(k, &index, sizeof buffer, &buffer); // ! buffer-element
          set(k, &index, sizeof gain, &gain);
        }`,
    });
  });

  test("variadic templates, recursive and folded", async () => {
    await check({
      "main.cpp": `void from(int, cl::Kernel &) {}
        template <typename T, typename... Rest> void from(int i, cl::Kernel &k, const T &first, Rest... rest) {
          k.setArg(i, first);
          from(i + 1, k, rest...);
        }
        template <typename... All> void folded(cl_kernel k, All &&...all) {
          cl_uint i = 0;
          (clSetKernelArg(k, i++, sizeof(All), &all), ...);
        }
        void run(cl::Program p, cl::Buffer b) {
          cl::Kernel k(p, "scale");
          from(0, k, b, 1.0f);
          from(0, k, b, 1.0); // ! kernel-arg
          folded(k(), b(), 1.0f);
          folded(k(), b(), 1); // ! kernel-arg
        }`,
    });
  });

  test("default arguments, and a list of kernels built from a table of names", async () => {
    await check({
      "main.cpp": `std::string names[] = {"ints", "scale"};
        int total = 2;
        struct { cl_program program; std::vector<cl_kernel> kernels; } state;
        void start() {
          for (int i = 0; i < total; i++) state.kernels.push_back(clCreateKernel(state.program, names[i].c_str(), 0));
        }
        void set(int id, int index, void *value, int size = 0) {
          if (!size) clSetKernelArg(state.kernels[id], index, sizeof(value), &value);
          else clSetKernelArg(state.kernels[id], index, size, value);
        }
        void run(cl_context context, float gain) {
          set(1, 0, clCreateBuffer(context, 0, 64, 0, 0));
          set(1, 1, &gain, sizeof(float));
          set(0, 0, &gain, sizeof(float)); // ! kernel-arg
        }`,
    });
  });

  test("a wrapper that switches on a tag is not judged", async () => {
    await check({
      "main.c": `static void set(cl_kernel k, int index, int tag, void *value) {
          switch (tag) {
            case 0: clSetKernelArg(k, index, sizeof(int), value); break;
            case 1: clSetKernelArg(k, index, sizeof(double), value); break;
          }
        }
        void run(cl_program p, int count) { set(clCreateKernel(p, "ints", NULL), 0, 0, &count); }`,
    });
  });
});

describe("across functions and files", () => {
  test("globals and struct members", async () => {
    await check({
      "state.h": "extern cl_kernel counting; struct Gpu { cl_kernel scale; cl_mem data; };",
      "setup.c": `#include "state.h"
        cl_kernel counting;
        void setup(struct Gpu *gpu, cl_context ctx, cl_program p, double *wide) {
          counting = clCreateKernel(p, "ints", NULL);
          gpu->scale = clCreateKernel(p, "scale", NULL);
          gpu->data = clCreateBuffer(ctx, 0, 64, wide, NULL);
        }`,
      "step.c": `#include "state.h"
        void step(struct Gpu *gpu, cl_command_queue q, float gain) {
          clSetKernelArg(counting, 0, sizeof gain, &gain); // ! kernel-arg
          clSetKernelArg(gpu->scale, 0, sizeof(cl_mem), &gpu->data); // ! buffer-element
          clEnqueueTask(q, gpu->scale, 0, NULL, NULL); // ! unset-kernel-arg
        }`,
    });
  });

  test("arguments that another method binds are bound", async () => {
    await check({
      "tracer.h": "class Tracer { cl::Kernel kernel; public: Tracer(cl::Program p); void tune(); void draw(); };",
      "tracer.cpp": `#include "tracer.h"
        Tracer::Tracer(cl::Program p) : kernel(p, "scale") { kernel.setArg(0, cl::Buffer()); }
        void Tracer::draw() { cl::CommandQueue::getDefault().enqueueTask(kernel); }`,
      "tuning.cpp": `#include "tracer.h"
        void Tracer::tune() { kernel.setArg(1, 0.5); } // ! kernel-arg`,
    });
  });

  test("each object of a wrapper class has its own kernel", async () => {
    await check({
      "task.h": `class Task {
          std::string name; cl::Kernel kernel;
        public:
          Task(const char *name);
          void reload();
          void set(int index, const void *data, size_t size);
        };`,
      "task.cpp": `#include "task.h"
        Task::Task(const char *name) : name(name) { reload(); }
        void Task::reload() { kernel = cl::Kernel(cl::Program(), name.c_str()); }
        void Task::set(int index, const void *data, size_t size) { kernel.setArg(index, size, data); }`,
      "app.cpp": `#include "task.h"
        class App {
          std::shared_ptr<Task> counting, scaling;
          App() { counting = std::make_shared<Task>("ints"); scaling = std::make_shared<Task>("floats"); }
          void step(float gain) {
            scaling->set(0, &gain, sizeof gain);
            counting->set(0, &gain, sizeof gain); // ! kernel-arg
          }
        };`,
    });
  });

  test("a global that holds several kernels in turn is not mistaken for one", async () => {
    await check(
      {
        "main.c": `cl_kernel k;
        void first(cl_program p) { k = clCreateKernel(p, "ints", NULL); }
        void second(cl_program p) { k = clCreateKernel(p, "floats", NULL); }
        void use(float gain) { clSetKernelArg(k, 0, sizeof gain, &gain); }`,
      },
      { partly: ["ints"] },
    );
  });
});

test("work is bounded on recursion and on calls that double at each level", async () => {
  const levels = Array.from(
    { length: 40 },
    (_, i) => `void f${i + 1}(cl_kernel k) { f${i}(k); f${i}(k); f${i + 1}(k); }`,
  );
  await check(
    {
      "main.c": `void f0(cl_kernel k) {}\n${levels.join("\n")}
      void run(cl_program p, float gain) {
        cl_kernel k = clCreateKernel(p, "ints", NULL);
        clSetKernelArg(k, 0, sizeof gain, &gain); // ! kernel-arg
        f30(k);
        clEnqueueTask(0, k, 0, NULL, NULL);
      }`,
    },
    { partly: ["ints"] },
  );
});

test("a wrapper's template for more arguments than the kernel has is not judged until it is called", async () => {
  const files = (call: string, marker = "") => ({
    "main.cpp": `cl::Kernel k;
      void start(cl::Program p) { k = cl::Kernel(p, "ints"); k.setArg(0, 1); }
      template <typename A, typename B> void launch(A a, B b) {
        k.setArg(0, a);
        k.setArg(1, b);
      }
      void run() { ${call} } ${marker}`,
  });
  await check(files(""));
  await check(files("launch(1, 2);", "// ! kernel-arg"));
});

test("a buffer that a manager keeps by name is shown where its index is chosen, and not where it was filed", async () => {
  const { findings } = await check({
    "main.cpp": `#include <CL/cl.h>
#include <map>
#include <string>
struct Slot { cl_mem buffer; };
struct Manager {
  std::map<std::string, Slot> slots;
  void keep(Slot slot) { slots["heights"] = slot; }
  void put(cl_kernel k, int at, std::string name) { clSetKernelArg(k, at, sizeof(cl_mem), &slots[name].buffer); }
};
void run(cl_program p, Slot slot) {
  Manager manager;
  manager.keep(slot);
  manager.put(clCreateKernel(p, "ints", 0), 0, "heights"); // ! kernel-arg
}`,
  });
  expect(findings[0].message).toContain("binds a buffer");
});

test("the last argument of a template that counts in its own parameter is shown at the caller, like the others", () =>
  check({
    "main.cpp": `#include <CL/cl.h>
template <cl_uint> void put(cl_kernel) {}
template <cl_uint index, class T, class... Rest> void put(cl_kernel k, T &&value, Rest &&...rest) {
  clSetKernelArg(k, index, sizeof(T), &value);
  put<index + 1>(k, rest...);
}
void run(cl_program p, cl_context c, double gain) {
  cl_mem data = clCreateBuffer(c, 0, 4 * sizeof(float), 0, 0);
  put<0>(clCreateKernel(p, "scale", 0), data, gain); // ! kernel-arg
}`,
  }));
