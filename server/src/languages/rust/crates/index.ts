// The crates that are declared here, in place of their source.
import type { SourceFile } from "../../../base/source";
import { oclCrate, opencl3Crate } from "./opencl";
import { standardCrate } from "./standard";

export const declaredCrates: ReadonlyMap<string, SourceFile> = new Map(
  Object.entries({ std: standardCrate, ocl: oclCrate, opencl3: opencl3Crate }).map(([path, text]) => [
    path,
    { path, text },
  ]),
);

/** Crates whose items another one hands on, or has under the same names. */
const handedOnBy: ReadonlyMap<string, string> = new Map(
  Object.entries({
    std: "core alloc libc once_cell parking_lot rand",
    ocl: "ocl_core ocl_core_vector fil_ocl",
    opencl3: "cl3 opencl_sys cl_sys",
    num_complex: "num",
  }).flatMap(([crate, others]) => others.split(" ").map((other) => [other, crate] as const)),
);

/** The modules and constants that a glob of a binding may bring in, and that its declarations leave out. */
const undeclaredNames: ReadonlyMap<string, RegExp> = new Map([
  ["ocl", /^(?:MEM_\w+|ImageChannel\w+|MemObjectType|flags|enums|prm|builders|core)$/],
  ["opencl3", /^(?:CL_\w+|memory|kernel|program|types|command_queue|svm)$/],
]);

export function isUndeclaredPart(crate: string, name: string): boolean {
  return undeclaredNames.get(crate)?.test(name) === true;
}

export function crateNamed(name: string): string {
  return handedOnBy.get(name) ?? name;
}
