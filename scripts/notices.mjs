// The licences of all that ships in dist/, worked out from the files that went into it.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** licenses/ holds those that a package omits, as the package of prebuilt grammars does. */
function keptLicence(name) {
  return readFileSync(new URL(`../licenses/${name}.txt`, import.meta.url), "utf8");
}

function packageNotice(folder) {
  const { name, version } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version}`, licence ? readFileSync(path.join(folder, licence), "utf8") : keptLicence(name)];
}

function distinctMatches(files, pattern) {
  return [...new Set(files.flatMap((file) => pattern.exec(file.replaceAll("\\", "/"))?.[1] ?? []))].sort();
}

export function notices(bundledFiles) {
  const sections = [
    ...distinctMatches(bundledFiles, /^(.*\/node_modules\/(?:@[^/]+\/)?[^/]+)\//).map(packageNotice),
    ...distinctMatches(bundledFiles, /\/(tree-sitter-\w+)\.wasm$/).map((name) => [name, keptLicence(name)]),
  ].map(([title, text]) => `${title}\n${"=".repeat(title.length)}\n\n${text.trim()}\n`);
  return ["OpenCL Layout includes the following software.\n", ...sections].join("\n\n");
}
