// Loops for the compiler to vectorise. This file is compiled once for each instruction set, as CCL_VARIANT.
#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "reduce/arithmetic.h"
#include "reduce/kernels.h"

// Says that no iteration depends on another, which holds even where the output is an input. GCC must also be kept from
// unrolling a loop over one cache line, since it then fails to vectorise a float's min or max.
#ifdef __clang__
#define CCL_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define CCL_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace ccl {
namespace {

constexpr size_t kLineBytes = 64;
// Shorter runs are not worth aligning.
constexpr size_t kLongBytes = 2048;

size_t BytesToLine(const void* address) { return -reinterpret_cast<uintptr_t>(address) % kLineBytes; }

// The hardware stops fetching ahead at the end of each page.
CCL_ELEMENT void Prefetch(const void* reading) { __builtin_prefetch(static_cast<const char*>(reading) + 2048); }

// A streaming store writes memory without first reading it into the cache. Its target must start a line.
template <bool kStreaming>
CCL_ELEMENT void CopyLine(void* to, const void* from) {
#ifdef __AVX2__
  for (int half = 0; half < 2; half++) {
    const __m256i value = _mm256_loadu_si256(static_cast<const __m256i*>(from) + half);
    if constexpr (kStreaming)
      _mm256_stream_si256(static_cast<__m256i*>(to) + half, value);
    else
      _mm256_storeu_si256(static_cast<__m256i*>(to) + half, value);
  }
#else
  memcpy(to, from, kLineBytes);
#endif
}

CCL_ELEMENT void EndStreaming() {
#ifdef __AVX2__
  _mm_sfence();
#endif
}

template <typename Format>
void WidenAll(const void* data, void* out, size_t count) {
  const auto* from = static_cast<const typename Format::Data*>(data);
  auto* to = static_cast<typename Format::Accumulator*>(out);
  size_t i = 0;
#ifdef __F16C__
  if constexpr (std::is_same_v<typename Format::Data, uint16_t> && std::is_base_of_v<Half, Format>) {
    for (; i + 8 <= count; i += 8) {
      _mm256_storeu_ps(to + i, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(from + i))));
    }
  }
#endif
  CCL_INDEPENDENT
  for (; i < count; i++) to[i] = Format::Widen(from[i]);
}

template <typename Format>
void NarrowAll(const void* accumulators, void* out, size_t count) {
  const auto* from = static_cast<const typename Format::Accumulator*>(accumulators);
  auto* to = static_cast<typename Format::Data*>(out);
  size_t i = 0;
#ifdef __F16C__
  if constexpr (std::is_base_of_v<Half, Format>) {
    for (; i + 8 <= count; i += 8) {
      const __m128i codes = _mm256_cvtps_ph(_mm256_loadu_ps(from + i), _MM_FROUND_TO_NEAREST_INT);
      _mm_storeu_si128(reinterpret_cast<__m128i*>(to + i), codes);
    }
  }
#endif
  CCL_INDEPENDENT
  for (; i < count; i++) to[i] = Format::Narrow(from[i]);
}

template <Op kOp, typename Element>
struct Elementwise {
  using T = Element;

  static CCL_ELEMENT void Each(const T* left, const T* right, T* to, size_t count) {
    CCL_INDEPENDENT
    for (size_t i = 0; i < count; i++) to[i] = Apply<kOp>(left[i], right[i]);
  }
};

// Widens, combines and rounds. Taking the two halves of a word apart needs no shuffles.
template <Op kOp>
struct BrainFloats {
  using T = uint16_t;
  using Word [[gnu::may_alias, gnu::aligned(2)]] = uint32_t;

  static CCL_ELEMENT uint32_t OfHighHalves(uint32_t a, uint32_t b) {
    return BrainFloat::NarrowInPlace(Apply<kOp>(BitCast<float>(a), BitCast<float>(b)));
  }

  static CCL_ELEMENT void Each(const T* left, const T* right, T* to, size_t count) {
    const size_t words = count / 2;
    CCL_INDEPENDENT
    for (size_t i = 0; i < words; i++) {
      const uint32_t a = reinterpret_cast<const Word*>(left)[i], b = reinterpret_cast<const Word*>(right)[i];
      reinterpret_cast<Word*>(to)[i] =
          (OfHighHalves(a & 0xffff0000, b & 0xffff0000) & 0xffff0000) | OfHighHalves(a << 16, b << 16) >> 16;
    }
    if (count % 2 == 1)
      to[count - 1] =
          static_cast<T>(OfHighHalves(uint32_t{left[count - 1]} << 16, uint32_t{right[count - 1]} << 16) >> 16);
  }
};

// A store that straddles two cache lines costs double, so a long loop starts at a line.
template <typename Loop, typename T = typename Loop::T>
void ApplyAll(const void* a, const void* b, void* out, size_t count) {
  const auto *left = static_cast<const T*>(a), *right = static_cast<const T*>(b);
  auto* to = static_cast<T*>(out);
  const size_t head = count * sizeof(T) < kLongBytes ? 0 : BytesToLine(out) / sizeof(T);
  if (head > 0) ApplyAll<Loop>(a, b, out, head);
  Loop::Each(left + head, right + head, to + head, count - head);
}

template <typename Loop, bool kStreaming, typename T = typename Loop::T>
void Pair(const void* a, const void* b, void* out, void* copy, size_t count) {
  constexpr size_t kPerLine = kLineBytes / sizeof(T);
  const auto *left = static_cast<const T*>(a), *right = static_cast<const T*>(b);
  auto *to = static_cast<T*>(out), *also = static_cast<T*>(copy);
  const auto cached = [&](size_t start, size_t end) {
    ApplyAll<Loop>(left + start, right + start, to + start, end - start);
    if (also) memcpy(also + start, to + start, (end - start) * sizeof(T));
  };
  // A complex array may lie so that no element starts a line.
  if (count * sizeof(T) < kLongBytes || BytesToLine(out) % sizeof(T) != 0) return cached(0, count);
  size_t i = BytesToLine(out) / sizeof(T);
  cached(0, i);
  for (; i + kPerLine <= count; i += kPerLine) {
    Prefetch(left + i);
    Prefetch(right + i);
    alignas(kLineBytes) T line[kPerLine];
    Loop::Each(left + i, right + i, line, kPerLine);
    if (also) CopyLine<false>(also + i, line);
    CopyLine<kStreaming>(to + i, line);
  }
  if constexpr (kStreaming) EndStreaming();
  cached(i, count);
}

template <typename Loop>
void AddPairs(Kernels& kernels) {
  kernels.pair_bytes = sizeof(typename Loop::T);
  kernels.pair = Pair<Loop, false>;
  kernels.pair_streaming = Pair<Loop, true>;
}

template <typename T>
void DivideAll(const void* sums, void* out, size_t count, uint32_t ranks) {
  const auto* from = static_cast<const T*>(sums);
  auto* to = static_cast<T*>(out);
  CCL_INDEPENDENT
  for (size_t i = 0; i < count; i++) to[i] = Divide(from[i], ranks);
}

template <typename Format, Op kOp>
Kernels KernelsOf(Reduction<Format, kOp>) {
  using Accumulator = typename Format::Accumulator;
  Kernels kernels{};
  kernels.accumulator_bytes = sizeof(Accumulator);
  kernels.apply = ApplyAll<Elementwise<(kOp == Op::kAvg ? Op::kSum : kOp), Accumulator>>;
  if constexpr (!Format::kWidens && kOp != Op::kAvg) AddPairs<Elementwise<kOp, Accumulator>>(kernels);
  if constexpr (std::is_same_v<Format, BrainFloat> && kOp != Op::kAvg) AddPairs<BrainFloats<kOp>>(kernels);
  if constexpr (Format::kWidens) kernels.widen = WidenAll<Format>;
  if constexpr (!std::is_same_v<typename Format::Data, Accumulator>) kernels.narrow = NarrowAll<Format>;
  if constexpr (kOp == Op::kAvg) kernels.divide = DivideAll<Accumulator>;
  return kernels;
}

bool Find(DType dtype, Op op, Kernels* kernels) {
  return VisitReduction(dtype, op, [&](auto reduction) { *kernels = KernelsOf(reduction); });
}

// The C library copies tiles with `rep movsb`, which on AMD's cores is several times slower when source and target are
// aligned differently, as a typed array and a slot usually are.
template <bool kStreaming>
void Copy(void* target, const void* source, size_t bytes) {
  auto* to = static_cast<char*>(target);
  const auto* from = static_cast<const char*>(source);
  size_t done = 0;
  if (bytes >= kLongBytes) {
    done = BytesToLine(to);
    memcpy(to, from, done);
    for (; done + kLineBytes <= bytes; done += kLineBytes) {
      Prefetch(from + done);
      CopyLine<kStreaming>(to + done, from + done);
    }
    if constexpr (kStreaming) EndStreaming();
  }
  memcpy(to + done, from + done, bytes - done);
}

// Values are compared as bits. Those whose `magnitude` is above `greatest` are NaN.
template <bool kIsBoolean = false, typename Bits, typename Index>
void Mark(const void* own, const void* winners, Index* indices, size_t count, Index last, Bits magnitude,
          Bits greatest) {
  const auto *mine = static_cast<const Bits*>(own), *best = static_cast<const Bits*>(winners);
  CCL_INDEPENDENT
  for (size_t i = 0; i < count; i++) {
    const bool differs = kIsBoolean ? !mine[i] != !best[i] : mine[i] != best[i];
    const Index loses = -static_cast<Index>(differs & ((mine[i] & magnitude) <= greatest));
    indices[i] ^= (indices[i] ^ last) & loses;
  }
}

template <typename Index>
void MarkWith(DType dtype, const void* own, const void* winners, void* indices, size_t count, bool is_signed) {
  const auto mark = [&]<typename Bits, bool kIsBoolean = false>(Bits greatest) {
    const Bits magnitude = greatest == 0 ? 0 : static_cast<Bits>(~Bits{0}) >> 1;
    Mark<kIsBoolean>(own, winners, static_cast<Index*>(indices), count, ~Index{0} >> is_signed, magnitude, greatest);
  };
  if (dtype == DType::kBool) return mark.template operator()<uint8_t, true>(0);
  switch (ElementBytes(dtype)) {
    case 1:
      return mark(static_cast<uint8_t>(dtype == DType::kF8E4M3 ? 0x7e : dtype == DType::kF8E5M2 ? 0x7c : 0));
    case 2:
      return mark(static_cast<uint16_t>(dtype == DType::kF16 ? 0x7c00 : dtype == DType::kBF16 ? 0x7f80 : 0));
    case 4:
      return mark(dtype == DType::kF32 ? uint32_t{0x7f800000} : 0);
    default:
      return mark(dtype == DType::kF64 ? uint64_t{0x7ff} << 52 : 0);
  }
}

void MarkLosers(DType dtype, const void* own, const void* winners, DType index_type, void* indices, size_t count) {
  const auto mark = ElementBytes(index_type) == 4 ? MarkWith<uint32_t> : MarkWith<uint64_t>;
  mark(dtype, own, winners, indices, count, index_type == DType::kI32 || index_type == DType::kI64);
}

}  // namespace

extern const Variant CCL_VARIANT;
const Variant CCL_VARIANT{Find, Copy<false>, Copy<true>, MarkLosers};

}  // namespace ccl
