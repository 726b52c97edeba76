// Ranks that do what any Unix program might, and open no communicator.

import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { url } from 'node:inspector';
import { buffer } from 'node:stream/consumers';

const [mode, argument] = process.argv.slice(2);
const rank = Number(process.env.CCL_RANK);
const forever = () => setInterval(() => {}, 1000);

await {
  lines() {
    for (let line = 0; line < 200_000; line++) console.log(`line ${line} of rank ${rank}`);
    if (argument === 'throws') throw new Error('the cause');
    process.exit(3);
  },
  async pieces() {
    for (const piece of ['loading...', '\r10%\r50%', Buffer.from('63e9ff0d0a', 'hex')]) {
      process.stdout.write(piece);
      await new Promise((resolve) => process.stdin.once('data', resolve));
    }
    process.stdin.destroy();
  },
  async input() {
    console.log((await buffer(process.stdin)).length);
  },
  flood() {
    for (let megabytes = 1; megabytes <= 400; megabytes++) {
      process.stdout.write(`${'x'.repeat(999)}\n`.repeat(1000));
      writeFileSync(argument, `${megabytes}`);
    }
  },
  signals() {
    const heard = [];
    for (const name of ['SIGUSR1', 'SIGINT']) process.on(name, () => console.log(`heard ${heard.push(name) && name}`));
    process.on('SIGUSR2', () => process.exit(console.log(`all ${heard}`)));
    console.log(`pid ${process.pid}`);
    forever();
  },
  async parent() {
    const child = spawn('sleep', ['100'], { stdio: 'inherit' });
    console.log(`pid ${process.pid} pid ${child.pid}`);
    if (argument !== undefined) process.exit(Number(argument));
  },
  node() {
    console.log(
      JSON.stringify({ url: url(), options: process.execArgv, title: process.title, gc: typeof globalThis.gc }),
    );
    console.error(`error of rank ${rank}`);
  },
}[mode]();
