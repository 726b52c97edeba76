// What `ccl doctor` says of one host's GPUs.

import { existsSync } from 'node:fs';
import { ranksText, reasonText } from '@ccl/core/internal';
import { type Finding, findingOn } from '@ccl/tcp-backend/internal';
import { countDevices, type Driver, loadDriver } from './driver.js';

export function examineGpus(load: () => Driver = loadDriver): Finding[] {
  let driver: Driver;
  let devices: number[];
  try {
    driver = load();
    devices = [...new Array(countDevices(driver)).keys()];
  } catch (error) {
    return [{ topic: 'GPUs', verdict: existsSync('/dev/nvidia0') ? 'problem' : 'absent', text: reasonText(error) }];
  }
  const gpus = findingOn('GPUs', () => {
    const { driverVersion } = driver.probe();
    const each = devices.map((device) => `${device} at ${driver.busId(device)}`);
    return [
      'ok',
      `${each.join(', ')}, with a driver for CUDA ${Math.floor(driverVersion / 1000)}.${(driverVersion % 1000) / 10}`,
    ];
  });
  if (devices.length === 1) return [gpus];
  const access = findingOn('peer access', () => {
    const gaps = devices.flatMap((device) => {
      const others = devices.filter((peer) => peer !== device && !driver.enablePeerAccess(device, peer));
      return others.length > 0 ? [`GPU ${device} cannot reach ${ranksText(others).replace('rank', 'GPU')}`] : [];
    });
    if (gaps.length === 0) return ['ok', 'every GPU can reach every other'];
    const fix = 'Those pairs copy through the host. Check "nvidia-smi topo -p2p r", the IOMMU and PCI access control.';
    return ['problem', `${gaps.join('; ')}. ${fix}`];
  });
  return [gpus, access];
}
