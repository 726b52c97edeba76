/** Stores the first bytes of a vector, of which there are fewer than 16. */
export function storeFirst(at: usize, vector: v128, bytes: usize): void {
  let word = i64x2.extract_lane(vector, 0);
  for (let done: usize = 0; done < bytes; done++) {
    store<u8>(at + done, word as u8);
    word = done === 7 ? i64x2.extract_lane(vector, 1) : word >>> 8;
  }
}

/** Sets each vector of `out` to what an operation makes of those of `a` and `b`. It may be either of them. */
export function mapAll<Operation>(a: usize, b: usize, out: usize, bytes: usize, ranks: u32 = 0): void {
  // An operation has no fields, and is only a type to compile the loop for.
  const operation = changetype<Operation>(0);
  let at: usize = 0;
  for (; at + 64 <= bytes; at += 64) {
    const left = a + at;
    const right = b + at;
    const to = out + at;
    v128.store(to, operation.of(v128.load(left), v128.load(right), ranks));
    v128.store(to, operation.of(v128.load(left, 16), v128.load(right, 16), ranks), 16);
    v128.store(to, operation.of(v128.load(left, 32), v128.load(right, 32), ranks), 32);
    v128.store(to, operation.of(v128.load(left, 48), v128.load(right, 48), ranks), 48);
  }
  for (; at < bytes; at += 16) {
    const vector = operation.of(v128.load(a + at), v128.load(b + at), ranks);
    if (at + 16 <= bytes) v128.store(out + at, vector);
    else storeFirst(out + at, vector, bytes - at);
  }
}
