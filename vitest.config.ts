import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{packages,tools,examples}/*/test/**/*.test.ts'],
    setupFiles: ['./vitest.setup.ts'],
    testTimeout: 120_000,
    // Other packages are loaded as they were built, the way a user's program loads them.
    server: { deps: { external: [/\/dist\//] } },
  },
});
