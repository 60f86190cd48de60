// Tells an embedded kernel that a tool made from a device file, whose findings would double that file's.
import { remember } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import { withoutCommentsAndStrings } from "../../preprocess/raw-text";
import { kernelNamesIn } from "./pieces";

interface Fingerprint {
  readonly kernels: ReadonlySet<string>;
  /** The statements outside directives, without white space. */
  readonly statements: ReadonlySet<string>;
  readonly hasIncludes: boolean;
}

const fingerprints: WeakMap<SourceFile, Fingerprint> = new WeakMap();
/** Spares searching every device file again when one of them is edited. */
const unrelatedFiles: WeakMap<SourceFile, WeakSet<SourceFile>> = new WeakMap();

function fingerprintOf(source: SourceFile): Fingerprint {
  let fingerprint = fingerprints.get(source);
  if (!fingerprint) {
    const code = withoutCommentsAndStrings(source.text);
    const statements = code.replace(/^[ \t]*#\s*include.*/gm, "").replace(/[\s\\]+/g, "");
    fingerprint = {
      kernels: new Set(kernelNamesIn(code)),
      statements: new Set(statements.split(/[;{}]/).filter((statement) => statement !== "")),
      hasIncludes: /#\s*include/.test(code),
    };
    fingerprints.set(source, fingerprint);
  }
  return fingerprint;
}

function shareOf(part: ReadonlySet<string>, whole: ReadonlySet<string>): number {
  return part.size === 0 ? 0 : [...part].filter((item) => whole.has(item)).length / part.size;
}

/** A generator's output has nothing but the strings: no function and no struct of its own. */
function holdsOnlyStrings(host: SourceFile): boolean {
  const code = withoutCommentsAndStrings(host.text.replace(/R"(\w*)\([^]*?\)\1"|"""[^]*?"""/g, " "));
  return !/\)\s*[{:]|\bstruct\b|\bimport\b/.test(code);
}

/**
 * The device file that the embedded code is a copy of, perhaps with its includes inlined. A copy may be stale only
 * in a file that holds nothing else: beside host code, a kernel that differs at all is the one that runs.
 */
export function originalOf(embedded: SourceFile, deviceFiles: Iterable<SourceFile>): SourceFile | undefined {
  const copy = fingerprintOf(embedded);
  const telltales = copy.kernels.size > 0 ? [...copy.kernels] : [/\}\s*(\w+)\s*;/.exec(embedded.text)?.[1] ?? "{"];
  const telltale = new RegExp(telltales.map((name) => name.replace("{", "\\{")).join("|"));
  const unrelated = remember(unrelatedFiles, embedded, () => new WeakSet<SourceFile>());
  let mayBeStale: boolean | undefined;
  for (const file of deviceFiles) {
    if (unrelated.has(file)) continue;
    if (file.embedding || file.path === embedded.path || !telltale.test(file.text)) {
      unrelated.add(file);
      continue;
    }
    const original = fingerprintOf(file);
    if (copy.kernels.size > 0 && shareOf(copy.kernels, original.kernels) === 0) continue;
    const kept = shareOf(original.statements, copy.statements);
    const addsNothing = shareOf(copy.statements, original.statements) === 1;
    if (kept === 1 && (addsNothing || (original.hasIncludes && copy.kernels.size > 0))) return file;
    mayBeStale ??= embedded.embedding !== undefined && holdsOnlyStrings(embedded.embedding.host);
    if (mayBeStale && kept >= 0.5 && (copy.kernels.size > 0 || shareOf(copy.statements, original.statements) >= 0.5)) {
      return file;
    }
  }
  return undefined;
}
