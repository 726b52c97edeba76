import { join } from 'node:path';
import { packInto, ROOT } from './packages.js';

for (const { tarball } of packInto(join(ROOT, 'build/tarballs'))) console.log(tarball);
