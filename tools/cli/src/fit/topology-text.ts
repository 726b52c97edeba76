import type { Topology } from '@ccl/inprocess';
import type { TopologySettings } from '@ccl/inprocess/internal';

type LinkSettings = NonNullable<TopologySettings['fabric'] & TopologySettings['network']>;

const rounded = (value: number) => Number(value.toPrecision(4));
const time = (us: number | undefined) => (us === undefined ? undefined : `${rounded(us)} us`);
const bandwidth = (bytesPerUs: number | undefined) =>
  bytesPerUs === undefined ? undefined : `${rounded(bytesPerUs / 1000)} GB/s`;
const factor = (value = 1) => rounded(Math.min(Math.max(value, 1e-6), 1e6));

function linkOf(link: LinkSettings | undefined) {
  if (!link || Object.keys(link).length === 0) return undefined;
  const protocols = link.protocols?.map(({ call, from = 0, latencyFactor, bandwidthFactor }) => ({
    call,
    from: Math.round(from),
    latencyFactor: factor(latencyFactor),
    bandwidthFactor: factor(bandwidthFactor),
  }));
  const times = { latency: time(link.latency), overhead: time(link.overhead), ramp: time(link.ramp) };
  return {
    ...link,
    ...times,
    bandwidth: bandwidth(link.bandwidth),
    switchBandwidth: bandwidth(link.switchBandwidth),
    protocols,
  };
}

/** Settings as a file has them, with units. It names no preset, since it has all of that one's constants that it uses. */
export function topologyOf({
  name,
  nodes,
  devicesPerNode,
  memory,
  launch,
  fabric,
  network,
}: TopologySettings): Topology {
  const links = { fabric: linkOf(fabric), network: linkOf(network) };
  return JSON.parse(
    JSON.stringify({ version: 2, name, nodes, devicesPerNode, memory, launch: time(launch), ...links }),
  );
}
