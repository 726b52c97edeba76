import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../packages.js';
import { exec, expectAllReduce, expectCommand, newProject, scratchFolder } from './support.js';

const scratch = scratchFolder();

/** A repository of the files as they are now, committed or not. */
async function repositoryOfCheckout() {
  const folder = join(scratch, 'ccl');
  const files = (await exec(ROOT, ['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'])).split('\0');
  for (const file of files.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, file), join(folder, file));
  const commit = 'git -c user.name=test -c user.email=test@localhost commit --quiet --message=all';
  await exec(folder, ['sh', '-c', `git init --quiet && git add --all && ${commit}`]);
  return folder;
}

test('an install from the git URL has the native engine, the command and the types', { timeout: 600_000 }, async () => {
  const project = newProject(scratch);
  // It shares this checkout's compiled code, and leaves out CUDA, whose compilation other tests cover.
  const env = { CUDACXX: 'none', CCACHE_BASEDIR: homedir(), TURBO_CACHE_DIR: join(ROOT, '.turbo/cache') };
  await exec(
    project,
    ['npm', 'install', '--no-audit', '--prefer-offline', `git+file://${await repositoryOfCheckout()}`],
    env,
  );
  await expectAllReduce(project, 'ccl/', 'native');
  await expectCommand(project);

  writeFileSync(join(project, 'typed.mts'), "import { simulator } from 'ccl/inprocess';\nsimulator({ ranks: '2' });\n");
  const tsc = [join(ROOT, 'node_modules/.bin/tsc'), ...'--strict --noEmit --module nodenext typed.mts'.split(' ')];
  await expect(exec(project, tsc)).rejects.toThrow(
    /failed:\ntyped.mts\(2,13\).*'string' is not assignable to type 'number'.\n$/,
  );
});
