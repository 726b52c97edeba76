// Each end of a connection proves that it has the job's token by signing the other's random challenge. The token
// itself never travels.

import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { startUpError } from '../launch/environment.js';
import type { Channel, Note } from './channel.js';

const newChallenge = () => randomBytes(16).toString('hex');

function sign(token: string, ...parts: unknown[]): string {
  return createHmac('sha256', token).update(JSON.stringify(parts)).digest('hex');
}

function isSigned(proof: unknown, token: string, ...parts: unknown[]): boolean {
  const [given, due] = [Buffer.from(typeof proof === 'string' ? proof : ''), Buffer.from(sign(token, ...parts))];
  return given.length === due.length && timingSafeEqual(given, due);
}

/** The connecting end. It throws `RENDEZVOUS` if it is turned away, or if the other end is not of this job. */
export async function introduce(channel: Channel, token: string, hello: Note): Promise<void> {
  const { challenge: theirs } = await channel.receive();
  const ours = newChallenge();
  channel.trust();
  channel.send({ challenge: ours, hello, proof: sign(token, 'client', theirs, ours, hello) });
  const { refused, proof } = await channel.receive();
  if (refused !== undefined) throw startUpError(`it refused this rank: ${String(refused).slice(0, 500)}`);
  if (!isSigned(proof, token, 'server', theirs, ours)) throw startUpError("it does not have this job's token");
}

/** The listening end. `objection` says why a caller that has the token is not welcome even so. */
export async function admit(
  channel: Channel,
  token: string,
  objection: (hello: Note) => string | undefined,
  admitted: (hello: Note) => void,
): Promise<void> {
  const ours = newChallenge();
  channel.send({ challenge: ours });
  const { challenge: theirs, hello, proof } = await channel.receive();
  const isMember = isSigned(proof, token, 'client', ours, theirs, hello) && typeof hello === 'object' && hello !== null;
  const refused = isMember
    ? objection(hello as Note)
    : 'the tokens differ. Set CCL_TOKEN alike on every rank, and give each job its own CCL_ADDRESS.';
  if (refused) return channel.finish({ refused });
  channel.trust();
  channel.send({ proof: sign(token, 'server', ours, theirs) });
  admitted(hello as Note);
}
