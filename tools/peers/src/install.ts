import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** Where the conda-forge packages and the built drivers are kept. */
export const HOME = join(homedir(), '.cache', 'ccl-peers');

const DEBIAN_PACKAGES = ['g++', 'openmpi-bin', 'libopenmpi-dev', 'libgloo-dev', 'iproute2'];
const DRIVERS = fileURLToPath(new URL('../drivers', import.meta.url));

/** Progress goes to stderr, which leaves stdout to the tables. */
function exec(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', 2, 2] });
}

/** Installs Open MPI 4 and Gloo from Debian, and Open MPI 5 and MPICH 5 from conda-forge, and builds their drivers. */
export function install(): void {
  if (spawnSync('dpkg', ['--status', ...DEBIAN_PACKAGES]).status !== 0) {
    exec('apt-get', 'update');
    exec('apt-get', 'install', '--yes', ...DEBIAN_PACKAGES);
  }
  mkdirSync(HOME, { recursive: true });
  const compile = (compiler: string, source: string, name: string, ...flags: string[]) => {
    const [language, kind] = source === 'programs.c' ? ['-std=c17', 'programs'] : ['-std=c++17', 'driver'];
    const options = [language, '-O3', '-march=native', '-Wall', '-Wextra', '-Werror'];
    exec(compiler, ...options, join(DRIVERS, source), '-o', join(HOME, `${name}-${kind}`), ...flags);
  };
  compile('mpicc.openmpi', 'programs.c', 'openmpi4');
  compile('mpicxx.openmpi', 'mpi.cc', 'openmpi4');
  compile('mpicxx.openmpi', 'limit.cc', 'limit');
  compile('g++', 'gloo.cc', 'gloo', '-lgloo', '-pthread');
  for (const name of ['openmpi', 'mpich']) {
    const [prefix, lib] = [join(HOME, name), join(HOME, name, 'lib')];
    if (!existsSync(join(prefix, 'bin', 'mpiexec'))) {
      if (spawnSync('micromamba', ['--version']).error)
        throw new Error('micromamba is needed to install Open MPI 5 and MPICH 5.');
      exec(
        'micromamba',
        'create',
        '--yes',
        '--prefix',
        prefix,
        '--override-channels',
        '--channel',
        'conda-forge',
        `${name}=5`,
      );
    }
    const flags = ['-isystem', join(prefix, 'include'), `-L${lib}`, `-Wl,-rpath,${lib}`, '-lmpi'];
    compile('g++', 'mpi.cc', name, ...flags);
    compile('gcc', 'programs.c', name, ...flags);
  }
}
