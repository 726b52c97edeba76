// Deadlines count only the time in which this process could run. When a whole job is suspended and resumed, no rank is
// to blame for that. A stop shows as a heartbeat that comes late, by more than the processor time used meanwhile.

import { afterTurn, inBackground, processorTimeMs, realTimeMs } from '../runtime.js';
import type { Endpoint } from './endpoint.js';

const BEAT_MS = 100;
/** A busy machine can keep a process waiting for less than this. */
const LEAST_STOP_MS = 250;

let stoppedMs = 0;
let timers = 0;
/** The last look at the clocks. It is set while the heart beats, which it does while any timer runs. */
let seen: { readonly realMs: number; readonly processorMs: number } | undefined;

function beat(): void {
  runningTimeMs();
  if (timers > 0) inBackground(BEAT_MS, beat);
  else seen = undefined;
}

/** Real time, less that in which this process was stopped while it had a deadline. */
export function runningTimeMs(): number {
  const realMs = realTimeMs();
  if (processorTimeMs && (!seen || realMs - seen.realMs > BEAT_MS / 2)) {
    const processorMs = processorTimeMs();
    const lostMs = seen ? realMs - seen.realMs - (processorMs - seen.processorMs) - BEAT_MS : 0;
    if (lostMs > LEAST_STOP_MS) stoppedMs += lostMs;
    if (!seen) inBackground(BEAT_MS, beat);
    seen = { realMs, processorMs };
  }
  return realMs - stoppedMs;
}

/** `Endpoint.after` in real time, not counting any in which this process is stopped. */
export function afterRealTime(ms: number, fire: () => void): () => void {
  const dueMs = runningTimeMs() + ms;
  let stoppedBeforeMs = stoppedMs;
  let timer: ReturnType<typeof setTimeout> | undefined = setTimeout(onTime, ms);
  timers++;

  function onTime(): void {
    const leftMs = dueMs - runningTimeMs();
    if (leftMs > 0 && stoppedMs > stoppedBeforeMs) {
      stoppedBeforeMs = stoppedMs;
      timer = setTimeout(onTime, leftMs);
    } else {
      stop();
      fire();
    }
  }

  function stop(): void {
    if (timer !== undefined) timers--;
    clearTimeout(timer);
    timer = undefined;
  }

  return stop;
}

/** The longest wait that one timer can hold. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** `Endpoint.after` for a wait of any length, `Infinity` included. */
export function afterAnyTime(clock: Pick<Endpoint, 'after'>, ms: number, fire: () => void): () => void {
  let stop = clock.after(Math.min(ms, LONGEST_TIMER_MS), () => {
    if (ms > LONGEST_TIMER_MS) stop = afterAnyTime(clock, ms - LONGEST_TIMER_MS, fire);
    else fire();
  });
  return () => stop();
}

/** `afterRealTime` for a real backend. A rank that was busy finds its timers due before it has read what came meanwhile, so that goes first. */
export function afterReading(ms: number, fire: () => void): () => void {
  let isStopped = false;
  const stop = afterRealTime(ms, () => afterTurn(() => isStopped || fire()));
  return () => {
    isStopped = true;
    stop();
  };
}

/** The same, for a wait of any length. */
export const afterLong = (ms: number, fire: () => void): (() => void) =>
  afterAnyTime({ after: afterReading }, ms, fire);
