import { defineConfig } from 'tsup';

// The bundle runs where there is no node_modules.
export default defineConfig({
  format: 'esm',
  target: 'es2022',
  clean: true,
  noExternal: [/^(?!node:)/],
  removeNodeProtocol: false,
});
