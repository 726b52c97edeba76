// The reductions as WebAssembly SIMD, in AssemblyScript. `src/executor/simd.ts` calls them with addresses in a memory
// that it provides. Several threads may share that memory, so this module keeps nothing of its own in it.
//
// A loop may read up to 15 bytes past its last element, and never writes there. Relaxed SIMD is not used, since its
// results differ between processors. The language has no `import type`.

import { BrainFloat, Float8E4M3, Float8E5M2, Half, narrowAll, widenAll } from './formats';
import { And, ComplexProduct, Greatest, IsSet, Least, Or, Product, Quotient, Sum, Xor } from './operations';
import { mapAll } from './vectors';

/** In the order of `DTYPES`. */
enum DType {
  Bool,
  I8,
  U8,
  I16,
  U16,
  I32,
  U32,
  I64,
  U64,
  F8E4M3,
  F8E5M2,
  F16,
  BF16,
  F32,
  F64,
  C64,
  C128,
}

/** In the order of `REDUCE_OPS`. */
enum Op {
  Sum,
  Prod,
  Min,
  Max,
  Avg,
  And,
  Or,
  Xor,
}

function applyTo<T>(op: Op, a: usize, b: usize, out: usize, bytes: usize): void {
  if (op === Op.Prod) mapAll<Product<T>>(a, b, out, bytes);
  else if (op === Op.Min) mapAll<Least<T>>(a, b, out, bytes);
  else if (op === Op.Max) mapAll<Greatest<T>>(a, b, out, bytes);
  else mapAll<Sum<T>>(a, b, out, bytes);
}

/** Combines accumulators. An average is a sum until it is divided. */
export function apply(dtype: DType, op: Op, a: usize, b: usize, out: usize, bytes: usize): void {
  if (op === Op.And) mapAll<And>(a, b, out, bytes);
  else if (op === Op.Or) mapAll<Or>(a, b, out, bytes);
  else if (op === Op.Xor) mapAll<Xor>(a, b, out, bytes);
  else if (op === Op.Prod && dtype === DType.C64) mapAll<ComplexProduct<f32>>(a, b, out, bytes);
  else if (op === Op.Prod && dtype === DType.C128) mapAll<ComplexProduct<f64>>(a, b, out, bytes);
  else if (dtype === DType.F32 || dtype === DType.C64) applyTo<f32>(op, a, b, out, bytes);
  else if (dtype === DType.F64 || dtype === DType.C128) applyTo<f64>(op, a, b, out, bytes);
  else if (dtype === DType.I8) applyTo<i8>(op, a, b, out, bytes);
  else if (dtype === DType.I16) applyTo<i16>(op, a, b, out, bytes);
  else if (dtype === DType.U16) applyTo<u16>(op, a, b, out, bytes);
  else if (dtype === DType.I32) applyTo<i32>(op, a, b, out, bytes);
  else if (dtype === DType.U32) applyTo<u32>(op, a, b, out, bytes);
  else if (dtype === DType.I64) applyTo<i64>(op, a, b, out, bytes);
  else if (dtype === DType.U64) applyTo<u64>(op, a, b, out, bytes);
  else applyTo<u8>(op, a, b, out, bytes);
}

function convertAll<From, To>(from: usize, to: usize, count: usize): void {
  for (let i: usize = 0; i < count; i++) store<To>(to + i * sizeof<To>(), load<From>(from + i * sizeof<From>()) as To);
}

/** Turns inputs into accumulators. */
export function widen(dtype: DType, from: usize, to: usize, count: usize): void {
  if (dtype === DType.Bool) mapAll<IsSet>(from, from, to, count);
  else if (dtype === DType.BF16) widenAll<BrainFloat, u16>(from, to, count);
  else if (dtype === DType.F16) widenAll<Half, u16>(from, to, count);
  else if (dtype === DType.F8E4M3) widenAll<Float8E4M3, u8>(from, to, count);
  else if (dtype === DType.F8E5M2) widenAll<Float8E5M2, u8>(from, to, count);
  else if (dtype === DType.I8) convertAll<i8, i64>(from, to, count);
  else if (dtype === DType.U8) convertAll<u8, u64>(from, to, count);
  else if (dtype === DType.I16) convertAll<i16, i64>(from, to, count);
  else if (dtype === DType.U16) convertAll<u16, u64>(from, to, count);
  else if (dtype === DType.I32) convertAll<i32, i64>(from, to, count);
  else convertAll<u32, u64>(from, to, count);
}

/** Turns accumulators into results of a narrower dtype. */
export function narrow(dtype: DType, from: usize, to: usize, count: usize): void {
  if (dtype === DType.BF16) narrowAll<BrainFloat, u16>(from, to, count);
  else if (dtype === DType.F16) narrowAll<Half, u16>(from, to, count);
  else if (dtype === DType.F8E4M3) narrowAll<Float8E4M3, u8>(from, to, count);
  else if (dtype === DType.F8E5M2) narrowAll<Float8E5M2, u8>(from, to, count);
  else if (dtype === DType.I8 || dtype === DType.U8) convertAll<u64, u8>(from, to, count);
  else if (dtype === DType.I16 || dtype === DType.U16) convertAll<u64, u16>(from, to, count);
  else convertAll<u64, u32>(from, to, count);
}

function divideIntegers<T>(from: usize, to: usize, bytes: usize, ranks: T): void {
  for (let at: usize = 0; at < bytes; at += 8) store<T>(to + at, load<T>(from + at) / ranks);
}

/** Turns sums into averages. */
export function divide(dtype: DType, from: usize, to: usize, bytes: usize, ranks: u32): void {
  if (dtype === DType.I64) divideIntegers<i64>(from, to, bytes, ranks);
  else if (dtype === DType.U64) divideIntegers<u64>(from, to, bytes, ranks);
  else if (dtype === DType.F32 || dtype === DType.C64) mapAll<Quotient<f32>>(from, from, to, bytes, ranks);
  else mapAll<Quotient<f64>>(from, from, to, bytes, ranks);
}

export function copy(from: usize, to: usize, bytes: usize): void {
  memory.copy(to, from, bytes);
}
