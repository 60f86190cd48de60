typedef struct {
    float mass;
    float3 position;
    float3 velocity;
} Particle;

__kernel void advance(__global Particle *particles, float3 force, float seconds)
{
    __global Particle *p = &particles[get_global_id(0)];
    p->velocity += force / p->mass * seconds;
    p->position += p->velocity * seconds;
}
