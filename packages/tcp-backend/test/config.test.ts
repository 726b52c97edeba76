import { describe, expect, test } from 'vitest';
import { configure } from '../src/launch/config.js';
import { Environment } from '../src/launch/environment.js';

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
    hosted: false,
  });
  expect(configured(typed)).toEqual(configured(CLEAN));
});

test('options win over variables', () => {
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
  ['CCL_TOKEN', '', 'node1:29400 is not a loopback address, so the job needs a token'],
])('%s=%j is refused with its cause', (name, value, message) => {
  expect(() => configured({ ...CLEAN, [name]: value })).toThrow(message);
});

test('a job off loopback may do without a token only if it says so', () => {
  expect(configured({ ...CLEAN, CCL_TOKEN: '', CCL_INSECURE: 'True' }).place.credentials.token).toBe('');
});

test('a misspelt or contradictory option is refused', () => {
  expect(() => configured({}, { rnaks: 2 })).toThrow('unknown option "rnaks"');
  expect(() => configured({}, { ranks: 2, rank: 0 })).toThrow('rank must be left out');
});

describe("a launcher's variables", () => {
  const TORCHRUN = { RANK: '1', WORLD_SIZE: '2', LOCAL_RANK: '0', MASTER_ADDR: 'head', MASTER_PORT: '29500' };
  const SLURM = {
    SLURM_PROCID: '5',
    SLURM_STEP_NUM_TASKS: '8',
    SLURM_LOCALID: '1',
    SLURM_STEP_NODELIST: 'gnode[010,20-25],other[1-2]',
  };

  test.each([
    [TORCHRUN, { rank: 1, size: 2, localRank: 0, address: { host: 'head', port: 29_501 } }],
    [
      { OMPI_COMM_WORLD_RANK: '2', OMPI_COMM_WORLD_SIZE: '3', OMPI_COMM_WORLD_LOCAL_RANK: '1' },
      { rank: 2, size: 3, localRank: 1 },
    ],
    [
      { PMI_RANK: '2', PMI_SIZE: '3', MPI_LOCALRANKID: '1' },
      { rank: 2, size: 3, localRank: 1 },
    ],
    [SLURM, { rank: 5, size: 8, localRank: 1, address: { host: 'gnode010', port: 29_400 } }],
    [
      { JOB_COMPLETION_INDEX: '3', CCL_WORLD_SIZE: '4' },
      { rank: 3, size: 4 },
    ],
    [
      { ...SLURM, ...TORCHRUN },
      { rank: 1, size: 2, localRank: 0, address: { host: 'head' } },
    ],
  ])('%j give the place', (variables, place) => {
    expect(configured({ ...variables, CCL_TOKEN: 'x' }).place).toMatchObject(place);
  });
});
