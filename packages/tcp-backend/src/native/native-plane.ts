import { constants } from 'node:buffer';
import type { Socket } from 'node:net';
import type { TypedArray } from '@ccl/core';
import type { Bound, Fault, Work } from '@ccl/core/backend';
import { onHost } from '@ccl/core/internal';
import type { Shortcut } from '../connection.js';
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
import { MailboxShortcut, SocketShortcut } from './shortcuts.js';
import { DETACHED, forbidTransfer } from './transfers.js';

/** Executes plans in the addon. */
export class NativePlane implements DataPlane {
  private readonly engine: NativeEngine;
  /** What settles each call that is on the engine's thread. */
  private readonly handedOver = new Map<number, (fault: Fault | undefined) => void>();

  constructor(
    private readonly addon: Addon,
    private readonly options: EngineOptions,
  ) {
    const { handedOver } = this;
    this.engine = addon.createEngine(options, (ticket, fault) => {
      handedOver.get(ticket)?.(fault);
      handedOver.delete(ticket);
    });
  }

  bind(work: Work): Bound {
    const program = this.engine.bind(encodeProgram(work, this.options.tileBytes), work.fingerprint);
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
        return ticket === DONE ? undefined : this.await(ticket, output === input ? [input] : [input, output]);
      };
    };
  }

  provide(bytes: number): ArrayBuffer | undefined {
    return bytes <= constants.MAX_LENGTH ? this.engine.allocate(bytes) : undefined;
  }

  shortcutTo(rank: number, socket: Socket): Shortcut | undefined {
    const { addon, options } = this;
    // Polling would keep the ranks that share this thread from answering.
    if (options.sharesThread) return undefined;
    const segment = options.peers[rank]?.segment ?? -1;
    if (segment < 0) return new SocketShortcut(addon, socket);
    return new MailboxShortcut(addon.openMailbox(options, { rank, segment }, options));
  }

  giveWay(): boolean {
    if (this.options.crowded) this.addon.yieldCore();
    return this.handedOver.size === 0;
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
    const { engine } = this;
    const lengths = arrays.map(({ length }) => length);
    // Marking the buffer of a WebAssembly memory would make Node abort when that grows.
    for (const { buffer } of arrays) if (engine.hold(ticket, buffer)) forbidTransfer(buffer);
    return new Promise((settle) =>
      this.handedOver.set(ticket, (fault) => {
        engine.release(ticket);
        settle(fault ?? (arrays.some(({ length }, index) => length < lengths[index]) ? DETACHED : undefined));
      }),
    );
  }
}
