import { expect, test } from "vitest";
import { loudRules } from "../support/fixes";

const rulesFor = (filling: string, items: string) =>
  loudRules({
    "k.cl": "__kernel void lift(__global float3 *points) { points[get_global_id(0)].z += 1; }",
    "main.cpp": `void widen(std::vector<float> &v) {
      std::vector<float> wide;
      for (size_t i = 0; i < v.size(); i += 3) { wide.insert(wide.end(), v.begin() + i, v.begin() + i + 3); wide.push_back(0); }
      v.swap(wide);
    }
    void run(cl::Program program, cl::CommandQueue queue, size_t n) {
      std::vector<float> v;
      ${filling}
      cl::Buffer buffer(v.begin(), v.end(), false);
      cl::Kernel lift(program, "lift");
      lift.setArg(0, buffer);
      queue.enqueueNDRangeKernel(lift, cl::NullRange, cl::NDRange(${items}));
    }`,
  });
const each = (body: string) => `for (size_t i = 0; i < n; i++) { ${body} }`;
const xyz = "v.push_back(i); v.push_back(1); v.push_back(2);";

test.each([
  [each(xyz), "n"],
  [`v.reserve(3 * n); ${each(each(xyz))}`, "n * n"],
  ["load(v);", "v.size() / 3"],
])("%s holds threes for %s work-items", async (filling, items) => {
  expect(await rulesFor(filling, items)).toEqual(["buffer-element"]);
});

test("a vector that comes from elsewhere is judged by the launch", async () => {
  const rules = await loudRules({
    "k.cl": "__kernel void lift(__global float3 *points) { points[get_global_id(0)].z += 1; }",
    "main.cpp": `void run(cl::Program program, cl::CommandQueue queue, std::vector<float> &v) {
      cl::Kernel lift(program, "lift");
      lift.setArg(0, cl::Buffer(v.begin(), v.end(), false));
      queue.enqueueNDRangeKernel(lift, cl::NullRange, cl::NDRange(v.size() / 3));
    }`,
  });
  expect(rules).toEqual(["buffer-element"]);
});

test.each([
  [each(`${xyz} v.push_back(0);`), "n"],
  [each(`${xyz} if (isPadded) v.push_back(0);`), "n"],
  [each(`${xyz} if (isPadded) { v.push_back(0); }`), "n"],
  [each(`${xyz} pad(v);`), "n"],
  [`${each(xyz)} v.resize(4 * n);`, "n"],
  [`${each(xyz)} widen(v);`, "n"],
  [`load(v); ${each(xyz)}`, "n"],
  ["load(v);", "v.size() / 4"],
  ["load(v);", "v.size() / 4 / 3"],
])("%s may hold fours for %s work-items", async (filling, items) => {
  expect(await rulesFor(filling, items)).toEqual([]);
});
