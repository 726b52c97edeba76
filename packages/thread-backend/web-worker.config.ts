import { defineConfig } from 'tsup';

// A web worker cannot import a package by name, and bundlers differ in how they find a worker's file. So its script is
// bundled here, with all that it needs, and goes into the package as a string.
export default defineConfig({
  entry: { 'web-worker': 'src/workers/web-entry.ts' },
  outDir: 'build',
  outExtension: () => ({ js: '.txt' }),
  format: 'esm',
  platform: 'browser',
  target: 'es2022',
  noExternal: [/./],
  splitting: false,
  minifyWhitespace: true,
  minifySyntax: true,
});
