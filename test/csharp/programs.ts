// Structs whose twins the fixes change, and a kernel's struct to generate a twin of.
export const recordedSeed = 16;
export const recordedCount = 120;

const kernelOf = (members: string) =>
  `typedef struct { ${members} } Body;\n__kernel void step(__global Body *bodies) { }\n`;
const hostOf = (struct: string) =>
  `using System.Numerics;\n// OpenCL\n${struct}\nclass Loader { const string File = "k.cl"; const string OpenCL = "step"; }\n`;
const vectors = "float3 position; float mass; float3 speed; int id;";

export const misplaced = [
  [
    "fields",
    vectors,
    "struct Body {\n  public Vector3 Position;\n  public float Mass;\n  public Vector3 Speed;\n  public int Id;\n}",
  ],
  [
    "properties",
    vectors,
    "struct Body { public Vector3 Position { get; set; } public float Mass { get; set; } = 1; public Vector3 Speed { get; } int Id; public Body() { } }",
  ],
  ["a record", vectors, "readonly record struct Body(Vector3 Position, float Mass, Vector3 Speed, int Id);"],
  [
    "fields declared together",
    "char tag; float2 at; long id;",
    "struct Body {\n  public sbyte Tag;\n  public float X, // across\n    Y;\n  public int Id;\n}",
  ],
  ["another type among several", "int a; float b; int c;", "struct Body { public int A, B, C; }"],
  [
    "old offsets",
    vectors,
    "[System.Runtime.InteropServices.StructLayout(System.Runtime.InteropServices.LayoutKind.Explicit, Pack = 1)] struct Body { " +
      ["Vector3 Position", "float Mass", "Vector3 Speed", "int Id"]
        .map((one, at) => `[System.Runtime.InteropServices.FieldOffset(${at * 12})] public ${one};`)
        .join(" ") +
      " }",
  ],
].map(([name, members, struct]) => [name, { "k.cl": kernelOf(members), "Body.cs": hostOf(struct) }] as const);

export const richKernel = `typedef struct { uchar tag; float3 colour; } Light;
typedef struct { char base; double2 span; Light lights[2]; int grid[2][3]; union { float gain; uint level; }; struct { short low, high; } range; } Scene;
__kernel void shade(__global Scene *scene) { }
`;
