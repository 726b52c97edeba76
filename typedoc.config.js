import { ENTRY_POINTS, LIBRARIES } from './tools/packaging/packages.js';

export default {
  name: 'ccl',
  entryPoints: ENTRY_POINTS.map(({ types }) => types.replace(/dist(\W\w+)\.d\.ts$/, 'src$1.ts')),
  tsconfig: 'tsconfig.docs.json',
  out: 'build/reference',
  // Each package is checked with its own libraries, by `npm run check`.
  skipErrorChecking: true,
  readme: 'none',
  disableSources: true,
  excludePrivate: true,
  packagesRequiringDocumentation: LIBRARIES.map(({ name }) => name),
  requiredToBeDocumented: ['Class', 'Function', 'Interface', 'TypeAlias', 'Variable'],
  validation: { notDocumented: true, notExported: false },
  treatWarningsAsErrors: true,
};
