import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import { readdirSync } from "node:fs";
import tseslint from "typescript-eslint";

/** The analysis. Each of these folders of server/src imports only those before it, so no two form a cycle. */
const layers = [
  "base",
  "model",
  "layout",
  "languages",
  "index",
  "builds",
  "trace",
  "libraries",
  "facts",
  "edits",
  "rules",
  "engine",
];
const data = ["base", "model", "layout"];

/** For each folder, the others that it may import. Of `engine`, the adapters see only its index, the facade. */
const mayImport = {
  ...Object.fromEntries(layers.map((folder, index) => [folder, layers.slice(0, index)])),
  trace: data,
  platform: data,
  render: [...data, "engine"],
  lsp: [...data, "engine", "platform", "render"],
  cli: [...data, "engine", "platform", "render", "lsp"],
};

/** Libraries that only some folders may see. */
const keptTo = [
  [["languages"], "^web-tree-sitter"],
  [["lsp"], "^vscode-"],
  [["platform"], "^(node:)?fs(/|$)"],
  [["platform", "lsp", "cli"], "^node:"],
];

/** OpenCL C is every kernel's language, and `parsing`, `linking` and `embedded` serve all languages. */
const hostLanguages = readdirSync(new URL("server/src/languages", import.meta.url), { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && !["c", "parsing", "linking", "embedded"].includes(entry.name))
  .map(({ name }) => name);

function forbiddenIn(folder) {
  const others = Object.keys(mayImport).filter((other) => other !== folder && !mayImport[folder].includes(other));
  const patterns = [
    { regex: `^(\\.\\./)+(${others.join("|")})(/|$)`, message: "Imports point one way: see docs/architecture.md." },
    { regex: "^(\\.\\./)+engine/", message: "Use the facade, engine/index.ts." },
    ...keptTo
      .filter(([owners]) => !owners.includes(folder))
      .map(([owners, regex]) => ({ regex, message: `Only ${owners.join("/, ")}/ may use it.` })),
  ];
  const language = {
    regex: `^\\.\\.?/(\\.\\./)*(languages/)?(${hostLanguages.join("|")})(/|$)`,
    message: "Reach a host language through the registry, engine/languages.ts.",
  };
  return folder === "libraries" ? patterns : [...patterns, language];
}

function importDirection(folder) {
  return {
    files: [`server/src/${folder}/**`],
    ignores: ["server/src/engine/languages.ts"],
    rules: { "no-restricted-imports": ["error", { patterns: forbiddenIn(folder) }] },
  };
}

export default defineConfig(
  globalIgnores(["dist", ".vscode-test", "test-results"]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ["**/*.mjs"],
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
  },
  {
    files: ["server/src/**/*.ts", "client/src/**/*.ts", "bench/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      eqeqeq: "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "Program > ExportNamedDeclaration > VariableDeclaration > VariableDeclarator" +
            "[id.type='Identifier']:not([id.typeAnnotation], [init.type=/^TS(As|Satisfies)Expression$/])",
          message: "Give an exported value a type annotation.",
        },
        { selector: "PropertyDefinition:not([typeAnnotation])", message: "Give a field a type annotation." },
      ],
    },
  },
  Object.keys(mayImport).map(importDirection),
);
