import { defineConfig } from "vitest/config";

const suite = (name: string, folder: string, testTimeout: number, exclude: string[] = []) => ({
  test: {
    name,
    include: [`${folder}/**/*.test.ts`],
    exclude,
    setupFiles: "test/support/setup.ts",
    // A worker loads the engine once for all its files, which share module state. So use `vi.spyOn`, not `vi.mock`.
    isolate: false,
    restoreMocks: true,
    testTimeout,
    hookTimeout: testTimeout,
  },
});

export default defineConfig({
  test: {
    // The default leaves one core idle, which on two cores is half.
    maxWorkers: "100%",
    projects: [
      // Needs Node and git.
      suite("unit", "test", 60_000, ["test/oracle/**", "test/editor/**"]),
      // Needs clang, PoCL and numpy.
      suite("oracle", "test/oracle", 300_000),
      // Needs VS Code or code-server, and Chromium.
      suite("editor", "test/editor", 300_000),
    ],
  },
});
