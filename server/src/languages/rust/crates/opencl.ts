// The bindings of OpenCL: ocl with ocl-core and ocl-macros, and opencl3.
import { aliases, each } from "./signatures";

const apiTypes: string = Object.entries({
  i8: "cl_char",
  u8: "cl_uchar",
  i16: "cl_short",
  u16: "cl_ushort cl_half",
  i32: "cl_int",
  u32: "cl_uint cl_bool",
  i64: "cl_long",
  u64: "cl_ulong cl_mem_flags cl_bitfield",
  f32: "cl_float",
  f64: "cl_double",
  usize: "size_t",
})
  .map(([type, names]) => aliases(names, "", type))
  .join("");

const workSizes = "global_work_size local_work_size global_work_offset gws lws gwo";

/** Each macro that takes a kernel's arguments has them all named, or none. */
function withArguments(name: string, leading: string, builder: string, end: string): string {
  const rule = (argument: string, call: string): string =>
    `(${leading}, $(${argument}),*) => { { let builder = ${builder}; $(builder.${call};)* ${end} } };`;
  return `macro_rules! ${name} {
    ${rule("($label:expr, $value:expr)", "arg_named($label, $value)")} ${rule("$value:expr", "arg($value)")}
  }`;
}

const kernelParts = "$program:expr, $queue:expr, $name:expr, $size:expr";
const kernelBuilder = "ocl::Kernel::builder().program(&$program).name($name).global_work_size($size)";
const filledBuffer = "ocl::Buffer::builder().len($size).fill_val($fill).build().unwrap()";

export const oclCrate: string = `
${apiTypes}
struct Program; struct ProgramBuilder; struct Sampler; struct MemFlags; struct ImageFormat;
impl Program { fn builder() -> ProgramBuilder; ${each("with_source with_binary with_il", "() -> Result<Program>")} }
impl ProgramBuilder {
  fn new() -> Self;
  ${each("src source src_file source_file devices cmplr_def cmplr_opt bo binaries il", "(&mut self) -> &mut Self")}
  fn build(&self) -> Result<Program>;
}
impl Sampler { ${each("new with_defaults", "() -> Result<Self>")} }
impl ImageFormat { ${each("new new_rgba", "() -> Self")} }
impl MemFlags {
  ${each("new empty", "() -> Self")}
  ${each("read_write read_only write_only use_host_ptr alloc_host_ptr copy_host_ptr host_write_only host_read_only host_no_access", "(self) -> Self")}
}

struct ProQue; struct ProQueBuilder;
impl ProQueBuilder {
  fn new() -> Self;
  ${each("platform context device src prog_bldr queue_properties", "(&mut self) -> &mut Self")}
  fn dims<D>(&mut self, size: D) -> &mut Self;
  fn build(&self) -> Result<ProQue>;
}
impl ProQue {
  fn builder() -> ProQueBuilder;
  fn new() -> Self;
  fn program(&self) -> &Program;
  fn set_dims<D>(&mut self, size: D);
  fn kernel_builder(&self, name: _) -> KernelBuilder;
  fn create_kernel(&self, name: _) -> Result<KernelBuilder>;
  fn create_buffer<T>(&self) -> Result<Buffer<T>>;
  fn buffer_builder<T>(&self) -> BufferBuilder<T>;
}

struct Kernel; struct KernelBuilder; struct KernelCmd;
impl KernelBuilder {
  fn new() -> Self;
  ${each("program name queue arg_sampler arg_smp arg_sampler_named arg_smp_named disable_arg_type_check disable_mem_arg_retention", "(&mut self) -> &mut Self")}
  ${each(`${workSizes} arg arg_buf arg_img arg_scl arg_vec`, "<A>(&mut self, value: A) -> &mut Self")}
  ${each("arg_named arg_buf_named arg_img_named arg_scl_named arg_vec_named", "<A>(&mut self, name: _, value: A) -> &mut Self")}
  ${each("arg_local arg_loc", "<T>(&mut self, length: usize) -> &mut Self")}
  fn build(&self) -> Result<Kernel>;
  fn cmd(&self) -> KernelCmd;
  fn enq(&self) -> Result<()>;
}
impl Kernel {
  fn builder() -> KernelBuilder;
  fn new() -> Result<KernelBuilder>;
  ${each("set_arg set_arg_buf_named set_arg_img_named set_arg_scl_named set_arg_vec_named set_arg_smp_named set_arg_sampler_named set_arg_unchecked", "<A>(&self, index: _, value: A) -> Result<()>")}
  fn named_arg_idx(&self, name: _) -> Option<u32>;
  ${each("set_default_global_work_size set_default_local_work_size", "(&mut self) -> &mut Self")}
  fn as_core(&self) -> &Kernel;
  fn cmd(&self) -> KernelCmd;
  fn enq(&self) -> Result<()>;
}
impl KernelCmd {
  ${each(workSizes, "<D>(self, size: D) -> Self")}
  ${each("queue ewait enew", "(self) -> Self")}
  fn enq(self) -> Result<()>;
}

struct Buffer<T>; struct BufferBuilder<T>; struct BufferCmd<T>;
impl<T> BufferBuilder<T> {
  fn new() -> Self;
  ${each("context queue flags fill_event", "(self) -> Self")}
  ${each("len dims", "<D>(self, size: D) -> Self")}
  ${each("copy_host_slice use_host_slice host_data", "(self, data: &[T]) -> Self")}
  fn fill_val(self, value: T) -> Self;
  fn build(self) -> Result<Buffer<T>>;
}
impl<T> Buffer<T> {
  fn builder() -> BufferBuilder<T>;
  fn new<D>(queue: _, flags: _, size: D, data: Option<&[T]>) -> Result<Self>;
  ${each("from_gl_buffer from_d3d11_buffer", "() -> Result<Self>")}
  fn create_sub_buffer(&self) -> Result<Self>;
  fn len(&self) -> usize;
  fn as_core(&self) -> &Self;
  ${each("cmd map", "(&self) -> BufferCmd<T>")}
  ${each("read write", "(&self, data: &[T]) -> BufferCmd<T>")}
  fn copy(&self, target: &Buffer<T>) -> BufferCmd<T>;
}
impl<T> BufferCmd<T> {
  ${each("read write", "(self, data: &[T]) -> Self")}
  ${each("len offset src_offset dst_offset", "(self, count: usize) -> Self")}
  fn fill(self, value: T) -> Self;
  ${each("queue block ewait enew rect copy map", "(self) -> Self")}
  ${each("enq enq_async", "(self) -> Result<_>")}
}

struct Image<T>; struct ImageBuilder<T>;
impl<T> Image<T> { fn builder() -> ImageBuilder<T>; fn as_core(&self) -> &Self; }
impl<T> ImageBuilder<T> {
  fn new() -> Self;
  ${each("context queue flags channel_order channel_data_type image_type image_format image_desc dims array_size row_pitch_bytes slc_pitch_bytes", "(self) -> Self")}
  ${each("copy_host_slice use_host_slice host_data", "(self, data: &[T]) -> Self")}
  fn build(self) -> Result<Image<T>>;
}

struct ArgVal; struct Mem;
impl ArgVal {
  ${each("mem mem_null sampler sampler_null scalar vector primitive", "<T>(value: &T) -> Self")}
  fn local<T>(length: &usize) -> Self;
}
fn create_program_with_source() -> Result<Program>;
fn create_kernel() -> Result<Kernel>;
fn set_kernel_arg(kernel: _, index: u32, value: ArgVal) -> Result<()>;
fn enqueue_kernel() -> Result<()>;
fn create_buffer<C, T>(context: C, flags: _, length: usize, data: Option<&[T]>) -> Result<Mem>;
${each("enqueue_read_buffer enqueue_write_buffer", "<T>(queue: _, buffer: _, blocks: _, offset: usize, data: &[T]) -> Result<()>")}

macro_rules! kernel_builder { (${kernelParts}) => { ${kernelBuilder} }; }
${withArguments("kernel", kernelParts, kernelBuilder, "builder.build().unwrap()")}
${withArguments("pq_kernel", "$queue:expr, $name:expr", "$queue.kernel_builder($name)", "builder.build().unwrap()")}
${withArguments("kernel_args", "$builder:expr", "&mut $builder", "")}
macro_rules! proque { ($source:expr, $size:expr) => { ocl::ProQue::builder().src($source).dims($size).build().unwrap() }; }
macro_rules! buffer { ($queue:expr, $size:expr, $fill:expr) => { ${filledBuffer} }; }
// The crate ignores these flags.
macro_rules! buffer_flags { ($queue:expr, $size:expr, $fill:expr, $flags:expr) => { ${filledBuffer} }; }
macro_rules! bread { ($buffer:expr, $data:expr) => { $buffer.read(&mut $data).enq() }; }
macro_rules! bwrite { ($buffer:expr, $data:expr) => { $buffer.write(&$data).enq() }; }
`;

export const opencl3Crate: string = `
${apiTypes}
struct cl_mem; struct cl_kernel; struct cl_sampler; struct cl_program;
struct cl_image_format { image_channel_order: u32, image_channel_data_type: u32 }
struct Program; struct Kernel; struct ExecuteKernel; struct CommandQueue;
struct Buffer<T>; struct SvmVec<T>; struct Image; struct Sampler;
impl Program {
  ${each("create_from_source create_from_sources create_and_build_from_source create_and_build_from_sources", "() -> Result<Self>")}
  ${each("create_from_binary create_from_il create_and_build_from_binary create_and_build_from_il", "() -> Result<Self>")}
  fn build(&mut self) -> Result<()>;
}
fn create_program_kernels() -> Result<Vec<Kernel>>;
impl Kernel {
  fn create() -> Result<Self>;
  fn new() -> Self;
  fn get(&self) -> cl_kernel;
  fn function_name(&self) -> Result<str>;
  fn num_args(&self) -> Result<u32>;
  fn set_arg<T>(&self, index: u32, value: &T) -> Result<()>;
  fn set_arg_local_buffer(&self, index: u32, bytes: usize) -> Result<()>;
  fn set_arg_svm_pointer(&self, index: u32, pointer: _) -> Result<()>;
}
impl ExecuteKernel {
  fn new(kernel: &Kernel) -> Self;
  fn set_arg<T>(&mut self, value: &T) -> &mut Self;
  fn set_arg_svm<T>(&mut self, pointer: *const T) -> &mut Self;
  ${each("set_arg_local_buffer set_global_work_size set_local_work_size set_global_work_offset", "(&mut self, size: usize) -> &mut Self")}
  ${each("set_global_work_sizes set_local_work_sizes set_global_work_offsets", "(&mut self, sizes: &[usize]) -> &mut Self")}
  ${each("set_wait_event set_event_wait_list set_exec_info", "(&mut self) -> &mut Self")}
  fn enqueue_nd_range(&mut self) -> Result<_>;
}
impl<T> Buffer<T> {
  fn create(context: _, flags: u64, count: usize, host: *mut c_void) -> Result<Self>;
  fn create_with_properties(context: _, properties: _, flags: u64, count: usize, host: *mut c_void) -> Result<Self>;
  fn create_from_gl_buffer() -> Result<Self>;
  fn create_sub_buffer(&self, flags: u64, origin: usize, count: usize) -> Result<Self>;
  fn size(&self) -> Result<usize>;
  ${each("get get_mut", "(&self) -> cl_mem")}
}
impl<T> SvmVec<T> {
  fn new() -> Self;
  ${each("allocate allocate_zeroed with_capacity", "(context: _, length: usize) -> Result<Self>")}
}
impl Image {
  fn create(context: _, flags: u64, format: *const cl_image_format, description: *const _, host: *mut c_void) -> Result<Self>;
  ${each("get get_mut", "(&self) -> cl_mem")}
}
impl Sampler { ${each("create create_with_properties", "() -> Result<Self>")} fn get(&self) -> cl_sampler; }
impl CommandQueue {
  ${each("create create_default create_with_properties create_default_with_properties", "() -> Result<Self>")}
  ${each("enqueue_read_buffer enqueue_write_buffer", "<T>(&self, buffer: &Buffer<T>, blocks: u32, offset: usize, data: &[T]) -> Result<_>")}
  fn enqueue_fill_buffer<T>(&self, buffer: &Buffer<T>, pattern: &[T], offset: usize, bytes: usize) -> Result<_>;
  fn enqueue_copy_buffer<T>(&self, source: &Buffer<T>, target: &Buffer<T>, from: usize, to: usize, bytes: usize) -> Result<_>;
  ${each("enqueue_nd_range_kernel enqueue_task", "(&self) -> Result<_>")}
}
`;
