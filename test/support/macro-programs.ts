import fc from "fast-check";

const objectNames = ["A", "B", "C"];
const functionNames = ["F", "G", "V"];
const word = fc.constantFrom(...objectNames, ...functionNames, "p", "q", "x", "y");

function sequence(extra: readonly string[]): fc.Arbitrary<string> {
  const atom = fc.oneof(
    word,
    fc.constantFrom("1", "42", "+", "*", '"s"', "'c'"),
    fc.constantFrom("F (p)", "G(,)", "V()", "/* , */", "1e+A", "\\\n", String.raw`"\\\""`, "L'c'", "- -", "(F)"),
    ...extra.map((text) => fc.constant(text)),
  );
  return fc.letrec<{ run: string; item: string }>((tie) => ({
    run: fc.array(tie("item"), { maxLength: 2 }).map((items) => items.join(" ")),
    item: fc.oneof(
      { maxDepth: 2 },
      atom,
      fc.tuple(tie("run")).map(([inside]) => `F(${inside})`),
      fc.tuple(tie("run"), tie("run")).map(([a, b]) => `G(${a}, ${b})`),
      fc.array(tie("run"), { minLength: 1, maxLength: 3 }).map((args) => `V(${args.join(",")})`),
      fc.tuple(tie("run")).map(([inside]) => `(${inside})`),
    ),
  })).run;
}

const definition = fc
  .oneof(
    fc.tuple(fc.constantFrom(...objectNames), sequence(["p ## q", "A ## 1"])).map(([name, body]) => [name, ` ${body}`]),
    sequence(["#x", "x ## x", "p ## x"]).map((body) => ["F", `(x) ${body}`]),
    sequence(["#y", "x ## y", "y ## q", "x ## y ## x", "x(y)"]).map((body) => ["G", `(x, y) ${body}`]),
    sequence([
      "__VA_ARGS__",
      "#__VA_ARGS__",
      "__VA_OPT__(p x)",
      "x ## __VA_OPT__(q)",
      "__VA_OPT__(x) ## p",
      "#__VA_OPT__(x  x)",
      "(p , ## __VA_ARGS__)",
    ]).map((body) => ["V", `(x, ...) ${body}`]),
  )
  .map(([name, rest]) => `#undef ${name}\n#define ${name}${rest}`);

export const constantExpression = fc.letrec<{ value: string }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(
      "0",
      "1",
      "2",
      "7",
      "3u",
      "0x80000000",
      "4294967296",
      "18446744073709551615u",
      "'a'",
      "'\\377'",
      "010",
      "p",
    ),
    fc.tuple(fc.constantFrom("-", "~", "!", "+"), tie("value")).map(([operator, value]) => `${operator} ${value}`),
    fc
      .tuple(tie("value"), fc.constantFrom(..."+ - * & | ^ < > <= >= == != && ||".split(" ")), tie("value"))
      .map((parts) => parts.join(" ")),
    fc
      .tuple(tie("value"), fc.constantFrom("/ 3", "/ -2", "% 5", "% 3u", "<< 2", "<< 63u", ">> 1"))
      .map((parts) => `((${parts[0]}) ${parts[1]})`),
    fc.tuple(tie("value"), tie("value"), tie("value")).map(([a, b, c]) => `(${a} ? ${b} : ${c})`),
  ),
})).value;

const use = sequence(["F\n(q)", "A(1)", "F(G)(p, q)"]).map((text) => `${text} ;`);
const conditional = fc
  .tuple(
    fc.oneof(
      constantExpression,
      word.map((name) => `defined(${name})`),
    ),
    constantExpression,
    definition,
    use,
    use,
  )
  .map(([first, second, a, b, c]) => `#if ${first}\n${a}\n#elif ${second}\n${b}\n#else\n${c}\n#endif`);

/** Definitions, conditionals and uses of a few macros that refer to each other. Some are not valid C. */
export const macroProgram = fc
  .tuple(
    fc.array(definition, { minLength: 3, maxLength: 6 }),
    fc.array(fc.oneof(definition, use, use, conditional), { minLength: 2, maxLength: 6 }),
  )
  .map((parts) => `${parts.flat().join("\n")}\n`);
