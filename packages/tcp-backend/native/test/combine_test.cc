// The TypeScript tests hold each variant against the oracle. These hold the variants against each other and against
// known values, on exactly sized buffers, where a sanitizer sees any stray access.
#include "reduce/combine.h"

#include <gtest/gtest.h>

#include <cstring>
#include <random>
#include <vector>

namespace ccl {
namespace {

using Bytes = std::vector<std::byte>;

// No byte has all of bits 3 to 5 set, or bit 6, so no float is NaN or large enough to lead to one.
Bytes RandomBytes(size_t size, std::mt19937& random) {
  Bytes bytes(size);
  for (auto& byte : bytes) byte = std::byte(random() & 0xb7);
  return bytes;
}

Bytes Reduce(const Variant& variant, DType dtype, Op op, const std::vector<Bytes>& inputs) {
  Kernels kernels;
  if (!variant.find(dtype, op, &kernels)) return {};
  const size_t width = ElementBytes(dtype);
  std::vector<Source> sources;
  for (const Bytes& input : inputs) sources.push_back({input.data(), width, Form::kInput});
  Bytes output(inputs[0].size());
  Combine(kernels, static_cast<uint32_t>(inputs.size()), sources, {output.data(), width, Form::kResult},
          output.size() / width);
  return output;
}

template <typename T>
Bytes BytesOf(T value) {
  const auto* first = reinterpret_cast<const std::byte*>(&value);
  return {first, first + sizeof value};
}

TEST(Combine, EveryVariantGivesTheSameBits) {
  std::mt19937 random(1);
  const auto variants = SupportedVariants();
  for (int pair = 0; pair < kDTypes * kOps; pair++) {
    const auto dtype = static_cast<DType>(pair / kOps);
    const auto op = static_cast<Op>(pair % kOps);
    for (const auto& [ranks, count] : {std::pair{1, 5}, {2, 2500}, {3, 67}, {7, 1031}}) {
      std::vector<Bytes> inputs;
      for (int rank = 0; rank < ranks; rank++) inputs.push_back(RandomBytes(count * ElementBytes(dtype), random));
      const Bytes portable = Reduce(*variants.back().variant, dtype, op, inputs);
      for (const auto& [name, variant] : variants)
        EXPECT_EQ(Reduce(*variant, dtype, op, inputs), portable) << name << " " << pair;
    }
  }
}

TEST(Combine, AddsPairwiseAndRoundsOnce) {
  for (const auto& [name, variant] : SupportedVariants()) {
    const Bytes big = BytesOf(0x1p24f), one = BytesOf(1.0f), brain_one = BytesOf<uint16_t>(0x3f80);
    EXPECT_EQ(Reduce(*variant, DType::kF32, Op::kSum, {big, one, one, one}), BytesOf(0x1p24f + 2));
    EXPECT_EQ(Reduce(*variant, DType::kBF16, Op::kSum,
                     {BytesOf<uint16_t>(0x4380), brain_one, brain_one, brain_one, brain_one}),
              BytesOf<uint16_t>(0x4382));
    EXPECT_EQ(Reduce(*variant, DType::kI8, Op::kAvg, {BytesOf<int8_t>(-128), BytesOf<int8_t>(-127)}),
              BytesOf<int8_t>(-127));
  }
}

TEST(Combine, ALoopForTwoSourcesGivesWhatTheGeneralOneDoes) {
  std::mt19937 random(3);
  for (const auto& [name, variant] : SupportedVariants()) {
    for (int pair = 0; pair < kDTypes * kOps; pair++) {
      const auto dtype = static_cast<DType>(pair / kOps);
      const auto op = static_cast<Op>(pair % kOps);
      Kernels kernels;
      if (!variant->find(dtype, op, &kernels) || kernels.pair_bytes == 0) continue;
      for (const size_t count : {1, 6, 2501}) {
        const Bytes a = RandomBytes(count * kernels.pair_bytes, random), b = RandomBytes(a.size(), random);
        for (const auto loop : {kernels.pair, kernels.pair_streaming}) {
          Bytes out = a, copy = b;
          loop(out.data(), copy.data(), out.data(), copy.data(), count);
          EXPECT_EQ(out, Reduce(*variant, dtype, op, {a, b})) << name << " " << pair;
          EXPECT_EQ(copy, out);
        }
      }
    }
  }
}

TEST(Combine, StreamingGivesTheSameAtEveryAlignment) {
  std::mt19937 random(2);
  for (const auto& [name, variant] : SupportedVariants()) {
    for (size_t offset = 0; offset < 64; offset += 4) {
      const size_t count = offset < 8 ? 3 : 777, bytes = count * 8;
      const Bytes a = RandomBytes(bytes, random), b = RandomBytes(bytes, random);
      const Bytes expected = Reduce(*variant, DType::kC64, Op::kProd, {a, b});
      Kernels kernels;
      ASSERT_TRUE(variant->find(DType::kC64, Op::kProd, &kernels));
      Bytes out(offset + bytes), copy = b, streamed(offset + bytes), copied(offset + bytes);
      kernels.pair_streaming(a.data(), copy.data(), out.data() + offset, copy.data(), count);
      variant->stream(streamed.data() + offset, expected.data(), bytes);
      variant->copy(copied.data() + offset, expected.data(), bytes);
      EXPECT_EQ(copy, expected);
      for (const Bytes& shifted : {out, streamed, copied})
        EXPECT_EQ(Bytes(shifted.begin() + offset, shifted.end()), expected);
    }
  }
}

}  // namespace
}  // namespace ccl
