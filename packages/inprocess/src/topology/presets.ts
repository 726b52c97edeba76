import type { Topology } from './topology.js';

const ETHERNET = { latency: '25 us', bandwidth: '23.5 Gb/s', overhead: '2 us' };

/** docs/predicting.md says what each was fitted to, and how well it fits. */
export const PRESETS: Readonly<Record<string, Topology>> = {
  'dgx-a100': {
    devicesPerNode: 8,
    memory: '40 GiB',
    launch: '4 us',
    fabric: { latency: '6 us', bandwidth: '232 GB/s', overhead: '1.4 us', ramp: '50 us', rampShare: 0.07 },
    network: {
      ports: 8,
      latency: '8.2 us',
      bandwidth: '21.2 GB/s',
      overhead: '5.1 us',
      ramp: '12 us',
      rampShare: 0.275,
      deviceShare: 0.4,
    },
  },
  'dgx-h100': {
    devicesPerNode: 8,
    memory: '80 GiB',
    launch: '4 us',
    fabric: {
      latency: '7 us',
      bandwidth: '360 GB/s',
      overhead: '1 us',
      ramp: '14.5 us',
      rampShare: 0.026,
      switchBandwidth: '272 GB/s',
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
    fabric: { latency: '7.4 us', bandwidth: '15.5 GB/s', overhead: '1 us', ramp: '72 us', rampShare: 0.16 },
    network: ETHERNET,
  },
  ethernet: {
    devicesPerNode: 1,
    fabric: { latency: '0.5 us', bandwidth: '10 GB/s', overhead: '0.1 us' },
    network: ETHERNET,
  },
};
