import type { Message, MessageType } from '../backend/message.js';
import { Fifo } from '../fifo.js';

/** The control messages that say that their sender has sent all that it will, and so must not overtake an envelope. */
const FINAL_TYPES: readonly MessageType[] = ['goodbye', 'dismiss', 'left'];

class Counts {
  sent = 0;
  /** What the last fence to the peer said. */
  fenced = 0;
  arrived = 0;
  /** What the last fence from the peer said. */
  due = 0;
  /** Each message that has overtaken envelopes, with how many must arrive before it. */
  readonly held = new Fifo<{ readonly due: number; readonly message: Message }>();
}

/** Keeps a rank's last words behind its envelopes, where the two travel apart. */
export class Fences {
  private readonly peers: (Counts | undefined)[] = [];

  constructor(private readonly release: (from: number, message: Message) => void) {}

  countSent(to: number): void {
    this.countsOf(to).sent++;
  }

  /** The fence to post ahead of a control message, if it needs one. */
  before(to: number, { type }: Message): Message | undefined {
    const counts = this.peers[to];
    if (!counts || counts.sent === counts.fenced || !FINAL_TYPES.includes(type)) return undefined;
    counts.fenced = counts.sent;
    return { type: 'fence', context: 0, envelopes: counts.sent };
  }

  /** Says whether it has taken a control message, which is then a fence or has to wait. */
  takes(from: number, message: Message): boolean {
    if (message.type === 'fence') {
      this.countsOf(from).due = message.envelopes;
      return true;
    }
    const counts = this.peers[from];
    if (!counts || counts.arrived >= counts.due || !FINAL_TYPES.includes(message.type)) return false;
    counts.held.push({ due: counts.due, message });
    return true;
  }

  /** Called after an envelope has been delivered. */
  countArrived(from: number): void {
    const counts = this.countsOf(from);
    if (++counts.arrived <= counts.due) this.releaseUpTo(from, counts.held, counts.arrived);
  }

  /** No more envelopes will come from the peer. */
  lift(peer: number): void {
    const held = this.peers[peer]?.held;
    if (held) this.releaseUpTo(peer, held, Infinity);
  }

  private releaseUpTo(from: number, held: Counts['held'], arrived: number): void {
    for (let first = held.first; first && first.due <= arrived; first = held.first) {
      held.shift();
      this.release(from, first.message);
    }
  }

  private countsOf(peer: number): Counts {
    this.peers[peer] ??= new Counts();
    return this.peers[peer];
  }
}
