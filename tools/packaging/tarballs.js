// Usage: tarballs.js [FOLDER]

import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { addonsToPack, shortcomingsOf } from './addons.js';
import { packInto, ROOT } from './packages.js';

/** Puts this addon in a tarball in place of the checkout's own, or with none given takes that out. */
function replaceAddon(tarball, addon) {
  const scratch = mkdtempSync(join(tmpdir(), 'ccl-pack-'));
  execFileSync('tar', ['-xzf', tarball, '-C', scratch, '--exclude=package/build']);
  if (addon) cpSync(addon, join(scratch, 'package/build/Release', basename(addon)));
  execFileSync('tar', ['-czf', tarball, '-C', scratch, 'package']);
  rmSync(scratch, { recursive: true });
}

const addons = addonsToPack();
for (const { name, files, tarball } of packInto(resolve(process.argv[2] ?? join(ROOT, 'build/tarballs')))) {
  if (files.some((file) => file.endsWith('.node'))) replaceAddon(tarball, addons.get(name));
  console.log(tarball);
}
for (const text of shortcomingsOf(addons)) console.error(`\n*** WARNING: ${text}`);
