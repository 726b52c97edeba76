// The program of the sample records in `samples/`, which has every kind of decision. Its calls must not change.

export async function sampled(first) {
  const seen = [];
  const inbox = new Int32Array(1);
  const window = await first.window(inbox);
  await window.put(Int32Array.of(first.rank + 1), { to: 0 });
  await window.close();
  if (first.rank > 0) await first.send(Int8Array.of(first.rank), { to: 0, tag: first.rank });
  else for (const _ of [1, 2]) seen.push((await first.recv(new Int8Array(1), { from: 'any', tag: 'any' })).from);
  const unanswered = first.recv(new Int8Array(1), { from: first.rank, timeoutMs: 100 }).catch(({ code }) => code);
  await first.barrier({ label: 'sample' });
  seen.push(inbox[0], await unanswered, await first.agree(first.rank > 0));
  if (first.rank === 2) throw new Error('on purpose');
  seen.push(await first.barrier().catch(({ message }) => message));
  const rest = await first.shrink();
  return [...seen, (await rest.allReduce(Int8Array.of(3))).output[0]];
}
