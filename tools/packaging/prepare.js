// Makes the repository one package, for an install from its git URL. The libraries are unpacked into tools/node_modules,
// where the command and a subpath for each find them by their own names.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ENTRY_POINTS, packInto, pnpm, ROOT } from './packages.js';

// `npx ccl` in a checkout runs this too.
if (process.env.npm_command === 'exec') process.exit(0);

const SHIPPED = '--filter=@ccl/cli...';
pnpm('install', '--frozen-lockfile', '--ignore-scripts', '--config.confirm-modules-purge=false', '--filter=.', SHIPPED);
pnpm('exec', 'turbo', 'run', 'build', '--output-logs=errors-only', SHIPPED);
if (
  spawnSync(process.execPath, [join(ROOT, 'tools/cli/bin/ccl.js'), 'build'], { stdio: ['ignore', 2, 2] }).status !== 0
)
  console.warn('ccl: the addons were not built, so tcp() will use its portable engine until "ccl build" succeeds.');

const scratch = mkdtempSync(join(tmpdir(), 'ccl-prepare-'));
rmSync(join(ROOT, 'tools/node_modules'), { recursive: true, force: true });
for (const { name, tarball } of packInto(scratch).filter(({ bin }) => !bin)) {
  const folder = join(ROOT, 'tools/node_modules', name);
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-xzf', tarball, '-C', folder, '--strip-components=1']);
}
rmSync(scratch, { recursive: true });

for (const { specifier } of ENTRY_POINTS) {
  const stub = join(ROOT, 'tools/packaging/dist', specifier.replace('@ccl/', ''));
  mkdirSync(dirname(stub), { recursive: true });
  for (const ending of ['.js', '.d.ts']) writeFileSync(stub + ending, `export * from '${specifier}';\n`);
}
