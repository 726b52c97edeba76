import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { parseCpuList, readCpuList } from '@ccl/tcp-backend/internal';

/** For each NUMA node, its cores, each as the list of its hardware threads. */
export type Processors = readonly (readonly (readonly number[])[])[];

/** Those that this process may use. */
export function readProcessors(): Processors {
  const allowed = parseCpuList(readFileSync('/proc/self/status', 'utf8').split(/^Cpus_allowed_list:(.*)/m)[1]);
  const nodes = new Map<string | undefined, Map<number, number[]>>();
  for (const cpu of allowed) {
    const folder = `/sys/devices/system/cpu/cpu${cpu}`;
    const node = existsSync(folder) ? readdirSync(folder).find((name) => /^node\d/.test(name)) : undefined;
    const [core = cpu] = readCpuList(`${folder}/topology/thread_siblings_list`);
    const cores = nodes.get(node) ?? new Map<number, number[]>();
    nodes.set(node, cores.set(core, [...(cores.get(core) ?? []), cpu]));
  }
  return [...nodes.values()].map((cores) => [...cores.values()]);
}

/** Part `index` of `parts`, which is never empty. */
function shareOf<T>(items: readonly T[], index: number, parts: number): T[] {
  const [start, end] = [index, index + 1].map((edge) => Math.floor((edge * items.length) / parts));
  return items.slice(start, Math.max(end, start + 1));
}

/**
 * Each rank's processors. Neighbouring ranks share a node, and divide its cores, or its threads if there are too few
 * cores. A rank's memory then comes from that node, since Linux places a page where it is first written.
 */
export function placeRanks(nodes: Processors, ranks: number): number[][] {
  const nodeOfEachCore = nodes.flatMap((cores) => cores.map(() => cores));
  const homes = Array.from({ length: ranks }, (_, rank) => shareOf(nodeOfEachCore, rank, ranks)[0]);
  return homes.map((cores, rank) => {
    const [first, mates] = [homes.indexOf(cores), homes.lastIndexOf(cores) - homes.indexOf(cores) + 1];
    const units = mates <= cores.length ? cores : cores.flat().map((cpu) => [cpu]);
    return shareOf(units, rank - first, mates).flat();
  });
}
