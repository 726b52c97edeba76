import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { needs } from './support/needs.js';
import { environmentOf, LINKS, nextOfAll, startJob } from './support/processes.js';

describe.each(Object.entries(LINKS))('over %s', (_, link) => {
  test.each([
    { ranks: 8, victim: 5, length: 300_000 },
    { ranks: 2, victim: 0, length: 2 },
  ])(
    'SIGKILL of rank $victim of $ranks is PEER_LOST on all the others, naming it',
    async ({ ranks, victim, length }) => {
      const processes = await startJob(ranks, 'loop', [length, 60_000], environmentOf(link));
      await nextOfAll(processes);
      processes[victim].child.kill('SIGKILL');
      const survivors = processes.toSpliced(victim, 1);
      for (const error of await nextOfAll(survivors))
        expect(error).toMatchObject({ code: 'PEER_LOST', ranks: [victim] });
      for (const { exited } of survivors) expect(await exited).toBe(0);
    },
  );

  test.each([
    { frozen: 0, rest: [1, 2] },
    { frozen: 1, rest: [0] },
  ])(
    'rank $frozen, frozen while ranks $rest shrink and finish, learns that it was left out',
    async ({ frozen, rest }) => {
      const processes = await startJob(rest.length + 1, 'recover', [], environmentOf(link));
      const [others, first] = [processes.toSpliced(frozen, 1), ['TIMEOUT', [frozen]]];
      await nextOfAll(processes);
      processes[frozen].child.kill('SIGSTOP');
      expect(await nextOfAll(others)).toEqual(rest.map(() => ({ first, after: rest })));
      await Promise.all(others.map(({ exited }) => exited));
      processes[frozen].child.kill('SIGCONT');
      expect(await processes[frozen].next()).toEqual({ first, after: 'PEER_LOST' });
    },
  );

  test('after a death, abort returns, twice, and the survivors can still shrink', async () => {
    const processes = await startJob(3, 'recover', [], environmentOf(link));
    await nextOfAll(processes);
    processes[1].child.kill('SIGKILL');
    expect(await nextOfAll(processes.toSpliced(1, 1))).toEqual(
      new Array(2).fill({ first: ['PEER_LOST', [1]], after: [0, 2] }),
    );
  });

  test('SIGSTOP of rank 2 of 4 is TIMEOUT on all the others, naming it', async () => {
    const processes = await startJob(4, 'loop', [10, 1500], environmentOf(link));
    await nextOfAll(processes);
    processes[2].child.kill('SIGSTOP');
    for (const error of await nextOfAll(processes.toSpliced(2, 1)))
      expect(error).toMatchObject({ code: 'TIMEOUT', ranks: [2] });
  });
});

describe('shared memory', () => {
  test('is chosen by itself on one host, and leaves nothing in /dev/shm after SIGKILL', async () => {
    const ours = () => readdirSync('/dev/shm').filter((name) => !/vader|sm_segment|open_mpi/.test(name));
    const before = ours();
    const processes = await startJob(4, 'loop', [300_000, 60_000]);
    for (const { info } of await nextOfAll(processes)) expect(info.transports).toEqual(['shm']);
    for (const { child } of processes) child.kill('SIGKILL');
    await Promise.all(processes.map(({ exited }) => exited));
    expect(ours()).toEqual(before);
  });

  test.for(['size=64k', 'ro'])('works with /dev/shm mounted %s', async (options, context) => {
    needs(context, 'the right to make a mount namespace', 'unshare --mount true');
    const wrapper = ['unshare', '--mount', 'sh', '-c', `mount -t tmpfs -o ${options} none /dev/shm && exec "$@"`, 'sh'];
    for (const result of await nextOfAll(await startJob(4, 'sum', [], {}, wrapper)))
      expect(result).toMatchObject({ sum: 10, transports: ['shm'] });
  });

  test('gives way to TCP where it cannot be had, unless it was asked for', async () => {
    const noLargeFiles = ['sh', '-c', 'ulimit -f 100 && exec "$@"', 'sh'];
    for (const result of await nextOfAll(await startJob(2, 'sum', [], {}, noLargeFiles)))
      expect(result).toMatchObject({ sum: 3, transports: ['tcp'] });
    const [error] = await nextOfAll(await startJob(2, 'sum', [], { CCL_TRANSPORT: 'shm' }, noLargeFiles));
    expect(error).toMatchObject({ code: 'UNAVAILABLE', message: expect.stringContaining('cannot size shared memory') });
  });
});
