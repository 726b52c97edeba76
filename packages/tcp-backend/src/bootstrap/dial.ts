import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterLong } from '@ccl/core/internal';
import type { Address } from '../launch/address.js';
import { Channel, type Note } from './channel.js';
import { type Credentials, introduce } from './handshake.js';

/** How long the first connection waits to be greeted. Each further one waits twice as long, up to the second figure. */
const [FIRST_GREETING_MS, LONGEST_GREETING_MS] = [1000, 16_000];
const RESET_PAUSE_MS = 50;

/**
 * The listener speaks first. If its backlog was full, its kernel may have forgotten a connection that looks open from
 * here, or may reset it. This gives undefined for such a one.
 */
async function greetingOn(channel: Channel, waitMs: number): Promise<Note | undefined> {
  const { socket } = channel;
  let stop = () => {};
  try {
    await once(socket, 'connect');
    // A connection to a free port on loopback can be given that same port, and so reach itself.
    if (socket.localPort === socket.remotePort && socket.localAddress === socket.remoteAddress)
      throw new Error('nothing listens there');
    const silence = new Promise<undefined>((resolve) => {
      stop = afterLong(waitMs * (1 + Math.random()), () => resolve(undefined));
    });
    return await Promise.race([channel.receive(), silence]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ECONNRESET') throw error;
    return sleep(RESET_PAUSE_MS, undefined);
  } finally {
    stop();
  }
}

/** Connects and proves the token. `signal` destroys the socket, whenever it fires. */
export async function dial(
  address: Address,
  credentials: Credentials,
  hello: () => Note,
  signal: AbortSignal,
): Promise<Channel> {
  let channel: Channel | undefined;
  signal.addEventListener('abort', () => channel?.socket.destroy(signal.reason));
  try {
    for (let waitMs = FIRST_GREETING_MS; ; waitMs = Math.min(2 * waitMs, LONGEST_GREETING_MS)) {
      signal.throwIfAborted();
      channel = new Channel(connect(address));
      const greeting = await greetingOn(channel, waitMs);
      if (greeting) {
        channel = await introduce(channel, greeting, credentials, hello());
        return channel;
      }
      channel.socket.destroy();
    }
  } catch (error) {
    channel?.socket.destroy();
    throw error;
  }
}
