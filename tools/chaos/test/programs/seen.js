import fc from 'fast-check';
import { play, scripts } from '../../dist/programs.js';

export const scriptsOf = (seed, numRuns) => fc.sample(scripts(), { seed, numRuns, unbiased: true });

/** Plays a script, which checks every value, and gives how each call on its first communicator ended. */
export async function playSeen(comm, script) {
  await play(comm, script, false);
  return comm.history().map(({ text, state, error }) => `${text} ${state} ${error?.message.split('\n')[0] ?? ''}`);
}
