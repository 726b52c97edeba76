import type { Topology } from './topology.js';

const ETHERNET = { latency: '25 us', bandwidth: '23.5 Gb/s', overhead: '2 us' };

/** docs/predicting.md says what each was fitted to, and how well it fits. */
export const PRESETS: Readonly<Record<string, Topology>> = {
  'dgx-a100': {
    devicesPerNode: 8,
    memory: '40 GiB',
    launch: '4 us',
    fabric: { latency: '7 us', bandwidth: '229 GB/s', overhead: '0.7 us', ramp: '94 us', rampShare: 0.07 },
    network: {
      ports: 8,
      latency: '8.5 us',
      bandwidth: '21.2 GB/s',
      overhead: '5.7 us',
      ramp: '106 us',
      rampShare: 0.22,
      deviceShare: 0.4,
    },
  },
  'dgx-h100': {
    devicesPerNode: 8,
    memory: '80 GiB',
    launch: '4 us',
    fabric: {
      latency: '7 us',
      bandwidth: '353 GB/s',
      overhead: '1 us',
      ramp: '16 us',
      rampShare: 0.026,
      switchBandwidth: '262 GB/s',
    },
    network: {
      ports: 8,
      latency: '9.5 us',
      bandwidth: '45.7 GB/s',
      overhead: '5 us',
      ramp: '17 us',
      rampShare: 0.12,
      deviceShare: 0.4,
    },
  },
  pcie: {
    devicesPerNode: 8,
    memory: '24 GiB',
    launch: '5.3 us',
    fabric: { latency: '7.4 us', bandwidth: '15.5 GB/s', overhead: '1 us', ramp: '116 us', rampShare: 0.16 },
    network: ETHERNET,
  },
  ethernet: {
    devicesPerNode: 1,
    fabric: { latency: '0.5 us', bandwidth: '10 GB/s', overhead: '0.1 us' },
    network: ETHERNET,
  },
};
