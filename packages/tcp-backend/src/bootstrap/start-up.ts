import { randomUUID } from 'node:crypto';
import { CclError, type HostDevice } from '@ccl/core';
import type { AnyEndpoint } from '@ccl/core/internal';
import { assemble } from '../endpoint.js';
import type { HostMemory } from '../host-memory.js';
import { type Address, isLoopback } from '../launch/address.js';
import type { Config, Place } from '../launch/config.js';
import { addressOn } from '../launch/interfaces.js';
import { thisMachine } from '../launch/machine.js';
import { type Addon, loadAddon } from '../native/addon.js';
import { type SegmentOffer, Segments } from '../native/segments.js';
import { checkOneFabric } from '../rdma/device.js';
import { RdmaLinks } from '../rdma/links.js';
import { openStatusFile, type Whereabouts } from '../station.js';
import { checkSameTuning, digestOf, loadTuning } from '../tuning.js';
import { warnOnce } from '../warnings.js';
import { BootstrapClient } from './client.js';
import { Mesh, noSockets } from './mesh.js';
import {
  agreeOnEngine,
  agreeOnSharedMemory,
  checkSameProtocol,
  fallbackText,
  PROTOCOL,
  type Wishes,
} from './negotiation.js';

/** What each rank tells the others first. */
interface Card extends Wishes, Whereabouts {
  readonly localRank?: number | undefined;
  readonly host: string;
  readonly port: number;
  readonly key: string;
  readonly tuning: string;
  readonly segment?: SegmentOffer | undefined;
}

/** What each rank tells the others second: why it has no shared memory, and how to reach it by RDMA. */
interface Reach {
  readonly problem: string | null;
  readonly fabric?: string | undefined;
  readonly rdma?: readonly number[] | undefined;
}

export function wishesOf({ engine, transport, tls, simd }: Config): { wishes: Wishes; addon: Addon | undefined } {
  const loaded = engine === 'portable' ? "its engine is 'portable'." : loadAddon();
  const [addon, noAddon] = typeof loaded === 'string' ? [undefined, loaded] : [loaded, undefined];
  if (addon && simd && !addon.simd.includes(simd)) {
    throw new CclError('UNAVAILABLE', `CCL_SIMD is ${simd}, and this CPU has only ${addon.simd.join(' and ')}`);
  }
  const isLinux = process.platform === 'linux';
  return { wishes: { protocol: PROTOCOL, engine, transport, tls, noAddon, isLinux, machine: thisMachine() }, addon };
}

const statusOf = ({ status }: Config) => ({
  statusFile: status && openStatusFile(status.path),
  isWatched: status?.path !== undefined,
});

/** A world of one, which needs no network. */
export function startAlone(config: Config, memory?: HostMemory): AnyEndpoint<HostDevice> {
  const { wishes, addon } = wishesOf(config);
  if (agreeOnEngine([wishes]).transport === 'ib') new RdmaLinks(config.rdma, 0, [wishes.machine]).close();
  const sockets = noSockets();
  return assemble(config, {
    rank: 0,
    localRank: 0,
    machines: [wishes.machine],
    sockets,
    addon,
    memory,
    tuning: loadTuning(config.tuning),
    surroundings: { key: randomUUID(), ...statusOf(config), neighbours: new Map() },
  });
}

/** A rank that has started. `addresses` has the host at which it reaches each rank. */
export interface Met {
  readonly endpoint: AnyEndpoint<HostDevice>;
  readonly addresses: readonly string[];
}

interface Occasion {
  readonly memory?: HostMemory | undefined;
  /** Where the job is growing, the rendezvous for that. */
  readonly meeting?: { readonly address: Address; readonly timeoutMs: number } | undefined;
}

/** A rank that has none takes the lowest that is free on its host. */
function localRanksOf(cards: readonly Card[], host: string): (number | undefined)[] {
  const taken = new Set(cards.flatMap(({ machine, localRank }) => (machine.host === host ? (localRank ?? []) : [])));
  let next = 0;
  return cards.map(({ machine, localRank }) => {
    if (machine.host !== host || localRank !== undefined) return localRank;
    while (taken.has(next)) next++;
    return next++;
  });
}

/** Joins a job in three rounds: the ranks trade cards, say which links work, and say that they are connected. */
export async function startRank(config: Config, place: Place, { memory, meeting }: Occasion = {}): Promise<Met> {
  const client = await (meeting
    ? BootstrapClient.join(
        { ...place, address: meeting.address, sparePorts: undefined, hosted: false },
        meeting.timeoutMs,
      )
    : BootstrapClient.join(place, config.settings.timeoutMs));
  const key = randomUUID();
  const mesh = new Mesh(place, key);
  let segments: Segments | undefined;
  let rdma: RdmaLinks | undefined;
  let endpoint: AnyEndpoint<HostDevice> | undefined;
  try {
    const { wishes, addon } = wishesOf(config);
    const tuning = loadTuning(config.tuning);
    const { localHost, serverHost } = client;
    const chosen = place.interfaces && addressOn(place.interfaces, localHost);
    // A job that meets on loopback may have no token, so its links stay there.
    const host = chosen && !isLoopback(place.address.host) ? chosen : localHost;
    // A host's own name often resolves to loopback there, so the server's host has to listen everywhere.
    const listensEverywhere = !chosen && isLoopback(host) && !isLoopback(place.address.host);
    const port = await mesh.listen(listensEverywhere ? undefined : host, config.ports);
    segments = addon && config.transport !== 'tcp' ? new Segments(addon, place.size) : undefined;
    const status = statusOf(config);
    const cards = await client.trade<Card>({
      ...wishes,
      pid: process.pid,
      localRank: place.localRank,
      statusFile: status.statusFile,
      host,
      port,
      key,
      tuning: digestOf(tuning),
      segment: segments?.offer,
    });

    checkSameProtocol(cards);
    const { native, transport } = agreeOnEngine(cards);
    checkSameTuning(cards.map((card) => card.tuning));
    const machines = cards.map(({ machine }) => machine);
    const spansHosts = machines.some((machine) => machine.host !== wishes.machine.host);
    // A job on one host that asks for RDMA would otherwise use none.
    const tries = native && transport !== 'tcp' && (transport !== 'ib' || spansHosts);
    const neighbours = [...cards.keys()].filter(
      (peer) => peer !== place.rank && machines[peer].host === wishes.machine.host,
    );
    if (tries) for (const peer of neighbours) segments?.open(peer, cards[peer].segment);
    rdma = transport === 'ib' ? new RdmaLinks(config.rdma, place.rank, machines) : undefined;
    const problem = tries && neighbours.length > 0 ? segments?.problem : undefined;
    const reaches = await client.trade<Reach>({
      problem: problem ?? null,
      fabric: rdma?.device.port.fabric,
      rdma: rdma?.card,
    });
    const problems = reaches.map((reach) => reach.problem);
    const shares = agreeOnSharedMemory(transport, problems) && tries;
    checkOneFabric(reaches.map(({ fabric }) => fabric));
    rdma?.connect(reaches.map((other) => other.rdma ?? []));

    const reachable = cards.map((card) => ({
      ...card,
      host: isLoopback(card.host) && !isLoopback(host) ? serverHost : card.host,
    }));
    const sockets = await client.during(mesh.connect(reachable));
    // Until now, a rank that had died could have passed for one whose memory cannot be shared.
    const fallback = place.rank === 0 && fallbackText(cards, problems);
    if (fallback) warnOnce(fallback);
    endpoint = assemble(config, {
      rank: place.rank,
      localRank: localRanksOf(cards, wishes.machine.host)[place.rank],
      memory,
      machines,
      sockets,
      addon: native ? addon : undefined,
      segments: shares ? segments : undefined,
      rdma,
      // A job that has grown may no longer be the one that was tuned.
      tuning:
        meeting && tuning
          ? {
              version: 1,
              tileBytes: tuning.tileBytes,
              rules: (tuning.ranks ?? place.size) === place.size ? tuning.rules : undefined,
            }
          : tuning,
      surroundings: {
        key: cards[0].key,
        ...status,
        neighbours: new Map(neighbours.map((peer) => [peer, cards[peer]])),
      },
    });
    // No rank sends a tile before every engine has its sockets, or Node would read it.
    await client.trade(null);
    return { endpoint, addresses: reachable.map((card) => card.host) };
  } catch (error) {
    const reported = await client.fail(error);
    mesh.destroy();
    await endpoint?.close();
    rdma?.close();
    throw reported;
  } finally {
    segments?.close();
    client.leave();
  }
}
