// Rust hosts for the kernel `step`. Those of opencl3 and ocl differ in their imports and in what `run` is given.
export const inOcl = (code: string, top = "") => ({
  "src/main.rs": `use ocl::{prm::*, Buffer, Kernel, MemFlags, OclPrm, ProQue, Program, Queue};\n${top}
fn run(pq: &ProQue, n: usize) -> ocl::Result<()> {\n${code}\nOk(())\n}\n`,
});

export const inOpenCl3 = (code: string, top = "") => ({
  "src/main.rs": `use opencl3::{command_queue::CommandQueue, context::Context, kernel::*, memory::*, program::Program, types::*};
use std::{collections::HashMap, ffi::c_void, mem::size_of, ptr};\n${top}
unsafe fn run(ctx: &Context, q: &CommandQueue, p: &Program, n: usize) -> opencl3::Result<()> {
let k = Kernel::create(p, "step")?;\n${code}\nOk(())\n}\n`,
});
