import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { NODE_VERSIONS, nodeOf } from '../../../packages/tcp-backend/test/support/runtimes.js';
import { SYSROOT, shortcomingsOf } from '../addons.js';
import { PACKAGES, PNPM, ROOT } from '../packages.js';
import { exec, expectAllReduce, expectCommand, newProject, scratchFolder } from './support.js';

const scratch = scratchFolder();
const NPM_INSTALL = ['npm', 'install', '--ignore-scripts', '--no-audit', '--prefer-offline'];
const packed = execFileSync(process.execPath, [join(ROOT, 'tools/packaging/tarballs.js'), scratch], {
  encoding: 'utf8',
}).split('\n');
const tarballs = Object.fromEntries(PACKAGES.map(({ name }, index) => [name, packed[index]]));
const coresIn = (project) =>
  execFileSync('find', ['node_modules', '-path', '*/@ccl/core/package.json'], { cwd: project, encoding: 'utf8' })
    .trim()
    .split('\n');

test.each(PACKAGES.map(({ name }) => name))('%s passes publint and are-the-types-wrong', async (name) => {
  const bin = (tool) => join(ROOT, 'tools/packaging/node_modules/.bin', tool);
  expect(await exec(scratch, [bin('publint'), '--strict', tarballs[name]])).toContain('All good');
  const flags = ['--profile', 'esm-only', '--no-definitely-typed', '--exclude-entrypoints', 'bin'];
  await exec(scratch, [bin('attw'), tarballs[name], ...flags]);
});

describe('under npm, with install scripts off', () => {
  const project = newProject(scratch);
  beforeAll(async () => {
    await exec(project, [...NPM_INSTALL, ...Object.values(tarballs)]);
  }, 240_000);

  test('the native engine and the command run', async () => {
    await expectAllReduce(project, '@ccl/', 'native');
    await expectCommand(project);
  });

  test.for(NODE_VERSIONS)('the native engine runs on Node %i', async (version, context) => {
    await expectAllReduce(project, '@ccl/', 'native', nodeOf(context, version)[0]);
  });

  test('there is one copy of core', () => {
    expect(coresIn(project)).toHaveLength(1);
  });

  test('the addons lack nothing, and the native engine runs on glibc 2.28', async (context) => {
    needs(context, 'micromamba and nvcc', `test -d ${SYSROOT} -a -d ${project}/node_modules/@ccl/cuda-backend/build`);
    const addons = new Map([
      ['@ccl/tcp-backend', join(project, 'node_modules/@ccl/tcp-backend/build/Release/ccl.node')],
      ['@ccl/cuda-backend', join(project, 'node_modules/@ccl/cuda-backend/build/Release/ccl_cuda.node')],
    ]);
    expect(shortcomingsOf(addons)).toEqual([]);
    const { runtimeVersion } = createRequire(import.meta.url)(addons.get('@ccl/cuda-backend')).probe();
    expect(Math.floor(runtimeVersion / 1000)).toBe(12);
    // conda-forge builds Node for that C library too.
    const [node] = nodeOf(
      context,
      NODE_VERSIONS.find((version) => version > 20 && !process.version.startsWith(`v${version}`)),
    );
    const libraries = join(SYSROOT, 'lib64');
    const program = `const { run } = require('@ccl/core'); const { tcp } = require('@ccl/tcp-backend');
      require(${JSON.stringify(addons.get('@ccl/cuda-backend'))});
      run(tcp({ ranks: 2, engine: 'native' }), (comm) => comm.allReduce(new Int32Array(1e6).fill(2))).then(([{ output }]) =>
        console.log(process.report.getReport().header.glibcVersionRuntime, output.at(-1)));`;
    expect(await exec(project, [join(libraries, 'ld-2.28.so'), '--library-path', libraries, node, '-e', program])).toBe(
      '2.28 4\n',
    );
  });

  test('without the addon it is the portable engine, until ccl build makes one', { timeout: 400_000 }, async () => {
    rmSync(join(project, 'node_modules/@ccl/tcp-backend/build'), { recursive: true });
    await expectAllReduce(project, '@ccl/', 'portable');
    await exec(project, ['node_modules/.bin/ccl', 'build'], { CUDACXX: 'none', CCACHE_BASEDIR: scratch });
    await expectAllReduce(project, '@ccl/', 'native');
  });
});

test('under pnpm, with install scripts off, the native engine and the command run', async () => {
  const dependencies = Object.fromEntries(Object.entries(tarballs).map(([name, file]) => [name, `file:${file}`]));
  const project = newProject(scratch, { dependencies });
  await exec(project, ['npx', '--yes', PNPM, 'install', '--ignore-scripts', '--prefer-offline']);
  await expectAllReduce(project, '@ccl/', 'native');
  await expectCommand(project);
  expect(coresIn(project)).toHaveLength(1);
});

test('packing says what is left out, and what would not load on an old system', () => {
  const addon = join(scratch, 'made-up.node');
  writeFileSync(addon, 'GLIBC_2.2.5\0GLIBC_2.34\0GLIBCXX_3.4.21');
  expect(shortcomingsOf(new Map([['@ccl/tcp-backend', addon]]))).toEqual(
    [/RDMA link is left out/, /CUDA addon is left out/, /needs glibc 2.34, and will not load/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test('core and the simulator need nothing else, and no native code', async () => {
  const project = newProject(scratch);
  await exec(project, [...NPM_INSTALL, tarballs['@ccl/core'], tarballs['@ccl/inprocess']]);
  const files = readdirSync(join(project, 'node_modules'), { recursive: true });
  expect(files.filter((file) => /package.json$|\.node$/.test(file)).sort()).toEqual([
    '@ccl/core/package.json',
    '@ccl/inprocess/package.json',
  ]);
  const program = `import { run } from '@ccl/core'; import { simulator } from '@ccl/inprocess';
    console.log(String(await run(simulator({ ranks: 2 }), async (comm) => (await comm.allReduce(Int8Array.of(4))).output)));`;
  writeFileSync(join(project, 'sum.mjs'), program);
  expect(await exec(project, [process.execPath, '--no-addons', 'sum.mjs'])).toBe('8,8\n');
});

test('threads need only core and wire, and no native code', async () => {
  const project = newProject(scratch);
  await exec(project, [...NPM_INSTALL, ...['core', 'wire', 'thread-backend'].map((name) => tarballs[`@ccl/${name}`])]);
  expect(readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['@ccl']);
  const program = "require('@ccl/thread-backend').runThreads('sum.cjs', { ranks: 2 }).then(String).then(console.log)";
  expect(await exec(project, [process.execPath, '--no-addons', '-e', program])).toBe('wasm 3,wasm 3\n');
});
