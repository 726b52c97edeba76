import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,tools,examples}/*/test/**/*.test.ts'],
    setupFiles: ['./vitest.setup.ts'],
    // Many tests mostly wait, so even two cores are worth two workers.
    maxWorkers: 2,
    testTimeout: 120_000,
    // Other packages are loaded as they were built, the way a user's program loads them.
    server: { deps: { external: [/\/dist\//] } },
  },
});
