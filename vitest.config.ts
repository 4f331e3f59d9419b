import { defineConfig } from "vitest/config";

export default defineConfig({
  // The examples import the package by its name; this condition leads them to the source.
  ssr: { resolve: { conditions: ["countersign-source", "node"] } },
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/global-setup.ts",
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 20_000, interval: 25 } },
  },
});
