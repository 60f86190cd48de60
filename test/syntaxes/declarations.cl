// SYNTAX TEST "source.opencl" "types, qualifiers and attributes"

typedef struct __attribute__((packed, aligned(16))) lens {
// <------- storage.type.opencl
//             ^^^^^^^^^^^^^ storage.modifier.attribute.opencl
//                            ^^^^^^ entity.other.attribute-name.opencl
//                                    ^^^^^^^ entity.other.attribute-name.opencl
    float3 origin;
//  ^^^^^^ storage.type.built-in.vector.opencl
    uchar16 tint; ulong seed;
//  ^^^^^^^ storage.type.built-in.vector.opencl
//                ^^^^^ storage.type.built-in.scalar.opencl
    float5 float3x, my_global;
//  ^^^^^^^^^^^^^^ - storage.type.built-in.vector.opencl
//                     ^^^^^^ - storage.modifier.address-space.opencl
} lens_t;
//^^^^^^ entity.name.type.opencl

__kernel void trace(__global const struct ray *rays, local int *tile, read_only image2d_t sky)
// <-------- storage.modifier.kernel.opencl
//            ^^^^^ entity.name.function.opencl
//                  ^^^^^^^^ storage.modifier.address-space.opencl
//                                        ^^^ entity.name.type.opencl
//                                                   ^^^^^ storage.modifier.address-space.opencl
//                                                                    ^^^^^^^^^ storage.modifier.access.opencl
//                                                                              ^^^^^^^^^ storage.type.built-in.object.opencl
