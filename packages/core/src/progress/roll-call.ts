import type { Messages } from '../backend/message.js';
import { groupBy, ranksText } from '../errors.js';
import type { Recorder } from '../record/recorder.js';
import type { Group } from './group.js';
import type { Messenger } from './messenger.js';

/** What each rank that has answered says of itself. */
export type Whereabouts = ReadonlyMap<number, Messages['status']>;

export interface Roll {
  /** It is filled in as they come. */
  readonly answers: Whereabouts;
  close(): void;
}

/** How long before a call's deadline the others are asked where they are. */
export const rollCallMs = (timeoutMs: number): number => Math.min(250, timeoutMs / 2);

/** A rank that leaves a question unanswered for this long counts as silent. */
export const LEAST_SILENCE_MS = 250;

/** What a rank answers from. */
interface Respondent {
  readonly recorder: Pick<Recorder, 'history'>;
  /** Whether any communicator of this rank has a pending call. */
  isWaiting(): boolean;
  /** Where its program is. It gives undefined at once on a backend that does not say. */
  locate(): Promise<string | undefined> | undefined;
}

/** Asks ranks what they are doing, when a call's deadline is near or has passed. */
export class RollCall {
  private readonly open = new Map<number, Map<number, Messages['status']>>();
  private asked = 0;

  constructor(
    private readonly group: Pick<Group, 'world'>,
    private readonly messenger: Messenger,
    { recorder, isWaiting, locate }: Respondent,
  ) {
    messenger.onEvenAfterFailure('probe', (from, { request }) => {
      const [last] = recorder.history(1);
      const number = last?.number === undefined ? '' : `${last.number}, `;
      const text = last ? `last call: ${number}${last.text}` : 'no calls yet';
      const status = { type: 'status', request, text, waiting: isWaiting() } as const;
      if (!locate()?.then((site) => messenger.post(from, { ...status, site }))) messenger.post(from, status);
    });
    messenger.onEvenAfterFailure('status', (from, status) => this.open.get(status.request)?.set(from, status));
  }

  /** After a failure it asks none, since that has ended every call that a rank could be stuck in. */
  ask(ranks: readonly number[]): Roll {
    return this.askEvenAfterFailure(this.group.world.failure ? [] : ranks);
  }

  askEvenAfterFailure(ranks: readonly number[]): Roll {
    const [request, answers] = [this.asked++, new Map<number, Messages['status']>()];
    this.open.set(request, answers);
    this.messenger.postAll(ranks, { type: 'probe', request });
    return { answers, close: () => this.open.delete(request) };
  }
}

/** The ranks that a call timed out on, and what became of them. */
export interface Blame {
  readonly ranks: readonly number[];
  /** Such as `ranks 1-2 never arrived (no calls yet); rank 3 did not answer`. */
  readonly text: string;
}

/** `woken` are those that answered only after a long silence. */
export function blameOn(ranks: readonly number[], answers: Whereabouts, woken: readonly number[] = []): Blame {
  const states = groupBy(ranks, (rank) => {
    if (!answers.has(rank)) return 'did not answer, being busy, frozen or cut off';
    const { text } = answers.get(rank) as Messages['status'];
    return woken.includes(rank)
      ? `woke too late, having been busy, frozen or cut off (${text})`
      : `never arrived (${text})`;
  });
  return { ranks, text: [...states].map(([state, those]) => `${ranksText(those)} ${state}`).join('; ') };
}
