// A fix to a twin in Python or Rust is unsafe where its buffer is used by the old layout.
import { describe, expect, test } from "vitest";
import { hazardsOf } from "../../server/src/model/finding";
import { offered } from "../support/fixes";
import { kernel } from "./uses";

async function hazardCount(name: string, text: string) {
  const { fixes } = await offered({ "k.cl": kernel, [name]: text }, undefined, "layout-mismatch");
  return hazardsOf(fixes[0]!).length;
}

describe("in Python", () => {
  const hazards = (use: string) =>
    hazardCount(
      "main.py",
      `import numpy as np, pyopencl as cl
Body = np.dtype([("mass", np.float32), ("pos", np.float32, 3), ("id", np.int32), ("charge", np.float32)])
program = cl.Program(context, open("k.cl").read()).build()
host = np.zeros(4, Body)
buf = cl.Buffer(context, flags, hostbuf=host)
program.step(queue, (4,), None, buf)
${use}\n`,
    );

  test.each([
    "raw = np.empty(24, np.float32)\ncl.enqueue_copy(queue, raw, buf)",
    "cl.enqueue_copy(queue, buf, np.zeros(24, np.float32))",
    "other = cl.Buffer(context, flags, host.nbytes)\ncl.enqueue_copy(queue, other, buf, byte_count=48)",
    "m, _ = cl.enqueue_map_buffer(queue, buf, 1, 0, (24,), np.float32)",
    "m, _ = cl.enqueue_map_buffer(queue, buf, 1, 24, (1,), Body)",
    "s = buf.get_sub_region(24, 24)",
    "s = buf[24:48]",
    "cl.enqueue_fill_buffer(queue, buf, np.float32(1), 0, 96)",
    "n = buf.size // 24",
    "def peek(b):\n    raw = np.empty(24, np.float32)\n    cl.enqueue_copy(queue, raw, b)\npeek(buf)",
    "a = cl.array.Array(queue, (24,), np.float32, data=buf)",
    "cl.enqueue_copy(queue, image, host, origin=(0,0), region=(6,4))",
    "cl.enqueue_copy(queue, buf, host, buffer_origin=(0,0), host_origin=(0,0), region=(24,4))",
    "cl.Buffer(context, flags, host.nbytes, np.zeros(24, np.float32))",
  ])("%s is a hazard", async (use) => {
    expect(await hazards(use)).toBeGreaterThan(0);
  });

  test.each([
    "cl.enqueue_copy(queue, host, buf)",
    "cl.enqueue_copy(queue, dest=buf, src=host, is_blocking=False)",
    "other = cl.Buffer(context, flags, host.nbytes)\ncl.enqueue_copy(queue, other, buf)\nother.release()",
    "result = np.empty_like(host)\ncl.enqueue_copy(queue, result, buf, src_offset=Body.itemsize)",
    "cl.enqueue_fill_buffer(queue, buf, np.uint8(0), 0, buf.size)",
    "mapped, _ = cl.enqueue_map_buffer(queue, buf, 1, 0, (4,), Body)",
    "def run(b):\n    program.step(queue, (4,), None, b)\nrun(buf)",
  ])("%s is none", async (use) => {
    expect(await hazards(use)).toBe(0);
  });
});

test.each([
  ["b.write(&host).enq().unwrap();", 0],
  [
    "let mut raw = vec![0f32; 24]; unsafe { ocl::core::enqueue_read_buffer(q.queue(), b.as_core(), true, 0, &mut raw, None::<ocl::Event>, None::<&mut ocl::Event>).unwrap(); }",
    1,
  ],
  ["b.cmd().rect([0,0,0],[0,0,0],[24,4,1],24,0,24,0).write(&host).enq().unwrap();", 1],
  ["b.cmd().copy_to_image(&image, [0,0,0],[6,4,1]).enq().unwrap();", 1],
])("in Rust, %s has %i hazards", async (use, count) => {
  const main = `use ocl::{OclPrm, ProQue};
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
struct Body { mass: f32, pos: [f32; 3], id: i32, charge: f32 }
unsafe impl OclPrm for Body {}
fn run(q: ProQue, image: ocl::Image<f32>) {
let host = vec![Body::default(); 4];
let b = q.create_buffer::<Body>().unwrap();
q.kernel_builder("step").arg(&b).build().unwrap();
${use} }\n`;
  expect(await hazardCount("main.rs", main)).toBe(count);
});
