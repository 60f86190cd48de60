import { expect, test } from "vitest";
import { fixesForBody, mismatches, workspaceOf } from "../python/mismatches";
import { edited } from "../support/fixes";
import { layoutFunction, runPython } from "../support/python";

/** Prints the size of the kernel's `Body` and the offsets of its members, then those of Python's. */
function probe(kernel, python, names) {
  const offsets = names.map((name, index) => `out[${index + 1}] = (char *)&b.${name} - (char *)&b;`).join(" ");
  const source = `${kernel}__kernel void probe(__global int *out) { Body b; out[0] = sizeof(b); ${offsets} }`;
  return `${python}${layoutFunction}
import json, pyopencl as cl, pyopencl.array
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
out = cl.array.empty(queue, ${names.length + 1}, np.int32)
cl.Program(queue.context, ${JSON.stringify(source)}).build().probe(queue, (1,), None, out.data)
size, offsets = layout(Body)
offsets = dict(offsets)
print(json.dumps([out.get().tolist(), [size] + [offsets.get(n, offsets.get("x")) for n in ${JSON.stringify(names)}]]))`;
}

test.each(mismatches)("after the fix, %s has PoCL's layout", async (_, members, python) => {
  const files = workspaceOf(members, python);
  const fixes = await fixesForBody(files);
  const after = edited(files, fixes[0].edits);
  const names = members.match(/\w+(?=;)/g);
  const [device, host] = JSON.parse(runPython(probe(after["bodies.cl"], after["bodies.py"], names)));
  expect(host).toEqual(device);
});
