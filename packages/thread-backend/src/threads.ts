import { type Backend, CclError, type Communicator, type HostDevice } from '@ccl/core';
import { type BackendOptions, communicatorOf, type Settings, settingsOf } from '@ccl/core/backend';
import { afterLong, type CompilingEndpoint, ranksText, readOptions, welcomed } from '@ccl/core/internal';
import { BoardDoor } from './door.js';
import { endpointOf } from './endpoint.js';
import { checkHandle, type Handle, type ThreadHandle } from './job.js';
import { lifelineOf } from './lifeline.js';
import { Board } from './memory/board.js';
import { checkAvailable } from './runtime.js';

/** How many ranks are open on this thread. */
let opened = 0;

/**
 * One rank of a `threadJob`, on this thread. It opens once every other rank has opened or been lost. The options replace
 * those of the job. With the handle of a newcomer, it opens once the job has admitted that by `grow`.
 *
 * @example
 * ```ts
 * await run(threads(workerData), program);
 * ```
 */
export function threads(handle: ThreadHandle, options?: BackendOptions): Backend<HostDevice> {
  return {
    async open() {
      checkAvailable();
      const checked = checkHandle(handle);
      const settings = settingsOf({ ...checked.settings, ...readOptions(options, ['timeoutMs', 'maxMessageBytes']) });
      return [await openRank(checked, settings, settings.timeoutMs)];
    },
  };
}

export async function openRank(handle: Handle, settings: Settings, startMs: number): Promise<Communicator<HostDevice>> {
  const { id, rank, memory } = handle;
  const board = new Board(handle);
  const round = board.nextRound(rank);
  const lifeline = await lifelineOf(id, board, rank, round);
  try {
    board.arrive(rank, round);
  } catch (error) {
    lifeline.cut();
    throw error;
  }
  opened++;
  let hasLeft = false;
  const leave = () => {
    if (hasLeft) return;
    hasLeft = true;
    opened--;
    board.leave(rank);
    lifeline.cut();
  };
  try {
    await meet(board, rank, round, startMs);
    lifeline.watch();
    const [door, patience] = [new BoardDoor(board, round), new AbortController()];
    const onChange = () => {
      lifeline.watch();
      door.onChange();
      if (!board.belongs(rank) && door.isDeserted) patience.abort('the job ended before it admitted this newcomer');
    };
    const endpoint = endpointOf({
      id,
      board,
      memory,
      rank,
      round,
      settings,
      sharesThread: opened > 1,
      door,
      onChange,
      leave,
    });
    return rank < board.founders ? communicatorOf(endpoint) : await admission(endpoint, patience, startMs);
  } catch (error) {
    leave();
    throw error;
  }
}

async function admission(
  endpoint: CompilingEndpoint<HostDevice>,
  patience: AbortController,
  timeoutMs: number,
): Promise<Communicator<HostDevice>> {
  const stop = afterLong(timeoutMs, () =>
    patience.abort(`no call of grow() admitted this newcomer within ${timeoutMs} ms`),
  );
  const comm = await welcomed(endpoint, { signal: patience.signal }).finally(stop);
  if (!comm) throw new CclError('RENDEZVOUS', `${patience.signal.reason}`, { ranks: [endpoint.rank] });
  return comm;
}

/** Once all have arrived, none is in the round before, so its queues' memory can be used again. */
async function meet(board: Board, rank: number, round: number, timeoutMs: number): Promise<void> {
  let absent = Array.from({ length: board.layout.size }, (_, peer) => peer);
  let isLate = false;
  // The timer also keeps the thread alive, which sleeping does not.
  const stop = afterLong(timeoutMs, () => {
    isLate = true;
    board.wake(rank);
  });
  for (;;) {
    board.doze(rank);
    absent = absent.filter((peer) =>
      peer < board.founders
        ? !board.hasArrived(peer, round) && board.causeOfLoss(peer) === undefined
        : round > 0 && board.isOpen(peer, round - 1),
    );
    if (absent.length === 0) return stop();
    if (isLate) {
      const remedy = 'Every handle must be opened, or its rank reported with job.lost().';
      throw new CclError('RENDEZVOUS', `${ranksText(absent)} did not open within ${timeoutMs} ms. ${remedy}`, {
        ranks: absent,
      });
    }
    await board.sleep(rank);
  }
}
