// Writes a seeded source file of structs that uses every feature of the engine. One text compiles on every target
// of its language's side.
import type { CLanguage } from "../../server/src/languages/c/unit";

export interface GeneratedStruct {
  readonly name: string;
  /** As code at the end of the file names it. */
  readonly type: string;
  /** Inherited ones included, bit-fields not. */
  readonly members: string[];
  /** By name, each bit-field's index among the struct's own fields. */
  readonly bitFields: Record<string, number>;
}

interface Usable {
  readonly spelling: string;
  /** Upper bounds over all targets. */
  readonly size: number;
  readonly align: number;
  /** It may have constructors or virtual functions, so it stays out of unions. */
  readonly isClass?: boolean;
  /** Its size may not be a multiple of its alignment, so it stays out of arrays. */
  readonly isOverAligned?: boolean;
}

interface Inheritable extends Usable {
  readonly members: readonly string[];
}

/** The struct being written. */
interface Draft {
  readonly isPlain: boolean;
  readonly members: string[];
  readonly bitFields: Record<string, number>;
  fieldCount: number;
  size: number;
  align: number;
  isClass: boolean;
}

const macros = `
#define CAT_(a, b) a##b
#define CAT(a, b) CAT_(a, b)
#define TEXT(x) #x
#define TWICE(x) ((x) * 2)
#define MEMBER(type, ...) type __VA_ARGS__;
#define PUSH_PACK(n) _Pragma(TEXT(pack(push, n)))
#define POP_PACK _Pragma("pack(pop)")
#define PACKED __attribute__((__packed__))
#define LANES 3
#if defined(_MSC_VER)
#define ALIGNED(n) __declspec(align(n))
#define EMPTY_BASES __declspec(empty_bases)
#elif defined(__GNUC__) && __GNUC__ >= 4
#define ALIGNED(n) __attribute__((aligned(n)))
#define EMPTY_BASES
#endif
#if defined(_WIN64) || defined(__LP64__)
#define WORDS 2
#else
#define WORDS 1
#endif
#if defined(__APPLE__)
#define BY_SYSTEM 1
#elif defined(__linux__) && (defined(__aarch64__) || defined(__arm__))
#define BY_SYSTEM 2
#elif defined(_WIN32) || __OPENCL_VERSION__ >= 120
#define BY_SYSTEM 3
#else
#define BY_SYSTEM 4
#endif
enum { FIRST = 1, SECOND, FIFTH = SECOND * 2 + 1 };
`;

const templates = `
template <typename T> struct Vec3 { T x, y, z; T sum() const { return x + y + z; } };
template <class T, int N = 2> struct Row { T items[N]; char used; static const int length = N; };
template <typename A, typename B> class Both { public: A first; Row<B> second; };
template <typename T> using Triple = Vec3<T>;
namespace sizes { constexpr int small = LANES - 1; struct Table { static constexpr unsigned rows = small + 2; }; }
`;

const laneSizes = { char: 1, uchar: 1, short: 2, ushort: 2, int: 4, uint: 4, long: 8, ulong: 8, float: 4, double: 8 };
const bitFieldTypes = { char: 8, "unsigned char": 8, short: 16, int: 32, unsigned: 32, long: 32, "long long": 64 };

export function generateStructs(language: CLanguage, seed: number, count: number) {
  return new Generator(language, seed).generate(count);
}

class Generator {
  private readonly isCpp: boolean;
  private readonly isHost: boolean;
  private readonly lines: string[] = [];
  private readonly structs: GeneratedStruct[] = [];
  private readonly scalars: Usable[];
  private readonly vectors: Usable[];
  private readonly declared: Usable[] = [];
  private readonly bases: Inheritable[] = [];
  private readonly emptyClasses: Inheritable[] = [];
  private readonly lengths = ["1", "2", "3", "0x5u", "LANES", "TWICE(LANES - 1)", "WORDS", "BY_SYSTEM", "FIFTH % 3"];
  private names = 0;

  constructor(
    language: CLanguage,
    private state: number,
  ) {
    this.isCpp = language === "c++" || language === "clcpp";
    this.isHost = language === "c" || language === "c++";
    const prefix = this.isHost ? "cl_" : "";
    const lanes = Object.entries(laneSizes);
    const keywords = ["char", "signed char", "bool", "short int", "int", "unsigned", "long", "unsigned long int"];
    const hostOnly = ["long long", "long double", "wchar_t", "int8_t", "uint16_t", "int64_t", "cl_bool", "cl_mem"];
    this.scalars = [
      ...[...keywords, "float", "double", "size_t", "ptrdiff_t", ...(this.isHost ? hostOnly : [])].map((spelling) => ({
        spelling,
        size: 16,
        align: spelling === "long double" ? 16 : 8,
      })),
      ...lanes.map(([name, size]) => ({ spelling: prefix + name, size, align: size })),
    ];
    this.vectors = lanes.flatMap(([name, laneSize]) =>
      [2, 3, 3, 4, 4, 8, 16].map((count) => {
        const size = laneSize * (count === 3 ? 4 : count);
        return {
          spelling: this.chance(0.1) ? `CAT(${prefix}${name}, ${count})` : prefix + name + count,
          size,
          align: size,
        };
      }),
    );
    this.lengths.push("(1 << 2) - 1", "sizeof(long) / 2", "sizeof(void *) > 4 ? 3 : 1", "'c' - 'a'", "(uint8_t)258");
  }

  generate(count: number) {
    const headers = [
      "CL/cl.h",
      "stddef.h",
      "stdint.h",
      ...(this.isCpp ? ["array", "cstdint"] : ["stdbool.h", "stdalign.h"]),
    ];
    if (this.isHost) this.lines.push(...headers.map((header) => `#include <${header}>`));
    else this.lines.push("typedef uchar uint8_t;");
    this.lines.push(macros);
    if (this.isCpp) {
      this.lines.push(templates);
      this.lengths.push("sizes::small", "sizes::Table::rows", "Row<char, 3>::length", "alignof(double) / 2");
    }
    while (this.structs.length < count) {
      if (this.chance(0.12)) this.enumeration();
      if (this.chance(0.15)) this.alias();
      if (this.isCpp && this.chance(0.05)) this.constant();
      if (this.isCpp && this.chance(0.06)) this.emptyClass();
      this.record();
    }
    return { text: this.lines.join("\n") + "\n", structs: this.structs };
  }

  private random() {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return this.state / 2 ** 32;
  }

  private chance(share: number) {
    return this.random() < share;
  }

  private pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.random() * items.length)];
  }

  private name(prefix: string) {
    return prefix + this.names++;
  }

  private constant() {
    const name = this.name("count");
    const space = this.isHost ? this.pick(["const", "static const", "constexpr"]) : "constexpr";
    this.lines.push(
      `${space} ${this.pick(["int", "unsigned", "size_t"])} ${name} = (${this.pick(this.lengths)}) % 4 + 1;`,
    );
    this.lengths.push(name);
  }

  private enumeration() {
    const [name, first] = [this.name("E"), this.name("e")];
    const isFixed = this.isCpp && this.chance(0.5);
    const last = this.pick(
      isFixed ? ["9", "1 << 6"] : ["9", "-1", "200", "-200", "1 << 16", "0xffffffff", "0x1ffffffff"],
    );
    const body = `{ ${first} = 2, ${this.name("e")}, ${this.name("e")} = ${last} }`;
    if (isFixed) {
      const underlying = this.pick(["", " : uint8_t", " : short", " : long", " : unsigned int"]);
      this.lines.push(`enum ${this.pick(["class ", "struct ", ""])}${name}${underlying} ${body};`);
      this.lengths.push(`static_cast<int>(${name}::${first})`);
    } else {
      this.lines.push(`typedef enum ${this.chance(0.3) ? "PACKED " : ""}${body} ${name};`);
      this.lengths.push(`${first} + 1`);
    }
    this.declared.push({ spelling: name, size: 8, align: 8 });
  }

  private alias() {
    const name = this.name("T");
    const form = this.random();
    if (form < 0.2) {
      // Lowering a scalar's alignment is left out, as gcc and clang disagree on it for MinGW.
      const [type, align] = [this.pick(this.vectors), this.pick([1, 2, 4, 16, 32])];
      this.lines.push(`typedef ${type.spelling} ${name} __attribute__((aligned(${align})));`);
      this.declared.push({
        spelling: name,
        size: type.size,
        align: Math.max(align, type.align),
        isOverAligned: align > type.size,
      });
    } else if (form < 0.3) {
      this.lines.push(`typedef ALIGNED(16) ${this.pick(this.scalars).spelling} ${name};`);
      this.declared.push({ spelling: name, size: 16, align: 16, isOverAligned: true });
    } else if (form < 0.4) {
      const size = this.pick([8, 16, 32]);
      const attribute = this.chance(0.5) ? `vector_size(${size})` : `ext_vector_type(${size === 16 ? 3 : size / 4})`;
      this.lines.push(`typedef float ${name} __attribute__((${attribute}));`);
      this.declared.push({ spelling: name, size, align: size });
    } else {
      const type = this.type(false);
      const suffix = !type.isOverAligned && this.chance(0.3) ? "[2]" : "";
      const isUsing = this.isCpp && this.chance(0.5);
      this.lines.push(
        isUsing ? `using ${name} = ${type.spelling}${suffix};` : `typedef ${type.spelling} ${name}${suffix};`,
      );
      this.declared.push({ ...type, spelling: name, size: type.size * 2 });
    }
  }

  private emptyClass() {
    const name = this.name("Empty");
    const base = this.emptyClasses.length > 0 && this.chance(0.3) ? ` : ${this.pick(this.emptyClasses).spelling}` : "";
    this.lines.push(`struct ${this.chance(0.1) ? "alignas(8) " : ""}${name}${base} { typedef int tag; };`);
    this.emptyClasses.push({ spelling: name, size: 8, align: 8, members: [], isClass: true });
  }

  private type(plainOnly: boolean): Usable {
    const form = this.random();
    const declared = this.declared.filter((type) => type.size < 1500 && !(plainOnly && type.isClass));
    if (form < 0.25 && declared.length > 0) return this.pick(declared.slice(-40));
    if (form < 0.42) return this.pick(this.vectors);
    if (form < 0.47 && !plainOnly && this.emptyClasses.length > 0) return this.pick(this.emptyClasses.slice(-3));
    if (form < 0.55 && this.isCpp) {
      const [{ spelling: a }, { spelling: b }] = [this.pick(this.scalars), this.pick(this.scalars)];
      const standard = this.isHost ? [`std::array<${a}, 3>`, `std::array<Vec3<${a}>, LANES>`, "std::uint32_t"] : [];
      const spelling = this.pick([
        `Vec3<${a}>`,
        `Triple<${a}>`,
        `Row<${a}>`,
        `Row<${a}, 3>`,
        `Both<${a}, ${b}>`,
        ...standard,
      ]);
      return { spelling, size: 150, align: 16 };
    }
    return this.pick(this.scalars);
  }

  private field(draft: Draft, mayInitialize: boolean): string {
    const type = this.type(draft.isPlain);
    const alignas = Math.max(type.align, this.pick([8, 16, 32]));
    const declarators = Array.from({ length: this.chance(0.15) ? 2 : 1 }, () => {
      const name = this.name("m");
      draft.members.push(name);
      draft.fieldCount++;
      if (this.chance(0.04)) return `*${name}`;
      const dimensions = type.isOverAligned ? 0 : this.pick([0, 0, 0, 0, 0, 0, 1, 1, 1, 2]);
      draft.size += (type.size + alignas) * 5 ** dimensions;
      return name + Array.from({ length: dimensions }, () => `[${this.pick(this.lengths)}]`).join("");
    });
    draft.isClass ||= type.isClass === true;
    draft.align = Math.max(draft.align, alignas);
    const [list, small] = [declarators.join(", "), this.pick([1, 2, 4, 8, 16, 32])];
    const plain = `${type.spelling} ${list}`;
    if (this.chance(0.78)) return `${plain}${mayInitialize && !type.isClass && this.chance(0.05) ? "{}" : ""};`;
    draft.align = Math.max(draft.align, 32);
    return this.pick([
      `${plain} __attribute__((aligned(${small})));`,
      `__attribute__((aligned(${small}))) ${plain};`,
      `${plain} __attribute__((packed));`,
      `${plain} __attribute__((packed, aligned(${small})));`,
      `ALIGNED(${small}) ${plain};`,
      `${this.isCpp || this.isHost ? "alignas" : "_Alignas"}(${alignas}) ${plain};`,
      this.isCpp ? `[[gnu::aligned(${small})]] ${plain};` : `_Alignas(${alignas}) ${plain};`,
      this.isCpp && !draft.isPlain ? `[[no_unique_address]] ${plain};` : `${plain};`,
      this.scalars.includes(type) ? `volatile ${plain};` : `${plain};`,
      type.spelling.includes(",") ? `${plain};` : `MEMBER(${type.spelling}, ${list})`,
    ]);
  }

  private bitFields(draft: Draft): string {
    const lines = Array.from({ length: 1 + Math.floor(this.random() * 4) }, () => {
      const [type, bits] = this.pick(Object.entries(bitFieldTypes));
      const width = 1 + Math.floor(this.random() ** 2 * bits);
      const index = draft.fieldCount++;
      if (this.chance(0.2)) return `${type} : ${this.chance(0.5) ? 0 : width};`;
      const name = this.name("b");
      draft.bitFields[name] = index;
      return `${type} ${name} : ${width};`;
    });
    draft.size += 32;
    return lines.join(" ");
  }

  private inner(draft: Draft): string {
    const inner: Draft = { ...draft, isPlain: true, members: [] };
    const body = `{ ${this.field(inner, false)} ${this.field(inner, false)} }`;
    Object.assign(draft, { size: inner.size, align: inner.align, fieldCount: draft.fieldCount + 1 });
    const keyword = this.pick(["struct", "union"]);
    if (this.chance(0.6)) {
      draft.members.push(...inner.members);
      return `${keyword} ${body};`;
    }
    const name = this.name("m");
    draft.members.push(name);
    return `${keyword} ${this.chance(0.5) ? `${this.name("Inner")} ` : ""}${body} ${name};`;
  }

  private classExtras(name: string): string[] {
    const method = this.name("f");
    const extras = [
      `int ${method}(int n) const { return n > 0 ? n : -n; }`,
      `static const int ${method} = 3;`,
      `friend bool operator==(const ${name} &, const ${name} &);`,
      `typedef double ${method}; enum { ${method}_max = 4 };`,
      `${name}();`,
      `${name}(); explicit ${name}(int n);`,
      `${name}() = default;`,
      `${name}() = default; ${name}(float x, float y);`,
      `~${name}();`,
      `${name} &operator=(const ${name} &other);`,
      ...(this.isHost ? [`static double ${method};`, `virtual void ${method}();`, `virtual ~${name}();`] : []),
    ];
    return this.chance(0.6) ? [this.pick(extras)] : [];
  }

  private baseList(draft: Draft): string {
    const chosen = new Set<Inheritable>();
    for (let left = this.pick([0, 0, 1, 1, 1, 2, 3]); left > 0; left--) {
      const base = this.pick(this.chance(0.35) ? this.emptyClasses.slice(-3) : this.bases.slice(-12));
      if (!base || base.size > 1500 || base.members.some((member) => draft.members.includes(member))) continue;
      chosen.add(base);
      draft.members.push(...base.members);
      draft.size += base.size;
      draft.align = Math.max(draft.align, base.align);
    }
    return chosen.size === 0 ? "" : ` : ${[...chosen].map((base) => `public ${base.spelling}`).join(", ")}`;
  }

  private record() {
    const name = this.name("S");
    const isClass = this.isCpp && this.chance(0.6);
    const keyword = isClass ? this.pick(["struct", "struct", "class"]) : this.chance(0.15) ? "union" : "struct";
    const draft: Draft = { isPlain: !isClass, members: [], bitFields: {}, fieldCount: 0, size: 8, align: 8, isClass };
    const bases = isClass ? this.baseList(draft) : "";
    const body = [...(keyword === "class" ? ["public:"] : []), ...(isClass ? this.classExtras(name) : [])];
    body.push(this.field(draft, isClass));
    for (let left = Math.floor(this.random() * 5); left > 0; left--) {
      if (isClass && this.chance(0.08)) body.push(this.pick(["private:", "protected:", "public:"]));
      const form = this.random();
      body.push(
        form < 0.12 && this.isHost
          ? this.bitFields(draft)
          : form > 0.9
            ? this.inner(draft)
            : this.field(draft, isClass),
      );
    }
    // A short last member leaves tail padding for a derived class to use.
    if (isClass && this.chance(0.5)) body.push(`char ${draft.members[draft.members.push(this.name("m")) - 1]};`);

    const small = this.pick([2, 4, 16, 32, 64]);
    const alignas = Math.max(draft.align, 32);
    const attributes = [
      "__attribute__((packed))",
      "PACKED",
      `__attribute__((aligned(${small})))`,
      `__attribute__((packed, aligned(${small})))`,
    ];
    const leading = [
      ...attributes,
      `ALIGNED(${small})`,
      ...(isClass ? [`alignas(${alignas})`] : []),
      ...(isClass ? ["EMPTY_BASES"] : []),
    ];
    const form = this.random();
    const before = form < 0.2 ? `${this.pick(leading)} ` : "";
    const after = form > 0.88 ? ` ${this.pick([...attributes, "__attribute__((aligned))"])}` : "";
    const braces = `{\n  ${body.join("\n  ")}\n}${after}`;
    const isTypedef = !isClass && this.chance(0.5);
    let text = isTypedef
      ? `typedef ${keyword} ${before}${braces} ${name};`
      : `${keyword} ${before}${name}${bases} ${braces};`;
    let type = isTypedef || this.isCpp ? name : `${keyword} ${name}`;

    if (this.isCpp && this.chance(0.2)) {
      const [scope, opener] = [this.name("Scope"), this.pick(["namespace", "namespace", "struct"])];
      text = `${opener} ${scope} {\n${text}\n};`;
      type = `${scope}::${type}`;
    }
    if (this.chance(0.18)) {
      const pack = this.pick([1, 1, 2, 4, 8, 16]);
      const [open, close] = this.pick([
        [`#pragma pack(push, ${pack})`, "#pragma pack(pop)"],
        [`#pragma pack(${pack})`, "#pragma pack()"],
        [`#pragma pack(push, saved, ${pack})`, "#pragma pack(pop, saved)"],
        [`PUSH_PACK(${pack})`, "POP_PACK"],
      ]);
      text = [open, text, close].join("\n");
    }
    this.lines.push(text);
    this.structs.push({ name, type, members: draft.members, bitFields: draft.bitFields });
    const align = before || after ? Math.max(alignas, small) : draft.align;
    const usable = { spelling: type, size: draft.size + align, align, isClass: draft.isClass, members: draft.members };
    this.declared.push(usable);
    if (keyword !== "union") this.bases.push(usable);
    if (this.chance(0.03)) this.lengths.push(`sizeof(${type}) % 3 + 1`);
  }
}
