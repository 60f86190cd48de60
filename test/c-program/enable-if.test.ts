// A template that sends any plain value, beside an overload for the base class of the program's own arrays.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/idioms";

const outcome = (members: string, scalar: string): ReturnType<typeof outcomeOf> =>
  outcomeOf({
    "k.cl": `__kernel void step(__global float *p, ${scalar} n) { }`,
    "main.cpp": `#include <CL/cl.h>
#include <type_traits>
struct Memory { cl_mem handle; size_t size; ${members} };
struct Floats : Memory { };
template <class T> typename std::enable_if<std::is_trivially_copyable<T>::value>::type set(cl_kernel k, int at, const T &value) {
  clSetKernelArg(k, at, sizeof value, &value); }
void set(cl_kernel k, int at, Memory &memory) { clSetKernelArg(k, at, sizeof(cl_mem), &memory.handle); }
void run(cl_program p, int n) { cl_kernel k = clCreateKernel(p, "step", 0);
  Floats floats; floats.handle = clCreateBuffer(0, 0, 64, 0, 0); set(k, 0, floats); set(k, 1, n); }`,
  });

test("a class with a virtual function is no plain value", async () => {
  expect(await outcome("virtual void clear();", "int")).toMatchObject({ rules: [], verdict: "checked" });
  expect((await outcome("virtual void clear();", "long")).rules).toEqual(["kernel-arg"]);
});

test("a template whose condition is not known rules out no other overload", async () => {
  expect(await outcome("~Memory();", "int")).toMatchObject({ rules: [], verdict: "partly" });
});
