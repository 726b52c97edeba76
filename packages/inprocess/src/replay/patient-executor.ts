import { type Bound, Executor, type Inbox, type Links, type Work } from '@ccl/core/backend';
import { Fifo } from '@ccl/core/internal';

/** What the tiles of one call carry. */
interface Stamp {
  readonly call: number;
  readonly fingerprint: bigint;
}

/**
 * Executes one stream of a replayed rank, and does not see a tile that belongs to another call. Such a tile would halt
 * an executor, and in the record it may have come only after the rank had passed on what its peers needed to finish.
 * The record says when the call fails.
 */
export class PatientExecutor {
  private readonly executor: Executor;
  /** The calls that have started and not settled, of which the first is running. */
  private pending = new Fifo<Stamp>();

  constructor(
    links: Links,
    private readonly wake: () => void,
  ) {
    const inbox = (peer: number, queue: number) => this.screened(links.inbox(peer, queue));
    this.executor = new Executor({ ...links, inbox }, wake);
  }

  bind(work: Work): Bound {
    const bound = this.executor.bind(work);
    return (input, output) => {
      const start = bound(input, output);
      return async (call) => {
        const { pending } = this;
        pending.push({ call: call >>> 0, fingerprint: work.fingerprint });
        const fault = await start(call);
        pending.shift();
        this.wake();
        return fault;
      };
    };
  }

  advance(): boolean {
    return this.executor.advance();
  }

  cancel(): void {
    this.executor.cancel();
    this.pending = new Fifo();
  }

  private screened(inbox: Inbox): Inbox {
    return {
      peek: () => {
        const [tile, due] = [inbox.peek(), this.pending.first];
        return tile?.call === due?.call && tile?.fingerprint === due?.fingerprint ? tile : undefined;
      },
      release: () => inbox.release(),
    };
  }
}
