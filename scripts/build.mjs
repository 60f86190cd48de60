// Bundles the CLI, the language server, the extension and its webview into dist/.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { notices } from "./notices.mjs";

const require = createRequire(import.meta.url);
const root = fileURLToPath(new URL("..", import.meta.url));
const dist = path.join(root, "dist");

// Keeps the .vsix under 3 MB, and names in stack traces and profiles.
const compact = { minifyWhitespace: true, minifySyntax: true };

// A `lazy` bundle is a file of its own, read when a name imported from it is first used. So the source keeps plain
// imports, and a run parses only what it needs.
const bundles = [
  { name: "cli", entry: "server/src/cli/main.ts" },
  { name: "commands", entry: "server/src/cli/commands.ts", lazy: true, options: compact },
  { name: "server", entry: "server/src/lsp/main.ts", lazy: true },
  { name: "worker", entry: "server/src/lsp/worker.ts", lazy: true, options: compact },
  { name: "config-schema", entry: "server/src/builds/config-schema.ts", lazy: true, options: { minify: true } },
  { name: "baseline-schema", entry: "server/src/engine/baseline/schema.ts", lazy: true, options: { minify: true } },
  { name: "checked-json", entry: "server/src/builds/checked-json.ts", lazy: true, options: { minify: true } },
  { name: "extension", entry: "client/src/extension.ts", options: { external: ["vscode"], minify: true } },
  { name: "webview", entry: "client/src/webview/main.ts", options: { platform: "browser", format: "iife" } },
  ...["web-tree-sitter", "diff", "picomatch"].map((name) => ({
    name,
    entry: require.resolve(name),
    lazy: true,
    isLibrary: true,
    options: { minify: true },
  })),
];

/** A module that forwards each imported name to `file` on use. */
function forwarder(file) {
  return `let loaded;
    const read = (_, name) => ((loaded ??= require("./${file}")), name === "default" ? loaded : loaded[name]);
    module.exports = { __esModule: true, __proto__: new Proxy({}, { get: read }) };`;
}

const lazyBundles = {
  name: "lazy-bundles",
  setup(plugin) {
    plugin.onResolve({ filter: /./ }, ({ path: specifier, resolveDir, kind, namespace }) => {
      if (namespace === "lazy") return { external: true };
      if (kind === "entry-point") return undefined;
      const file = `${path.resolve(resolveDir, specifier)}.ts`;
      const found = bundles.find(
        ({ name, entry, lazy, isLibrary }) =>
          lazy && (isLibrary ? name === specifier : path.join(root, entry) === file),
      );
      if (!found) return undefined;
      // These are lazy already.
      if (kind === "dynamic-import" || kind === "require-resolve")
        return { path: `./${found.name}.js`, external: true };
      return { path: `${found.name}.js`, namespace: "lazy" };
    });
    plugin.onLoad({ filter: /./, namespace: "lazy" }, ({ path: file }) => ({ contents: forwarder(file) }));
  },
};

/** Each file that the source names in `require.resolve("PACKAGE/NAME.wasm")` ships beside the bundles. */
const wasmFiles = new Set();
const wasmBeside = {
  name: "wasm-beside",
  setup(plugin) {
    plugin.onResolve({ filter: /\.wasm$/ }, ({ path: specifier }) => {
      wasmFiles.add(require.resolve(specifier));
      return { path: `./${path.basename(specifier)}`, external: true };
    });
  },
};

/** The manual ships beside dist/, so a page that the source names in `require.resolve` is found from there. */
const manualInPlace = {
  name: "manual-in-place",
  setup(plugin) {
    plugin.onResolve({ filter: /\.md$/ }, ({ path: specifier, resolveDir }) => ({
      path: path.relative(dist, path.resolve(resolveDir, specifier)).replaceAll(path.sep, "/"),
      external: true,
    }));
  },
};

/** VS Code shows an extension's page without its files, so relative pictures and links would be broken there. */
function withoutLinks(markdown) {
  return markdown.replace(/^!\[.*\r?\n\r?\n/gm, "").replace(/\[([^\]]+)\]\([^)]+\)/g, "$1");
}

const emitted = new Set();

/** Atomic, so that a running editor or test never reads half a file. */
function emit(name, contents) {
  const draft = path.join(dist, `.${name}.${process.pid}`);
  writeFileSync(draft, contents, { mode: name === "cli.js" ? 0o755 : 0o644 });
  renameSync(draft, path.join(dist, name));
  emitted.add(name);
}

/** Stands for the hash of all outputs, which keys the cache, until they are all there. */
const hashPlaceholder = "the-hash-of-this-build";
const outputs = new Map();

async function bundle({ name, entry, options }) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: path.join(dist, `${name}.js`),
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "es2023",
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    define: { BUILD_HASH: JSON.stringify(hashPlaceholder) },
    legalComments: "none",
    metafile: true,
    write: false,
    logLevel: "warning",
    plugins: [wasmBeside, manualInPlace, lazyBundles],
    ...options,
  });
  for (const file of outputFiles) outputs.set(path.basename(file.path), file.text);
  return Object.keys(metafile.inputs).map((input) => path.join(root, input));
}

mkdirSync(dist, { recursive: true });
const results = await Promise.allSettled(bundles.map(bundle));
for (const file of wasmFiles) outputs.set(path.basename(file), readFileSync(file));

// esbuild has printed the cause of each failure.
if (results.some(({ status }) => status === "rejected")) process.exit(1);

const hash = createHash("sha256");
for (const name of [...outputs.keys()].sort()) hash.update(outputs.get(name));
const buildHash = hash.digest("hex");
for (const [name, contents] of outputs)
  emit(name, typeof contents === "string" ? contents.replaceAll(hashPlaceholder, buildHash) : contents);

const { configJsonSchema } = require(path.join(dist, "config-schema.js"));
const { ruleNames } = require(path.join(dist, "commands.js"));
emit("opencl-layout.schema.json", `${JSON.stringify(configJsonSchema(ruleNames), undefined, 2)}\n`);
emit("extension-page.md", withoutLinks(readFileSync(path.join(root, "README.md"), "utf8")));
emit("THIRD-PARTY-NOTICES.txt", notices([...results.flatMap(({ value }) => value), ...wasmFiles]));

// What an earlier build left would be packaged too. A hidden file is the draft of a build that runs beside this one.
for (const name of readdirSync(dist)) {
  if (!emitted.has(name) && !name.startsWith(".")) rmSync(path.join(dist, name), { recursive: true, force: true });
}
