// A child process inherits its parent's place in a job. So a rank holds a name in Linux's abstract namespace of sockets
// for as long as it is open, and a process that would be the same rank finds it there.

import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { ancestors } from './ancestors.js';
import type { Place } from './config.js';
import { startUpError } from './environment.js';

const SOCKETS = '/proc/net/unix';

/** Throws `RENDEZVOUS` if the place is taken, and otherwise returns what gives it up. */
export function claim({ rank, size, address, credentials, hosted }: Place): () => void {
  if (process.platform !== 'linux' || !existsSync(SOCKETS)) return () => {};
  // A launcher's token is random, so it tells jobs apart, and its hash gives nothing away.
  const place = JSON.stringify([rank, size, address, hosted ? credentials.token : credentials.job]);
  const prefix = `ccl/${createHash('sha256').update(place).digest('hex').slice(0, 24)}/`;
  const names = readFileSync(SOCKETS, 'utf8').matchAll(new RegExp(`@${prefix}(\\d+)`, 'g'));
  // Jobs that are started by hand may use one address in turn, so there only an ancestor counts.
  const isRival = (pid: number) => pid !== process.pid && (hosted || ancestors().some((above) => above.pid === pid));
  const holder = [...names].map(([, pid]) => Number(pid)).find(isRival);
  if (holder !== undefined) {
    const fix = 'To make a child process a job of its own, give it tcp({ ranks: 1 }) or start it with a launcher.';
    throw startUpError(
      `another process (${holder}) is already rank ${rank}, and this one has the same variables. ${fix}`,
      [rank],
    );
  }
  const server = createServer((socket) => socket.destroy());
  // A rank that may not have such a socket works all the same.
  server.on('error', () => {});
  server.listen({ path: `\0${prefix}${process.pid}/${randomUUID()}`, exclusive: true }).unref();
  return () => server.close();
}
