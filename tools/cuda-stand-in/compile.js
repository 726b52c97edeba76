// Compiles the stand-in. The tests' configuration calls this before any test runs.

import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname } from 'node:path';

const folderOf = (name) => dirname(createRequire(import.meta.url).resolve(name));

function cmake(...args) {
  const { status, error, stdout, stderr } = spawnSync('cmake', args, { cwd: import.meta.dirname, encoding: 'utf8' });
  if (error?.code === 'ENOENT' && !process.env.CI) return;
  if (status !== 0) throw new Error(`the stand-in for CUDA cannot be built: ${error?.message ?? stdout + stderr}`);
}

export function setup() {
  if (process.platform !== 'linux') return;
  const headers = `${folderOf('node-api-headers')}/include;${folderOf('node-addon-api')}`;
  cmake('-S', '.', '-B', 'build', `-DCCL_NODE_HEADERS=${headers}`);
  cmake('--build', 'build', '--parallel', `${availableParallelism()}`);
}
