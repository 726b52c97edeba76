import type { Socket } from 'node:net';
import { markAsUntransferable } from 'node:worker_threads';
import type { TypedArray } from '@ccl/core';
import { type Bound, type Fault, onHost, type Work } from '@ccl/core/backend';
import type { DataPlane } from '../data-plane.js';
import {
  type Addon,
  CALL,
  DONE,
  DONE_AND_OVERDUE,
  type EngineOptions,
  INPUT,
  type NativeEngine,
  OUTCOME,
  OUTPUT,
  PROGRAM,
} from './addon.js';
import { encodeProgram } from './encode-program.js';

/** A call on the engine's thread. Holding its arrays keeps them from being collected. */
interface HandedOver {
  readonly arrays: readonly TypedArray[];
  readonly settle: (fault: Fault | undefined) => void;
}

const DETACHED: Fault = { code: 'DEVICE', message: 'a buffer was transferred while a call had it' };

/** A socket's descriptor. Node has no public way to it. */
export function descriptorOf(socket: Socket): number {
  const fd = (socket as unknown as { _handle: { fd: number } | null })._handle?.fd;
  if (fd === undefined) throw new Error('a connection was closed');
  return fd;
}

/** Executes plans in the addon. */
export class NativePlane implements DataPlane {
  private readonly engine: NativeEngine;
  private readonly tileBytes: number;
  private readonly handedOver = new Map<number, HandedOver>();

  constructor(
    private readonly addon: Addon,
    options: EngineOptions,
  ) {
    const { handedOver } = this;
    this.tileBytes = options.tileBytes;
    this.engine = addon.createEngine(options, (ticket, fault) => {
      handedOver.get(ticket)?.settle(fault);
      handedOver.delete(ticket);
    });
  }

  bind(work: Work): Bound {
    const program = this.engine.bind(encodeProgram(work, this.tileBytes), work.fingerprint);
    const { inputBytes, outputBytes } = program;
    const { registers, start } = this.engine;
    return (inputMemory, outputMemory) => {
      const [input, output] = [onHost(inputMemory), onHost(outputMemory)];
      const inputAddress = this.addon.addressOf(input);
      const outputAddress = output === input ? inputAddress : this.addon.addressOf(output);
      const [inputLength, outputLength] = [
        inputBytes / input.BYTES_PER_ELEMENT,
        outputBytes / output.BYTES_PER_ELEMENT,
      ];
      return (call) => {
        if (input.length < inputLength || output.length < outputLength) return Promise.resolve(DETACHED);
        registers[PROGRAM] = program.address;
        registers[CALL] = call;
        registers[INPUT] = inputAddress;
        registers[OUTPUT] = outputAddress;
        start();
        const ticket = registers[OUTCOME];
        return ticket === DONE ? undefined : this.await(ticket, [input, output]);
      };
    };
  }

  cancel(): void {
    this.engine.cancel();
    this.handedOver.clear();
  }

  close(): void {
    this.engine.close();
    this.handedOver.clear();
  }

  private await(ticket: number, arrays: TypedArray[]): Promise<Fault | undefined> {
    if (ticket === DONE_AND_OVERDUE) return new Promise((settle) => setImmediate(settle, undefined));
    // A transfer would free or move the memory under the engine's thread.
    for (const { buffer } of arrays) markAsUntransferable(buffer);
    return new Promise((settle) => this.handedOver.set(ticket, { arrays, settle }));
  }
}
