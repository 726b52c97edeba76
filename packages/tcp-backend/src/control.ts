import type { Socket } from 'node:net';
import { CclError } from '@ccl/core';
import { type Listener, type Loss, type Message, reasonText } from '@ccl/core/backend';
import { decodeMessage, encodeFrame, encodeMessage, FrameDecoder } from '@ccl/wire';
import type { Sockets } from './rendezvous/mesh.js';
import type { Vigil } from './vigil.js';

const MAX_MESSAGE_BYTES = 1 << 20;
/** After this much silence the kernel starts to probe, once a second, ten times. A busy process's kernel still answers. */
const KEEP_ALIVE_MS = 10_000;
/** How long closing waits for a peer to close its side. */
const LINGER_MS = 500;

const EXITED: Loss = { code: 'PEER_LOST', message: 'its process has ended', exited: true };

const unreachable = (error: Error): Loss => ({
  code: 'PEER_LOST',
  message: `it can no longer be reached (${reasonText(error).trim()})`,
  exited: false,
});

/**
 * Carries core's messages, on one connection to each peer. Only the peer's exit ends that connection, so its end is
 * proof of one. A vanished host shows on another, which stays idle, since keep-alive pauses while data is in flight.
 */
export class Control {
  constructor(
    private readonly sockets: Pick<Sockets, 'control' | 'watch'>,
    private readonly vigil: Vigil,
  ) {}

  // A pending call's timer keeps the process alive. An idle communicator does not.
  listen(listener: Listener): void {
    for (const [peer, socket] of this.sockets.control)
      receive(peer, socket, listener)
        .on('data', () => this.vigil.extend())
        .resume()
        .unref();
    for (const [peer, socket] of this.sockets.watch) {
      socket.on('error', (error) => listener.lost(peer, unreachable(error)));
      // A killed process may end its other connection with a reset, which is sent only once, so that one is probed.
      socket.on('end', () => this.sockets.control.get(peer)?.setKeepAlive(true, 1000));
      socket.setKeepAlive(true, KEEP_ALIVE_MS).resume().unref();
    }
  }

  post(to: number, message: Message): void {
    const socket = this.sockets.control.get(to);
    if (socket?.writable) socket.write(encodeFrame(encodeMessage(message)));
    this.vigil.extend();
  }

  /** Half-closes and reads to the end, since closing a socket with unread input loses what it has yet to send. */
  async close(): Promise<void> {
    const open = [...this.sockets.control.values()].filter((socket) => !socket.closed);
    const timer = setTimeout(() => {
      for (const socket of open) socket.destroy();
    }, LINGER_MS);
    await Promise.all(open.map((socket) => new Promise((closed) => socket.once('close', closed).end())));
    clearTimeout(timer);
    for (const socket of this.sockets.watch.values()) socket.destroy();
  }
}

function receive(peer: number, socket: Socket, listener: Listener): Socket {
  const onError = (error?: NodeJS.ErrnoException | null) => {
    if (error && error.code !== 'ECONNRESET' && error.code !== 'EPIPE') listener.lost(peer, unreachable(error));
  };
  const decoder = new FrameDecoder((frame) => listener.message(peer, decodeMessage(frame)), {
    maxBytes: MAX_MESSAGE_BYTES,
  });
  const onData = (chunk: Uint8Array) => {
    try {
      decoder.push(chunk);
    } catch (error) {
      if (!(error instanceof CclError)) throw error;
      // It stays open, or the peer would take this rank to have exited.
      socket.off('data', onData).resume();
      listener.lost(peer, { code: 'PROTOCOL', message: error.message, exited: false });
    }
  };
  survivingWriteErrors(socket, onError).on('error', onError).on('data', onData);
  if (socket.closed) setImmediate(() => listener.lost(peer, EXITED));
  // An encrypted socket on which a write has failed ends, but may never close.
  const onExit = () => listener.lost(peer, EXITED);
  return socket.on('end', onExit).on('close', onExit);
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
