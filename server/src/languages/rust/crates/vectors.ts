// The vectors and matrices of crates that are never read: so many numbers in a row.

export interface Numbers {
  /** The Rust name of one. Absent where it is the type's first argument. */
  readonly element?: string;
  /** Absent where the type's other arguments multiply to it. */
  readonly lanes?: number;
  /** It is made of SIMD registers of 16 bytes. */
  readonly isSimd?: boolean;
}

const oclElements: Readonly<Record<string, string>> = {
  Char: "i8",
  Uchar: "u8",
  Short: "i16",
  Ushort: "u16",
  Int: "i32",
  Uint: "u32",
  Long: "i64",
  Ulong: "u64",
  Float: "f32",
  Double: "f64",
};

const glamSimdLanes: Readonly<Record<string, number>> = {
  Vec3A: 3,
  Vec4: 4,
  Quat: 4,
  Mat2: 4,
  Mat3A: 12,
  Mat4: 16,
  Affine2: 6,
  Affine3A: 16,
};

/** A 3-vector is an array of four, with the alignment of one. */
function ocl(name: string): Numbers | undefined {
  // The crate declares this one with bytes.
  if (name === "Uint8") return { element: "i8", lanes: 8 };
  const [, kind = "", lanes = "1"] = /^([A-Za-z]+)(2|3|4|8|16)?$/.exec(name) ?? [];
  return Object.hasOwn(oclElements, kind)
    ? { element: oclElements[kind], lanes: lanes === "3" ? 4 : +lanes }
    : undefined;
}

function glam(name: string): Numbers | undefined {
  return Object.hasOwn(glamSimdLanes, name) ? { element: "f32", lanes: glamSimdLanes[name], isSimd: true } : glsl(name);
}

/** Named as in GLSL, with the element in front. */
function glsl(name: string): Numbers | undefined {
  const [, prefix, shape, size = "4"] = /^(D|[IU](?:8|16|64)?|)(Vec|Mat|Quat$)([234])?$/.exec(name) ?? [];
  if (prefix === undefined || name === "Vec") return undefined;
  const element = prefix === "" ? "f32" : prefix === "D" ? "f64" : prefix.toLowerCase().replace(/^.$/, "$&32");
  return { element, lanes: shape === "Mat" ? (+size) ** 2 : +size };
}

function nalgebra(name: string): Numbers | undefined {
  if (/^S(?:Vector|Matrix)$/.test(name)) return {};
  const [, shape, rows = "4", columns] = /^(?:Unit)?(Vector|Point|Matrix|Quaternion$)(\d)?(?:x(\d))?$/.exec(name) ?? [];
  if (!shape || /^(?:Vector|Point|Matrix)$/.test(name)) return undefined;
  return { lanes: +rows * (shape === "Matrix" ? +(columns ?? rows) : 1) };
}

const byCrate: ReadonlyMap<string, (name: string) => Numbers | undefined> = new Map([
  ["ocl", ocl],
  ["glam", glam],
  ["nalgebra", nalgebra],
  ["nalgebra_glm", glsl],
  ["cgmath", nalgebra],
  [
    "num_complex",
    (name) =>
      /^Complex(?:32|64)?$/.test(name) ? { element: { 2: "f32", 4: "f64" }[name.at(-1) ?? ""], lanes: 2 } : undefined,
  ],
]);

/** `path` is a crate's name, `::` and a type's. */
export function numbersNamed(path: string): Numbers | undefined {
  const [crate = "", name = ""] = path.split("::");
  return byCrate.get(crate)?.(name);
}
