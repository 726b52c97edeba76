import { elementBytes, groupBy } from '@ccl/core/internal';
import type { Topology } from '@ccl/inprocess';
import { EAGER_BYTES, readTopology, type TopologySettings } from '@ccl/inprocess/internal';
import { blocksOf } from '../operations.js';
import { callOf, clusterOf, likeOf, predict } from '../sim/predict.js';
import { filledIn, stepsOf } from './between.js';
import { curveThrough, fitProtocols, type Protocol, type Sample, timeOf } from './protocols.js';
import { nameOf, refusal, type Table } from './tables.js';
import { topologyOf } from './topology-text.js';

type LinkName = 'fabric' | 'network';
type Link = NonNullable<TopologySettings[LinkName]>;

/** Where a link's constants start, in microseconds and bytes. */
const NOMINAL = { latency: 5, overhead: 1, bandwidth: 10_000 };
/** How many times as quick as the network a fabric is taken to be, if nothing says. */
const FABRIC_LEAD = 10;
/** Times that grow by less than this over a table are all latency. */
const LEAST_GROWTH = 1.5;
/** A table whose smallest size is above this says little about latency. */
const SMALL_BYTES = 2 ** 20;
const [CONSTANT_ROUNDS, PROTOCOL_ROUNDS] = [2, 3];

const isBandwidthShown = ({ points }: Table) =>
  (points.at(-1)?.us ?? 0) >= LEAST_GROWTH * Math.min(...points.map(({ us }) => us));

/** The model's time for each size of a table's call. */
export async function timesOf(topology: Topology, table: Table, sizes: readonly number[]): Promise<number[]> {
  const { operation, ranks, nodes, library, dtype } = table;
  const cluster = clusterOf({ ...topology, nodes }, ranks, library);
  const call = { operation, dtype, op: dtype === 'bool' ? 'max' : 'sum', root: 0, algorithm: 'auto' } as const;
  const times: number[] = [];
  for (const size of sizes) times.push((await predict(cluster, call, size)).us);
  return times;
}

/** Fits one kind of link, and leaves the rest of the topology as it is. */
class LinkFit {
  constructor(
    private settings: TopologySettings,
    private readonly name: LinkName,
    private readonly tables: readonly Table[],
    /** The links whose constants follow the fitted one's. */
    private readonly scaled: readonly LinkName[],
  ) {}

  /** With `keeps`, those constants stay as they are. */
  async fit(keeps: { readonly latency: boolean; readonly bandwidth: boolean }): Promise<TopologySettings> {
    for (let round = 0; round < CONSTANT_ROUNDS; round++) {
      const lists = (await this.samples()).map((own, index) => fitProtocols(own, this.stepsOf([index])));
      const shown = lists.filter((_, index) => isBandwidthShown(this.tables[index]));
      const latency = Math.min(...lists.map(([first]) => first.latencyFactor));
      const bandwidth = Math.max(...shown.map((list) => (list.at(-1) as Protocol).bandwidthFactor));
      this.scale(keeps.latency ? 1 : latency, keeps.bandwidth ? 1 : bandwidth);
    }
    const plain = await this.samples();
    let samples = plain;
    for (let round = 1; ; round++) {
      const byCall = groupBy([...this.tables.keys()], (index) => callOf(this.tables[index].operation));
      const lists = new Map(
        [...byCall].map(([call, indexes]) => [
          call,
          fitProtocols(
            indexes.flatMap((index) => samples[index]),
            this.stepsOf(indexes),
          ),
        ]),
      );
      const fitted = this.withProtocols(lists, keeps.latency);
      if (round === PROTOCOL_ROUNDS) return fitted;
      // The curve is not the whole model, which also has floors and small messages. The next round makes up for that.
      samples = await Promise.all(
        this.tables.map(async (table, index) => {
          const list = lists.get(callOf(table.operation)) as Protocol[];
          const times = await timesOf(
            topologyOf(fitted),
            table,
            plain[index].map(({ bytes }) => bytes),
          );
          const byCurve = (sample: Sample) =>
            timeOf(sample, sample.bytes, list.findLast(({ fromBytes }) => fromBytes <= sample.bytes) as Protocol);
          return plain[index].map((sample, at) => ({
            ...sample,
            us: Math.max(sample.us + byCurve(sample) - times[at], sample.us / 4),
          }));
        }),
      );
    }
  }

  private stepsOf(indexes: readonly number[]): number[] {
    const tables = indexes.map((index) => this.tables[index]);
    const handshake = callOf(tables[0].operation) === 'send' ? [EAGER_BYTES + 1] : [];
    return [...handshake, ...tables.flatMap(({ points }) => stepsOf(points))];
  }

  private async samples(): Promise<Sample[][]> {
    const topology = topologyOf({ ...this.settings, launch: 0 });
    return Promise.all(
      this.tables.map(async (table) => {
        const { operation, dtype, ranks, points } = table;
        const first = blocksOf(likeOf(operation), dtype, ranks, elementBytes(dtype)).bytes;
        const length = Math.max(2, Math.ceil(Math.log2(2 ** 36 / first)));
        const times = await timesOf(
          topology,
          table,
          Array.from({ length }, (_, at) => first * 2 ** at),
        );
        // The handshake of a large send does not scale with it, so the curve leaves that out.
        const slope = (times[length - 1] - times[length - 2]) / (first * 2 ** (length - 2));
        const isSend = callOf(operation) === 'send';
        const curve = isSend ? (bytes: number) => times[0] + slope * bytes : curveThrough(first, 2, times);
        return filledIn(points).map((point) => ({ ...point, bytes: Math.max(point.bytes, first), curve }));
      }),
    );
  }

  private scale(latency: number, bandwidth: number): void {
    for (const name of this.scaled) {
      const link = this.settings[name] as Link & typeof NOMINAL & { readonly switchBandwidth?: number };
      const speeds = {
        bandwidth: link.bandwidth * bandwidth,
        ...(link.switchBandwidth && { switchBandwidth: link.switchBandwidth * bandwidth }),
      };
      this.settings = {
        ...this.settings,
        [name]: { ...link, latency: link.latency * latency, overhead: (link.overhead ?? 0) * latency, ...speeds },
      };
    }
  }

  /** The other collectives follow all-reduce, or else the first that was measured. */
  private withProtocols(
    lists: ReadonlyMap<ReturnType<typeof callOf>, Protocol[]>,
    keepsLatency: boolean,
  ): TopologySettings {
    const general = lists.has('allReduce') ? 'allReduce' : [...lists.keys()][0];
    const least = Math.min(...this.tables.map(({ points }) => points[0].bytes));
    const protocols = [...lists].flatMap(([call, list]) =>
      list.map(({ fromBytes, latencyFactor, bandwidthFactor }) => ({
        ...(call !== general && { call }),
        from: fromBytes === 0 && keepsLatency ? Math.min(least, SMALL_BYTES) : fromBytes,
        latencyFactor,
        bandwidthFactor,
      })),
    );
    return { ...this.settings, [this.name]: { ...this.settings[this.name], protocols } };
  }
}

/** `note` is told of each constant that the tables do not fix. */
export async function fitTopology(
  tables: readonly Table[],
  base: Topology | undefined,
  note: (text: string) => void,
): Promise<Topology> {
  const given = readTopology(base ?? {});
  const devicesPerNode = Math.max(
    given.devicesPerNode ?? 1,
    ...tables.map(({ ranks, nodes }) => Math.ceil(ranks / nodes)),
  );
  // A launch is a floor under a call's time, so it must not be above any that was measured.
  const floors = tables.map(
    ({ points, ranks, nodes }) => Math.min(...points.map(({ us }) => us)) / Math.ceil(ranks / nodes),
  );
  let settings: TopologySettings = {
    ...given,
    devicesPerNode,
    launch: given.launch && Math.min(given.launch, ...floors),
  };
  for (const name of ['fabric', 'network'] as const) {
    const own = tables.filter(({ nodes }) => nodes > 1 === (name === 'network'));
    if (own.length === 0) continue;
    const [link = {}, largest] = [
      settings[name],
      own.reduce((a, b) => ((b.points.at(-1)?.bytes ?? 0) > (a.points.at(-1)?.bytes ?? 0) ? b : a)),
    ];
    const lacks = {
      bandwidth: !own.some(isBandwidthShown),
      latency: own.every(({ points }) => points[0].bytes > SMALL_BYTES),
    };
    const flat = `the times of ${nameOf(largest)} hardly grow up to ${largest.points.at(-1)?.bytes} bytes, so it has too few large sizes to fix the ${name}'s bandwidth`;
    if (lacks.bandwidth && link.bandwidth === undefined)
      throw refusal(`${flat}. Measure larger sizes, or give --topology.`);
    if (lacks.bandwidth) note(`${flat}, which is that of --topology`);
    if (lacks.latency)
      note(
        `no size is 1 MiB or less, so the ${name}'s latency is ${link.latency === undefined ? 'extrapolated' : 'that of --topology'}`,
      );
    const needsFabric = name === 'network' && own.some(({ ranks, nodes }) => ranks > nodes);
    const assumesFabric =
      needsFabric && (settings.fabric?.bandwidth === undefined || settings.fabric.latency === undefined);
    if (assumesFabric) {
      note(
        `nothing says how quick a node's fabric is, so it is taken to be ${FABRIC_LEAD} times as quick as the network. Add a log of one node, or give --topology.`,
      );
      const { latency, overhead, bandwidth } = { ...NOMINAL, ...link };
      const fabric = {
        latency: latency / FABRIC_LEAD,
        overhead: overhead / FABRIC_LEAD,
        bandwidth: bandwidth * FABRIC_LEAD,
      };
      settings = { ...settings, fabric: { ...settings.fabric, ...fabric } };
    }
    // Protocols account for what a ramp stands for.
    const { ramp: _, rampShare: __, protocols: ___, ...rest } = link;
    settings = { ...settings, [name]: { ...NOMINAL, ...rest } };
    const keeps = { latency: lacks.latency && link.latency !== undefined, bandwidth: lacks.bandwidth };
    settings = await new LinkFit(settings, name, own, assumesFabric ? ['fabric', 'network'] : [name]).fit(keeps);
  }
  return topologyOf({ ...settings, name: settings.name ?? `fitted${settings.preset ? ` ${settings.preset}` : ''}` });
}
