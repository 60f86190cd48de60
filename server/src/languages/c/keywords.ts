// The keywords of C, C++ and OpenCL C, by their role in a declaration.
import type { AddressSpace } from "../../model/types";

export function words(list: string): ReadonlySet<string> {
  return new Set(list.split(" "));
}

export const classKeys: ReadonlySet<string> = words("struct class union enum");

export const typeKeywords: ReadonlySet<string> = words(
  "void char short int long float double signed unsigned __signed__ _Bool __int8 __int16 __int32 __int64 __int128",
);

export const attributeKeywords: ReadonlySet<string> = words("__attribute__ __attribute __declspec alignas _Alignas");

export const typeofKeywords: ReadonlySet<string> = words("decltype typeof __typeof__ __typeof");

export const constKeywords: ReadonlySet<string> = words("const __const constexpr");

/** They say nothing about layout. */
const ignored: ReadonlySet<string> = words(
  "volatile __volatile__ restrict __restrict __restrict__ inline __inline __inline__ __forceinline register " +
    "_Thread_local __thread _Noreturn __extension__ __cdecl __stdcall __fastcall __vectorcall __unaligned",
);
const ignoredInCpp: ReadonlySet<string> = words(
  "virtual explicit friend mutable thread_local typename consteval constinit",
);
const ignoredOnDevice: ReadonlySet<string> = words(
  "kernel __kernel read_only __read_only write_only __write_only read_write __read_write",
);

export interface Dialect {
  readonly isCpp: boolean;
  readonly isDevice: boolean;
}

export function isIgnoredQualifier(word: string, { isCpp, isDevice }: Dialect): boolean {
  return ignored.has(word) || (isCpp && ignoredInCpp.has(word)) || (isDevice && ignoredOnDevice.has(word));
}

const addressSpaces: ReadonlyMap<string, AddressSpace> = new Map(
  (["global", "constant", "local", "private", "generic"] as const).flatMap((space) => [
    [space, space],
    [`__${space}`, space],
  ]),
);

export function addressSpaceOf(word: string, { isDevice }: Dialect): AddressSpace | undefined {
  return isDevice ? addressSpaces.get(word) : undefined;
}

/** Words that may follow a function's parameter list. */
export const functionSuffixes: ReadonlySet<string> = words("const volatile noexcept throw override final try requires");

// A word that no macro defines, where a macro must stand, came from a header that was not found. Its name is all
// there is to tell whether it could move a member.

export function soundsLikeLayout(word: string): boolean {
  return /^[A-Z_\d]+$|^__/.test(word) && /pack(?!et|age)|align/i.test(word) && !/OPERATOR_NEW|ALLOCATOR/.test(word);
}

const harmless =
  /(?:^|_)(?:API|EXPORTS?|IMPORT|DLL\w*|DECL|PUBLIC|VISIBILITY|DEPRECATED|UNUSED|NODISCARD|\w*INLINE|CONSTEXPR|ASSERT|OPERATOR_NEW|DISABLE_COPY|DISALLOW|SPLIT_MEMBER|DEFINE_TYPE_INTRUSIVE|WARNINGS?|NAMESPACE)(?:_|$)|^__(?:host|device)__$/;

/** As in `Q_DECL_ALIGN` and `PUBLIC_FIELDS`. */
const takesRoom = /(?:^|_)(?:ALIGN(?:ED|AS)?|PACKED|FIELDS|MEMBERS|BYTES)(?:_(?!OPERATOR_NEW)|$)/;

/** Before a method: it makes that one virtual, or writes members of its own. */
export function soundsLikeMembers(word: string): boolean {
  return /(?:^|_)(?:VIRT(?:UAL)?|FIELDS|MEMBERS|HEADER|OBJECT)(?:_|$)/.test(word) && !soundsHarmless(word);
}

export function soundsHarmless(word: string): boolean {
  return harmless.test(word) && !takesRoom.test(word);
}
