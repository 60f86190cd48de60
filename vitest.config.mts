import { defineConfig } from "vitest/config";

const suite = (name: string, folder: string, testTimeout: number, exclude: string[] = []) => ({
  test: {
    name,
    include: [`${folder}/**/*.test.ts`],
    exclude,
    setupFiles: "test/support/setup.ts",
    testTimeout,
    hookTimeout: testTimeout,
  },
});

export default defineConfig({
  test: {
    projects: [
      // Needs Node alone.
      suite("unit", "test", 60_000, ["test/oracle/**", "test/editor/**"]),
      // Needs clang, PoCL and numpy.
      suite("oracle", "test/oracle", 300_000),
      // Needs VS Code or code-server, and Chromium.
      suite("editor", "test/editor", 300_000),
    ],
  },
});
