import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const exec = (file, args, options) =>
  new Promise((resolve) =>
    execFile(file, args, options, (error, stdout, stderr) => resolve({ status: error?.code ?? 0, stdout, stderr })),
  );

test('the bundle is small, stands alone, and passes on the stand-in', { timeout: 480_000 }, async (context) => {
  if (!process.env.CI && !existsSync(path('../../../packages/cuda-backend/build/Release/ccl_cuda.node')))
    context.skip('it needs nvcc');
  const cwd = mkdtempSync(join(tmpdir(), 'ccl-gpu-check-'));
  context.onTestFinished(() => rmSync(cwd, { recursive: true }));
  expect(await exec(path('../pack'), ['bundle.tar'], { cwd })).toMatchObject({ status: 0 });
  expect(statSync(join(cwd, 'bundle.tar')).size).toBeLessThan(50 * 2 ** 20);
  await exec('tar', ['xf', 'bundle.tar'], { cwd });

  const { status, stdout, stderr } = await exec('gpu-check/run', ['--stand-in'], {
    cwd,
    env: { PATH: process.env.PATH },
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout.match(/\| passed /g)).toHaveLength(14);
  expect(stdout.match(/\| ran /g)).toHaveLength(13);

  // With no GPU to be seen every check fails, and it goes on to the end.
  const blind = await exec('gpu-check/run', [], { cwd, env: { PATH: process.env.PATH, CUDA_VISIBLE_DEVICES: '' } });
  expect(blind).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/benchmark results, 8 ranks +\| FAILED/),
    stderr: expect.stringContaining('CUDA is not available'),
  });
});
