"""Runs one kernel on PoCL. The request comes as JSON on standard input; the buffers go to the file that it names."""
import ctypes
import json
import sys
from ctypes import byref, c_char_p, c_size_t, c_uint, c_uint64, c_void_p, create_string_buffer

PLATFORM_NAME, BUILD_LOG, ALL_DEVICES, READ_WRITE_COPY = 0x0902, 0x1183, 0xFFFFFFFF, 0x21

cl = ctypes.CDLL("libOpenCL.so.1")


def call(name, *args):
    status = getattr(cl, name)(*args)
    if status != 0:
        sys.exit(f"{name} gave {status}")


def create(name, *args):
    function, status = getattr(cl, name), ctypes.c_int()
    function.restype = c_void_p
    handle = function(*args, byref(status))
    if status.value != 0:
        sys.exit(f"{name} gave {status.value}")
    return c_void_p(handle)


def pocl_device():
    platforms, count = (c_void_p * 16)(), c_uint()
    call("clGetPlatformIDs", 16, platforms, byref(count))
    for platform in map(c_void_p, platforms[: count.value]):
        name, device = create_string_buffer(256), c_void_p()
        call("clGetPlatformInfo", platform, PLATFORM_NAME, c_size_t(256), name, None)
        if b"Portable" in name.value:
            call("clGetDeviceIDs", platform, c_uint64(ALL_DEVICES), 1, byref(device), None)
            return device
    sys.exit("PoCL is not installed")


request = json.load(sys.stdin)
device = pocl_device()
context = create("clCreateContext", None, 1, byref(device), None, None)
queue = create("clCreateCommandQueue", context, device, c_uint64(0))
program = create("clCreateProgramWithSource", context, 1, byref(c_char_p(request["source"].encode())), None)
if cl.clBuildProgram(program, 1, byref(device), b"-w", None, None) != 0:
    log = create_string_buffer(65536)
    call("clGetProgramBuildInfo", program, device, BUILD_LOG, c_size_t(len(log)), log, None)
    sys.exit(log.value.decode())

kernel = create("clCreateKernel", program, request["kernel"].encode())
arrays = [create_string_buffer(data, len(data)) for data in map(bytes.fromhex, request["buffers"])]
buffers = [create("clCreateBuffer", context, c_uint64(READ_WRITE_COPY), c_size_t(len(data)), data) for data in arrays]
for index, buffer in enumerate(buffers):
    call("clSetKernelArg", kernel, index, c_size_t(ctypes.sizeof(buffer)), byref(buffer))
call("clEnqueueNDRangeKernel", queue, kernel, 1, None, byref(c_size_t(request["workItems"])), None, 0, None, None)
for buffer, data in zip(buffers, arrays):
    call("clEnqueueReadBuffer", queue, buffer, 1, c_size_t(0), c_size_t(len(data)), data, 0, None, None)
call("clFinish", queue)
with open(request["resultFile"], "w") as result:
    json.dump([data.raw.hex() for data in arrays], result)
