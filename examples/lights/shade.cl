typedef struct {
    float3 direction;
    float power;
} Light;

__kernel void shade(__global float *brightness, __constant Light *lights, int count)
{
    const float3 up = (float3)(0.0f, 1.0f, 0.0f);
    float sum = 0.0f;
    for (int i = 0; i < count; i++)
        sum += lights[i].power * fmax(dot(up, lights[i].direction), 0.0f);
    brightness[get_global_id(0)] = sum;
}
