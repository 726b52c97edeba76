import { CclError } from '@ccl/core';
import { ranksText } from '@ccl/core/internal';
import { type Addon, loadAddon, natively } from '../native/addon.js';
import { forbidTransfer } from '../native/pinning.js';
import { type Chooser, choosePort, type RdmaSettings } from './choose.js';
import type { Access, Connections, Extent, NativeDevice, Region } from './native.js';
import { type RdmaPort, readPorts } from './ports.js';

/** The port that one rank uses. Every method throws `DEVICE` if the adapter refuses. */
export class RdmaDevice {
  private constructor(
    private readonly addon: Addon,
    readonly native: NativeDevice,
    readonly port: RdmaPort,
    readonly gidIndex: number,
  ) {}

  /** Throws `UNAVAILABLE`, saying what is missing. */
  static open(settings: RdmaSettings, chooser: Chooser): RdmaDevice {
    const { port, gid, partitionIndex } = choosePort(readPorts(), settings, chooser);
    const addon = loadAddon();
    if (typeof addon === 'string') throw new CclError('UNAVAILABLE', addon);
    const { openRdma } = addon;
    if (!openRdma)
      throw new CclError('UNAVAILABLE', 'the addon was built without RDMA. Install libibverbs-dev and build it again.');
    const { timeout, trafficClass, serviceLevel } = settings;
    const options = {
      device: port.device,
      port: port.port,
      gidIndex: gid.index,
      timeout,
      trafficClass,
      serviceLevel,
      partitionIndex,
    };
    return new RdmaDevice(
      addon,
      natively(() => openRdma(options)),
      port,
      gid.index,
    );
  }

  /** Registers host memory, which then cannot be transferred, or a GPU's. It must not be empty. */
  register(memory: Uint8Array | Extent, access: Access): Region {
    if (!(memory instanceof Uint8Array)) return natively(() => this.native.register(memory, access));
    const { buffer, length: bytes } = memory;
    const region = natively(() =>
      this.native.register({ address: this.addon.addressOf(memory), bytes, buffer }, access),
    );
    if (region.isDetachable) forbidTransfer(buffer);
    return region;
  }

  /** What a rank tells the `members` so that they can connect: a connection's number for each, and its address. */
  cardOf(connections: Connections, members: readonly number[], peers: readonly number[]): number[] {
    const linked = new Set(peers);
    return [
      ...members.map((member) => (linked.has(member) ? connections.numberFor(member) : 0)),
      ...this.native.address,
    ];
  }

  /** `cards` has each member's, and this rank is the member at `index`. */
  connect(connections: Connections, members: readonly number[], index: number, cards: readonly (readonly number[])[]) {
    members.forEach((member, other) => {
      if (cards[index][other] !== 0)
        natively(() => connections.connect(member, cards[other].slice(members.length), cards[other][index]));
    });
  }

  close(): void {
    this.native.close();
  }
}

/** `fabrics` has that of each rank's port. Ranks on different ones cannot reach each other. */
export function checkOneFabric(fabrics: readonly (string | undefined)[]): void {
  const others = [...fabrics.keys()].filter((rank) => fabrics[rank] !== fabrics[0]);
  if (others.length === 0) return;
  const sides = `rank 0's RDMA port is on ${fabrics[0]}, and that of ${ranksText(others)} on ${fabrics[others[0]]}`;
  throw new CclError('UNAVAILABLE', `${sides}. Pick ports of one fabric with CCL_IB_DEVICE.`, { ranks: others });
}
