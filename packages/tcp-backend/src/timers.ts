import { afterRealTime } from '@ccl/core/backend';
import { afterAnyTime } from '@ccl/core/internal';

/** A process that was busy finds its timers due before it has read what came meanwhile, so that goes first. */
export function afterReading(ms: number, fire: () => void): () => void {
  let immediate: NodeJS.Immediate | undefined;
  const stop = afterRealTime(ms, () => {
    immediate = setImmediate(fire);
  });
  return () => {
    stop();
    clearImmediate(immediate);
  };
}

/** The same, for a wait of any length. */
export const after = (ms: number, fire: () => void): (() => void) => afterAnyTime({ after: afterReading }, ms, fire);
