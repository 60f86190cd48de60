// The host side of OpenCL: the C headers, the C++ bindings and Boost.Compute.
import type { ScalarName, Type } from "../../model/types";
import { type Naming, numbers, objectType, openClScalars, scalarAlias, scalarTable, words } from "./library";
import { standardArray } from "./standard";

const apiScalars: ReadonlyMap<string, ScalarName> = scalarTable({
  ushort: "half",
  int: "build_status GLint",
  uint: `bool platform_info device_info context_info command_queue_info channel_order channel_type mem_object_type
    mem_info image_info addressing_mode filter_mode sampler_info program_info program_build_info kernel_info
    kernel_work_group_info event_info command_type profiling_info GLuint GLenum`,
  uint64: "bitfield device_type command_queue_properties queue_properties mem_flags svm_mem_flags map_flags",
  ptrdiff_t: "context_properties",
});

const apiHandles: ReadonlySet<string> = new Set(
  words("mem kernel program context command_queue event sampler device_id platform_id"),
);

const cppHandles: ReadonlySet<string> = new Set(
  words(`Memory Buffer BufferGL BufferRenderGL Pipe Image Image1D Image1DArray Image1DBuffer Image2D Image2DArray
    Image2DGL Image3D Image3DGL ImageGL Sampler Kernel Program Context CommandQueue DeviceCommandQueue Event UserEvent
    Device Platform KernelFunctor make_kernel compatibility::make_kernel NDRange EnqueueArgs LocalSpaceArg
    ImageFormat`),
);

const boostHandles: ReadonlySet<string> = new Set(
  words(`buffer memory_object vector array mapped_view valarray buffer_iterator local_buffer svm_ptr pipe
    image1d image2d image3d image_object image_format image_sampler opengl_buffer opengl_texture opengl_renderbuffer
    kernel program context command_queue device platform event user_event`),
);

/** Under `_MSC_VER` these decide a vector's alignment. */
const simdSwitches: readonly string[] = ["__AVX__", "__SSE__", "__SSE2__", "__MMX__"];

export function openClType(naming: Naming): Type | undefined {
  const [, base = "", lanes] = /^cl_([A-Za-z_]+)(2|3|4|8|16)?$/.exec(naming.name) ?? [];
  const element = openClScalars.get(base);
  if (lanes)
    return element && numbers(naming, element, Number(lanes), naming.isDefined("_MSC_VER") ? simdSwitches : []);
  return apiHandles.has(base)
    ? objectType(naming, "handle")
    : scalarAlias(naming.name, apiScalars.get(base) ?? element);
}

export function openClCppType(naming: Naming): Type | undefined {
  if (!naming.name.startsWith("cl::")) return undefined;
  const member = naming.name.slice("cl::".length);
  if (member === "array") return standardArray(naming);
  if (member === "size_type") return scalarAlias(naming.name, "size_t");
  if (member === "vector" || member === "string") return objectType({ ...naming, name: `std::${member}` }, "container");
  return cppHandles.has(member) ? objectType(naming, "handle") : undefined;
}

export function boostComputeType(naming: Naming): Type | undefined {
  if (naming.name === "boost::array") return standardArray(naming);
  const member = /^boost::compute::(\w+)$/.exec(naming.name)?.[1] ?? "";
  if (boostHandles.has(member)) return objectType(naming, "handle");
  const [, base = "", lanes] = /^(?!half)([a-z]+)(2|4|8|16)?_$/.exec(member) ?? [];
  const element = openClScalars.get(base);
  return lanes ? numbers(naming, element, Number(lanes)) : scalarAlias(naming.name, element);
}
