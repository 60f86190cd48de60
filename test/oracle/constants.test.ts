import fc from "fast-check";
import { expect, it } from "vitest";
import { readUnit } from "../../server/src/languages/c/standalone";
import { tokenize } from "../../server/src/languages/c/preprocess/lexer";
import { compileErrors, evaluate } from "../support/clang";

const seed = Number(process.env.SEED ?? 7);
const count = Number(process.env.PROGRAMS ?? 400);

const prelude = `enum Small { ONE = 1, TWO, MINUS = -3 }; enum Flags { LOW = 1, HIGH = 1 << 30 };
typedef unsigned char Byte; typedef struct { char c; double d; } Pair;\n`;
const integerTypes = [
  "char",
  "signed char",
  "Byte",
  "short",
  "unsigned short",
  "int",
  "unsigned",
  "long",
  "unsigned long",
];
const operands = String.raw`0 1 2 7 31 255 3u 5l 6ul 010 0x7fffffff 0x80000000 2147483648 4294967295u 4294967296
  0xffffffffffffffff 'a' '\n' '\0' '\377' '\x80' 'ab' ONE TWO MINUS HIGH sizeof(long) sizeof(Pair) sizeof(Byte[3])
  sizeof(char*) _Alignof(Pair)`.split(/\s+/);

const expression = fc.letrec<{ value: string }>((tie) => {
  const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(" "));
  const grouped = tie("value").map((text) => `(${text})`);
  return {
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(...operands),
      grouped,
      joined(fc.constantFrom(..."-~!+", ...integerTypes.map((type) => `(${type})`)), tie("value")),
      joined(tie("value"), fc.constantFrom(..."+ - * / % << >> & | ^ < > <= >= == != && ||".split(" ")), tie("value")),
      joined(grouped, fc.constant("?"), tie("value"), fc.constant(":"), tie("value")),
    ),
  };
}).value;

it.each([
  ["opencl", "opencl64", "a.cl"],
  ["c", "linux-x86", "a.c"],
  ["c", "linux-arm64", "a.c"],
  ["c++", "linux-x64", "a.cpp"],
  ["c++", "windows-x64", "a.cpp"],
] as const)("gives clang's value for generated constant expressions in %s on %s", (language, target, root) => {
  const unit = readUnit({ [root]: prelude }, root, language, target);
  const valueOf = (text: string) => unit.evaluate(tokenize({ path: root, text }), unit.globalScope);
  const known = fc
    .sample(fc.noBias(expression), { seed, numRuns: count })
    .filter((text) => typeof valueOf(text) === "bigint");
  const asEnums = known.map((text, index) => `enum { e${index} = (${text}) != 0 };\n`).join("");
  const errors = compileErrors({
    files: { [root]: `${prelude}#line 1\n${asEnums}` },
    root,
    target,
    flags: ["-ferror-limit=0"],
  });
  const invalid = new Set(errors.map((line) => Number(line.split(":")[1]) - 1));
  const valid = known.filter((_, index) => !invalid.has(index));
  expect(valid.length).toBeGreaterThan(count / 2);

  const wide = language === "opencl" ? "unsigned long" : "unsigned long long";
  const questions = valid.flatMap((text) => [`(${text}) < 0`, `(${wide})(${text}) >> 32`, text]);
  const answers = evaluate({ files: { [root]: prelude }, root, target }, questions);
  const differences = valid.flatMap((text, index) => {
    const [isNegative, high, low] = answers.slice(3 * index, 3 * index + 3).map(BigInt);
    const wanted = (high! << 32n) + low! - (isNegative! << 64n);
    return valueOf(text) === wanted ? [] : `${text} is ${wanted}, not ${valueOf(text)}`;
  });
  expect(differences.sort((a, b) => a.length - b.length).slice(0, 8)).toEqual([]);
});
