import { homedir } from 'node:os';
import { join } from 'node:path';
import { needs } from './needs.js';

export const NODE_VERSIONS = [20, 22, 24, 26];

function installed(context, folder, program) {
  const path = join(homedir(), `.cache/ccl-${folder}/bin/${program}`);
  needs(context, `${path}, which .ci/run installs`, `"${path}" --version`);
  return path;
}

/** The command that runs a script on a version of Node. */
export const nodeOf = (context, version) => [
  process.versions.node.startsWith(`${version}.`) ? process.execPath : installed(context, `node-${version}`, 'node'),
  '--expose-gc',
];

export const OTHER_RUNTIMES = {
  Deno: (context) => [
    installed(context, 'deno', 'deno'),
    'run',
    '--allow-all',
    '--no-config',
    '--node-modules-dir=manual',
  ],
  Bun: (context) => [installed(context, 'bun', 'bun'), '--no-install'],
};
