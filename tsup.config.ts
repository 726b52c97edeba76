import { defineConfig } from 'tsup';

// Shared by every package, whose build script names its entry points.
export default defineConfig({
  format: 'esm',
  target: 'es2022',
  sourcemap: true,
  clean: true,
  removeNodeProtocol: false,
});
