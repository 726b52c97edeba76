import type { Backend, HostDevice } from '@ccl/core';
import type { Farewell } from './prompter.js';
import { openingsOf } from './read-record.js';
import { Theatre } from './theatre.js';

/** A backend that replays a record's openings in turn. */
export interface Replayer extends Backend<HostDevice> {
  readonly opened: number;
  /** Whether any rank has yet to close or vanish. */
  readonly isPlaying: boolean;
}

export function replayOf(record: unknown, farewell?: Farewell): Replayer {
  let opened = 0;
  let theatre: Theatre | undefined;
  return {
    get opened() {
      return opened;
    },
    get isPlaying() {
      return theatre?.isPlaying ?? false;
    },
    async open() {
      const openings = openingsOf(record);
      theatre = new Theatre(openings[opened++ % openings.length], farewell);
      return theatre.open();
    },
  };
}
