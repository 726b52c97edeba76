import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ROOT } from '../packages.js';
import { exec } from './support.js';

const OUT = join(ROOT, 'build/docs');
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith('.md'),
);
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8');

/** A page's blocks make one program, with those hidden in `<!-- ts` comments. One that opens with a name is that file. */
function programsOf(page) {
  const files = new Map();
  for (const [, code] of textOf(page).matchAll(/^(?:```ts|<!-- ts)\n(.*?)^(?:```|-->)$/gms)) {
    const path = join(basename(page, '.md'), /^\/\/ (\S+\.ts)\n/.exec(code)?.[1] ?? 'page.ts');
    files.set(path, (files.get(path) ?? '') + code);
  }
  return [...files];
}

const PROGRAMS = PAGES.flatMap(programsOf);

beforeAll(async () => {
  rmSync(OUT, { recursive: true, force: true });
  for (const [path, code] of PROGRAMS) {
    mkdirSync(join(OUT, dirname(path)), { recursive: true });
    writeFileSync(join(OUT, path), code);
  }
  writeFileSync(join(OUT, 'package.json'), '{ "type": "module" }');
  const flags = '--strict --skipLibCheck --module nodenext --target es2023 --types node'.split(' ');
  await exec(OUT, [join(ROOT, 'node_modules/.bin/tsc'), ...flags, ...PROGRAMS.map(([path]) => path)]);
}, 120_000);

test.for(PROGRAMS.map(([path]) => path))('%s compiles and runs', async (path, context) => {
  await exec(OUT, [process.execPath, path.replace(/ts$/, 'js')]).catch((error) => {
    if (error.message.includes('CUDA is not available')) context.skip('from its call of cuda() on, it needs a GPU');
    throw error;
  });
});

test.each(PAGES)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file) =>
    [...textOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, target, anchor]) => {
    const file = target ? join(dirname(page), target) : page;
    return !existsSync(join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
