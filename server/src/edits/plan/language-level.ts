// Which features the host's compiler has, told from the build's options or, where there are none, from the code itself.
import type { SourceFile } from "../../base/source";
import { writtenIn } from "../editing/written";
import type { FixContext } from "../fix";

const headersOfCpp17 =
  /^(?:optional|variant|any|filesystem|string_view|charconv|execution|span|ranges|concepts|compare|format|bit|numbers)$/;
const wordsOfCpp11: readonly string[] = [
  "nullptr",
  "constexpr",
  "override",
  "static_assert",
  "unique_ptr",
  "alignas",
  "noexcept",
];
/** Their replacements came with C++11. */
const wordsOfCpp98: readonly string[] = ["auto_ptr", "tr1"];

function yearFromCode(files: readonly SourceFile[]): number | undefined {
  const written = files.map(writtenIn);
  const hasAny = (words: readonly string[]): boolean =>
    written.some((file) => words.some((word) => file.indicesOf(word).length > 0));
  const hasConstantIf = written.some((file) =>
    file.indicesOf("constexpr").some((index) => file.text(index - 1) === "if"),
  );
  if (hasConstantIf || written.some((file) => file.includedNames().some((name) => headersOfCpp17.test(name))))
    return 2017;
  return hasAny(wordsOfCpp98) && !hasAny(wordsOfCpp11) ? 1998 : undefined;
}

/** For each unit that reads the file. Undefined if nothing tells. */
function* yearsOf(source: SourceFile, context: FixContext): Generator<number | undefined> {
  for (const { root, language, files } of context.unitsReading(source, "host")) {
    if (language !== "c" && language !== "c++") continue;
    const mayTell = (file: SourceFile): boolean => file === root || file === source;
    yield context.standardOf(root, language) ?? (language === "c++" ? yearFromCode(files.filter(mayTell)) : undefined);
  }
}

/** `alignas` and `_Alignas` came in 2011, and compilers have long had them on by default. */
export function hasAlignas(source: SourceFile, context: FixContext): boolean {
  return [...yearsOf(source, context)].every((year) => year === undefined || year >= 2011);
}

/** MSVC and Apple's clang still default to a level whose `new` ignores alignment. */
export function hasAlignedNew(source: SourceFile, context: FixContext): boolean {
  return [...yearsOf(source, context)].every((year) => year !== undefined && year >= 2017);
}
