import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { root: import.meta.dirname, include: ["*.test.ts"], maxWorkers: 2, testTimeout: 120_000 },
});
