import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

/** For each folder of server/src, the others that it may import. `service` stands for service.ts and service-api.ts. */
const analysis = ["model", "layout", "preprocess", "frontends", "pairing", "rules"];
const cures = ["fixes", "refactorings"];
const mayImport = {
  model: [],
  workspace: ["model"],
  layout: ["model"],
  preprocess: ["model"],
  frontends: ["model", "layout", "preprocess"],
  pairing: ["model", "layout", "preprocess", "frontends"],
  rules: ["model", "layout", "pairing"],
  fixes: [...analysis, ...cures],
  refactorings: [...analysis, ...cures],
  project: [...analysis, ...cures, "workspace"],
  render: [...analysis, "workspace", "service"],
  lsp: [...analysis, ...cures, "workspace", "project", "service", "render"],
  cli: [...analysis, ...cures, "workspace", "project", "service", "render", "lsp"],
};

/** Libraries that one folder alone may see. */
const keptTo = {
  frontends: "^web-tree-sitter",
  lsp: "^vscode-",
  workspace: "^((node:)?fs(/|$)|write-file-atomic)",
};

function importDirection([folder, allowed]) {
  const layers = [...Object.keys(mayImport), "service"]
    .filter((other) => other !== folder && !allowed.includes(other))
    .map((other) => ({
      regex: `^(\\.\\./)+${other === "service" ? "service(-api)?$" : `${other}(/|$)`}`,
      message: `Imports point one way: ${folder}/ may not know ${other}.`,
    }));
  const libraries = Object.entries(keptTo)
    .filter(([owner]) => owner !== folder)
    .map(([owner, regex]) => ({ regex, message: `Only ${owner}/ may use it.` }));
  return {
    files: [`server/src/${folder}/**`],
    rules: { "no-restricted-imports": ["error", { patterns: [...layers, ...libraries] }] },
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
            ":matches(Program, Program > ExportNamedDeclaration) > VariableDeclaration > VariableDeclarator" +
            "[id.type='Identifier']:not([id.typeAnnotation], [init.type=/^TS(As|Satisfies)Expression$/])",
          message: "Give a module-level value a type annotation.",
        },
        { selector: "PropertyDefinition:not([typeAnnotation])", message: "Give a field a type annotation." },
      ],
    },
  },
  Object.entries(mayImport).map(importDirection),
);
