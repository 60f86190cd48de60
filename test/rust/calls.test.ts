import { describe, expect, test } from "vitest";
import { expectAlarm, kernel } from "../memory/support";
import { expectDoubted, expectFollowed, outcomeOf } from "../support/idioms";
import { openWorkspace } from "../support/workspace";
import { inOcl, inOpenCl3 } from "./support";

const floats = "let b = pq.create_buffer::<f32>()?;";
const launch = (args: string) => `let k = pq.kernel_builder("step")${args}.build()?; unsafe { k.enq()? };`;
const sends = (value: string, before = "", top = "") =>
  inOcl(`${floats} ${before} ${launch(`.arg(&b).arg(${value})`)}`, top);

describe("the type of an argument", () => {
  test.each([
    ["1"],
    ["n as i32"],
    ["-t", "let t = 3; let u: i32 = t;"],
    ["t", "let mut t = 0; for i in 0..4i32 { t += i; }"],
    ["t", "let t = n; let t = t as i32;"],
    ["&t.1", "let t = (1u8, 2i32);"],
    ["v[0]", "let mut v = Vec::new(); v.push(1i32);"],
    ["t", "let (_, t) = pair();", "fn pair() -> (u8, i32) { (1, 2) }"],
    ["same(1i32)", "", "fn same<T: Copy>(x: T) -> T { x }"],
    ["LIMIT.max(2)", "", "type Count = i32; const LIMIT: Count = 4;"],
    ["Mode::B as i32", "", "enum Mode { A, B }"],
    ["match o { Some(x) if n > 1 => x, _ => 0 }", "let o = Some(5i32);"],
    ["twice!(2)", "", "macro_rules! twice { ($x:expr) => {{ let b = $x; b + b }}; }"],
    ["Int::new(1)"],
    ["rand::random::<i32>()"],
    [
      "(w.x * 2).0",
      "let w = Outer(Inner { x: V(1) });",
      `struct V(i32); struct Inner { x: V } struct Outer(Inner);
      impl Deref for Outer { type Target = Inner; fn deref(&self) -> &Self::Target { &self.0 } }
      impl Mul<i32> for V { type Output = V; fn mul(self, by: i32) -> Self::Output { V(self.0 * by) } }`,
    ],
    ["t", "let t = [1u8].iter().zip(vec![2i32]).next().map_or(0, |(_, t)| t);"],
    ["s.get()", "let s = std::sync::Arc::new(S(1));", "struct S(i32); impl S { fn get(&self) -> i32 { self.0 } }"],
  ])("%s after `%s`", (value, before?, top?) => expectFollowed(sends(value, before, top)));

  test.each([
    ["t", "let t = 1; other::take(t);"],
    ["t", "let t = 1; unknown!(t => 2);"],
    ["t + 1", "let t = other::make();"],
    ["n.try_into().unwrap()"],
    ["n as Count", "", '#[cfg(feature = "a")] type Count = i32; #[cfg(not(feature = "a"))] type Count = i64;'],
  ])("%s is not guessed after `%s`", (value, before?, top?) => expectDoubted(sends(value, before, top)));

  test("a literal takes its type from a later line, and else is an f64", async () => {
    const float = kernel("__global float *p, float x", "p[i] = x;");
    await expectAlarm({ ...float, ...sends("t", "let t = 0.5; let _ = || takes(t);", "fn takes(_: f32) {}") });
    await expectAlarm({ ...float, ...sends("t", "let t = 0.5;") }, "kernel-arg", "`f64`, which is 8 bytes");
  });
});

describe("ocl", () => {
  test.each([
    [
      "a name after the arguments",
      `${floats} Kernel::builder().arg(&b).arg(1).name("step").program(pq.program()).build()?;`,
    ],
    [
      "elements from a later read",
      `let b = Buffer::builder().len(n).build()?; ${launch(".arg(&b).arg(1)")} b.read(&mut vec![0f32; n]).enq()?;`,
    ],
    [
      "named arguments",
      `${floats} ${launch('.arg_named("p", None::<&Buffer<f32>>).arg_named("n", 0)')} k.set_arg("p", &b)?; k.set_arg(1, 2)?;`,
    ],
    [
      "a builder that is lent",
      `${floats} let mut k = pq.kernel_builder("step"); fill(&mut k, &b); k.arg(1).build()?;`,
      "fn fill<'a>(k: &mut ocl::builders::KernelBuilder<'a>, b: &'a Buffer<f32>) { k.arg(b); }",
    ],
    [
      "a loop over a table",
      `${floats} let mut k = pq.kernel_builder("step"); for one in [&b].iter() { k.arg(*one); } k.arg(1).build()?;`,
    ],
    [
      "a generic helper",
      `let b = make(pq, 0f32)?; ${launch(".arg(&b).arg(1)")}`,
      "fn make<T: OclPrm>(pq: &ProQue, x: T) -> ocl::Result<Buffer<T>> { pq.buffer_builder().fill_val(x).build() }",
    ],
    [
      "a macro of the program",
      `${floats} build!(pq, "step"; &b, 1);`,
      "macro_rules! build { ($q:expr, $n:literal; $($a:expr),*) => { $q.kernel_builder($n)$(.arg($a))*.build()? }; }",
    ],
    [
      "ocl-macros",
      'let b = buffer!(pq.queue(), n, 0f32); kernel!(pq.program(), pq.queue(), "step", n, ("p", &b), ("n", 1));',
      "use ocl_macros::*;",
    ],
    [
      "a name that is formatted",
      `${floats} let end = "ep"; pq.kernel_builder(format!("st{end}")).arg(&b).arg(1).build()?;`,
    ],
    ["the methods before 0.17", `${floats} pq.create_kernel("step")?.arg_buf(&b).arg_scl(1).enq()?;`],
    [
      "ocl-core",
      'let k = core::create_kernel(p, "step")?; let m = core::create_buffer(c, f, n, None::<&[f32]>)?; core::set_kernel_arg(&k, 0, ArgVal::mem(&m))?; core::set_kernel_arg(&k, 1, ArgVal::scalar(&1))?;',
      "use ocl::{core, enums::ArgVal};",
    ],
  ])("%s", (_, code, top?) => expectFollowed(inOcl(code, top)));

  test("a kernel in a field of another module, set by name through a trait", async () => {
    const files = (type: string) => ({
      ...kernel("__global float *p, int n", "p[i] = n;"),
      "src/main.rs":
        "mod gpu; use gpu::*; fn main() { let passes: Vec<Box<dyn Pass>> = vec![Box::new(Step::new(&pq))]; passes[0].run(3); }",
      "src/gpu/mod.rs": `mod step; pub use self::step::Step; pub trait Pass { fn run(&self, n: ${type}); }`,
      "src/gpu/step.rs": `use super::*; pub struct Step { inner: Option<(ocl::Kernel, u8)> }
        impl Step { pub fn new(pq: &ocl::ProQue) -> Self { let b = pq.create_buffer::<f32>().unwrap();
          Self { inner: Some((pq.kernel_builder("step").arg(&b).arg_named("count", 0).build().unwrap(), 0)) } } }
        impl Pass for Step { fn run(&self, n: ${type}) { if let Some((k, _)) = &self.inner { k.set_arg("count", n).unwrap(); } } }`,
    });
    expect(await outcomeOf(files("i32"))).toEqual({ rules: [], verdict: "checked", gaps: [] });
    expect((await outcomeOf(files("f32"))).rules).toEqual(["kernel-arg"]);
  });

  test("a builder that unread code is given has an unknown number of arguments", () =>
    expectDoubted(inOcl(`${floats} let mut k = pq.kernel_builder("step"); other::fill(&mut k); k.arg(1u8).build()?;`)));

  test("a macro that never ends is a gap", async () => {
    const workspace = await openWorkspace({
      ...kernel("__global float *p, int n", ""),
      ...sends("again!()", "", "macro_rules! again { () => { again!() }; }"),
    });
    expect(workspace.verdicts().step).not.toBe("checked");
    expect(JSON.stringify([workspace.findings(), workspace.kernelGaps()])).toContain("64 nested macro expansions");
  });
});

const create = (type: string, count = "n", flags = "CL_MEM_READ_WRITE") =>
  `let mut b = Buffer::<${type}>::create(ctx, ${flags}, ${count}, ptr::null_mut())?;`;
const execute = (args: string, kernel = "&k") =>
  `ExecuteKernel::new(${kernel})${args}.set_global_work_size(n).enqueue_nd_range(q)?;`;

describe("opencl3", () => {
  test.each([
    ["in order", execute(".set_arg(&b).set_arg(&(n as cl_int))")],
    ["by index", "k.set_arg(0, &b.get())?; k.set_arg(1, &1)?; q.enqueue_task(k.get(), &[])?;"],
    [
      "from a map",
      `let all: HashMap<_, _> = ["step"].iter().map(|name| (*name, Kernel::create(p, name).unwrap())).collect(); ${execute(".set_arg(&b).set_arg(&1)", '&all["step"]')}`,
    ],
    [
      "through the C API",
      "clSetKernelArg(k.get(), 0, size_of::<cl_mem>(), &b.get() as *const _ as *const c_void); let x = 1i32; clSetKernelArg(k.get(), 1, 4, &x as *const i32 as _);",
    ],
  ])("%s", (_, code) => expectFollowed(inOpenCl3(`${create("cl_float")} ${code}`)));
});

const writes = kernel("__global float *p", "p[i] = 1;");
const builder = (settings: string) => `let b = Buffer::<f32>::builder()${settings}.build()?;`;
const image = (type: string) =>
  inOcl(
    `let m = ocl::Image::<u8>::builder().channel_data_type(ImageChannelDataType::${type}).image_type(MemObjectType::Image2d).build()?; ${launch(".arg(&m)")}`,
    "use ocl::enums::*;",
  );
const reads = kernel("__read_only image2d_t m", "read_imagef(m, (int2)(0));");
const local = kernel("__local float *tile", "tile[get_local_id(0)] = 1;");
const modes = kernel("Mode mode", "if (mode == FAST) return;", "typedef enum { SLOW, FAST } Mode;");
const mode = (variants: string) => inOcl(launch(".arg(Mode::Fast)"), `#[repr(C)] enum Mode { ${variants} }`);

test.each<[string, Record<string, string>, (right: boolean) => Record<string, string>]>([
  ["unset-kernel-arg", kernel("int a, int b", ""), (right) => inOcl(launch(right ? ".arg(1).arg(2)" : ".arg(1)"))],
  [
    "unset-kernel-arg",
    kernel("int a, int b", ""),
    (right) => inOpenCl3(execute(".set_arg(&1).set_arg(&2)") + execute(`.set_arg(&1)${right ? ".set_arg(&2)" : ""}`)),
  ],
  [
    "kernel-arg",
    writes,
    (right) => inOpenCl3(`${create("f32")} let r = &b; ${execute(right ? ".set_arg(r)" : ".set_arg(&r)")}`),
  ],
  [
    "buffer-element",
    kernel("__global float3 *p", "p[i] = 1;"),
    (right) => inOpenCl3(create(right ? "glam::Vec3A" : "nalgebra::Vector3<f32>") + execute(".set_arg(&b)")),
  ],
  [
    "buffer-element",
    kernel("__global uint *p", "p[i] = 1;"),
    (right) =>
      inOcl(
        `let b = pq.create_buffer::<u8>()?; let mut k = pq.kernel_builder("step"); ${right ? "k.disable_arg_type_check();" : ""} k.arg(&b).build()?;`,
      ),
  ],
  [
    "buffer-size",
    writes,
    (right) => inOcl(builder(`.len((16, ${right ? 16 : 8}))`) + launch(".global_work_size(256).arg(&b)")),
  ],
  [
    "buffer-size",
    writes,
    (right) =>
      inOpenCl3(
        `${create("f32", "8")} q.enqueue_write_buffer(&mut b, CL_BLOCKING, 0, &[0.0; ${right ? 8 : 9}], &[])?; k.set_arg(0, &b)?;`,
      ),
  ],
  [
    "buffer-size",
    local,
    (right) =>
      inOpenCl3(execute(`.set_arg_local_buffer(64 ${right ? "* size_of::<f32>()" : ""}).set_local_work_size(64)`)),
  ],
  ["buffer-size", local, (right) => inOcl(launch(`.arg_local::<f32>(${right ? 64 : 16}).local_work_size(64)`))],
  [
    "buffer-access",
    writes,
    (right) => inOcl(builder(`.flags(MemFlags::new().${right ? "write" : "read"}_only())`) + launch(".arg(&b)")),
  ],
  [
    "buffer-access",
    writes,
    (right) => inOpenCl3(create("f32", "n", `CL_MEM_${right ? "WRITE" : "READ"}_ONLY`) + execute(".set_arg(&b)")),
  ],
  [
    "host-pointer",
    writes,
    (right) =>
      inOpenCl3(
        `let mut v = ${right ? "" : "vec!"}[0f32; 8]; let b = Buffer::<f32>::create(ctx, CL_MEM_COPY_HOST_PTR, 8, &mut v as *mut _ as *mut c_void)?; k.set_arg(0, &b)?;`,
      ),
  ],
  ["image-format", reads, (right) => image(right ? "UnormInt8" : "UnsignedInt8")],
  ["value-mismatch", modes, (right) => mode(right ? "Slow, Fast" : "#[default] Fast, /// The other.\n Slow")],
])("%s in a Rust host (%#)", async (rule, device, host) => {
  await expectAlarm({ ...device, ...host(true) });
  await expectAlarm({ ...device, ...host(false) }, rule);
});

test("the size of a buffer that a helper makes and a field keeps", async () => {
  const host = (length: number) =>
    inOcl(
      "",
      `struct Gpu { b: Buffer<f32> }
      fn make(n: usize) -> Buffer<f32> { Buffer::builder().len(n).build().unwrap() }
      impl Gpu {
        fn new() -> Self { Gpu { b: make(${length}) } }
        fn go(&self, pq: &ProQue) -> ocl::Result<()> { ${launch(".global_work_size(64).arg(&self.b)")} Ok(()) }
      }`,
    );
  await expectAlarm({ ...writes, ...host(64) });
  await expectAlarm({ ...writes, ...host(32) }, "buffer-size");
});

test.each([
  ['r#"__kernel void step(int n) { printf("x"); }"#'],
  ['"__kernel void step(\\\n    int n) { printf(\\"x\\"); }"'],
  ['format!("__kernel void step(int n) {{ n += {}; }}", 1)'],
  ['concat!("__kernel void step(", "int n) { }")'],
])("a kernel in %s", async (source) => {
  const host = (value: string) =>
    inOcl(`let pq = ProQue::builder().src(${source}).build()?; /* a /* nested */ " */ let _: &'static char = &'"';
      assert!(n > 0, "BAD[{}]: n: {}", n, n); ${launch(`.arg(${value})`)}`);
  await expectAlarm(host("1"));
  await expectAlarm(host("1u64"), "kernel-arg");
});

test("a misspelt name, in the file that `include_str!` names", async () => {
  const files = inOcl(
    'let pq = ProQue::builder().src(include_str!("../k.cl")).build()?; pq.kernel_builder("stpe").build()?;',
  );
  expect((await outcomeOf({ ...writes, ...files })).rules).toEqual(["unknown-kernel"]);
});
