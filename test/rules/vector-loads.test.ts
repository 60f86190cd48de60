// Accesses that `vloadn` cannot stand for.
import { expect, test } from "vitest";
import { offered } from "../support/fixes";

test.each([
  ["i + 1", 1],
  ["i++, 1", 0],
])("a misaligned read at the index `%s` has %d fixes", async (index, count) => {
  const text = `kernel void k(global float *in, global float4 *out, int i) { *out = ((global float4 *)(in + 1))[${index}]; }`;
  const { finding, fixes } = await offered({ "k.cl": text });
  expect([finding?.rule, fixes.length]).toEqual(["misaligned-vector", count]);
});
