// Each snippet brings a kernel or a buffer to a wrong binding through one library. So it passes only if that was followed.
import { describe, test } from "vitest";
import { check, inC, inCpp } from "./check";

const wrongInC = "float gain = 1; clSetKernelArg(k, 0, sizeof gain, &gain); // ! kernel-arg";
const wrongInCpp = "k.setArg(0, 1.0f); // ! kernel-arg";

describe("a kernel's name", () => {
  test.each([
    `char name[32]; sprintf(name, "%s%c", "int", 's');`,
    `char name[32] = {0}; snprintf(name, sizeof name, "in%s", "ts");`,
    `char name[32]; strcpy(name, "in"); strcat(name, "ts");`,
    `char *name = malloc(32); strncpy(name, "ints", 32);`,
    `const char *name = strcmp("a", "a") == 0 ? strdup("ints") : "floats";`,
  ])("in C: %s", async (name) => {
    await check(inC(`${name} cl_kernel k = clCreateKernel(p, name, NULL);\n${wrongInC}`));
  });

  test.each([
    `std::string name = "in"; name += "t"; name.push_back('s');`,
    `std::string name = std::string("i") + "nts_all"; name = name.substr(0, 4);`,
    `std::ostringstream text; text << "in" << 't' << std::string("s"); std::string name = text.str();`,
    `std::string name = QString("in%1").arg("ts").toStdString();`,
    `std::vector<std::string> all{"floats", "ints"}; std::string name = all.back();`,
    `std::pair<int, std::string> entry(1, "ints"); auto [id, name] = entry;`,
    `std::string name; int id; std::tie(id, name) = std::make_tuple(1, std::string("ints"));`,
  ])("in C++: %s", async (name) => {
    await check(inCpp(`${name} cl::Kernel k(p, name.c_str());\n${wrongInCpp}`));
  });

  test("with a number in it", async () => {
    await check({
      "steps.cl": "__kernel void step07(int count) {}\n__kernel void step8(int count) {}",
      ...inCpp(`char name[16]; sprintf(name, "step%02d", 7);
        cl::Kernel(p, name).setArg(0, 1.0f); // ! kernel-arg
        cl::Kernel(p, ("step" + std::to_string(8)).c_str()).setArg(0, 1.0f); // ! kernel-arg`),
    });
  });

  test("is forgotten when a method without a model may change it", async () => {
    const body = `std::string name = "ints"; name.replace(0, 2, "floa");
      cl::Kernel(p, name.c_str()).setArg(0, 1.0f); cl::Kernel(p, "ints").setArg(0, 1);`;
    await check(inCpp(body), { untraced: 1 });
  });
});

test.each([
  `std::vector<cl::Kernel> all; all.emplace_back(p, "floats"); all.push_back(cl::Kernel(p, "ints")); auto &k = all[1];`,
  `std::array<cl::Kernel, 2> all; all.at(1) = cl::Kernel(p, "ints"); auto k = all.back();`,
  `std::map<std::string, cl::Kernel> all; all.emplace("a", cl::Kernel(p, "ints")); all.insert({"b", cl::Kernel(p, "floats")}); auto k = all.find("a")->second;`,
  `std::unordered_map<int, cl::Kernel> all{{3, cl::Kernel(p, "ints")}}; cl::Kernel k; for (auto &[id, one] : all) k = one;`,
  `std::unique_ptr<cl::Kernel> owner; owner.reset(new cl::Kernel(p, "ints")); auto moved = std::move(owner); auto &k = *moved;`,
  `std::optional<cl::Kernel> maybe; maybe = cl::Kernel(p, "ints"); auto k = maybe.value();`,
  `auto pending = std::async(std::launch::async, [&] { return cl::Kernel(p, "ints"); }); auto k = pending.get();`,
  `cl::Kernel k; std::thread worker([&](const char *name) { k = cl::Kernel(p, name); }, "ints"); worker.join();`,
  `std::function<cl::Kernel(const char *)> make = [&](const char *name) { return cl::Kernel(p, name); }; auto k = make("ints");`,
  `auto make = std::bind([](cl::Program q, const char *name) { return cl::Kernel(q, name); }, p, std::placeholders::_1); cl::Kernel k = make("ints");`,
  `cl::Kernel k(p, "floats"), other(p, "ints"); std::swap(k, other);`,
  `QList<cl::Kernel> all; all << cl::Kernel(p, "ints"); auto k = all.first();`,
  `std::vector<cl::Kernel> all; p.createKernels(&all); std::map<std::string, cl::Kernel> named;
   for (auto &one : all) named[one.getInfo<CL_KERNEL_FUNCTION_NAME>()] = one; auto k = named["ints"];`,
])("a kernel is followed through %s", async (setup) => {
  await check(inCpp(`${setup}\n${wrongInCpp}`));
});

test("a container that a using-declaration names keeps its arguments", async () => {
  await check({
    "main.cpp": `using std::vector; using std::string;
      void run(cl::Program p) { vector<cl::Kernel> all; string name = "ints"; all.push_back(cl::Kernel(p, name.c_str()));
      all[0].setArg(0, 1.0f); } // ! kernel-arg`,
  });
});

describe("the C API", () => {
  test.each([
    ["dlsym", `*(void **)&api.bind = dlsym(library, "clSetKernelArg");`, "api.bind"],
    ["GetProcAddress", `api.bind = (Bind)GetProcAddress(library, "clSetKernelArg");`, "api.bind"],
    ["a table", "api.bind = clSetKernelArg;", "api.bind"],
    ["clew", "", "__clewSetKernelArg"],
  ])("is loaded through %s", async (_, loading, name) => {
    await check({
      "main.c": `typedef cl_int (*Bind)(cl_kernel, cl_uint, size_t, const void *);
        struct { Bind bind; } api; extern Bind __clewSetKernelArg;
        void load(void *library) { ${loading} }
        void run(cl_program p, float gain) {
          ${name}(clCreateKernel(p, "ints", NULL), 0, sizeof gain, &gain); // ! kernel-arg
        }`,
    });
  });

  test("answers what a host asks about a kernel's parameters", async () => {
    await check(
      inC(`cl_kernel k = clCreateKernel(p, "scale", NULL); cl_uint total; char name[64];
        clGetKernelInfo(k, CL_KERNEL_NUM_ARGS, sizeof total, &total, NULL);
        for (cl_uint i = 0; i < total; i++) {
          clGetKernelArgInfo(k, i, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
          if (!strcmp(name, "gain")) clSetKernelArg(k, i, sizeof n, &n); // ! kernel-arg
        }`),
    );
  });

  test("takes a class that converts to a handle", async () => {
    await check({
      "main.cpp": `struct Owned { cl_kernel raw; operator cl_kernel() const { return raw; } };
        void run(cl_program p) { Owned k{clCreateKernel(p, "ints", 0)};
        ${wrongInC}\n}`,
    });
  });

  test.each([
    "cl_mem all = clCreateBuffer(ctx, 0, 64, wide, NULL), b = clCreateSubBuffer(all, 0, 0, NULL, NULL);",
    "cl_mem b = clCreateBuffer(ctx, 0, 64, NULL, NULL); memcpy(clEnqueueMapBuffer(q, b, 1, 0, 0, 64, 0, 0, 0, 0), wide, 64);",
    "cl_mem b = fetch(); clEnqueueWriteBuffer(q, b, 1, 8, 64, wide, 0, NULL, NULL);",
  ])("learns a buffer's elements from %s", async (setup) => {
    await check(
      inC(`double wide[8]; ${setup}
        clSetKernelArg(clCreateKernel(p, "flat", NULL), 0, sizeof b, &b); // ! buffer-element`),
    );
  });

  test.each([
    ["16, 0, 12, 0", ""],
    ["12, 0, 12, 0", "// ! buffer-element"],
  ])("a rectangular copy with the pitches %s", async (pitches, marker) => {
    await check(
      inC(`float rows[8][3]; size_t origin[3] = {0}, region[3] = {12, 8, 1};
        cl_mem b = clCreateBuffer(ctx, 0, 128, NULL, NULL);
        clEnqueueWriteBufferRect(q, b, 1, origin, origin, region, ${pitches}, rows, 0, NULL, NULL);
        clSetKernelArg(clCreateKernel(p, "points", NULL), 0, sizeof b, &b); ${marker}`),
    );
  });

  test("forgets what a download overwrites", async () => {
    await check(
      inC(`int more = 0; cl_kernel k = clCreateKernel(p, "ints", NULL);
        clEnqueueReadBuffer(q, fetch(), 1, 0, sizeof more, &more, 0, NULL, NULL);
        if (more) clSetKernelArg(k, 0, sizeof n, &n); // ! kernel-arg`),
    );
  });
});

test("shared virtual memory holds what its pointer says", async () => {
  await check(
    inCpp(`cl::Kernel k(p, "flat");
      clSetKernelArgSVMPointer(k(), 0, (float *)clSVMAlloc(ctx(), 0, n, 0));
      clSetKernelArgSVMPointer(k(), 0, (double *)clSVMAlloc(ctx(), 0, n, 0)); // ! buffer-element
      cl::coarse_svm_vector<float> right(n);
      k.setArg(0, right);
      std::vector<double, cl::SVMAllocator<double, cl::SVMTraitCoarse<>>> wrong(n);
      k.setArg(0, wrong.data()); // ! buffer-element
      k.setArg(0, cl::allocate_svm<int, cl::SVMTraitCoarse<>>()); // ! buffer-element`),
  );
});

test("bits that the kernel only reads as another type harm nobody", async () => {
  const bind = (kernel: string) => `cl::Kernel(p, "${kernel}").setArg(0, 1.0f);`;
  await check({
    "bits.cl": `__kernel void cast(int bits, __global float *out) { *out = as_float(bits); }
      __kernel void both(int bits, __global float *out) { *out = as_float(bits) + bits; }`,
    ...inCpp(`${bind("cast")}\n${bind("both")} // ! kernel-arg`),
  });
});
