import { groupBy, ranksText } from '../errors.js';
import type { Group } from './group.js';

/** For each rank that has answered, its last call in words. */
export type Whereabouts = ReadonlyMap<number, string>;

/** Asks ranks what they last called, for the error of a call whose deadline is near. */
export class RollCall {
  private readonly open = new Map<number, Map<number, string>>();
  private asked = 0;

  constructor(private readonly group: Group) {
    group.on('probe', (from, { request }) => {
      const [last] = group.recorder.history(1);
      const number = last?.number === undefined ? '' : `${last.number}, `;
      group.post(from, { type: 'status', request, text: last ? `last call: ${number}${last.text}` : 'no calls yet' });
    });
    group.on('status', (from, { request, text }) => this.open.get(request)?.set(from, text));
  }

  /** The answers are filled in as they come, until `close` is called. */
  ask(ranks: readonly number[]): { answers: Whereabouts; close(): void } {
    const [request, answers] = [this.asked++, new Map<number, string>()];
    this.open.set(request, answers);
    for (const rank of ranks) this.group.post(rank, { type: 'probe', request });
    return { answers, close: () => this.open.delete(request) };
  }
}

/** Such as `ranks 1-2 never arrived (no calls yet); rank 3 did not answer`. */
export function absenceText(ranks: readonly number[], answers: Whereabouts): string {
  const states = groupBy(ranks, (rank) =>
    answers.has(rank) ? `never arrived (${answers.get(rank)})` : 'did not answer, being busy, frozen or cut off',
  );
  return [...states].map(([state, those]) => `${ranksText(those)} ${state}`).join('; ');
}
