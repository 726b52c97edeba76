import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import type { Listener, Loss, Message } from '@ccl/core/backend';
import { reasonText } from '@ccl/core/internal';
import { decodeMessage, FrameDecoder, MessageEncoder } from '@ccl/wire';
import type { Vigil, Watched } from './vigil.js';

const MAX_MESSAGE_BYTES = 1 << 20;

const encoder = new MessageEncoder();

const EXITED: Loss = { code: 'PEER_LOST', message: 'its process has ended', exited: true };

export const unreachable = (error: Error): Loss => ({
  code: 'PEER_LOST',
  message: `it can no longer be reached (${reasonText(error).trim()})`,
  exited: false,
});

/** A quicker way than `node:net` for some of a connection's bytes. Both ways together keep their order. */
export interface Shortcut {
  /** Gives how many of the first bytes it has sent. The rest must go by the socket. */
  send(bytes: Uint8Array): number;
  poll(): Uint8Array | undefined;
  /** What came ahead of this many bytes from the socket, or ahead of its end. */
  before?(socketBytes: number): Uint8Array | undefined;
  /** What came before polling stopped. */
  rest?(): Uint8Array | undefined;
  close?(): void;
}

/** The messages between this rank and one peer. Only the peer's exit ends the connection, so its end is proof of one. */
export class Connection implements Watched {
  /** Set while what comes is wanted. */
  private deliver: ((chunk: Uint8Array) => void) | undefined;

  constructor(
    readonly socket: Socket,
    private readonly vigil: Vigil,
    private shortcut: Shortcut | undefined,
  ) {}

  // A pending call's timer keeps the process alive. An idle communicator does not.
  listen(peer: number, listener: Listener): void {
    const { socket } = this;
    const decoder = new FrameDecoder((frame) => listener.message(peer, decodeMessage(frame)), {
      maxBytes: MAX_MESSAGE_BYTES,
    });
    this.deliver = (chunk) => {
      try {
        decoder.push(chunk);
      } catch (error) {
        if (!(error instanceof CclError)) throw error;
        // It stays open, or the peer would take this rank to have exited.
        this.deliver = undefined;
        listener.lost(peer, { code: 'PROTOCOL', message: error.message, exited: false });
      }
    };
    const lose = (loss: Loss) => {
      this.receive(this.shortcut?.before?.(0));
      listener.lost(peer, loss);
    };
    const onError = (error?: NodeJS.ErrnoException | null) => {
      if (error && error.code !== 'ECONNRESET' && error.code !== 'EPIPE') lose(unreachable(error));
    };
    const onData = (chunk: Uint8Array) => {
      this.receive(this.shortcut?.before?.(chunk.length));
      this.receive(chunk);
    };
    const onExit = () => lose(EXITED);
    if (socket.closed) setImmediate(onExit);
    survivingWriteErrors(socket, onError).on('error', onError).on('data', onData);
    // An encrypted socket on which a write has failed ends, but may never close.
    socket.on('end', onExit).on('close', onExit).resume().unref();
  }

  post(message: Message): void {
    if (!this.socket.writable) return;
    const bytes = encoder.encode(message);
    const sent = this.shortcut?.send(bytes) ?? 0;
    if (sent < bytes.length) this.socket.write(Buffer.from(bytes.subarray(sent)));
    if (this.shortcut) this.vigil.extend(this);
  }

  poll(): boolean {
    return this.receive(this.shortcut?.poll());
  }

  rest(): void {
    this.receive(this.shortcut?.rest?.());
  }

  /** Half-closes and reads to the end, since closing a socket with unread input loses what it has yet to send. */
  async close(): Promise<void> {
    const { socket } = this;
    this.shortcut?.close?.();
    this.shortcut = undefined;
    if (!socket.closed) await new Promise((closed) => socket.once('close', closed).end());
  }

  private receive(chunk: Uint8Array | undefined): boolean {
    if (!chunk) return false;
    if (this.shortcut) this.vigil.extend(this);
    this.deliver?.(chunk);
    return true;
  }
}

/** Node destroys a socket when a write fails, and with it the last words of a peer that has since exited. */
function survivingWriteErrors(socket: Socket, onError: (error?: Error | null) => void): Socket {
  const { _write: write, _writev: writev } = socket;
  const pardon = (done: () => void) => (error?: Error | null) => {
    onError(error);
    done();
  };
  socket._write = (chunk, encoding, done) => write.call(socket, chunk, encoding, pardon(done));
  socket._writev = (chunks, done) => writev?.call(socket, chunks, pardon(done));
  return socket;
}
