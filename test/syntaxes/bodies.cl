// SYNTAX TEST "source.opencl" "statements, at any depth of braces"

void shade(void) { if (1) {
    __local float4 tile[64];
//  ^^^^^^^ storage.modifier.address-space.opencl
//          ^^^^^^ storage.type.built-in.vector.opencl
    size_t i = get_global_id(0);
//             ^^^^^^^^^^^^^ support.function.work-item.opencl
    barrier(CLK_LOCAL_MEM_FENCE);
//  ^^^^^^^ support.function.memory.opencl
//          ^^^^^^^^^^^^^^^^^^^ support.constant.opencl
    convert_uchar4_sat_rte(vload3(i, p).xyz * 1.5e-3f + .5h + 0x1Fu);
//  ^^^^^^^^^^^^^^^^^^^^^^ support.function.conversion.opencl
//                         ^^^^^^ support.function.memory.opencl
//                                      ^^^ variable.other.member.swizzle.opencl
//                                            ^^^^^^^ constant.numeric.opencl
//                                                      ^^^ constant.numeric.opencl
//                                                            ^^^^^ constant.numeric.opencl
    float length = ray->local + length(v.s01);
//        ^^^^^^ - support.function.math.opencl
//                      ^^^^^ variable.other.member.opencl
//                              ^^^^^^ support.function.math.opencl
    printf("%v4hlf kernel \"\n", '"'); /* global */ return;
//          ^^^^^^ constant.other.placeholder.opencl
//                 ^^^^^^ string.quoted.double.opencl - storage.modifier.kernel.opencl
//                        ^^^^ constant.character.escape.opencl
//                                        ^^^^^^ comment.block.opencl
//                                                  ^^^^^^ keyword.control.opencl - string.quoted.double.opencl
    puts("never closed
    int after;
//  ^^^ storage.type.built-in.scalar.opencl - string.quoted.double.opencl
} }
