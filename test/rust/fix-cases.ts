// Struct fixes whose results need no crate, so that the oracle suite can compile and run them.
import { kernel } from "../memory/support";

export interface FixCase {
  readonly name: string;
  readonly files: Record<string, string>;
  readonly isSafe: boolean;
  readonly after: string;
  /** The kernel's, from clang. */
  readonly size: number;
}

const twins = (members: string, host: string, code: string) => ({
  ...kernel("__global S *all", "all[i].a = 1;", `typedef struct { ${members} } S;`),
  "src/main.rs": `#[cfg(feature = "gpu")]\nfn bind(pq: &ocl::ProQue, all: &ocl::Buffer<S>) { pq.kernel_builder("step").arg(all).build(); }\n${host}\nfn main() {\n    ${code}\n}\n`,
});

export const structFixes: readonly FixCase[] = [
  {
    name: "no repr",
    files: twins(
      "uchar a; float b; ushort c;",
      "pub struct S { a: u8, b: f32, c: u16 }",
      "let _ = S { a: 1, b: 2.0, c: 3 };",
    ),
    isSafe: true,
    after: "#[repr(C)]\npub struct S",
    size: 12,
  },
  {
    name: "the end",
    files: twins(
      "float4 v; float a;",
      "#[repr(C)]\nstruct S { v: [f32; 4], a: f32 }",
      "let _ = S { v: [0.0; 4], a: 1.0 };",
    ),
    isSafe: true,
    after: "#[repr(C)]\n#[repr(align(16))]\nstruct S",
    size: 32,
  },
  {
    name: "padding, with each expression and pattern",
    files: twins(
      "float a; float3 v;",
      "#[repr(C)]\n#[derive(Clone, Copy, Default)]\nstruct S {\n    pub a: f32,\n    pub v: [f32; 3],\n}\nimpl S { fn new(a: f32) -> Self { Self { a, v: [a; 3] } } }",
      "let all = vec![S { a: 1.0, v: [2.0; 3], }, S { a: 3.0, ..S::new(4.0) }];\n    let S { a, v } = all[1];\n    assert!(a + v[2] == 7.0);",
    ),
    isSafe: true,
    after: "    pub a: f32,\n    pub _pad0: [u8; 12],\n    pub v: [f32; 3],\n    pub _pad1: [u8; 4],\n}",
    size: 32,
  },
  {
    name: "padding that Debug prints",
    files: twins("float a; float2 v;", "#[derive(Debug)]\n#[repr(C)]\nstruct S { a: f32, v: [f32; 2] }", ""),
    isSafe: false,
    after: "{ a: f32, _pad0: [u8; 4], v: [f32; 2] }",
    size: 16,
  },
  {
    name: "bytes that are transmuted",
    files: twins(
      "float2 v; float a;",
      "#[repr(C)]\nstruct S { v: [f32; 2], a: f32 }",
      "let _: u32 = unsafe { std::mem::transmute(1f32) };",
    ),
    isSafe: false,
    after: "align(8)",
    size: 16,
  },
  {
    name: "another type",
    files: twins("ulong a; uint b[2];", "#[repr(C)]\nstruct S { a: u32, b: [u32; 2] }", ""),
    isSafe: false,
    after: "{ a: u64, b: [u32; 2] }",
    size: 16,
  },
  {
    name: "another order",
    files: twins("int a; float b;", "#[repr(C)]\nstruct S { b: f32, a: i32 }", "let _ = S { b: 1.0, a: 2 };"),
    isSafe: true,
    after: "{ a: i32, b: f32 }",
    size: 8,
  },
];

export const generatedFrom = kernel(
  "__global S *all",
  "",
  `typedef struct __attribute__((packed)) { uchar tag; uint type; } Packed;
typedef struct { char c; float3 v[2]; Packed p; union { int n; double d; } u; double8 wide; } S;`,
);
