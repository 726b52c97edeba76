import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { needs } from './support/needs.js';

const cwd = fileURLToPath(new URL('..', import.meta.url));

async function exec(command) {
  const [file, ...args] = command.split(' ');
  const { stdout, stderr } = await promisify(execFile)(file, args, { cwd, maxBuffer: 2 ** 26 }).catch((error) => {
    throw new Error(`${command} failed:\n${error.stdout}${error.stderr}`);
  });
  return stdout + stderr;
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

test('libFuzzer finds no fault in the reading of frames', { timeout: 400_000 }, async (context) => {
  needs(context, 'Clang with libFuzzer (clang, libclang-rt-dev)', 'ls "$(clang++ --print-runtime-dir)"/*fuzzer*');
  await exec(
    'cmake -S . -B build/fuzz -DCMAKE_CXX_COMPILER=clang++ -DCCL_SANITIZE=fuzzer,address,undefined -DCCL_WERROR=ON',
  );
  await exec('cmake --build build/fuzz --target fuzz --parallel 2');
  const flags = '-seed=1 -runs=60000 -verbosity=1 -artifact_prefix=build/fuzz/';
  expect(await exec(`setarch --addr-no-randomize build/fuzz/fuzz ${flags}`)).toContain('Done 60000 runs');
});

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
