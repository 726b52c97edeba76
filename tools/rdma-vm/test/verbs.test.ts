// The guest boots once and runs every scenario of guest/main.js. These tests judge what it printed.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { tcp } from '@ccl/tcp-backend';
import { conformance } from '@ccl/testkit';
import { test as base, expect } from 'vitest';
import { failure } from '../../../packages/tcp-backend/test/support/jobs.js';
import { needs } from '../../../packages/tcp-backend/test/support/needs.js';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const PACKAGES = 'qemu-system-x86 busybox-static cpio kmod iproute2 libibverbs-dev ibverbs-providers';
const MTU = 4096;
const MIB = 2 ** 20;

async function boot() {
  const { stdout } = await promisify(execFile)(path('../run'), [process.execPath, path('guest/main.js')]);
  const lines = stdout.split('\n').filter((line) => line.startsWith('{'));
  return Object.assign({}, ...lines.map((line) => JSON.parse(line)));
}

let booted = null;
const test = (name, judge) =>
  base(name, { timeout: 1_300_000 }, async (context) => {
    needs(context, `Debian's ${PACKAGES}`, `dpkg --status ${PACKAGES}`);
    booted ??= boot();
    judge(await booted);
  });

test("the device's counters show an all-reduce's bytes, and loopback's do not", ({ bytes }) => {
  expect(bytes.result).toEqual(new Array(2).fill([['ib'], 0]));
  expect(bytes.rcvd_pkts * MTU).toBeGreaterThan(2 * 8 * MIB);
  expect(bytes.tx_bytes).toBeLessThan(MIB / 8);
});

test('three processes pass the conformance suite', ({ processes }) => {
  const ran = conformance({ backend: tcp(), ranks: 3 }).length;
  expect(processes.conformance.result).toEqual(new Array(3).fill({ ran, failures: [] }));
  expect(processes.conformance.rdma_recvs).toBeGreaterThan(1000);
});

test('a window is read and written while its rank is blocked', ({ processes }) => {
  expect(processes.window[0]).toEqual([40, 41, 42]);
});

test('a killed peer is named, and the others shrink and go on', ({ processes }) => {
  const survivor = { ...failure('PEER_LOST', /rank 1 is lost/, [1]), after: [3] };
  expect(processes.killed).toEqual([survivor, null, survivor]);
});

test('a newcomer then takes its place, over RDMA', ({ processes }) => {
  const member = [[0, 2, 3], ['ib'], [6]];
  expect(processes.grown).toEqual([member, null, member, member]);
});

test('cuda() on the stand-in uses RDMA between hosts unasked, directly where the adapter can', ({ cuda }) => {
  expect(cuda.sum.result.flat()).toEqual([
    { transports: ['ib-peermem', 'ipc'], sum: [6] },
    { transports: ['ib-staged', 'ipc'], sum: [6] },
    { transports: ['ib-staged'], sum: [6] },
  ]);
  expect(cuda.sum.rcvd_pkts * MTU).toBeGreaterThan(2 * 8 * MIB);
  expect(cuda.sum.tx_bytes).toBeLessThan(MIB / 4);
  expect(cuda.conformance).toEqual(new Array(3).fill({ ran: 5, failures: [], live: 0 }));
});

test('host buffers keep to shared memory within a host', ({ cuda }) => {
  expect(cuda.host).toEqual([
    [['ib', 'shm'], [6]],
    [['ib', 'shm'], [6]],
    [['ib'], [6]],
  ]);
});

test('with 2% of packets lost, calls and windows are still right', ({ loss }) => {
  expect(loss.result).toEqual([
    [0, 0],
    [0, 0],
  ]);
  expect(Math.min(loss.dropped, loss.completer_retry_err)).toBeGreaterThan(0);
});

test('a peer that no longer answers RDMA is lost, with the cause', ({ silence }) => {
  expect(silence).toMatchObject(
    new Array(2).fill(failure('PEER_LOST', /does not answer RDMA.*retry counter exceeded/)),
  );
});

test('a port that is down is named, at start-up and in a call', ({ portDown }) => {
  expect(portDown.before).toMatchObject(failure('UNAVAILABLE', /rxe1:1 is DOWN/));
  expect(portDown.during).toEqual(new Array(2).fill(failure('DEVICE', /rxe1 port 1 has gone down/, [0])));
});

test('a failed completion ends its request and the later ones, with its status', ({ wrongKey }) => {
  const fault = { ...failure('DEVICE', /remote access error/), peer: 1 };
  expect(wrongKey).toMatchObject([null, fault, fault]);
});

test('too little locked memory gives the limit, the need and the fix', ({ limited }) => {
  const advice = (need) =>
    failure('DEVICE', new RegExp(`is 8192 KiB, and this rank needs at least ${need} KiB.*ulimit -l unlimited`));
  expect(limited).toMatchObject([advice('\\d+'), advice('17\\d{3}')]);
});

test('closing gives back every descriptor, queue and registration', ({ leaks }) => {
  expect(leaks.after).toEqual([leaks.before[0], expect.stringMatching(/mr 0 ctx 0/)]);
});

test('ccl doctor finds the device, and a low limit on locked memory', ({ doctor }) => {
  expect(doctor).toMatch(/ok +RDMA +rxe0:1 \(RoCE.*with GID 1\nproblem +locked memory .*ulimit -l unlimited/);
});
