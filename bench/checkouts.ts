// The public projects that rows run on, and the files in them that rows edit.
import { neededFile, type Options } from "./row";

export type Checkout = "bullet3" | "hashcat" | "katago" | "gromacs";

export interface Spellings {
  readonly original: string;
  readonly changed: string;
}

interface Files {
  readonly kernel: string;
  /** Its calls are followed. */
  readonly host: string;
  /** A source file that has nothing to do with OpenCL. */
  readonly other: string;
}

export const checkouts: Readonly<Record<Checkout, Files>> = {
  bullet3: {
    kernel: "src/Bullet3OpenCL/NarrowphaseCollision/kernels/sat.cl",
    host: "src/Bullet3OpenCL/ParallelPrimitives/b3LauncherCL.cpp",
    other: "src/LinearMath/btQuickprof.cpp",
  },
  hashcat: { kernel: "OpenCL/m00400-pure.cl", host: "src/backend.c", other: "src/usage.c" },
  katago: {
    kernel: "cpp/neuralnet/hgemm_wmma.opencl",
    host: "cpp/neuralnet/openclbackend.cpp",
    other: "cpp/game/board.cpp",
  },
  gromacs: {
    kernel: "src/gromacs/ewald/pme_program.cl",
    host: "src/gromacs/nbnxm/opencl/nbnxm_ocl.cpp",
    other: "src/gromacs/mdlib/update.cpp",
  },
};

/** With each, a struct of the kernel no longer lies as its twin does. */
export const mismatches: Readonly<Record<"bullet3" | "hashcat", Spellings>> = {
  bullet3: { original: "int m_shapeType;", changed: "long m_shapeType;" },
  hashcat: { original: "u32 digest_buf[4]", changed: "u32 digest_buf[3]" },
};

/** With each, a call in that host file binds a value of another size than its parameter's. */
export const wrongCalls: Readonly<Record<"bullet3" | "hashcat", Spellings & { readonly file: string }>> = {
  bullet3: {
    file: "src/Bullet3OpenCL/RigidBody/b3GpuRigidBodyPipeline.cpp",
    original: "setConst(timeStep)",
    changed: "setConst((double)timeStep)",
  },
  hashcat: {
    file: checkouts.hashcat.host,
    original: "kernel, 0, sizeof (cl_mem), (void *) &buf",
    changed: "kernel, 0, sizeof (cl_uint), (void *) &buf",
  },
};

export function placeOf(options: Options, checkout: Checkout, file: keyof Files): { folder: string; path: string } {
  const folder = options[checkout];
  return { path: neededFile(folder, checkouts[checkout][file], `--${checkout}`), folder: folder ?? "" };
}

/** Those that are given, of which there must be one. */
export function givenCheckouts(options: Options): Checkout[] {
  const given = (Object.keys(checkouts) as Checkout[]).filter((name) => options[name] !== undefined);
  for (const name of given.length > 0 ? given : (["bullet3"] as const)) placeOf(options, name, "kernel");
  return given;
}
