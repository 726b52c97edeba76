// The script of a web worker of `runThreads`.

import { holdLock, threwText } from '../lifeline.js';
import { Board } from '../memory/board.js';
import { perform, type Task } from './rank.js';
import { pack } from './thrown.js';
import { lockOf, type Word } from './web-protocol.js';

const say = (word: Word) => postMessage({ ccl: word });

async function onTask({ data: task }: MessageEvent<Task>): Promise<void> {
  // A browser would let the worker go on after an error that nothing has caught. Here it ends, as in Node.
  const die = (event: Event, error: unknown) => {
    event.preventDefault();
    const board = new Board(task.handle);
    say({ uncaught: pack(error) });
    if (board.hasArrived(task.handle.rank, 0)) board.markLost(task.handle.rank, threwText(error));
    close();
  };
  addEventListener('error', (event) => die(event, event.error));
  addEventListener('unhandledrejection', (event) => die(event, event.reason));
  await holdLock(lockOf(task));
  say('alive');
  await perform(task, say);
}

addEventListener('message', onTask, { once: true });
