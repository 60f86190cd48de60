import { expect, test } from "vitest";
import { openWorkspace } from "../support/workspace";

const each = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join("\n");
const struct = (name: string) => `typedef struct { float mass; int id; } ${name};`;

test("among 150 structs with the same members, each finds its namesake", async () => {
  const workspace = await openWorkspace({
    "k.cl": each(150, (index) => `${struct(`Body${index}`)} __kernel void k${index}(Body${index} body) {}`),
    "types.h": each(150, (index) => struct(`Body${index}`)),
  });
  const { pairs } = workspace.service.check();
  expect(pairs.filter(({ device, host }) => device.name === host.name)).toHaveLength(150);
});

test("among 150 copies of a program, each kernel's struct finds the one beside it", async () => {
  const files = Array.from({ length: 150 }, (_, index) => [
    [`copy${index}/k.cl`, `${struct("Body")} __kernel void run(Body body) {}`],
    [`copy${index}/types.h`, struct("Body")],
  ]);
  const { pairs } = (await openWorkspace(Object.fromEntries(files.flat()))).service.check();
  const beside = pairs.filter(
    ({ device, host }) => device.place.source.path.replace("k.cl", "types.h") === host.place.source.path,
  );
  expect(beside).toHaveLength(150);
});

test("a wrong argument is found in the last of 700 host functions", async () => {
  const bind = (name: string, type: string) => `void ${name}(cl_program program) {
    ${type} value = 1;
    clSetKernelArg(clCreateKernel(program, "run", 0), 0, sizeof value, &value);
  }`;
  const workspace = await openWorkspace({
    "k.cl": "__kernel void run(int value) {}",
    "main.c": `#include <CL/cl.h>\n${each(700, (index) => bind(`bind${index}`, index < 699 ? "cl_int" : "cl_long"))}`,
  });
  expect(workspace.findings()).toMatchObject([{ rule: "kernel-arg" }]);
});
