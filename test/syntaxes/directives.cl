// SYNTAX TEST "source.opencl" "the preprocessor"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
// <------- keyword.control.directive.opencl
//      ^^^^^^ keyword.other.pragma.opencl
//                       ^^^^^^^^^^^ support.constant.opencl
#include "shared\types.h"
//       ^^^^^^^^^^^^^^^^ string.quoted.other.include.opencl - constant.character.escape.opencl
#if defined(__OPENCL_VERSION__) // device
//  ^^^^^^^ keyword.control.directive.opencl
//          ^^^^^^^^^^^^^^^^^^ support.constant.opencl
//                                 ^^^^^^ comment.line.double-slash.opencl
#define LANES(name) \
    float4 name
//  ^^^^^^ meta.preprocessor.macro.opencl storage.type.built-in.vector.opencl
    int outside;
//  ^^^ - meta.preprocessor.macro.opencl
#error don't build this
//     ^^^^^^^^^^^^^^^^ string.unquoted.opencl - string.quoted.single.opencl
#endif
