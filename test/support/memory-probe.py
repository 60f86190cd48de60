"""Commits each fault that the rules on buffers and images report, and prints what the driver made of it, as JSON.

It needs only an OpenCL loader, and uses the first platform whose name holds the first argument.
"""
import ctypes
import json
import sys
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint8, c_uint64, c_void_p, sizeof

READ_WRITE, WRITE_ONLY, READ_ONLY, USE_HOST_PTR, COPY_HOST_PTR = 1, 2, 4, 8, 32
RGBA, UNORM_INT8, SIGNED_INT8, UNSIGNED_INT8, UNSIGNED_INT32, FLOAT = 0x10B5, 0x10D2, 0x10D7, 0x10DA, 0x10DC, 0x10DE
IMAGE2D, IMAGE3D = 0x10F1, 0x10F2

SOURCE = b"""
kernel void increment(global int *v) { v[get_global_id(0)] += 1; }
kernel void fill(global int4 *v) { v[get_global_id(0)] = 7; }
kernel void triples(global const uchar *in, global int *out) { out[0] = ((global const uchar3 *)in)[1].x; }
kernel void stage(global int *out, local int *small, local int *next) {
    int i = get_local_id(0);
    next[i] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    small[i] = 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = next[i];
}
kernel void read_f(global float *out, read_only image2d_t image) { *out = read_imagef(image, (int2)(0)).x; }
kernel void read_i(global int *out, read_only image2d_t image) { *out = read_imagei(image, (int2)(0)).x; }
kernel void read_ui(global int *out, read_only image2d_t image) { *out = read_imageui(image, (int2)(0)).x; }
kernel void write_f(write_only image2d_t image) { write_imagef(image, (int2)(0), (float4)(3)); }
kernel void write_ui(write_only image2d_t image) { write_imageui(image, (int2)(0), (uint4)(3)); }
kernel void read_3d(global float *out, read_only image3d_t image) { *out = read_imagef(image, (int4)(0)).x; }
"""

cl = ctypes.CDLL("libOpenCL.so.1")


def create(name, *args):
    function, status = getattr(cl, name), c_int()
    function.restype = c_void_p
    handle = function(*args, byref(status))
    if status.value != 0:
        sys.exit(f"{name} gave {status.value}")
    return c_void_p(handle)


def find_device(wanted):
    platforms, count = (c_void_p * 16)(), c_uint()
    cl.clGetPlatformIDs(16, platforms, byref(count))
    for platform in map(c_void_p, platforms[: count.value]):
        name, found = ctypes.create_string_buffer(256), c_void_p()
        cl.clGetPlatformInfo(platform, 0x0902, c_size_t(256), name, None)
        if wanted.encode() in name.value:
            cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(found), None)
            return found
    sys.exit(f"no platform is named {wanted}")


device = find_device(sys.argv[1])
context = create("clCreateContext", None, 1, byref(device), None, None)
queue = create("clCreateCommandQueue", context, device, c_uint64(0))
program = create("clCreateProgramWithSource", context, 1, byref(c_char_p(SOURCE)), None)
if cl.clBuildProgram(program, 1, byref(device), b"-w", None, None) != 0:
    sys.exit("the kernels did not build")


def buffer(flags, array):
    return create("clCreateBuffer", context, c_uint64(flags), c_size_t(sizeof(array)), array)


def image(flags, channel_type, pixel, kind=IMAGE2D):
    depth = 2 if kind == IMAGE3D else 1
    pixels = (type(pixel) * 32)(*[pixel.value] * 32)
    shape = (c_size_t * 9)(kind, 2, 2, depth)
    return create("clCreateImage", context, c_uint64(flags | COPY_HOST_PTR), (c_uint * 2)(RGBA, channel_type), shape, pixels)


def run(name, args, items=1):
    """An integer asks for local memory. Gives the first error code, or 0."""
    kernel = create("clCreateKernel", program, name.encode())
    for index, arg in enumerate(args):
        size, value = (arg, None) if isinstance(arg, int) else (sizeof(c_void_p), None if arg is None else byref(arg))
        status = cl.clSetKernelArg(kernel, index, c_size_t(size), value)
        if status != 0:
            return status
    extent = byref(c_size_t(items))
    return cl.clEnqueueNDRangeKernel(queue, kernel, 1, None, extent, extent, 0, None, None) or cl.clFinish(queue)


def download(memory, element, count=1):
    array = (element * count)()
    status = cl.clEnqueueReadBuffer(queue, memory, 1, c_size_t(0), c_size_t(sizeof(array)), array, 0, None, None)
    return list(array) if status == 0 else {"error": status}


def result(name, element, args, items=1):
    out = buffer(COPY_HOST_PTR, (element * items)())
    status = run(name, [out, *args], items)
    return download(out, element, items) if status == 0 else {"error": status}


def incremented(flags, mapped=False):
    """5 goes in, so 6 should come out."""
    array = (c_int * 1024)(*[5] * 1024)
    memory = buffer(flags, array)
    run("increment", [memory])
    if not mapped:
        return download(memory, c_int)[0]
    address = create("clEnqueueMapBuffer", queue, memory, 1, c_uint64(1), c_size_t(0), c_size_t(4), 0, None, None)
    return ctypes.cast(address, ctypes.POINTER(c_int))[0]


def overrun():
    """How many ints change where 4 work-items write `int4` to the first 4 ints of a larger buffer."""
    whole = buffer(COPY_HOST_PTR, (c_int * 64)())
    run("fill", [create("clCreateSubBuffer", whole, c_uint64(0), 0x1220, (c_size_t * 2)(0, 16))], 4)
    return download(whole, c_int, 64).count(7)


def second_triple():
    out = buffer(COPY_HOST_PTR, (c_int * 1)())
    run("triples", [buffer(COPY_HOST_PTR, (c_uint8 * 8)(*range(8))), out])
    return download(out, c_int)[0]


def written(name, channel_type, element, flags=WRITE_ONLY):
    memory, pixel = image(flags, channel_type, element(0)), (element * 4)()
    status = run(name, [memory])
    origin, region = (c_size_t * 3)(), (c_size_t * 3)(1, 1, 1)
    cl.clEnqueueReadImage(queue, memory, 1, origin, region, c_size_t(0), c_size_t(0), pixel, 0, None, None)
    return [pixel[0]] if status == 0 else {"error": status}


def local_overrun():
    """How many of 64 ints in the next local array survive, where the first has room for 16."""
    values = result("stage", c_int, [16 * 4, 64 * 4], 64)
    return values.count(1) if isinstance(values, list) else values


probes = {
    "kernel overruns buffer": overrun,
    "download overruns buffer": lambda: download(buffer(COPY_HOST_PTR, (c_int * 4)()), c_int, 8),
    "second uchar3": second_triple,
    "local overrun": local_overrun,
    "read-only written": lambda: incremented(READ_ONLY | COPY_HOST_PTR),
    "read-only written, host memory": lambda: incremented(READ_ONLY | USE_HOST_PTR),
    "read-only written, mapped": lambda: incremented(READ_ONLY | USE_HOST_PTR, mapped=True),
    "write-only read": lambda: incremented(WRITE_ONLY | COPY_HOST_PTR),
    "write-only read, host memory": lambda: incremented(WRITE_ONLY | USE_HOST_PTR),
    "float 3 read as float": lambda: result("read_f", c_float, [image(READ_ONLY, FLOAT, c_float(3))]),
    "uint 3 read as float": lambda: result("read_f", c_float, [image(READ_ONLY, UNSIGNED_INT32, c_uint(3))]),
    "float 3 read as uint": lambda: result("read_ui", c_int, [image(READ_ONLY, FLOAT, c_float(3))]),
    "unorm 200 read as uint": lambda: result("read_ui", c_int, [image(READ_ONLY, UNORM_INT8, c_uint8(200))]),
    "uchar 200 read as int": lambda: result("read_i", c_int, [image(READ_ONLY, UNSIGNED_INT8, c_uint8(200))]),
    "char -56 read as uint": lambda: result("read_ui", c_int, [image(READ_ONLY, SIGNED_INT8, c_uint8(200))]),
    "float 3 written to uint": lambda: written("write_f", UNSIGNED_INT32, c_uint),
    "uint 3 written to float": lambda: written("write_ui", FLOAT, c_float),
    "uint 3 written to unorm": lambda: written("write_ui", UNORM_INT8, c_uint8),
    "write-only image read": lambda: result("read_f", c_float, [image(WRITE_ONLY, FLOAT, c_float(3))]),
    "read-only image written": lambda: written("write_f", FLOAT, c_float, READ_ONLY),
    "3D image as 2D": lambda: result("read_f", c_float, [image(READ_ONLY, FLOAT, c_float(3), IMAGE3D)]),
    "2D image as 3D": lambda: result("read_3d", c_float, [image(READ_ONLY, FLOAT, c_float(3))]),
    "null image": lambda: result("read_f", c_float, [None]),
}

for name in sys.argv[2:] or probes:
    print(json.dumps({name: probes[name]()}), flush=True)
