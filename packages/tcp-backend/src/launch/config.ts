import { CclError } from '@ccl/core';
import { type BackendOptions, type Settings, settingsOf } from '@ccl/core/backend';
import { checkChoice, checkInteger, invalid, readOptions } from '@ccl/core/internal';
import type { Credentials } from '../bootstrap/handshake.js';
import { type RdmaSettings, rdmaSettingsOf } from '../rdma/choose.js';
import type { Tuning } from '../tuning.js';
import { type Address, addressText, isLoopback, parseAddresses } from './address.js';
import { type Environment, startUpError } from './environment.js';
import { parseInterfaces } from './interfaces.js';
import type { Launcher } from './launchers.js';
import { defaultMeeting, type Meeting } from './meeting.js';
import type { NameList } from './name-list.js';
import { addressIn, launcherOf } from './nesting.js';
import { portsIn } from './ports.js';

export const MAX_RANKS = 4096;
export const TRANSPORTS = ['auto', 'tcp', 'shm', 'ib'] as const;
export const ENGINES = ['auto', 'native', 'portable'] as const;

export type Transport = (typeof TRANSPORTS)[number];
export type EngineName = (typeof ENGINES)[number];

/** Each option but `ranks` can also be set by the variable that it names. */
export interface TcpOptions extends BackendOptions {
  /** Runs this many ranks in this process, over real connections. Without it, this process is one rank. */
  readonly ranks?: number | undefined;
  /** `CCL_RANK`, or a launcher's variable. */
  readonly rank?: number | undefined;
  /** `CCL_WORLD_SIZE`, or a launcher's variable. */
  readonly size?: number | undefined;
  /** `CCL_LOCAL_RANK`, or a launcher's variable. By default the ranks of a host are numbered in order. */
  readonly localRank?: number | undefined;
  /** `CCL_ADDRESS`: the `host:port` where rank 0 listens. The default is the launcher's, or `127.0.0.1:29400`. */
  readonly address?: string | undefined;
  /** `CCL_JOIN=1`: makes this process a newcomer, which waits for the job at `address` to `grow`. That may then list several hosts. */
  readonly join?: boolean | undefined;
  /** `CCL_INTERFACE`: the network interfaces for TCP links, or after `^` those to avoid. By default it is the one that leads to rank 0. */
  readonly interface?: string | undefined;
  /** `CCL_TOKEN`: the job's secret. It is needed off loopback, unless `CCL_INSECURE=1`. */
  readonly token?: string | undefined;
  /** `CCL_TRANSPORT`: `'auto'` uses shared memory within a host, and `'ib'` RDMA between hosts. A named one that is not there is an error. */
  readonly transport?: Transport | undefined;
  /** `CCL_ENGINE`: `'auto'` is native if every rank has the addon. */
  readonly engine?: EngineName | undefined;
  /** `CCL_TLS=1`: encrypts every connection with a key made from the token. It uses the portable engine. */
  readonly tls?: boolean | undefined;
  /** `CCL_TUNING`: the file that `ccl tune` wrote, or its contents. Every rank must have the same. */
  readonly tuning?: string | Tuning | undefined;
}

/** What holds for every rank in this process. */
export interface Config {
  readonly settings: Settings;
  readonly transport: Transport;
  readonly engine: EngineName;
  readonly tls: boolean;
  /** The kernels to use in place of the fastest. */
  readonly simd: string | undefined;
  readonly rdma: RdmaSettings;
  /** Those on which links may listen, if not all. */
  readonly ports: readonly number[] | undefined;
  /** A tuning or its path. It is read during start-up, so that the other ranks hear if it cannot be. */
  readonly tuning: unknown;
  /** Set if this process is one rank. It has a path if that is a rank of `ccl run`. */
  readonly status?: { readonly path: string | undefined } | undefined;
}

/** Where one rank is in its job. */
export interface Place extends Meeting {
  readonly rank: number;
  readonly size: number;
  readonly localRank: number | undefined;
  readonly interfaces?: NameList | undefined;
  readonly credentials: Credentials;
  /** Whether something other than rank 0 serves the rendezvous. */
  readonly hosted: boolean;
  /** Whether it is a newcomer. Its `rank` is then the world rank that its launcher has promised it, if any. */
  readonly joins?: boolean | undefined;
  /** Where else a newcomer may find the job. */
  readonly alternatives?: readonly Address[] | undefined;
}

const PLACE_OPTIONS = ['rank', 'size', 'localRank', 'address', 'interface', 'join'];
const OPTIONS = [
  'ranks',
  ...PLACE_OPTIONS,
  'token',
  'transport',
  'engine',
  'tls',
  'tuning',
  'timeoutMs',
  'maxMessageBytes',
];

/** Options win over variables. The result has either a number of local ranks or this process's place. */
export function configure(given: unknown, env: Environment): Config & ({ ranks: number } | { place: Place }) {
  const options = readOptions(given, OPTIONS);
  const choice = <T extends string>(name: string, variable: string, choices: readonly T[]) =>
    checkChoice(name, options[name] ?? env.choice(variable, choices) ?? 'auto', choices);
  const timeoutMs =
    options.timeoutMs ??
    (/^inf(inity)?$/i.test(env.text('CCL_TIMEOUT_MS') ?? '') ? Infinity : env.integer('CCL_TIMEOUT_MS', 0));
  const tls = checkChoice('tls', options.tls ?? env.flag('CCL_TLS'), [true, false]);
  const [transport, engine] = [
    choice('transport', 'CCL_TRANSPORT', TRANSPORTS),
    choice('engine', 'CCL_ENGINE', ENGINES),
  ];
  if (tls && (engine === 'native' || (transport !== 'auto' && transport !== 'tcp'))) {
    const clash = engine === 'native' ? "engine 'native'" : `transport '${transport}'`;
    throw new CclError('UNAVAILABLE', `only the portable engine's TCP links are encrypted, so tls rules out ${clash}`);
  }
  const runtime = ['Deno', 'Bun'].find((name) => name in globalThis);
  if (tls && runtime)
    throw new CclError(
      'UNAVAILABLE',
      `tls needs TLS with a pre-shared key, which ${runtime} lacks. Run the job on Node.`,
    );
  const config = {
    settings: settingsOf({ ...options, timeoutMs } as BackendOptions),
    transport,
    engine: tls ? 'portable' : engine,
    tls,
    simd: env.choice('CCL_SIMD', ['avx512', 'avx2', 'portable']),
    rdma: rdmaSettingsOf(env),
    ports: portsIn(env),
    tuning: options.tuning ?? env.text('CCL_TUNING'),
  };
  if (options.ranks === undefined) {
    const place = placeOf(options, env, tls);
    const isWatched =
      options.address === undefined && options.size === undefined && addressIn(env, launcherOf(env)).hosted;
    const path = isWatched ? env.text('CCL_STATUS') : undefined;
    const status = (place && (place.size > 1 || place.joins)) || path ? { path } : undefined;
    return place ? { ...config, status, place } : { ...config, status, ranks: 1 };
  }
  const extra = PLACE_OPTIONS.find((name) => name in options);
  if (extra)
    throw new CclError('INVALID_ARGUMENT', `ranks puts every rank in this process, so ${extra} must be left out`);
  return { ...config, ranks: checkInteger('ranks', options.ranks, 1, MAX_RANKS) };
}

/** Undefined for a process that nothing has placed. */
function numbersOf(options: Readonly<Record<string, unknown>>, env: Environment, launcher: Launcher) {
  const givenSize = options.size ?? env.integer(launcher.size, 1, MAX_RANKS);
  if (givenSize === undefined) {
    if ((options.rank ?? env.text(launcher.rank)) === undefined) return undefined;
    throw startUpError(`this process has a rank, but the number of ranks is not known. Set ${launcher.size}.`);
  }
  const size = checkInteger('size', givenSize, 1, MAX_RANKS);
  const givenRank = options.rank ?? env.integer(launcher.rank, 0, size - 1) ?? (size === 1 ? 0 : undefined);
  if (givenRank === undefined)
    throw startUpError(`the job has ${size} ranks, but this one's is not known. Set ${launcher.rank}.`);
  return { size, rank: checkInteger('rank', givenRank, 0, size - 1) };
}

/** Undefined for a world of one that has no address at which it could grow. */
function placeOf(options: Readonly<Record<string, unknown>>, env: Environment, tls: boolean): Place | undefined {
  const launcher = launcherOf(env);
  const joins = checkChoice('join', options.join ?? env.flag('CCL_JOIN'), [true, false]);
  const inherited = addressIn(env, launcher);
  const named = options.address ?? inherited.named;
  const numbers = joins
    ? { size: 1, rank: (inherited.hosted && env.integer('CCL_RANK', 0)) || 0 }
    : numbersOf(options, env, launcher);
  const { size = 1, rank = 0 } = numbers ?? {};
  const isAlone = size === 1 && !joins;
  if (isAlone && (named === undefined || (!numbers && options.address === undefined))) return undefined;
  try {
    return { rank, size, joins, ...whereabouts(options, env, { launcher, size, joins, tls }) };
  } catch (error) {
    // A rank that is alone needs no address unless it grows.
    if (isAlone) return undefined;
    throw error;
  }
}

function whereabouts(
  options: Readonly<Record<string, unknown>>,
  env: Environment,
  { launcher, size, joins, tls }: { launcher: Launcher; size: number; joins: boolean; tls: boolean },
): Omit<Place, 'rank' | 'size'> {
  const localRank = options.localRank ?? env.integer(launcher.localRank ?? 'CCL_LOCAL_RANK', 0);
  const inherited = addressIn(env, launcher);
  const named = options.address ?? inherited.named;
  // A program that numbers its own ranks may be joining processes of several launches.
  const id = options.rank === undefined && options.size === undefined && !joins ? launcher.job?.(env, size) : undefined;
  const job = id && `${launcher.name} ${id}`;
  const [first, ...alternatives] =
    named === undefined ? [] : parseAddresses(options.address === undefined ? 'CCL_ADDRESS' : 'address', named);
  const { address, sparePorts }: Meeting = first ? { address: first } : defaultMeeting(launcher, env, size, job);
  const network = options.interface ?? env.text('CCL_INTERFACE');
  const networkSetting = options.interface === undefined ? 'CCL_INTERFACE' : 'interface';
  const token = options.token ?? env.text('CCL_TOKEN') ?? '';
  if (typeof token !== 'string') throw invalid('token', 'a string', token);
  const remote = [address, ...alternatives].find(({ host }) => !isLoopback(host));
  if (token === '' && remote && !env.flag('CCL_INSECURE')) {
    const fix = 'Set CCL_TOKEN to the same secret on every rank or, on a trusted network, CCL_INSECURE=1.';
    throw startUpError(`${addressText(remote)} is not a loopback address, so the job needs a token. ${fix}`);
  }
  return {
    localRank: localRank === undefined ? undefined : checkInteger('localRank', localRank),
    address,
    sparePorts,
    alternatives,
    interfaces: network === undefined ? undefined : parseInterfaces(networkSetting, network),
    credentials: { token, tls, job },
    hosted: options.address === undefined && inherited.hosted,
  };
}
