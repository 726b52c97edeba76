import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** What each package's source may import, beside its own files. */
const ALLOWED = {
  core: [],
  inprocess: ['@ccl/core'],
  wire: ['@ccl/core'],
  'tcp-backend': ['@ccl/core', '@ccl/wire', 'node:'],
  'cuda-backend': ['@ccl/core', '@ccl/tcp-backend', 'node:'],
  testkit: ['@ccl/core', '@ccl/inprocess', 'fast-check'],
};

const packageOf = (specifier) => /^(node:|@[^/]+\/[^/]+|[^/]+)/.exec(specifier)[0];
const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));

function violations(folder, allowed) {
  const source = join(ROOT, folder, 'src');
  const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith('.ts'));
  return files.flatMap((file) =>
    ts
      .preProcessFile(readFileSync(join(source, file), 'utf8'))
      .importedFiles.map(({ fileName }) => fileName)
      .filter((name) =>
        name.startsWith('.')
          ? relative(source, join(source, dirname(file), name)).startsWith('..')
          : !allowed.includes(packageOf(name)),
      )
      .map((name) => `${file} imports ${name}`),
  );
}

test.each(readdirSync(join(ROOT, 'packages')))('%s imports and depends on only what the design allows', (name) => {
  expect(violations(`packages/${name}`, ALLOWED[name])).toEqual([]);
  const { dependencies, peerDependencies } = manifestOf(`packages/${name}`);
  expect(ALLOWED[name]).toEqual(expect.arrayContaining(Object.keys({ ...dependencies, ...peerDependencies })));
});

// A package's `exports` hide the rest of it, so importing it by name is importing only what is public.
test.each([
  'tools/cli',
  'tools/chaos',
  'tools/peers',
  'tools/gpu-check',
  ...readdirSync(join(ROOT, 'examples'))
    .map((name) => `examples/${name}`)
    .filter((folder) => existsSync(join(ROOT, folder, 'src'))),
])('%s uses only the public exports of its dependencies', (folder) => {
  expect(violations(folder, ['node:', ...Object.keys(manifestOf(folder).dependencies)])).toEqual([]);
});

test('an import that is not allowed is found', () => {
  expect(violations('packages/wire', [])).toContain('bytes.ts imports @ccl/core');
});
