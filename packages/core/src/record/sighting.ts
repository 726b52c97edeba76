import type { Glimpse } from '../backend/station.js';
import { utf8 } from '../files.js';
import { ENTRY_BYTES, readSlate } from './slate.js';

/** A call that a rank is waiting in. */
export interface Stay {
  readonly call: string;
  /** The start-up ranks that it may still need. */
  readonly peers: readonly number[];
  readonly forMs: number;
  /** Where the program made it, or awaits it. */
  readonly site?: string | undefined;
}

/**
 * What a rank is doing. One that is `calling` is making calls that end, and one that is `idle` has none pending while its
 * event loop turns. One that is `silent` has not answered, and nothing more is known of it.
 */
export type RankState =
  'starting' | 'waiting' | 'calling' | 'idle' | 'computing' | 'stopped' | 'silent' | 'closed' | 'ended';

/** What is known of one rank at one moment. */
export interface Sighting {
  readonly rank: number;
  readonly state: RankState;
  /** How long it has been in that state, if that is known. */
  readonly forMs?: number | undefined;
  readonly lastCall?: string | undefined;
  /** Its oldest pending calls, and how many it has in all. */
  readonly waits?: readonly Stay[] | undefined;
  readonly pending?: number | undefined;
  /** How it has ended, or been lost. */
  readonly cause?: string | undefined;
}

/** Under `ccl run`, a rank writes its own sighting to its status file this often. */
export const BEAT_MS = 250;

/** A sighting in a status file, after the slate. `atMs` is the time of day at which it was written. */
export type Beat = Sighting & { readonly atMs: number };

/** Where that lies, and its bytes. What follows the line is left over from longer ones. */
export const beatBytes = (beat: Beat) => ({ offset: ENTRY_BYTES, bytes: utf8.encode(`${JSON.stringify(beat)}\n`) });

/** It gives undefined for what is no sighting, such as a line that was read while it was being written. */
export function parseSighting<T extends Sighting>(json: string): T | undefined {
  try {
    const sighting: T = JSON.parse(json);
    const isWhole = (sighting.waits ?? []).every(
      ({ call, peers }) => typeof call === 'string' && peers.every(Number.isInteger),
    );
    return isWhole && typeof sighting.state === 'string' ? sighting : undefined;
  } catch {
    return undefined;
  }
}

export const beatIn = (file: Uint8Array): Beat | undefined =>
  parseSighting(new TextDecoder().decode(file.subarray(ENTRY_BYTES)).split('\n')[0]);

/** What can be seen of a rank whose event loop is not turning. */
export function sightingOfSilent(rank: number, glimpse: Glimpse | undefined): Sighting {
  if (!glimpse) return { rank, state: 'silent' };
  const file = glimpse.file ?? new Uint8Array();
  const [[last], beat] = [readSlate(file.subarray(0, ENTRY_BYTES)), beatIn(file)];
  return {
    rank,
    state: glimpse.isStopped ? 'stopped' : 'computing',
    forMs: beat && Date.now() - beat.atMs,
    lastCall: last?.text,
  };
}
