import type { MessagePort } from 'node:worker_threads';

type Floats = Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;
type Item = { readonly send: Floats } | { readonly recv: Floats };

/**
 * The calls of the benchmarks between two workers, as programs without ccl make them: copy the data, transfer the copy
 * with `postMessage`, and loop over what comes. Nothing is checked, and messages match in their order.
 */
export class PortPair {
  readonly size = 2;
  private readonly arrived: Floats[] = [];
  private readonly waiting: ((data: Floats) => void)[] = [];

  constructor(
    readonly rank: number,
    private readonly port: MessagePort,
  ) {
    port.on('message', (data: Floats) =>
      this.waiting.length > 0 ? this.waiting.shift()?.(data) : this.arrived.push(data),
    );
  }

  send(data: Floats): void {
    const copy = data.slice();
    this.port.postMessage(copy, [copy.buffer]);
  }

  async recv(output: Floats) {
    output.set(await this.next());
    return { output };
  }

  async batch(items: readonly Item[]): Promise<void> {
    for (const item of items) if ('send' in item) this.send(item.send);
    for (const item of items) if ('recv' in item) await this.recv(item.recv);
  }

  async barrier(): Promise<void> {
    await this.trade(new Float32Array(0));
  }

  async allReduce(data: Floats, { op = 'sum', output = data } = {}) {
    const other = await this.trade(data);
    if (op === 'sum') for (let i = 0; i < data.length; i++) output[i] = data[i] + other[i];
    else for (let i = 0; i < data.length; i++) output[i] = Math.max(data[i], other[i]);
    return { output };
  }

  async allGather(data: Floats) {
    const output = new Float32Array(2 * data.length);
    output.set(await this.trade(data), (1 - this.rank) * data.length);
    output.set(data, this.rank * data.length);
    return { output };
  }

  async broadcast(data: Floats, { root }: { root: number }): Promise<void> {
    if (root === this.rank) this.send(data);
    else await this.recv(data);
  }

  async allToAllV(
    data: Floats,
    { sendCounts, rowLength, output }: { sendCounts: number[]; rowLength: number; output: Floats },
  ) {
    const blocks = [data.subarray(0, sendCounts[0] * rowLength), data.subarray(sendCounts[0] * rowLength)];
    blocks[1 - this.rank] = await this.trade(blocks[1 - this.rank]);
    output.set(blocks[0]);
    output.set(blocks[1], blocks[0].length);
    return { counts: blocks.map(({ length }) => length / rowLength) };
  }

  private trade(data: Floats): Floats | Promise<Floats> {
    this.send(data);
    return this.next();
  }

  private next(): Floats | Promise<Floats> {
    return this.arrived.shift() ?? new Promise((resolve) => this.waiting.push(resolve));
  }
}
