import type { CallEvent } from '../backend/call-event.js';
import { printable } from '../errors.js';
import { WORLD } from '../plan/work.js';
import { builtin, type Channel, variable } from '../runtime.js';

const channel = (name: string): Channel<CallEvent> =>
  builtin('node:diagnostics_channel')?.channel(name) ?? { hasSubscribers: false, publish() {}, subscribe() {} };

export const starts = channel('ccl:call:start');
export const ends = channel('ccl:call:end');

export const isDebugging = (): boolean => /^(1|true|yes)$/i.test(variable('CCL_DEBUG') ?? '');

let isLogging = false;

/** With `CCL_DEBUG=1`, writes the start and end of every call from now on to standard error. */
export function logCallsIfAsked(): void {
  if (isLogging || !isDebugging()) return;
  isLogging = true;
  const log = ({ worldRank, number, text, communicator }: CallEvent, news: string) => {
    const place = communicator === WORLD ? '' : ` in ${printable(JSON.stringify(communicator))}`;
    console.error(
      '%s',
      `ccl: rank ${worldRank}: ${number === undefined ? '' : `call ${number}, `}${text}${place} ${news}`,
    );
  };
  starts.subscribe((event) => log(event, 'issued'));
  ends.subscribe((event) => {
    const { state, startMs, error } = event;
    const cause = error ? `: ${error.code} ${JSON.stringify(error.message)}` : '';
    log(event, `${state} after ${(performance.now() - startMs).toFixed(3)} ms${cause}`);
  });
}
