// Each end of a connection proves that it has the job's token by signing the other's random challenge. The token
// itself never travels. With `tls`, a third signature, which does not travel either, is the key for all that follows.

import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { startUpError } from '../launch/environment.js';
import { Channel, type Note } from './channel.js';
import { encryptAsClient, encryptAsServer } from './encryption.js';

/** What it takes to get in. */
export interface Credentials {
  readonly token: string;
  /** A listener without it does as each caller does. */
  readonly tls: boolean | undefined;
  /** The launcher's name for the job. It is no secret, and keeps apart jobs that have the same token or none. */
  readonly job?: string | undefined;
}

const newChallenge = () => randomBytes(16).toString('hex');

function sign(token: string, ...parts: unknown[]): string {
  return createHmac('sha256', token).update(JSON.stringify(parts)).digest('hex');
}

function isSigned(proof: unknown, token: string, ...parts: unknown[]): boolean {
  const [given, due] = [Buffer.from(typeof proof === 'string' ? proof : ''), Buffer.from(sign(token, ...parts))];
  return given.length === due.length && timingSafeEqual(given, due);
}

const keyOf = (token: string, server: unknown, client: unknown) =>
  Buffer.from(sign(token, 'key', server, client), 'hex');

/** What a listener has said without proving the token. It may be the job's, with another token, or a stranger. */
export class UnprovedRefusal extends Error {}

/**
 * The connecting end, once the listener's `greeting` has come. It gives the channel to use from here on, and throws
 * `RENDEZVOUS` if its own job turns it away. Another job's listener is a plain error, since the port may yet pass to this job.
 */
export async function introduce(
  channel: Channel,
  greeting: Note,
  { token, tls, job }: Credentials,
  own: Note,
): Promise<Channel> {
  const { challenge: theirs, job: theirJob } = greeting;
  // A newcomer that no launcher has named goes by the token alone.
  if (theirJob !== job && !(own.join && job === undefined)) throw new Error('another job listens there');
  const [ours, hello] = [newChallenge(), { ...own, tls }];
  channel.send({ challenge: ours, hello, proof: sign(token, 'client', theirs, ours, hello) });
  const { refused, proof } = await channel.receive();
  if (refused !== undefined) {
    const text = `it refused this rank: ${JSON.stringify(refused).slice(0, 500)}`;
    throw isSigned(proof, token, 'refusal', theirs, ours, refused) ? startUpError(text) : new UnprovedRefusal(text);
  }
  if (!isSigned(proof, token, 'server', theirs, ours)) throw new UnprovedRefusal("it does not have this job's token");
  return (tls ? new Channel(await encryptAsClient(channel.detach(), keyOf(token, theirs, ours))) : channel).trust();
}

/**
 * The listening end. `objection` says why a caller that has the token is not welcome even so, and is asked again at the
 * moment of admission.
 */
export async function admit(
  channel: Channel,
  { token, tls, job }: Credentials,
  objection: (hello: Note) => string | undefined,
  admitted: (channel: Channel, hello: Note) => void,
): Promise<void> {
  const ours = newChallenge();
  channel.send({ challenge: ours, job });
  const note = await channel.receive();
  const { challenge: theirs, proof } = note;
  const hello = Object(note.hello) as Note;
  // Nothing is signed for a caller that lacks the token, since it could test guesses against that.
  if (!isSigned(proof, token, 'client', ours, theirs, hello)) {
    const refused = 'the tokens differ. Set CCL_TOKEN alike on every rank, and give each job its own CCL_ADDRESS.';
    return channel.finish({ refused });
  }
  const refused =
    tls === undefined || Boolean(hello.tls) === tls
      ? objection(hello)
      : `the job ${tls ? 'uses' : 'does not use'} TLS. Set CCL_TLS, or the option tls, alike on every rank.`;
  if (refused) return channel.finish({ refused, proof: sign(token, 'refusal', ours, theirs, refused) });
  channel.send({ proof: sign(token, 'server', ours, theirs) });
  const proven = hello.tls ? new Channel(await encryptAsServer(channel.detach(), keyOf(token, ours, theirs))) : channel;
  const late = objection(hello);
  if (late) proven.finish({ failed: late });
  else admitted(proven.trust(), hello);
}
