import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    // Node runs the TypeScript itself, which is several times faster for numerical code than through the module runner.
    experimental: { viteModuleRunner: false, nodeLoader: false },
  },
});
