#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

typedef struct {
    float direction[3];
    float power;
} Light;

cl_mem upload_lights(cl_context context)
{
    Light lights[2] = {
        {.direction = {0.0f, 1.0f, 0.0f}, .power = 1.0f},
        {.direction = {0.6f, 0.8f, 0.0f}, .power = 0.25f},
    };
    return clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, sizeof lights, lights, NULL);
}
