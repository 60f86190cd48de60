// What kernel code does with a parameter or a member, through local copies and helper functions.
import type { Gap } from "../base/gap";
import type { Place } from "../base/source";
import type { Type } from "./types";

export interface ImageCall {
  /** Such as `read_imagef`. */
  readonly name: string;
  readonly place: Place;
  readonly namePlace: Place;
  /** The value that is written. */
  readonly pixel?: Place;
}

/** A type that a kernel's own code gives to the elements behind a pointer, without a cast. */
export interface Exchange {
  readonly type: Type;
  readonly place: Place;
  /**
   * An element goes into or comes from a value of that type: in a way that does not compile, or in one that does. Or it
   * only may, or the pointer goes to one to that type.
   */
  readonly kind: "invalid" | "value" | "possible" | "pointer";
}

/**
 * Each place is the first of its kind. For a pointer they are about the memory behind it.
 * An absent place proves that there is no such use only if there is no gap.
 */
export interface Use {
  /** It is named other than in `(void)p`. */
  readonly named?: Place;
  readonly read?: Place;
  readonly write?: Place;
  /** The same, where it is surely this memory, and no condition that the host sets can skip it. */
  readonly sureRead?: Place;
  readonly sureWrite?: Place;
  /** Of an image: each call that reads or writes its pixels. */
  readonly imageCalls?: readonly ImageCall[];
  /** An element other than the first may be reached. */
  readonly indexed?: Place;
  /** The memory is reached as another type, or past the member that a pointer was taken to. */
  readonly cast?: Place;
  /** A value goes to or comes from `as_float` and its kin, or is exchanged atomically. */
  readonly bits?: Place;
  /** An integer is tested for equality with another element, which gives the same answer for any width. */
  readonly compared?: Place;
  /** A value is read or written as the type that it is declared with. */
  readonly asDeclared?: Place;
  /** The array members that may somewhere be used without a count from their struct. */
  readonly uncounted?: readonly string[];
  /** An element is copied or cast as a whole. */
  readonly whole?: Place;
  /** Of an integer: the constants that it is divided by, as a length in bytes is by the size of a word. */
  readonly units?: readonly number[];
  /** Of a pointer to numbers, in the kernel's own body. */
  readonly exchanges?: readonly Exchange[];
  /** Where it could not be followed further. */
  readonly gap?: Gap;
  /** The code that was not followed only names members, or points into an array member. */
  readonly isGapInMembers?: boolean;
}

/** Whether the declared type may not be the one that the kernel means. */
export function isReinterpreted({ cast, bits }: Use): boolean {
  return cast !== undefined || bits !== undefined;
}

/** All the sizes that one macro's values give a type. */
export interface BuildSizes {
  readonly macro: string;
  readonly sizes: readonly number[];
}

/** `bits` is read, but only through `as_float` and its kin. What cannot be told is `read`. */
export type MemberUse = "unused" | "written" | "bits" | "read";
