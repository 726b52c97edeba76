// The addons that go into tarballs. They are built against the oldest C library that Node runs on, with the C++ library
// inside them, so that they load wherever Node does.

import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir, machine } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './packages.js';

/** The minor versions of glibc 2 and of libstdc++'s 3.4 that Node's own builds need. */
const [GLIBC, GLIBCXX] = [28, 25];
/** The last CUDA 12, which knows every chip that the addon has machine code for. */
const CUDA = '12.9';
const TRIPLE = `${machine()}-conda-linux-gnu`;
const FOLDER = 'build/packed';

export const TOOLCHAIN = join(homedir(), `.cache/ccl-glibc-2.${GLIBC}`);
export const SYSROOT = join(TOOLCHAIN, TRIPLE, 'sysroot');
const COMPILER = join(TOOLCHAIN, `bin/${TRIPLE}-g++`);

const ADDONS = {
  '@ccl/tcp-backend': ['packages/tcp-backend', 'ccl.node'],
  '@ccl/cuda-backend': ['packages/cuda-backend', 'ccl_cuda.node'],
};

/** Says whether `program` is there afterwards. */
function install(prefix, program, packages) {
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  if (!existsSync(program)) spawnSync('micromamba', [...create, ...packages], { stdio: ['ignore', 2, 2] });
  return existsSync(program);
}

function installToolchain() {
  const platform = process.arch === 'x64' ? 'linux-64' : `linux-${machine()}`;
  return install(TOOLCHAIN, COMPILER, [`gxx_impl_${platform}=13`, `sysroot_${platform}=2.${GLIBC}`, 'rdma-core']);
}

/** An addon of CUDA 12 runs on any driver from R525, and one of CUDA 13 only from R580. */
function oldestNvcc() {
  const prefix = join(homedir(), `.cache/ccl-cuda-${CUDA}`);
  const nvcc = join(prefix, 'bin/nvcc');
  return install(prefix, nvcc, [`cuda-nvcc-impl=${CUDA}`]) ? nvcc : undefined;
}

/** The nvcc that this checkout's own addon was built with. */
function knownNvcc() {
  const cache = join(ROOT, 'packages/cuda-backend/build/CMakeCache.txt');
  return existsSync(cache) ? /^CMAKE_CUDA_COMPILER:\w+=(\/.+)$/m.exec(readFileSync(cache, 'utf8'))?.[1] : undefined;
}

/** Gives the file of each package's addon, if it has one. Without the toolchain they are this machine's own. */
export function addonsToPack() {
  const isPortable = process.platform === 'linux' && installToolchain();
  if (isPortable) {
    const env = {
      ...process.env,
      CUDACXX: oldestNvcc() ?? process.env.CUDACXX ?? knownNvcc(),
      CXX: COMPILER,
      CUDAHOSTCXX: COMPILER,
      CMAKE_PREFIX_PATH: TOOLCHAIN,
      LDFLAGS: '-static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,--strip-debug',
    };
    const build = [join(ROOT, 'tools/cli/bin/ccl.js'), 'build', '--folder', FOLDER];
    // The tarballs and the GPU check may be packed at the same time.
    execFileSync('flock', [TOOLCHAIN, process.execPath, ...build], { env, stdio: ['ignore', 'ignore', 2] });
  }
  const files = Object.entries(ADDONS).map(([name, [folder, file]]) => [
    name,
    join(ROOT, folder, isPortable ? FOLDER : 'build', 'Release', file),
  ]);
  return new Map(files.filter(([, file]) => existsSync(file)));
}

const newest = (bytes, pattern) => Math.max(0, ...[...bytes.matchAll(pattern)].map(([, minor]) => Number(minor)));

/** What a user of these addons would have to do without, each with its fix. */
export function shortcomingsOf(addons) {
  const texts = new Map([...addons].map(([name, file]) => [name, readFileSync(file, 'latin1')]));
  const host = texts.get('@ccl/tcp-backend');
  const tooNew = [...texts].flatMap(([name, bytes]) => {
    const [glibc, glibcxx] = [newest(bytes, /GLIBC_2\.(\d+)/g), newest(bytes, /GLIBCXX_3\.4\.(\d+)/g)];
    const needs = [glibc > GLIBC && `glibc 2.${glibc}`, glibcxx > GLIBCXX && `GLIBCXX_3.4.${glibcxx}`].filter(Boolean);
    const fix = `Install micromamba, with which it is built for glibc 2.${GLIBC}, and pack again.`;
    return needs.length > 0
      ? `The addon of ${name} needs ${needs.join(' and ')}, and will not load on older systems. ${fix}`
      : [];
  });
  return [
    host === undefined && 'The native engine is left out. Pack on Linux, with CMake and micromamba.',
    host?.includes('openRdma') === false &&
      'The RDMA link is left out. Install micromamba or libibverbs-dev, and pack again.',
    !texts.has('@ccl/cuda-backend') && 'The CUDA addon is left out. Set CUDACXX to nvcc 12.5 or later, and pack again.',
    ...tooNew,
  ].filter(Boolean);
}
