import { layoutOf } from "../../server/src/layout/measure";
import type { RecordType } from "../../server/src/model/types";
import type { StructView } from "../../server/src/model/view";
import { twins } from "../support/twins";

/** The view of the kernel's `S`, with the host's `S` as its twin. */
export function viewOf(...args: Parameters<typeof twins>): StructView {
  const pair = twins(...args);
  const hosts = pair.readings.map(({ target, record }) => ({
    side: "host" as const,
    target,
    layout: layoutOf(record as RecordType, target),
  }));
  const device = { side: "device", target: "opencl64", layout: layoutOf(pair.device, "opencl64") } as const;
  return { record: pair.device, sharing: pair.sharing, pair, layouts: [device, ...hosts] };
}

/** clang gives 48 bytes with `origin` at 16 for the device, Linux and macOS, and 36 with it at 4 for MSVC. */
export const lens = () =>
  viewOf("struct S { float focus; float3 origin, axis; };", "struct S { cl_float focus; cl_float3 origin, axis; };");
