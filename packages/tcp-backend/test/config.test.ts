import { describe, expect, test } from 'vitest';
import { configure } from '../src/launch/config.js';
import { Environment } from '../src/launch/environment.js';
import { addressOn, parseInterfaces } from '../src/launch/interfaces.js';

const configured = (variables, options) => configure(options, new Environment(variables));
const CLEAN = {
  CCL_RANK: '1',
  CCL_WORLD_SIZE: '4',
  CCL_ADDRESS: 'node1:29400',
  CCL_TOKEN: 'Secret',
  CCL_TRANSPORT: 'tcp',
  CCL_TIMEOUT_MS: '500',
};

test('with no launcher there is a world of one', () => {
  expect(configured({})).toMatchObject({
    ranks: 1,
    transport: 'auto',
    engine: 'auto',
    settings: { timeoutMs: 600_000, maxMessageBytes: 2 ** 34 },
  });
  expect(configured({ SLURM_PROCID: '0', SLURM_NTASKS: '8' })).toMatchObject({ ranks: 1 });
});

test('settings as people type them mean the same as clean ones', () => {
  const typed = {
    CCL_RANK: ' 01\r',
    CCL_WORLD_SIZE: '4 ',
    CCL_ADDRESS: ' TCP://Node1:29400/ ',
    CCL_TOKEN: 'Secret\n',
    CCL_TRANSPORT: 'TCP',
    CCL_TIMEOUT_MS: '+500',
    CCL_ENGINE: '',
  };
  expect(configured(CLEAN).place).toEqual({
    rank: 1,
    size: 4,
    address: { host: 'node1', port: 29_400 },
    credentials: { token: 'Secret', tls: false },
    alternatives: [],
    hosted: false,
    joins: false,
  });
  expect(configured(typed)).toEqual(configured(CLEAN));
});

test('options win over variables', () => {
  expect(configured({ ...CLEAN, CCL_INTERFACE: 'eth0' }, { interface: 'ib0, eth1' }).place.interfaces).toEqual({
    rule: 'only',
    names: ['ib0', 'eth1'],
  });
  expect(configured(CLEAN, { rank: 3, address: '[::1]:5', transport: 'shm' })).toMatchObject({
    transport: 'shm',
    place: { rank: 3, size: 4, address: { host: '::1', port: 5 } },
  });
});

test.each([
  ['CCL_RANK', '4', 'CCL_RANK must be an integer from 0 to 3, not 4'],
  ['CCL_RANK', '', "the job has 4 ranks, but this one's is not known. Set CCL_RANK."],
  ['CCL_WORLD_SIZE', 'four', 'CCL_WORLD_SIZE must be an integer from 1 to 4096, not "four"'],
  ['CCL_ADDRESS', 'node1', 'CCL_ADDRESS must be host:port'],
  ['CCL_ADDRESS', '::1:29400', 'CCL_ADDRESS must be host:port'],
  ['CCL_TIMEOUT_MS', '5s', 'CCL_TIMEOUT_MS must be an integer'],
  ['CCL_TRANSPORT', 'udp', 'CCL_TRANSPORT must be one of auto, tcp, shm, ib'],
  ['CCL_LOCAL_RANK', '-1', 'CCL_LOCAL_RANK must be an integer'],
  ['CCL_INTERFACE', 'eth0,', 'CCL_INTERFACE must be the name of a network interface'],
  ['CCL_INTERFACE', '10.0.0.0/8', 'CCL_INTERFACE must be the name of a network interface'],
  ['CCL_INTERFACE', 'eth0,^lo', 'CCL_INTERFACE must be the name of a network interface'],
  ['CCL_INTERFACE', '^', 'CCL_INTERFACE must be the name of a network interface'],
  ...['30100-30000', '0-5', '70000', '30000-', 'any'].map((text) => [
    'CCL_PORTS',
    text,
    'CCL_PORTS must be ports from 1',
  ]),
  ['CCL_TOKEN', '', 'node1:29400 is not a loopback address, so the job needs a token'],
])('%s=%j is refused with its cause', (name, value, message) => {
  expect(() => configured({ ...CLEAN, [name]: value })).toThrow(message);
});

test.each(['30000-30002', ' 30000 - 30002\r', '30000:30002', '30002,30000–30001', '30000 30001, 30002'])(
  'CCL_PORTS=%j is three ports',
  (CCL_PORTS) => {
    expect(configured({ CCL_PORTS }).ports).toEqual([30_000, 30_001, 30_002]);
  },
);

test.each([
  ['eth1,ETH0', 'eth1'],
  ['=eth,eth0', 'eth0'],
  ['^docker0,lo', 'eth1'],
  [' ^ Docker, eth1', 'eth0'],
  ['^=docker,eth0,eth1', 'docker0'],
  ['^docker,eth', 'lo'],
  ['^docker,eth,lo', 'this host has no interface but docker and eth and lo'],
])('CCL_INTERFACE=%j gives %s, where eth1 leads to rank 0', (text, expected) => {
  const names = ['lo', 'docker0', 'eth0', 'eth1'];
  const interfaces = Object.fromEntries(
    names.map((name) => [name, [{ family: 'IPv4', address: name, internal: name === 'lo' }]]),
  );
  const pick = () => addressOn(parseInterfaces('CCL_INTERFACE', text), 'eth1', interfaces);
  if (names.includes(expected)) expect(pick()).toBe(expected);
  else expect(pick).toThrow(expected);
});

test('a job off loopback may do without a token only if it says so', () => {
  expect(configured({ ...CLEAN, CCL_TOKEN: '', CCL_INSECURE: 'True' }).place.credentials.token).toBe('');
});

test('a misspelt or contradictory option is refused', () => {
  expect(() => configured({}, { rnaks: 2 })).toThrow('unknown option "rnaks"');
  expect(() => configured({}, { ranks: 2, rank: 0 })).toThrow('rank must be left out');
});

describe("a launcher's variables", () => {
  const TORCHRUN = {
    RANK: '1',
    WORLD_SIZE: '2',
    LOCAL_RANK: '0',
    LOCAL_WORLD_SIZE: '1',
    MASTER_ADDR: 'head',
    MASTER_PORT: '29500',
  };
  const OPEN_MPI = {
    OMPI_COMM_WORLD_RANK: '2',
    OMPI_COMM_WORLD_SIZE: '3',
    OMPI_COMM_WORLD_LOCAL_RANK: '2',
    OMPI_COMM_WORLD_LOCAL_SIZE: '3',
    PMIX_NAMESPACE: '948371457',
  };
  const MPICH = { PMI_RANK: '2', PMI_SIZE: '4', MPI_LOCALRANKID: '2', MPI_LOCALNRANKS: '4' };
  const SLURM = {
    SLURM_PROCID: '5',
    SLURM_STEP_NUM_TASKS: '16',
    SLURM_LOCALID: '1',
    SLURM_STEP_NODELIST: 'gnode[010,20-25],other[1-2]',
    SLURM_STEP_NUM_NODES: '9',
    SLURM_JOB_ID: '77',
    SLURM_STEP_ID: '0',
  };
  const KUBERNETES = { JOB_COMPLETION_INDEX: '3', CCL_WORLD_SIZE: '4', CCL_ADDRESS: 'train-0.train:29400' };
  const placeOf = (variables, options) => configured({ ...variables, CCL_TOKEN: 'x' }, options).place;

  test.each([
    ['torchrun', TORCHRUN, { rank: 1, size: 2, localRank: 0, address: { host: 'head', port: 29_501 } }],
    ['torchrun on IPv6', { ...TORCHRUN, MASTER_ADDR: '[FD00::1]' }, { address: { host: 'fd00::1' } }],
    ['torchrun on one host', { ...TORCHRUN, LOCAL_WORLD_SIZE: '2' }, { address: { host: '127.0.0.1' } }],
    ['Open MPI', OPEN_MPI, { rank: 2, size: 3, localRank: 2, address: { host: '127.0.0.1' } }],
    ['MPICH', MPICH, { rank: 2, size: 4, localRank: 2, address: { host: '127.0.0.1' } }],
    ['another PMI', { PMI_RANK: '1', PMI_SIZE: '2' }, { rank: 1, address: { host: '127.0.0.1', port: 29_400 } }],
    ['Slurm', SLURM, { rank: 5, size: 16, localRank: 1, address: { host: 'gnode010' } }],
    ['Slurm with racks', { ...SLURM, SLURM_STEP_NODELIST: 'r[2-3]n[07-09]' }, { address: { host: 'r2n07' } }],
    [
      'Slurm by hand',
      { ...SLURM, SLURM_DISTRIBUTION: 'arbitrary', SLURM_ARBITRARY_NODELIST: 'b*2,a' },
      { address: { host: 'b' } },
    ],
    ['Slurm with its PMI', { ...SLURM, PMI_RANK: '5', PMI_SIZE: '16' }, { address: { host: 'gnode010' } }],
    ['Kubernetes', KUBERNETES, { rank: 3, size: 4, address: { host: 'train-0.train' } }],
    ['torchrun inside Slurm', { ...SLURM, ...TORCHRUN }, { rank: 1, size: 2, localRank: 0, address: { host: 'head' } }],
    ['MPICH inside Slurm', { ...SLURM, ...MPICH }, { rank: 2, size: 4, localRank: 2 }],
    ['Open MPI and a stray RANK', { ...OPEN_MPI, RANK: 'captain' }, { rank: 2, size: 3 }],
  ])('give the place under %s', (_, variables, place) => {
    expect(placeOf(variables)).toMatchObject(place);
  });

  test.each([
    { SLURM_STEP_ID: '4294967291' },
    { SLURM_NTASKS: '1' },
    { SLURM_JOB_NUM_NODES: '1' },
    { SLURM_GTIDS: '0', SLURM_STEP_TASKS_PER_NODE: '2(x7),1(x2)' },
  ])("do not include a step's that a batch script has inherited, as %j shows", (batch) => {
    expect(configured({ ...SLURM, SLURM_PROCID: '0', ...batch })).toMatchObject({ ranks: 1 });
  });

  test('lead to a port that CCL_PORTS allows', () => {
    for (const variables of [SLURM, TORCHRUN]) {
      const { address, sparePorts } = placeOf({ ...variables, CCL_PORTS: '31000-31009' });
      for (const port of [address.port, ...sparePorts]) expect(Math.floor(port / 10)).toBe(3100);
    }
  });

  test('do not include a RANK by itself', () => {
    expect(configured({ RANK: '3' })).toMatchObject({ ranks: 1 });
  });

  test.each([
    [SLURM, { SLURM_PROCID: '6' }, { SLURM_STEP_ID: '1' }],
    [SLURM, { SLURM_PROCID: '6' }, { SLURM_JOB_ID: '78' }],
    [OPEN_MPI, { OMPI_COMM_WORLD_RANK: '0' }, { PMIX_NAMESPACE: 'prterun-head-81@1' }],
    [TORCHRUN, { RANK: '0' }, { MASTER_PORT: '65535' }],
  ])('give the ranks of a job one name and port, and the next job others (%#)', (variables, otherRank, otherJob) => {
    const [own, mate, stranger] = [{}, otherRank, otherJob].map((change) => placeOf({ ...variables, ...change }));
    expect(mate).toMatchObject({ address: own.address, sparePorts: own.sparePorts, credentials: own.credentials });
    expect(stranger.address.port).not.toBe(own.address.port);
    expect(stranger.credentials.job).not.toBe(own.credentials.job);
  });

  test('do not name the job of a program that numbers its own ranks', () => {
    expect(placeOf(SLURM, { rank: 20, size: 32 }).credentials.job).toBeUndefined();
  });

  test.each([
    [{ ...OPEN_MPI, OMPI_COMM_WORLD_LOCAL_SIZE: '2' }, 'Open MPI'],
    [{ ...MPICH, MPI_LOCALNRANKS: '3' }, 'MPICH'],
    [{ ...KUBERNETES, CCL_ADDRESS: '' }, 'Kubernetes'],
  ])('are not enough on several hosts without an address (%#)', (variables, name) => {
    expect(() => placeOf(variables)).toThrow(`${name} does not say which is rank 0's. Set CCL_ADDRESS`);
  });

  // A PMIx namespace can be any text.
  const checked = [TORCHRUN, OPEN_MPI, MPICH, SLURM, KUBERNETES]
    .flatMap((variables) => Object.keys(variables).map((name) => [name, variables]))
    .filter(([name]) => name !== 'PMIX_NAMESPACE');
  test.each(checked)('are named when malformed: %s', (name, variables) => {
    expect(() => placeOf({ ...variables, [name]: 'n[1-' })).toThrow(new RegExp(`^${name} must be .*, not "n\\[1-"`));
  });
});
