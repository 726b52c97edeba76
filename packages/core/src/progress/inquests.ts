import type { Endpoint } from '../backend/endpoint.js';
import type { Message } from '../backend/message.js';

/** A data link can break just before the message that says why. This long is left for that message. */
const GRACE_MS = 500;
/** TCP sends a segment five more times within this, if each is lost. */
const PATIENCE_MS = 10_000;

interface Inquest {
  readonly peer: number;
  readonly verdict: () => void;
  hasKnocked: boolean;
  stopTimer(): void;
}

/**
 * Waits for the cause of a broken data link, before its peer is blamed. The peer may have closed, or have failed through
 * another's fault, and a lost packet can hold up the control message that says so for seconds. So after a grace the
 * peer is asked for an answer, which cannot overtake that message. One that has closed gives none, and is heard to end.
 */
export class Inquests {
  private readonly open = new Set<Inquest>();

  constructor(
    private readonly clock: Pick<Endpoint, 'after'>,
    private readonly rank: { post(to: number, message: Message): void; readonly losses: ReadonlyMap<number, unknown> },
  ) {}

  /** Calls `verdict` once all that the peer has said must have come. The result stops the wait. */
  begin(peer: number, verdict: () => void): () => void {
    const stopTimer = this.clock.after(GRACE_MS, () => this.knock(inquest));
    const inquest: Inquest = { peer, verdict, hasKnocked: false, stopTimer };
    this.open.add(inquest);
    return () => this.stop(inquest);
  }

  /** Says whether the message is one of those that it deals with. */
  takes(from: number, { type }: Message): boolean {
    if (type === 'knock') this.rank.post(from, { type: 'present', context: 0 });
    else if (type === 'present') this.onHeard(from);
    else return false;
    return true;
  }

  /** The peer has answered, or nothing more will come from it. */
  onHeard(peer: number): void {
    for (const inquest of this.open) if (inquest.peer === peer && inquest.hasKnocked) this.end(inquest);
  }

  private knock(inquest: Inquest): void {
    inquest.hasKnocked = true;
    inquest.stopTimer = this.clock.after(PATIENCE_MS, () => this.end(inquest));
    if (this.rank.losses.has(inquest.peer)) this.end(inquest);
    else this.rank.post(inquest.peer, { type: 'knock', context: 0 });
  }

  private end(inquest: Inquest): void {
    this.stop(inquest);
    inquest.verdict();
  }

  private stop(inquest: Inquest): void {
    this.open.delete(inquest);
    inquest.stopTimer();
  }
}
