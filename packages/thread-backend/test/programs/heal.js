/** The world ranks in `victims` end in turn, each once the job is whole. It gives the last members and their sum. */
export default async function heal(first, { size, victims, throws }) {
  const buffer = first.device.alloc('i32', 100_000);
  for (let comm = first; ; comm = await (await comm.shrink()).grow({ size })) {
    const victim = victims.find((rank) => comm.worldRanks.includes(rank));
    if (comm.worldRanks[comm.rank] === victim) {
      if (throws) throw new Error('out of cheese');
      process.exit(3);
    }
    buffer.array.fill(comm.worldRanks[comm.rank]);
    const isSummed = await comm.allReduce(buffer).then(
      () => true,
      () => false,
    );
    if (await comm.agree(isSummed)) return [comm.worldRanks, [...new Set(buffer.array)]];
  }
}
