import { describe, expect, test } from "vitest";
import { afterFix, expectAlarm, inBoost, inC, inCpp, inJocl, inLwjgl, inPython, kernel } from "./support";
import { inCloo, inOcl, inOpenCl3, inSilk } from "./support";

describe("buffer-access", () => {
  const rule = "buffer-access";
  const helpers = "void put(__global int *p) { *p = 1; } int get(__global int *p) { return *p; }";
  const over = (body: string) => kernel("__global int *v, __global int *other, int debug", body, helpers);
  const host = (flag: string) => inC(`cl_mem b = clCreateBuffer(ctx, CL_MEM_${flag}_ONLY, 4 * n, 0, 0); SET(0, b);`);

  test.each([
    ["READ", "v[i] = 1;", rule],
    ["READ", "put(v + i);", rule],
    ["READ", "if (other[i] > 0) atomic_inc(v);", rule],
    ["WRITE", "v[i] += 1;", rule],
    ["WRITE", "other[i] = get(&v[i]);", rule],
    ["READ", "other[i] = get(v);", undefined],
    ["READ", "if (debug) v[i] = 1;", undefined],
    ["READ", "__global int *p = debug ? v : other; *p = 1;", undefined],
    ["WRITE", "put(v); other[i] = sizeof(v[0]);", undefined],
  ])("%s_ONLY in %s", (flag, body, expected) => expectAlarm({ ...over(body), ...host(flag) }, expected));

  test.each([
    ["flags::MEM_READ_ONLY", "flags::MEM_READ_WRITE"],
    ["MemFlags::new().read_only()", "MemFlags::new().read_write()"],
  ])("in ocl, %s becomes %s", async (flags, wanted) => {
    const files = inOcl(`let b = Buffer::<i32>::builder().queue(q.clone()).flags(${flags}).len(n).build()?;`);
    expect(await afterFix({ ...kernel("__global int *v", "v[i] = 1;"), ...files }, rule, "safe")).toContain(wanted);
  });

  test("a flag that is imported by name has an unsafe fix", async () => {
    const files = inOpenCl3("k.set_arg(0, &Buffer::<i32>::create(ctx, CL_MEM_READ_ONLY, n, std::ptr::null_mut())?)?;");
    expect(await afterFix({ ...over("v[i] = 1;"), ...files }, rule, "unsafe")).toContain("ctx, CL_MEM_READ_WRITE");
  });

  test("a wrapper that chooses the flags has one finding for all its buffers", async () => {
    const wrapper =
      "cl_mem make(cl_context c, size_t size) { return clCreateBuffer(c, CL_MEM_READ_ONLY, size, 0, 0); }";
    const files = inC("cl_mem a = make(ctx, 4 * n), b = make(ctx, 4 * n); SET(0, a); SET(1, b);", wrapper);
    expect(await afterFix({ ...over("v[i] = other[i] = 1;"), ...files }, rule, "safe")).toContain("READ_WRITE, size");
  });

  test("buffers that change roles are judged in each", async () => {
    const code = `cl::Buffer in(ctx, CL_MEM_READ_ONLY, 4 * n), out(ctx, CL_MEM_READ_WRITE, 4 * n);
      for (int i = 0; i < n; i++) { k.setArg(0, out); k.setArg(1, in); std::swap(in, out); }`;
    await expectAlarm({ ...over("v[i] = other[i];"), ...inCpp(code) }, rule, "read-only");
  });

  test.each([
    ["CL_MEM_READ_WRITE", host("READ")],
    ["CL_MEM_READ_WRITE", inCpp("k.setArg(0, cl::Buffer(ctx, CL_MEM_READ_ONLY, 4 * n));")],
    ["buffer::read_write", inBoost("k.set_arg(0, bc::buffer(ctx, 4 * n, bc::buffer::read_only));")],
    ["mf.READ_WRITE", inPython("p.step.set_arg(0, cl.Buffer(ctx, mf.READ_ONLY | mf.ALLOC_HOST_PTR, 4 * n))")],
    [
      "CL_MEM_READ_WRITE",
      inJocl(
        "clSetKernelArg(k, 0, Sizeof.cl_mem, Pointer.to(clCreateBuffer(ctx, CL_MEM_READ_ONLY, 4 * n, null, null)));",
      ),
    ],
    ["CL_MEM_READ_WRITE", inLwjgl("clSetKernelArg1p(k, 0, clCreateBuffer(ctx, CL_MEM_READ_ONLY, 4 * n, error));")],
    [
      "MemFlags.ReadWrite",
      inSilk(
        "nint b = cl.CreateBuffer(ctx, MemFlags.ReadOnly, 64, null, null); cl.SetKernelArg(k, 0, (nuint)sizeof(nint), &b);",
      ),
    ],
    ["Flags.ReadWrite", inCloo("k.SetMemoryArgument(0, new ComputeBuffer<int>(ctx, ComputeMemoryFlags.ReadOnly, n));")],
  ])("is fixed with %s, case %#", async (wanted, files) => {
    expect(await afterFix({ ...over("v[i] = 1;"), ...files }, rule, "safe")).toContain(wanted);
  });
});

describe("images", () => {
  const reading = (call: string, type = "read_only image2d_t") =>
    kernel(`${type} photo, __global float4 *out`, `*out = convert_float4(${call}(photo, (int2)(0)));`);
  const image = (type: string, flags = "0", pixels = "NULL") =>
    `cl_image_format f = { CL_RGBA, CL_${type} }; cl_mem b = clCreateImage2D(ctx, ${flags}, &f, n, n, 0, ${pixels}, 0); SET(0, b);`;

  test.each([
    ["UNSIGNED_INT8", "read_imagef", "image-format"],
    ["UNORM_INT8", "read_imageui", "image-format"],
    ["FLOAT", "read_imagei", "image-format"],
    ["UNORM_INT8", "read_imagef", undefined],
    ["UNSIGNED_INT32", "read_imageui", undefined],
    ["UNSIGNED_INT8", "read_imagei", undefined],
  ])("%s through %s", (type, call, rule) => expectAlarm({ ...reading(call), ...inC(image(type)) }, rule));

  test.each([
    inCpp("k.setArg(0, cl::Image2D(ctx, 0, cl::ImageFormat(CL_RGBA, CL_UNSIGNED_INT8), n, n));"),
    inBoost("k.set_arg(0, bc::image2d(ctx, n, n, bc::image_format(CL_RGBA, CL_UNSIGNED_INT8)));"),
    inPython(
      "f = cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.UNSIGNED_INT8)\np.step.set_arg(0, cl.Image(ctx, mf.READ_ONLY, f, shape=(n, n)))",
    ),
    inPython("p.step.set_arg(0, cl.image_from_array(ctx, np.zeros((n, n, 4), np.uint8), 4))"),
    inJocl(`cl_image_format f = new cl_image_format(); f.image_channel_order = CL_RGBA; f.image_channel_data_type = CL_UNSIGNED_INT8;
      cl_mem b = clCreateImage2D(ctx, 0, new cl_image_format[] { f }, n, n, 0, null, null);
      clSetKernelArg(k, 0, Sizeof.cl_mem, Pointer.to(b));`),
    inLwjgl(`CLImageFormat f = CLImageFormat.calloc().image_channel_order(CL_RGBA).image_channel_data_type(CL_UNSIGNED_INT8);
      clSetKernelArg1p(k, 0, clCreateImage2D(ctx, 0, f, n, n, 0, (ByteBuffer) null, error));`),
    inSilk(`var f = new ImageFormat(ChannelOrder.Rgba, ChannelType.UnsignedInt8);
      nint b = cl.CreateImage2D(ctx, MemFlags.ReadOnly, &f, 4, 4, 0, null, null); cl.SetKernelArg(k, 0, (nuint)sizeof(nint), &b);`),
    inCloo(`var f = new ComputeImageFormat(ComputeImageChannelOrder.Rgba, ComputeImageChannelType.UnsignedInt8);
      k.SetMemoryArgument(0, new ComputeImage2D(ctx, ComputeMemoryFlags.ReadOnly, f, n, n, 0, IntPtr.Zero));`),
    inOpenCl3(`let f = cl_image_format { image_channel_order: CL_RGBA, image_channel_data_type: CL_UNSIGNED_INT8 };
      k.set_arg(0, &Image::create(ctx, CL_MEM_READ_ONLY, &f, &describe(), std::ptr::null_mut())?)?;`),
  ])("a wrong format is found and fixed, case %#", async (files) => {
    const fixed = await afterFix({ ...reading("read_imagef"), ...files }, "image-format", "unsafe");
    expect(fixed).toContain("convert_float4(read_imageui(photo, (int2)(0)))");
  });

  test("a wrong format is found in ocl", () => {
    const code = `let b = Image::<u8>::builder().channel_order(ImageChannelOrder::Rgba)
      .channel_data_type(ImageChannelDataType::UnsignedInt8).image_type(MemObjectType::Image2d).dims((n, n)).queue(q.clone()).build()?;`;
    const device = kernel("read_only image2d_t photo", "read_imagef(photo, (int2)(0));");
    return expectAlarm({ ...device, ...inOcl(code) }, "image-format");
  });

  test.each([
    ["read_only image2d_t", image("FLOAT", "CL_MEM_WRITE_ONLY"), "kernel-arg", "write-only"],
    ["read_only image3d_t", image("FLOAT"), "kernel-arg", "image2d_t"],
    ["image2d_t", "clSetKernelArg(k, 0, sizeof(cl_mem), NULL);", "kernel-arg", "null"],
    ["image2d_t", "cl_mem none = NULL; SET(0, none);", "kernel-arg", "null"],
    ["image2d_t", image("UNORM_INT8", "CL_MEM_COPY_HOST_PTR", "malloc(3 * n * n)"), "buffer-size", "pixel"],
  ])("%s refuses %s", (type, code, rule, words) =>
    expectAlarm({ ...kernel(`${type} photo`, ""), ...inC(code) }, rule, words),
  );
});

describe("array-order", () => {
  const files = (array: string, index = "i * width + get_global_id(1)") => ({
    ...kernel("__global float *grid, int width", `grid[${index}] = i;`),
    ...inPython(`a = ${array}
b = cl.Buffer(ctx, mf.COPY_HOST_PTR, hostbuf=a)
p.step(q, a.shape, None, b, np.int32(a.shape[1]))`),
  });

  test.each([
    "np.ones((n, 5), 'f4').T",
    "np.ones((n, 5), 'f4', order='F')",
    "np.asfortranarray(np.ones((n, 5))).astype('f4')",
    "np.ones((n, 5), 'f4').T * 2",
  ])("%s is by columns", async (array) => {
    expect(await afterFix(files(array), "array-order", "unsafe")).toMatch(/hostbuf=.*(contiguous|order="C")/);
  });

  test.each(["np.ones((n, 5), 'f4').T.copy()", "np.ones((n, 5), 'f4').T.T", "np.ones((n, n), 'f4').T"])(
    "%s is not shown to be misread",
    (array) => expectAlarm(files(array)),
  );

  test("a kernel may step by columns", () =>
    expectAlarm(files("np.ones((n, 5), 'f4').T", "get_global_id(1) * get_global_size(0) + i")));
});
