import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, Option } from 'commander';

const ADDONS = [
  { name: '@ccl/tcp-backend', file: 'ccl.node' },
  { name: '@ccl/cuda-backend', file: 'ccl_cuda.node' },
];

const pathBeside = (specifier: string, relative: string) =>
  fileURLToPath(new URL(relative, import.meta.resolve(specifier)));

/** Its output is shown only if it fails or warns. */
function cmake(command: Command, ...args: string[]): void {
  const { status, error, stdout, stderr } = spawnSync('cmake', args, { encoding: 'utf8', maxBuffer: Infinity });
  if (error)
    command.error(`ccl build: cannot run cmake (${error.message}). Install CMake 3.18 or later, and a C++20 compiler.`);
  if (status !== 0) command.error(`${stdout}${stderr}ccl build: cmake failed`);
  process.stderr.write(stderr);
}

function build(flags: { folder: string }, command: Command): void {
  if (process.platform !== 'linux')
    return void console.log('The addons are for Linux. Here, tcp() uses its portable engine.');
  const settings = [
    '-DCMAKE_BUILD_TYPE=Release',
    `-DCCL_NODE_HEADERS=${pathBeside('node-api-headers', 'include')};${pathBeside('node-addon-api', '.')}`,
    `-DCCL_HOST_SOURCES=${pathBeside('@ccl/tcp-backend', '../native')}`,
  ];
  for (const { name, file } of ADDONS) {
    const [source, folder] = [pathBeside(name, '..'), pathBeside(name, `../${flags.folder}`)];
    cmake(command, '-S', source, '-B', folder, '--no-warn-unused-cli', ...settings);
    cmake(command, '--build', folder, '--parallel', `${availableParallelism()}`);
    const addon = join(folder, 'Release', file);
    console.log(`${name}: ${existsSync(addon) ? addon : 'no addon, since that needs nvcc 12.5 or later'}`);
  }
}

export const buildCommand = new Command('build')
  .description('compile the native addons for this machine, where the packed ones do not suit it')
  // Packing builds with another toolchain, beside the addons that are in use.
  .addOption(new Option('--folder <path>').default('build').hideHelp())
  .addHelpText('after', '\nExample:\n  CXX=g++-13 CUDACXX=/usr/local/cuda/bin/nvcc ccl build')
  .action(build);
