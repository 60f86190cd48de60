// Gives the unit tests the server's modules from a bundle that Node loads by itself. Vitest would transform some 900 files
// on every run, and turn each use of an import into a call of a getter, which together take a third of the suite's time.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { build, type Plugin as EsbuildPlugin } from "esbuild";
import type { Plugin } from "vitest/config";

const sources = path.resolve("server/src");
const bundle = path.resolve("node_modules/.cache/unit-tests");

/** The server is shipped as CommonJS, so its modules count on these two. */
const commonJsNames: EsbuildPlugin = {
  name: "commonjs-names",
  setup(plugin) {
    plugin.onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
      const text = readFileSync(file, "utf8");
      const names = `import { createRequire as requireAt } from "node:module";
        const require = requireAt(${JSON.stringify(file)}), __dirname = ${JSON.stringify(path.dirname(file))};`;
      return { loader: "ts", contents: /\brequire\.|__dirname/.test(text) ? names.replace("\n", "") + text : text };
    });
  },
};

/** Vitest's `globalSetup`. Each module that a test imports is an entry, and the entries share their code. */
export async function setup() {
  const tests = readdirSync("test", { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".ts"));
  const imported = tests.flatMap((name) => [
    ...readFileSync(path.join("test", name), "utf8").matchAll(/from "[./]+\/server\/src\/(.+)"/g),
  ]);
  rmSync(bundle, { recursive: true, force: true });
  await build({
    entryPoints: [...new Set(imported.map(([, name]) => name))].map((name) => ({
      in: `${sources}/${name}`,
      out: name,
    })),
    outdir: bundle,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [commonJsNames],
  });
}

export const fromBundle: Plugin = {
  name: "from-bundle",
  enforce: "pre",
  resolveId(specifier) {
    const [, name] = /^[./]+\/server\/src\/(.+)/.exec(specifier) ?? [];
    return name && `${bundle}/${name}.mjs`;
  },
};
