import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { featuresOf } from '../src/corpus.js';
import { problemsWith } from '../src/verdict.js';

test('the main job trains one accurate model on the simulator, on threads, over TCP and over shared memory', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [
    fileURLToPath(new URL('../dist/main.js', import.meta.url)),
  ]);
  const hashes = stdout.match(/\b[0-9a-f]{64}\b/g);
  const runs = stdout.includes('on one GPU') ? 5 : 4;
  expect(hashes).toEqual(new Array(runs).fill(hashes[0]));
  const accuracies = [...stdout.matchAll(/accuracy ([\d.]+)% on 1210 /g)].map(([, percent]) => Number(percent));
  expect(accuracies.map((percent) => percent >= 95)).toEqual(new Array(runs).fill(true));
});

test('the job fails on a weak model or on models that differ', () => {
  const good = { accuracy: 0.95, sha256: 'a' };
  expect(problemsWith([good, good])).toEqual([]);
  expect(problemsWith([good, { ...good, sha256: 'b' }])).toEqual(['The models differ.']);
  expect(problemsWith([good, { ...good, accuracy: 0.949 }])).toEqual(['Accuracy is below 95%.']);
});

test('headers other than the subject give no features', () => {
  expect(featuresOf('From: a@spam.example\nSubject: Free\n\nmoney')).toEqual(
    featuresOf('Subject: free\nTo: someone\n\nMoney money'),
  );
  expect(featuresOf('Subject: free\n\nmoney')).toHaveLength(3);
});
