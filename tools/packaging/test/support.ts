import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect } from 'vitest';

/** A user's shell has none of the settings that this repository's scripts pass down. */
const ENVIRONMENT = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|command|config_local_prefix)|^NODE_PATH$/.test(name),
  ),
);

export async function exec(cwd, [file, ...args], env = {}) {
  const options = { cwd, env: { ...ENVIRONMENT, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(file, args, options).catch((error) => {
    throw new Error(`${file} ${args.join(' ')} failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}

/** A folder outside the checkout, which lasts as long as the test file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'ccl-install-'));
  afterAll(() => rmSync(folder, { recursive: true }), 60_000);
  return folder;
}

export function newProject(parent, manifest = {}) {
  const folder = mkdtempSync(join(parent, 'project-'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name: 'user', private: true, ...manifest }));
  cpSync(new URL('programs', import.meta.url), folder, { recursive: true });
  return folder;
}

export async function expectAllReduce(project, prefix, engine, node = process.execPath) {
  const sums = JSON.parse(await exec(project, [node, 'all-reduce.cjs', prefix]));
  expect(sums).toEqual(new Array(4).fill(`${engine} 6, wasm 6, portable 6, function, function`));
}

export async function expectCommand(project) {
  const bench =
    'node_modules/.bin/ccl bench all_reduce -n 2 --engine native --sizes 64k --iters 1 --json --html page.html';
  expect(JSON.parse(await exec(project, bench.split(' ')))).toMatchObject({ transports: ['shm'], wrong: 0 });
}
