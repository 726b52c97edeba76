import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

/** A network namespace. It lasts as long as its holder, which ends with this process at the latest. */
class Namespace {
  private constructor(private readonly holder: ChildProcess) {}

  static async create(): Promise<Namespace> {
    const holder = spawn('unshare', ['--net', 'sh', '-c', 'echo; exec cat'], { stdio: ['pipe', 'pipe', 'inherit'] });
    const refused = once(holder, 'exit').then(() => Promise.reject(new Error('cannot make a network namespace')));
    await Promise.race([once(holder.stdout, 'data'), refused]);
    return new Namespace(holder);
  }

  get id(): string {
    return `${this.holder.pid}`;
  }

  get enter(): string[] {
    return ['nsenter', '--target', this.id, '--net'];
  }

  ip(...commands: string[]): void {
    this.run(['ip', '-batch', '-'], commands);
  }

  nft(...commands: string[]): void {
    this.run(['nft', '--file', '-'], commands);
  }

  /** Ends connections as a firewall might, with a reset and no process exiting. */
  reset(filter: readonly string[]): void {
    this.run(['ss', '--kill', '--tcp', 'state', 'established', ...filter], []);
  }

  sentBytes(device: string): number {
    const lines = readFileSync(`/proc/${this.id}/net/dev`, 'utf8').split('\n');
    const fields = lines.map((line) => line.trim().split(/[:\s]+/)).find(([name]) => name === device);
    if (!fields) throw new Error(`there is no interface ${device}`);
    // Eight counters of what it received come first.
    return Number(fields[9]);
  }

  close(): void {
    this.holder.stdin?.end();
  }

  private run(program: string[], lines: string[]): void {
    const [command, ...args] = [...this.enter, ...program];
    execFileSync(command, args, lines.length > 0 ? { input: `${lines.join('\n')}\n` } : {});
  }
}

/**
 * Hosts that reach only each other. Each has `eth0` on the first switch, `eth1` on the second if there is one, and so
 * on. Faults are those of the first. Making them takes root, iproute2 and nftables.
 */
export class Network implements Disposable {
  private constructor(
    private readonly hub: Namespace,
    private readonly hosts: readonly Namespace[],
  ) {}

  static async create(size: number, switches = 1): Promise<Network> {
    const [hub, ...hosts] = await Promise.all(Array.from({ length: size + 1 }, Namespace.create));
    const network = new Network(hub, hosts);
    try {
      for (let index = 0; index < switches; index++) network.wire(index);
      network.prepareHosts();
      return network;
    } catch (error) {
      network[Symbol.dispose]();
      throw error;
    }
  }

  addressOf(host: number, onSwitch = 0): string {
    return `10.77.${onSwitch}.${host + 1}`;
  }

  /** What each host has sent through its interface of this name, headers included. */
  sentBytes(device: string): number[] {
    return this.hosts.map((host) => host.sentBytes(device));
  }

  /** What goes before a command to run it on a host. */
  enter(host: number): string[] {
    return this.hosts[host].enter;
  }

  /** Drops this share of the packets between hosts. */
  lose(percent: number): void {
    for (const host of this.hosts)
      host.nft(`add rule ip faults in iifname eth0 numgen random mod 100 < ${percent} drop`);
  }

  /** Silently drops every packet between the hosts of `side` and the rest. */
  partition(side: readonly number[]): void {
    this.hosts.forEach((host, index) => {
      const others = [...this.hosts.keys()].filter((other) => side.includes(other) !== side.includes(index));
      host.nft(`add rule ip faults in ip saddr { ${others.map((other) => this.addressOf(other))} } drop`);
    });
  }

  /** Resets a host's connections: all of them, or those to the hosts that are named. */
  reset(host: number, others?: readonly number[]): void {
    if (!others) this.hosts[host].reset([]);
    for (const other of others ?? []) this.hosts[host].reset(['dst', this.addressOf(other)]);
  }

  heal(): void {
    for (const host of this.hosts) host.nft('flush chain ip faults in');
  }

  [Symbol.dispose](): void {
    for (const namespace of [this.hub, ...this.hosts]) namespace.close();
  }

  private wire(number: number): void {
    const [bridge, device] = [`switch${number}`, `eth${number}`];
    const cables = this.hosts.flatMap(({ id }, index) => [
      `link add name port${number}-${index} type veth peer name ${device} netns ${id}`,
      `link set dev port${number}-${index} master ${bridge} up`,
    ]);
    this.hub.ip(`link add name ${bridge} up type bridge`, ...cables);
    this.hosts.forEach((host, index) => {
      host.ip(`address add ${this.addressOf(index, number)}/24 dev ${device}`, `link set dev ${device} up`);
    });
  }

  private prepareHosts(): void {
    for (const host of this.hosts) {
      host.ip('link set dev lo up');
      host.nft('add table ip faults', 'add chain ip faults in { type filter hook input priority 0; }');
    }
  }
}
