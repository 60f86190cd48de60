// What OpenCL C's built-in functions do with a pointer argument.

export interface PointerAccess {
  readonly reads?: boolean;
  readonly writes?: boolean;
  /** It may reach past the element that is pointed to. */
  readonly steps?: boolean;
  /** It serves to move the bits of another type, as in an atomic addition of floats. */
  readonly movesBits?: boolean;
}

/** The first that matches counts. */
const accesses: readonly (readonly [RegExp, PointerAccess])[] = [
  [/^atomic_load/, { reads: true }],
  [/^atomic_(?:store|init|flag_clear)/, { writes: true }],
  [/^atom(?:ic)?_(?:(?:cmp)?xchg|(?:compare_)?exchange)/, { reads: true, writes: true, movesBits: true }],
  [/^atom(?:ic)?_/, { reads: true, writes: true }],
  [/^vload|^intel_sub_group_block_read/, { reads: true, steps: true }],
  [/^vstore|^intel_sub_group_block_write/, { writes: true, steps: true }],
  [/^prefetch$/, { steps: true }],
  [/^(?:fract|modf|frexp|sincos|remquo|lgamma_r)$/, { writes: true }],
  [/^(?:printf|get_fence)$/, {}],
];

/** Undefined if it is no built-in function that takes a pointer. */
export function builtinAccess(name: string, argument: number): PointerAccess | undefined {
  if (name.startsWith("async_work_group_")) return { writes: argument === 0, reads: argument !== 0, steps: true };
  return accesses.find(([pattern]) => pattern.test(name))?.[1];
}

/** `as_float`, `as_uint4` and the like. */
export function isBitCast(name: string | undefined): boolean {
  return name !== undefined && /^as_(?:u?(?:char|short|int|long)|half|float|double)\d*$/.test(name);
}
