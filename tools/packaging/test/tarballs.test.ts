import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';
import { PACKAGES, PNPM, packInto, ROOT } from '../packages.js';
import { exec, expectAllReduce, expectCommand, newProject, scratchFolder } from './support.js';

const scratch = scratchFolder();
const NPM_INSTALL = ['npm', 'install', '--ignore-scripts', '--no-audit', '--prefer-offline'];
const tarballs = Object.fromEntries(packInto(scratch).map(({ name, tarball }) => [name, tarball]));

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

  test.for([22, 24])('the native engine runs on Node %i', async (version, context) => {
    const node = join(homedir(), `.cache/ccl-node-${version}/bin/node`);
    needs(context, `Node ${version} at ${node}`, `"${node}" --version | grep -q ^v${version}`);
    await expectAllReduce(project, '@ccl/', 'native', node);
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
  const project = newProject(scratch, { dependencies, pnpm: { overrides: dependencies } });
  await exec(project, ['npx', '--yes', PNPM, 'install', '--ignore-scripts', '--prefer-offline']);
  await expectAllReduce(project, '@ccl/', 'native');
  await expectCommand(project);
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
