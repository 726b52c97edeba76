/// <reference path="./text.d.ts" />

import source from '../../build/web-worker.txt';
import { afterLock, STOPPED_TEXT, threwText } from '../lifeline.js';
import type { Starter, Stop } from './starter.js';
import { unpack } from './thrown.js';
import { lockOf, type Word } from './web-protocol.js';

/** A worker's lock and its messages travel apart, so its last words may come just after its lock is free. */
const LAST_WORDS_MS = 50;

let script: string | undefined;

export const webStarter: Starter = {
  locate: (program) => new URL(program, location.href).href,

  start(task, onReport) {
    script ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const worker = new Worker(script, { type: 'module', name: `ccl rank ${task.handle.rank}` });
    let stop: Stop = { cause: STOPPED_TEXT };
    let [isAlive, isHeard] = [false, false];
    let end = (): void => {};
    const stopped = new Promise<Stop>((resolve) => {
      end = () => resolve(stop);
    });
    const terminate = () => {
      isHeard = true;
      worker.terminate();
      if (!isAlive) end();
    };
    worker.onerror = () => {
      stop = {
        cause: "its worker did not start. A Content Security Policy must allow blob: workers and 'wasm-unsafe-eval'",
      };
      terminate();
    };
    worker.onmessage = ({ data }: MessageEvent<{ readonly ccl?: Word } | undefined>) => {
      const word = data?.ccl;
      if (word === 'alive') {
        isAlive = true;
        afterLock(lockOf(task), () => (isHeard ? end() : void setTimeout(end, LAST_WORDS_MS)));
      } else if (word && 'uncaught' in word) {
        const error = unpack(word.uncaught);
        stop = { cause: threwText(error), thrown: { error } };
        terminate();
      } else if (word) onReport(word);
    };
    try {
      worker.postMessage(task);
    } catch (error) {
      terminate();
      throw error;
    }
    return { stopped, terminate };
  },
};
