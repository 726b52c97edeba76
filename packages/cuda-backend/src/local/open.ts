import type { Endpoint, Listener, Settings } from '@ccl/core/backend';
import type { Driver } from '../driver.js';
import { endpointOn } from '../endpoint.js';
import { Flights } from '../gpu/flights.js';
import { Gpu } from '../gpu/gpu.js';
import type { CudaDevice } from '../memory/device.js';
import { Pins } from '../memory/pinned.js';
import { Hub } from './hub.js';
import { Launcher } from './launcher.js';

/** One rank for each entry of `devices`, all in this process. */
export function openLocal(driver: Driver, devices: readonly number[], settings: Settings): Endpoint<CudaDevice>[] {
  const distinct = new Map<number, Gpu>();
  const closeAll = () => {
    for (const gpu of distinct.values()) gpu.quiesce(gpu.sideStream);
    for (const gpu of distinct.values()) gpu.close();
  };
  try {
    for (const index of new Set(devices)) distinct.set(index, new Gpu(driver, index));
    for (const gpu of distinct.values()) {
      for (const other of distinct.values())
        if (other !== gpu && driver.enablePeerAccess(gpu.index, other.index)) gpu.peers.add(other);
    }
  } catch (error) {
    closeAll();
    throw error;
  }

  const gpus = devices.map((index) => distinct.get(index) as Gpu);
  const [flights, pins] = [new Flights(), new Pins()];
  const hub = new Hub(gpus, new Launcher(flights, pins));
  const live = new Map<number, Listener>();
  const tell = (rank: number, news: (listener: Listener) => void) =>
    queueMicrotask(() => live.has(rank) && news(live.get(rank) as Listener));
  return gpus.map((gpu, rank) => {
    const links = gpus.toSpliced(rank, 1).map((other) => (other === gpu || gpu.peers.has(other) ? 'peer' : 'staged'));
    return endpointOn({ gpu, flights, pins }, [...new Set(links)].sort(), {
      rank,
      size: gpus.length,
      localRank: rank,
      topology: { hosts: gpus.map(() => 0), sharedMemory: true },
      settings,
      listen: (listener) => void live.set(rank, listener),
      post: (to, message) => tell(to, (listener) => listener.message(rank, message)),
      bind: (work) => hub.bind(rank, work),
      cancel: () => hub.cancel([rank]),
      async close() {
        live.delete(rank);
        for (const peer of live.keys())
          tell(peer, (listener) => listener.lost(rank, { code: 'PEER_LOST', message: 'it has ended', exited: true }));
        if (live.size > 0) return;
        await hub.cancel([...gpus.keys()]);
        await flights.close();
        closeAll();
        for (const each of distinct.values()) each.checkSound();
      },
    });
  });
}
