import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { needs } from './support/needs.js';

const cwd = fileURLToPath(new URL('..', import.meta.url));

async function exec(command) {
  const [file, ...args] = command.split(' ');
  const { stdout } = await promisify(execFile)(file, args, { cwd, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${command} failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout;
}

test.for(['address,undefined', 'thread'])(
  'the C++ tests pass under the %s sanitizer',
  { timeout: 400_000 },
  async (sanitizer, context) => {
    needs(context, 'GoogleTest (libgtest-dev)', 'echo "#include <gtest/gtest.h>" | c++ -E -x c++ - >/dev/null');
    const folder = `build/${sanitizer.split(',')[0]}`;
    await exec(`cmake -S . -B ${folder} -DCCL_SANITIZE=${sanitizer} -DCCL_WERROR=ON`);
    await exec(`cmake --build ${folder} --parallel 2`);
    // The sanitizers of older compilers cannot cope with as much address randomisation as newer kernels have.
    expect(await exec(`setarch --addr-no-randomize ${folder}/native_test`)).toMatch(/PASSED +\] [1-9]/);
  },
);

test('the engine builds for arm64', { timeout: 400_000 }, async (context) => {
  needs(context, 'a compiler for arm64 (g++-aarch64-linux-gnu)', 'aarch64-linux-gnu-g++ --version');
  const target =
    '-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++';
  await exec(`cmake -S . -B build/arm64 ${target} -DCMAKE_BUILD_TYPE=Release -DCCL_WERROR=ON`);
  await exec('cmake --build build/arm64 --target engine --parallel 2');
  const code = await exec(
    'aarch64-linux-gnu-objdump --disassemble --no-show-raw-insn --no-addresses build/arm64/CMakeFiles/kernels_portable.dir/native/reduce/variant.cc.o',
  );
  expect(code).toMatch(/fadd\s+v\d+\.4s/);
  expect(code.match(/\b(fn?m(add|sub|la|ls)|fcmla)\b/g)).toBeNull();
});
