import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../../..', import.meta.url));

/** What each package's source may import, beside its own files and what its build makes of them. */
const ALLOWED = {
  core: [],
  inprocess: ['@ccl/core'],
  wire: ['@ccl/core'],
  'tcp-backend': ['@ccl/core', '@ccl/wire', 'node:'],
  'thread-backend': ['@ccl/core', '@ccl/wire'],
  'cuda-backend': ['@ccl/core', '@ccl/tcp-backend', 'node:'],
  testkit: ['@ccl/core', '@ccl/inprocess', 'fast-check'],
};

const packageOf = (specifier) => /^(node:|@[^/]+\/[^/]+|[^/]+)/.exec(specifier)[0];
const manifestOf = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));

const filesIn = (source) => readdirSync(source, { recursive: true }).filter((file) => file.endsWith('.ts'));

/** Imports of types are among them. */
const importsOf = (path) => ts.preProcessFile(readFileSync(path, 'utf8')).importedFiles.map(({ fileName }) => fileName);

function violations(folder, allowed) {
  const source = join(ROOT, folder, 'src');
  return filesIn(source).flatMap((file) =>
    importsOf(join(source, file))
      .filter((name) =>
        name.startsWith('.')
          ? /^\.\.\/(?!build\/)/.test(relative(source, join(source, dirname(file), name)))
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
  const { dependencies, peerDependencies } = manifestOf(folder);
  expect(violations(folder, ['node:', ...Object.keys({ ...dependencies, ...peerDependencies })])).toEqual([]);
});

test('an import that is not allowed is found', () => {
  expect(violations('packages/wire', [])).toContain('bytes.ts imports @ccl/core');
});

/** Each folder imports only from those before it. `.` is the files beside the folders, other than the entry points. */
const CORE_LAYERS =
  '. data plan algorithms select backend executor call record progress p2p collectives rma failure communicator single-caller';
const ENTRY_POINTS = ['index.ts', 'backend.ts', 'internal.ts'];

function upwardImports(order) {
  const [source, layers] = [join(ROOT, 'packages/core/src'), order.split(' ')];
  const layerOf = (file) => (ENTRY_POINTS.includes(file) ? layers.length : layers.indexOf(dirname(file)));
  return filesIn(source).flatMap((file) =>
    layerOf(file) < 0
      ? [`${file} is in no layer`]
      : importsOf(join(source, file))
          .filter((path) => layerOf(join(dirname(file), path).replace(/js$/, 'ts')) > layerOf(file))
          .map((path) => `${file} imports ${path}`),
  );
}

test("core's folders import in one direction", () => {
  expect(upwardImports(CORE_LAYERS)).toEqual([]);
});

test('an import in the other direction is found', () => {
  expect(upwardImports(CORE_LAYERS.replace('data plan', 'plan data'))).toContain(
    'plan/work.ts imports ../data/dtype.js',
  );
});
