// The types that a kernel may name without defining them.
import { type ScalarName, type Type, scalar } from "../../model/types";
import { type Naming, scalarAlias, scalarTable, words } from "./library";

const laneTypes: readonly ScalarName[] = [
  "char",
  "uchar",
  "short",
  "ushort",
  "int",
  "uint",
  "long",
  "ulong",
  "half",
  "float",
  "double",
];

const typedefs: ReadonlyMap<string, ScalarName> = scalarTable({
  uchar: "uchar",
  ushort: "ushort",
  int: "atomic_int atomic_flag",
  uint: "uint atomic_uint cl_mem_fence_flags",
  long: "atomic_long",
  ulong: "ulong atomic_ulong",
  float: "atomic_float",
  double: "atomic_double",
  size_t: "size_t uintptr_t atomic_size_t atomic_uintptr_t",
  ptrdiff_t: "ptrdiff_t intptr_t atomic_ptrdiff_t atomic_intptr_t",
});

const objects: ReadonlySet<string> = new Set(
  words(`image1d_t image1d_array_t image1d_buffer_t image2d_t image2d_array_t image2d_depth_t image2d_array_depth_t
    image2d_msaa_t image2d_array_msaa_t image2d_msaa_depth_t image2d_array_msaa_depth_t image3d_t
    sampler_t event_t queue_t ndrange_t clk_event_t reserve_id_t`),
);

/** No device compiler knows these. Where the definition is out of sight, as in a host's string, they have one meaning. */
const fixedWidthNames: ReadonlyMap<string, ScalarName> = scalarTable({
  char: "int8_t",
  uchar: "uint8_t",
  short: "int16_t",
  ushort: "uint16_t",
  int: "int32_t",
  uint: "uint32_t",
  long: "int64_t",
  ulong: "uint64_t",
});

/** `float` or `float4`. */
function numberType(name: string): Type | undefined {
  const [, lane = "", lanes] = /^([a-z]+)(2|3|4|8|16)?$/.exec(name) ?? [];
  const element = laneTypes.find((type) => type === lane);
  if (!element) return undefined;
  return lanes ? { kind: "vector", element: scalar(element), lanes: Number(lanes) } : scalar(element);
}

export function deviceType({ name }: Naming): Type | undefined {
  if (objects.has(name)) return { kind: "opaque", name };
  if (name === "bool") return scalar(name);
  const target = name.startsWith("cl_") ? numberType(name.slice("cl_".length)) : undefined;
  if (target) return { kind: "alias", name, target };
  return scalarAlias(name, typedefs.get(name) ?? fixedWidthNames.get(name)) ?? numberType(name);
}
