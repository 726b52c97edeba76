import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

test('the job loses two of four processes, rank 0 first, and finishes with one accurate model', async () => {
  const args = ['run', '--keep-going', '-n', '4', path('../dist/rank.js'), '--kill', '0', '--kill', '2'];
  const { stdout, stderr } = await promisify(execFile)(path('../node_modules/.bin/ccl'), args);
  const [[one, first], [other, second]] = stdout
    .trim()
    .split('\n')
    .sort()
    .map((line) => line.split(' finished on '));
  expect([one, other, second]).toEqual(['[1]', '[3]', first]);
  expect(Number(/^ranks 1, 3: accuracy ([\d.]+)%/.exec(first)[1])).toBeGreaterThanOrEqual(95);
  expect(stderr).toMatch(/rank 0 was ended by SIGKILL.*rank 2 was ended by SIGKILL/s);
});

test('with replacements for rank 0, another and a newcomer, it ends with the model of an undisturbed run', async () => {
  const linesOf = async (...kills) => {
    const args = ['run', '--restart', '3', '--no-prefix', '-n', '4', path('../dist/rank.js'), '--size', '4'];
    const flags = kills.flatMap((rank) => ['--kill', rank]);
    return (await promisify(execFile)(path('../node_modules/.bin/ccl'), [...args, ...flags])).stdout.trim().split('\n');
  };
  const [undisturbed] = await linesOf();
  expect(await linesOf('0', '2', '4')).toEqual(new Array(4).fill(undisturbed.replace('0, 1, 2, 3', '1, 3, 5, 6')));
});
