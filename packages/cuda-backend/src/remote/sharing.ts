import type { Listener, Message } from '@ccl/core/backend';
import type { AnyEndpoint } from '@ccl/core/internal';
import type { Gpu } from '../gpu/gpu.js';
import { Exports } from './exports.js';
import { Imports } from './imports.js';

/** One rank's exports and imports. They talk below any communicator, since they have to outlive its failure. */
export class Sharing {
  readonly exports: Exports;
  readonly imports: Imports;
  private readonly exited = new Set<number>();
  private isClosed = false;

  constructor(gpu: Gpu, link: Pick<AnyEndpoint, 'post'>) {
    const post = (to: number, message: Message) => {
      if (!this.isClosed && !this.exited.has(to)) link.post(to, message);
    };
    this.exports = new Exports(gpu, post);
    this.imports = new Imports(gpu, post);
  }

  /** Gives the link's listener, less the messages that are for this. */
  before(listener: Listener): Listener {
    const own: Pick<Listener, 'message' | 'lost'> = {
      message: (from, message) => {
        if (message.type === 'unmap') this.imports.onUnmap(from, message);
        else if (message.type === 'unmapped') this.exports.onUnmapped(from, message.id);
        else listener.message(from, message);
      },
      lost: (peer, loss) => {
        listener.lost(peer, loss);
        if (!loss.exited) return;
        this.exited.add(peer);
        this.exports.onExit(peer);
        this.imports.onExit(peer);
      },
    };
    return new Proxy(listener, {
      get: (_, name) => Reflect.get(own, name) ?? Reflect.get(listener, name).bind(listener),
    });
  }

  /** It comes before the link closes, which the others take for an exit. */
  async close(patienceMs: number): Promise<void> {
    this.imports.close();
    await this.exports.close(patienceMs);
    this.isClosed = true;
  }
}
