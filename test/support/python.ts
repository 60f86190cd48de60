// Real numpy, ctypes and PyOpenCL, for the oracle tests. Debian installs them for the system's Python.
import { execFileSync } from "node:child_process";

export function runPython(script: string, cwd?: string): string {
  return execFileSync("/usr/bin/python3", ["-W", "ignore", "-"], { input: script, encoding: "utf8", cwd });
}

/** Python that defines `layout(x)`: the size and offsets of a dtype or a ctypes class. */
export const layoutFunction: string = `
def layout(x):
    import ctypes, numpy
    if isinstance(x, type):
        names = [f[0] for c in reversed(x.__mro__) for f in c.__dict__.get("_fields_", [])]
        return [ctypes.sizeof(x), [[n, getattr(x, n).offset] for n in names]]
    x = numpy.dtype(x)
    return [x.itemsize, [[n, x.fields[n][1]] for n in x.names]]
`;
