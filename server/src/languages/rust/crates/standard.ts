// The standard library. Types that inference need not tell apart are aliases of one: every iterator is an `Iter`.
import { aliases, each } from "./signatures";

const cTypes: Readonly<Record<string, string>> = {
  i8: "c_char c_schar int8_t",
  u8: "c_uchar uint8_t AtomicU8",
  i16: "c_short int16_t",
  u16: "c_ushort uint16_t",
  i32: "c_int int32_t AtomicI32 NonZeroI32",
  u32: "c_uint uint32_t AtomicU32 NonZeroU32",
  i64: "c_longlong int64_t AtomicI64",
  u64: "c_ulonglong uint64_t AtomicU64 NonZeroU64",
  usize: "size_t",
  f32: "c_float",
  f64: "c_double",
};

const fallible = (name: string): string => `
impl<T> ${name}<T> {
  ${each("unwrap unwrap_or_default unwrap_unchecked", "(self) -> T")}
  fn expect(self, message: _) -> T;
  fn unwrap_or(self, other: T) -> T;
  fn unwrap_or_else(self, other: fn() -> T) -> T;
  fn as_ref(&self) -> ${name}<&T>;
  fn as_mut(&mut self) -> ${name}<&mut T>;
  fn map<U>(self, change: fn(T) -> U) -> ${name}<U>;
  fn map_or<U>(self, other: U, change: fn(T) -> U) -> U;
  fn and_then<U>(self, change: fn(T) -> ${name}<U>) -> ${name}<U>;
  ${each("ok_or ok_or_else map_err context with_context wrap_err inspect_err", "(self, error: _) -> Result<T>")}
  ${each("ok take", "(self) -> Option<T>")}
  ${each("is_some is_none is_ok is_err", "(&self) -> bool")}
}
impl<T> ${name}<&T> { ${each("copied cloned", `(self) -> ${name}<T>`)} }`;

export const standardCrate: string = `
enum Option<T> { None, Some(T) }
enum Result<T> { Ok(T), Err(_) }
use Option::*;
use Result::*;
${fallible("Option")}
${fallible("Result")}

struct Box<T>; struct Lock<T>; struct Transparent<T>; struct PhantomData<T>; struct c_void;
${aliases("Rc Arc Cow Lazy LazyLock", "<T>", "Box<T>")}
${aliases("RefCell Mutex RwLock OnceCell OnceLock", "<T>", "Lock<T>")}
${aliases("ManuallyDrop MaybeUninit Wrapping", "<T>", "Transparent<T>")}
${aliases("String CString CStr", "", "str")}
${Object.entries(cTypes)
  .map(([type, names]) => aliases(names, "", type))
  .join("")}
impl<T> Box<T> { fn new(value: T) -> Self; fn as_ref(&self) -> &T; fn as_mut(&mut self) -> &mut T; }
impl<T> Lock<T> {
  fn new(value: T) -> Self;
  ${each("lock read write", "(&self) -> Result<&mut T>")}
  ${each("borrow borrow_mut", "(&self) -> &mut T")}
  fn get_or_init(&self, make: fn() -> T) -> &T;
}
impl str {
  ${each("to_string as_str as_ref as_c_str trim to_lowercase to_uppercase", "(&self) -> str")}
  fn new(text: _) -> Result<str>;
  fn len(&self) -> usize;
  fn as_ptr(&self) -> *const u8;
  fn push_str(&mut self, text: &str);
  fn parse<T>(&self) -> Result<T>;
}

struct Vec<T>;
type VecDeque<T> = Vec<T>;
impl<T> Vec<T> {
  fn new() -> Self;
  fn with_capacity(capacity: usize) -> Self;
  ${each("push push_back", "(&mut self, item: T)")}
  fn resize(&mut self, length: usize, item: T);
  fn into_boxed_slice(self) -> Box<[T]>;
}
impl<T> [T] {
  fn len(&self) -> usize;
  fn is_empty(&self) -> bool;
  ${each("as_slice as_ref", "(&self) -> &[T]")}
  ${each("as_mut_slice as_mut", "(&mut self) -> &mut [T]")}
  ${each("as_ptr as_mut_ptr", "(&self) -> *mut T")}
  fn to_vec(&self) -> Vec<T>;
  ${each("iter par_iter", "(&self) -> Iter<&T>")}
  ${each("iter_mut par_iter_mut", "(&mut self) -> Iter<&mut T>")}
  ${each("into_iter into_par_iter", "(self) -> Iter<T>")}
  ${each("chunks chunks_mut chunks_exact windows", "(&self, length: usize) -> Iter<&[T]>")}
  ${each("first last", "(&self) -> Option<&T>")}
  ${each("get get_mut", "(&self, index: usize) -> Option<&mut T>")}
  fn copy_from_slice(&mut self, other: &[T]);
}

struct Iter<T>;
impl<T> Iter<T> {
  ${each("into_iter into_par_iter rev", "(self) -> Self")}
  ${each("filter step_by skip take", "(self, which: _) -> Self")}
  fn enumerate(self) -> Iter<(usize, T)>;
  fn map<U>(self, change: fn(T) -> U) -> Iter<U>;
  fn zip<I, U>(self, other: I) -> Iter<(T, U)>;
  ${each("next last", "(&mut self) -> Option<T>")}
  ${each("find nth", "(&mut self, which: _) -> Option<T>")}
  fn for_each(self, work: fn(T));
  fn collect<C>(self) -> C;
  fn count(self) -> usize;
  fn sum<S>(self) -> S;
}
impl<T> Iter<&T> { ${each("copied cloned", "(self) -> Iter<T>")} }

struct HashMap<K, V>; struct Entry<V>;
type BTreeMap<K, V> = HashMap<K, V>;
impl<K, V> HashMap<K, V> {
  ${each("new default with_capacity", "() -> Self")}
  fn insert(&mut self, key: K, value: V) -> Option<V>;
  ${each("get get_mut", "(&self, key: _) -> Option<&mut V>")}
  fn contains_key(&self, key: _) -> bool;
  fn entry(&mut self, key: K) -> Entry<V>;
  ${each("values values_mut", "(&self) -> Iter<&V>")}
  fn len(&self) -> usize;
}
impl<V> Entry<V> { fn or_insert(self, value: V) -> &mut V; fn or_insert_with(self, make: fn() -> V) -> &mut V; }

impl<T> *mut T {
  fn cast<U>(self) -> *mut U;
  ${each("cast_mut cast_const", "(self) -> Self")}
  ${each("add offset", "(self, count: _) -> Self")}
}

impl<Any> Any {
  ${each("clone to_owned", "(&self) -> Any")}
  ${each("deref deref_mut borrow as_ref", "(&self) -> &_")}
  fn to_string(&self) -> str;
  fn into(self) -> _;
  fn try_into(self) -> Result<_>;
  fn from(other: _) -> Any;
  fn try_from(other: _) -> Result<Any>;
  ${each("default zeroed", "() -> Any")}
  ${each("abs signum trunc fract log2 log10 isqrt to_degrees sqrt sin cos tan exp ln floor ceil round recip normalize to_radians next_power_of_two", "(self) -> Any")}
  ${each("min max rem_euclid div_euclid next_multiple_of powf div_ceil wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub", "(self, other: Any) -> Any")}
  ${each("pow powi", "(self, exponent: _) -> Any")}
  fn clamp(self, least: Any, most: Any) -> Any;
}

struct Duration; struct Rng;
impl Duration { fn as_secs(&self) -> u64; fn as_secs_f32(&self) -> f32; fn as_secs_f64(&self) -> f64; }
impl Rng { ${each("r#gen random", "<T>(&mut self) -> T")} ${each("gen_range random_range", "<T>(&mut self, range: Iter<T>) -> T")} }
fn random<T>() -> T;
fn size_of<T>() -> usize;
fn size_of_val<T>(value: &T) -> usize;
${each("null null_mut", "<T>() -> *mut T")}
${each("min max", "<T>(one: T, other: T) -> T")}
fn swap<T>(one: &mut T, other: &mut T);
fn drop<T>(value: T);
fn zeroed<T>() -> T;
fn read_to_string(path: _) -> Result<str>;
`;
