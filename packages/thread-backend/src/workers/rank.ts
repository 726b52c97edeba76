// What a worker of `runThreads` does.

import { CclError, type Communicator, type HostDevice } from '@ccl/core';
import { type Ending, invalid, reasonText, runRank } from '@ccl/core/internal';
import type { Handle } from '../job.js';
import { Board } from '../memory/board.js';
import { openRank } from '../threads.js';
import { pack, type Thrown } from './thrown.js';

export interface Task {
  readonly handle: Handle;
  readonly url: string;
  readonly data: unknown;
}

/** A worker's last word. In an ending, each reason is a {@link Thrown}. */
export type Report = { readonly unstarted: Thrown } | { readonly ending: Ending<unknown> };

type Program = (comm: Communicator<HostDevice>, data: unknown) => unknown;

/** Workers load at different speeds, so a short `timeoutMs` applies only to calls. */
const LEAST_START_MS = 60_000;

async function load(url: string): Promise<Program> {
  const { default: program } = await import(/* @vite-ignore */ /* webpackIgnore: true */ url);
  if (typeof program !== 'function') throw invalid(`the default export of ${url}`, 'a function', program);
  return program;
}

export function mapReasons<T>(ending: Ending<T>, map: (reason: unknown) => unknown): Ending<T> {
  const mapped = ({ reason }: PromiseRejectedResult): PromiseRejectedResult => ({
    status: 'rejected',
    reason: map(reason),
  });
  const { result, closing } = ending;
  return {
    ...ending,
    result: result.status === 'rejected' ? mapped(result) : result,
    closing: closing && mapped(closing),
  };
}

/** `send` throws, or rejects, if the report cannot be cloned. */
export async function perform({ handle, url, data }: Task, send: (report: Report) => unknown): Promise<void> {
  const { rank, settings } = handle;
  let program: Program;
  let comm: Communicator<HostDevice>;
  try {
    program = await load(url);
    comm = await openRank(handle, settings, Math.max(settings.timeoutMs, LEAST_START_MS));
  } catch (error) {
    return void (await send({ unstarted: pack(error) }));
  }
  const nextFailure = () => new Board(handle).noteFailure(rank);
  const ending = await runRank(comm, () => program(comm, data), nextFailure);
  try {
    await send({ ending: mapReasons(ending, pack) });
  } catch (error) {
    const text = `rank ${rank} returned what cannot be posted to the main thread: ${reasonText(error)}`;
    const result = { status: 'rejected', reason: new CclError('INVALID_ARGUMENT', text, { ranks: [rank] }) } as const;
    await send({ ending: mapReasons({ ...ending, result, order: nextFailure() }, pack) });
  }
}
