// A kernel computes the same on PoCL before and after its members are promoted.
import { expect, test } from "vitest";
import { host } from "../fixes/scenarios";
import { fixed } from "../support/fixes";
import { runOnPocl } from "../support/pocl";

const source = `typedef struct { float scale; float3 v; float3 path[2]; } S;
#define TWICE(x) ((x) + (x))
void halve(__global float3 *v) { *v *= 0.5f; }
__kernel void k(__global S *s, __global float *out) {
    S local_copy = {2, (float3)(1, 2, 2), {s->v + 1.0f, {4, 5, 6}}};
    out[0] = dot(s->v, s->v);
    s->v += TWICE(local_copy.v) * s->scale;
    halve(&s->v);
    s->path[0] = local_copy.path[0];
    s->path[1] = cross(local_copy.path[1], s->v);
    vstore3(s->v, 0, out + 1);
    vstore3(s->path[0], 1, out + 1);
    vstore3(s->path[1], 2, out + 1);
}
`;

function run(text: string) {
  // The spare lane holds what a host would leave there, which no result may depend on.
  const [input, out] = [new Float32Array([2, 0, 0, 0, 2, 4, 6, 999, ...Array(8).fill(999)]), new Float32Array(10)];
  runOnPocl({ source: text, buffers: [input, out] });
  return [...out];
}

test("a promoted member gives the intended values", async () => {
  const files = { "k.cl": source, "main.c": host("float scale; float v[3]; float path[2][3];") };
  const { fix, files: after } = await fixed(files, "Promote float3 to float4");
  expect(fix.safety).toEqual({ kind: "safe" });
  expect(after["k.cl"]).toContain("float4 v; float4 path[2];");
  expect(run(after["k.cl"])).toEqual([56, 3, 6, 7, 3, 5, 7, -1, -10, 9]);
});
