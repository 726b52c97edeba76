import { CALL_NAMES, type Descriptor, describe } from '../backend/descriptor.js';
import { ANY_TAG } from '../call/transfer.js';
import { addressText, callText, KINDS, type Kind } from '../call/transfer-text.js';
import { DTYPES, type DType, dtypeCode } from '../data/dtype.js';
import { opCode, REDUCE_OPS } from '../data/reduction.js';
import { codesOf } from '../lookup.js';
import { hashWith } from './record-format.js';

/** A call that can be put into words, which start with its name. */
export interface Worded {
  toString(): string;
  /** Without it, the sketch holds the words. */
  draw?(sketch: Sketch): void;
}

/** What a record is about. It must not hold on to a buffer once its call has ended. */
export type Subject = Descriptor | Worded;

export const isDescriptor = (subject: Subject): subject is Descriptor => subject.toString === Object.prototype.toString;

/** The number of a call that is no collective. */
export const UNNUMBERED = -1;

enum Form {
  Words,
  Collective,
  Refused,
  Send,
  Receive,
}

/** What stands for a count, a root or a peer that a call does not have. */
const NONE = -2;

const [callCode, kindCode] = [codesOf(CALL_NAMES), codesOf(KINDS)];

/** From the lowest bits: a form, a call's name or a transfer's kind, a dtype and an op. The last two count from 1. */
const codesFor = (form: Form, name: number, dtype: DType | undefined, op = -1) =>
  form | (name << 3) | (dtype === undefined ? 0 : (dtypeCode(dtype) + 1) << 9) | ((op + 1) << 14);

/** A call as a few numbers, which take next to no time to note. It leaves out the rarer options of a collective. */
export class Sketch {
  codes = 0;
  number = UNNUMBERED;
  count = 0;
  /** The root or the peer. */
  peer = 0;
  tag = 0;
  /** How many transfers it has, if it is a batch. */
  transfers = 0;
  /** A collective's label, or all that there is to say of another call. */
  words = '';
  /** The name of its communicator, if that has been given one. */
  communicator = '';

  draw(subject: Subject, number: number, communicator: string | undefined): void {
    this.number = number;
    this.communicator = communicator ?? '';
    this.codes = this.count = this.peer = this.tag = this.transfers = 0;
    this.words = '';
    if (isDescriptor(subject)) {
      const { call, refused, dtype, op, count = NONE, root = NONE, label = '' } = subject;
      this.codes = codesFor(refused ? Form.Refused : Form.Collective, callCode(call), dtype, op && opCode(op));
      this.count = count;
      this.peer = root;
      this.words = label;
    } else if (subject.draw) subject.draw(this);
    else this.words = subject.toString();
  }

  drawTransfer(isSend: boolean, kind: Kind, dtype: DType | undefined, count: number, peer: number | null, tag: number) {
    this.codes = codesFor(isSend ? Form.Send : Form.Receive, kindCode(kind), dtype);
    // The size of an object follows from its value, which may hold a time or an error's stack.
    this.count = kind === 'object' ? 0 : count;
    this.peer = peer ?? NONE;
    this.tag = tag;
  }

  /** Follows the drawing of its first transfer. */
  drawBatch(transfers: number): void {
    this.transfers = transfers;
    if (transfers === 0) this.words = 'batch()';
  }

  /** A hash of a call that is no collective. */
  print(): number {
    const { words, tag } = this;
    const numbers = hashWith(
      hashWith(hashWith(this.codes, this.count | 0), this.peer),
      tag === ANY_TAG ? NONE : tag | 0,
    );
    let print = hashWith(numbers, this.transfers);
    for (let index = 0; index < words.length; index++) print = hashWith(print, words.charCodeAt(index));
    return print;
  }

  toString(): string {
    const { number, communicator } = this;
    const place = communicator && ` in ${JSON.stringify(communicator)}`;
    return `${number === UNNUMBERED ? '' : `call ${number}, `}${this.callText()}${place}`;
  }

  private callText(): string {
    const { codes, count, peer, words, transfers } = this;
    const [form, name] = [codes & 7, (codes >> 3) & 63];
    const [dtype, op] = [DTYPES[((codes >> 9) & 31) - 1], REDUCE_OPS[(codes >> 14) - 1]];
    if (form === Form.Words) return words;
    if (form === Form.Send || form === Form.Receive) {
      const address = addressText(form === Form.Send, peer === NONE ? null : peer, this.tag);
      const text = callText(form === Form.Send, KINDS[name], dtype, count, address);
      return transfers > 0 ? `batch(${text} and ${transfers - 1} more)` : text;
    }
    const [known, root] = [count, peer].map((value) => (value === NONE ? undefined : value));
    const refused = form === Form.Refused || undefined;
    return describe({ call: CALL_NAMES[name], refused, dtype, op, count: known, root, label: words || undefined });
  }
}
