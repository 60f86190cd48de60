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

test.each([
  ["the kernel's host reads it", { "far/own.h": "", "far/main.c": '#include "own.h"\nchar *file = "rigid.cl";' }],
  ["its file is named like the kernel's", { "far/rigid.h": "" }],
  ["it lies nearest", { "app/host/own.h": "" }],
])("a twin under another name is found among 150 with its members, because %s", async (_, files) => {
  const [path] = Object.keys(files);
  const workspace = await openWorkspace({
    "app/rigid.cl": `${struct("Body")} __kernel void run(Body body) {}`,
    "far/others.h": each(150, (index) => struct(`Thing${index}`)),
    ...files,
    [path]: struct("Particle"),
  });
  expect(workspace.pairs()).toMatchObject([{ host: `${path} Particle` }]);
});

test("the one with the same members is found among 150 that share half of them", async () => {
  const workspace = await openWorkspace({
    "k.cl": `${struct("Body")} __kernel void run(Body body) {}`,
    "types.h": each(150, (index) => `struct Thing${index} { float mass; int id; int more; };`) + struct("Particle"),
  });
  expect(workspace.pairs()).toMatchObject([{ host: "types.h Particle" }]);
});

test.each([
  ["RigidBody", "FastRigidBody"],
  ["FastRigidBody", "RigidBody"],
])("%s finds %s among 150 that share its words", async (device, host) => {
  const others = each(150, (index) => `struct rigid_body_kind${index} { char letter; };`);
  const workspace = await openWorkspace({
    "k.cl": `${struct(device)} __kernel void run(${device} body) {}`,
    "main.c": `char *file = "k.cl";\n${others}${struct(host)}`,
  });
  expect(workspace.pairs()).toMatchObject([{ host: `main.c ${host}`, reason: "related name and the same members" }]);
});

test("150 look-alikes that nothing tells apart name the limit", async () => {
  const workspace = await openWorkspace({
    "k.cl": `${struct("Body")} __kernel void run(Body body) {}`,
    "types.h": each(150, (index) => struct(`Thing${index}`)),
  });
  expect(workspace.findings()).toMatchObject([
    { rule: "not-checked", message: expect.stringContaining("more than 100 host structs, which is the limit") },
  ]);
});

test.each([
  ["more than 50000 members", `typedef struct { ${each(50_001, (index) => `int m${index};`)} } Body;`],
  [
    "nested more than 200 deep",
    `struct B0 {}; ${each(10_000, (index) => `struct B${index + 1} : B${index} {};`)} struct Body : B10000 {};`,
  ],
  ["larger than the limit", "typedef struct { int cells[4000000000][4000000000]; } Body;"],
])("a host struct of the same name that is past a limit names it: %s", async (limit, host) => {
  const workspace = await openWorkspace({
    "k.cl": `${struct("Body")} __kernel void run(Body body) {}`,
    "types.hpp": host,
  });
  expect(workspace.findings()).toMatchObject([{ rule: "not-checked", message: expect.stringContaining(limit) }]);
});

test.each([
  ["700 million empty structs", each(3, (n) => `struct E${n + 1} { ${each(900, (index) => `E${n} e${index};`)} };`)],
  ["an array of 2^40 lanes", "struct E3 { Eigen::Matrix<float, 1048576, 1048576> cells; };"],
])("a namesake that holds %s is weighed without unrolling them", async (_, host) => {
  const workspace = await openWorkspace({
    "k.cl": `${struct("E3")} __kernel void run(E3 body) {}`,
    "types.hpp": `struct E0 {};${host}`,
  });
  expect(workspace.findings()).toMatchObject([{ rule: "not-checked", struct: "E3" }]);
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
