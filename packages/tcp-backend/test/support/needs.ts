import { spawnSync } from 'node:child_process';

/** Skips a test, with the reason, unless the shell command succeeds. In CI, which installs everything, it fails. */
export function needs(context, what, command) {
  if (spawnSync('sh', ['-c', command]).status === 0) return;
  if (process.env.CI) throw new Error(`this test needs ${what}`);
  context.skip(`it needs ${what}`);
}
