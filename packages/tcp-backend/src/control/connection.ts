import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import type { Listener, Loss, Message } from '@ccl/core/backend';
import { reasonText } from '@ccl/core/internal';
import { decodeMessage, FrameDecoder, MessageEncoder } from '@ccl/wire';

const MAX_MESSAGE_BYTES = 1 << 20;
/** After this much silence the kernel starts to probe, once a second, ten times. A busy process's kernel still answers. */
const KEEP_ALIVE_MS = 10_000;
/** The same, once another connection to the peer has broken. */
const DOUBTING_KEEP_ALIVE_MS = 1000;

const encoder = new MessageEncoder();

const unreachable = (error: unknown): Loss => ({
  code: 'PEER_LOST',
  message: `it can no longer be reached (${reasonText(error).trim()})`,
  exited: false,
});

/**
 * The control messages between this rank and one peer, on a socket for each direction.
 *
 * A failed write makes Node destroy a socket with whatever is still unread, so a peer's last words come on one that is
 * not written. That one is always idle at this end, so keep-alive can watch it. And the socket that a process writes
 * has no unread input, so the kernel ends it cleanly even when the process is killed. A clean end therefore proves
 * that the peer has exited, and a reset proves nothing. Node reports a reset that comes together with data as an end
 * too, so one byte is written after an end. That fails only if the connection was reset.
 */
export class Connection {
  constructor(
    private readonly incoming: Socket,
    private readonly outgoing: Socket,
    private readonly isRemote: boolean,
  ) {}

  /** A pending call's timer keeps the process alive. An idle communicator does not. */
  listen(peer: number, listener: Listener, onExit: () => void): void {
    const { incoming, outgoing } = this;
    const decoder = new FrameDecoder((frame) => listener.message(peer, decodeMessage(frame)), {
      maxBytes: MAX_MESSAGE_BYTES,
    });
    const onData = (chunk: Uint8Array) => {
      try {
        decoder.push(chunk);
      } catch (error) {
        if (!(error instanceof CclError)) throw error;
        incoming.off('data', onData);
        listener.lost(peer, { code: 'PROTOCOL', message: error.message, exited: false });
      }
    };
    const onError = (error: unknown) => incoming.readableEnded || listener.lost(peer, unreachable(error));
    const onEnd = () => incoming.write('\0', (error) => (error ? listener.lost(peer, unreachable(error)) : onExit()));
    if (incoming.readableEnded) setImmediate(onEnd);
    else if (incoming.destroyed) setImmediate(onError, incoming.errored);
    incoming.on('data', onData).on('end', onEnd).on('error', onError);
    incoming.setKeepAlive(this.isRemote, KEEP_ALIVE_MS).resume().unref();
    // Writing to a peer that has exited fails too, so its own word comes first.
    outgoing.on('error', (error) => {
      this.doubt();
      listener.severed(peer, unreachable(error));
    });
    outgoing.resume().unref();
  }

  /** Finds out soon whether the peer can still be heard. A write would make a peer that has exited drop its last words. */
  doubt(): void {
    if (!this.incoming.destroyed) this.incoming.setKeepAlive(this.isRemote, DOUBTING_KEEP_ALIVE_MS);
  }

  post(message: Message): void {
    if (this.outgoing.writable) this.outgoing.write(Buffer.from(encoder.encode(message)));
  }

  /** Resolves once the kernel has all that was posted, and the end after it. */
  async flush(): Promise<void> {
    const { outgoing } = this;
    if (outgoing.writable)
      await new Promise((done) =>
        outgoing
          .once('error', done)
          .once('close', done)
          .end(() => done(null)),
      );
  }

  destroy(): void {
    this.incoming.destroy();
    this.outgoing.destroy();
  }
}
