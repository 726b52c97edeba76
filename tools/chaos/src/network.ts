import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';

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

  close(): void {
    this.holder.stdin?.end();
  }

  private run(program: string[], lines: string[]): void {
    const [command, ...args] = [...this.enter, ...program];
    execFileSync(command, args, { input: `${lines.join('\n')}\n` });
  }
}

/** Hosts on one switch, which reach nothing else. Making them takes root, iproute2 and nftables. */
export class Network implements Disposable {
  private constructor(
    private readonly hub: Namespace,
    private readonly hosts: readonly Namespace[],
  ) {}

  static async create(size: number): Promise<Network> {
    const [hub, ...hosts] = await Promise.all(Array.from({ length: size + 1 }, Namespace.create));
    const network = new Network(hub, hosts);
    try {
      network.wire();
      return network;
    } catch (error) {
      network[Symbol.dispose]();
      throw error;
    }
  }

  addressOf(host: number): string {
    return `10.77.0.${host + 1}`;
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
      host.nft(`add rule ip faults in ip saddr { ${others.map(this.addressOf)} } drop`);
    });
  }

  heal(): void {
    for (const host of this.hosts) host.nft('flush chain ip faults in');
  }

  [Symbol.dispose](): void {
    for (const namespace of [this.hub, ...this.hosts]) namespace.close();
  }

  private wire(): void {
    const cables = this.hosts.flatMap(({ id }, index) => [
      `link add name port${index} type veth peer name eth0 netns ${id}`,
      `link set dev port${index} master switch up`,
    ]);
    this.hub.ip('link add name switch up type bridge', ...cables);
    this.hosts.forEach((host, index) => {
      host.ip(`address add ${this.addressOf(index)}/24 dev eth0`, 'link set dev eth0 up', 'link set dev lo up');
      host.nft('add table ip faults', 'add chain ip faults in { type filter hook input priority 0; }');
    });
  }
}
