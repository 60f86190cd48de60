import { defineConfig } from "vitest/config";
import { fromBundle } from "./test/support/prebundle.mts";

const suite = (name: string, include: string[], testTimeout: number, exclude: string[] = []) => ({
  test: {
    name,
    include,
    exclude,
    setupFiles: "test/support/setup.ts",
    // A worker loads the engine once for all its files, which share module state. So use `vi.spyOn`, not `vi.mock`.
    isolate: false,
    restoreMocks: true,
    testTimeout,
    hookTimeout: testTimeout,
  },
});

/** These feed the product huge, broken or ever-changing input, and take as long as all the others together. */
const stress = [
  "test/robustness/*.test.ts",
  "test/project/crowds.test.ts",
  "test/bindings/limits.test.ts",
  "test/cache/warm.test.ts",
];

const unit = suite("unit", ["test/**/*.test.ts"], 60_000, ["test/oracle/**", "test/editor/**", ...stress]);

export default defineConfig({
  test: {
    // The default leaves one core idle, which on two cores is half.
    maxWorkers: "100%",
    projects: [
      // Needs Node and git. Its tests cannot spy on what a module exports, as they import it from a bundle.
      { plugins: [fromBundle], test: { ...unit.test, globalSetup: "test/support/prebundle.mts" } },
      suite("stress", stress, 60_000),
      // Needs clang, PoCL and numpy.
      suite("oracle", ["test/oracle/**/*.test.ts"], 300_000),
      // Needs VS Code or code-server, and Chromium.
      suite("editor", ["test/editor/**/*.test.ts"], 300_000),
    ],
  },
});
