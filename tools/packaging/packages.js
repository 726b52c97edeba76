// The packages that are shipped. This folder is plain JavaScript, since it runs before anything is built.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const manifestIn = (folder) => JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8'));

export const PNPM = manifestIn('.').packageManager;

export const LIBRARIES = readdirSync(join(ROOT, 'packages')).map((name) => ({
  folder: `packages/${name}`,
  ...manifestIn(`packages/${name}`),
}));

export const PACKAGES = [...LIBRARIES, { folder: 'tools/cli', ...manifestIn('tools/cli') }];

/** What users may import, each with the file of its declarations. */
export const ENTRY_POINTS = LIBRARIES.flatMap(({ name, folder, exports }) =>
  Object.entries(exports)
    .filter(([subpath]) => subpath !== './internal')
    .map(([subpath, { types }]) => ({ specifier: name + subpath.slice(1), folder, types: join(ROOT, folder, types) })),
);

export function pnpm(...args) {
  execFileSync('npx', ['--yes', PNPM, ...args], { cwd: ROOT, stdio: ['ignore', 2, 2] });
}

/** Packs the built packages into a folder, and gives each with its tarball. */
export function packInto(destination) {
  pnpm(...PACKAGES.map(({ name }) => `--filter=${name}`), 'pack', '--silent', '--pack-destination', destination);
  return PACKAGES.map((each) => ({
    ...each,
    tarball: join(destination, `${each.name.slice(1).replace('/', '-')}-${each.version}.tgz`),
  }));
}
