#include "links/frame.h"

#include <gtest/gtest.h>

#include <fstream>
#include <random>
#include <vector>

#include "fault.h"

namespace ccl {
namespace {

// The samples that also pin the TypeScript codec.
std::vector<std::byte> GoldenHeader(const std::string& name) {
  std::ifstream file(std::string(CCL_GOLDEN) + "/" + name + ".v1.hex");
  std::vector<std::byte> bytes;
  for (unsigned byte; bytes.size() < kHeaderBytes && file >> std::hex >> byte;) bytes.push_back(std::byte(byte));
  if (bytes.size() != kHeaderBytes) throw std::runtime_error("cannot read the sample " + name);
  return bytes;
}

std::vector<std::byte> Encoded(const FrameHeader& header) {
  std::vector<std::byte> bytes(kHeaderBytes);
  EncodeHeader(header, bytes.data());
  return bytes;
}

TEST(Frame, MatchesTheGoldenSamples) {
  const std::pair<const char*, FrameHeader> samples[] = {
      {"tile", {FrameKind::kData, 6, {0x0123456789abcdef, 7, DType::kF32, 8}}},
      {"credit", {FrameKind::kCredit, 6, {0, 262400, DType::kU8, 0}}},
  };
  for (const auto& [name, header] : samples) {
    EXPECT_EQ(Encoded(header), GoldenHeader(name));
    EXPECT_EQ(Encoded(DecodeHeader(GoldenHeader(name).data(), 8)), GoldenHeader(name));
  }
}

TEST(Frame, RefusesWhatADataLinkDoesNotCarry) {
  EXPECT_THROW(DecodeHeader(GoldenHeader("counts").data(), 1024), Fault);
  EXPECT_THROW(DecodeHeader(GoldenHeader("messages").data(), 1024), Fault);
  EXPECT_THROW(DecodeHeader(GoldenHeader("tile").data(), 7), Fault);
}

TEST(Frame, AMutatedHeaderIsRefusedOrMeansExactlyItsBytes) {
  std::mt19937 random(1);
  const auto sample = GoldenHeader("tile");
  for (int round = 0; round < 20000; round++) {
    auto bytes = sample;
    for (int edits = 1 + round % 3; edits > 0; edits--) bytes[random() % kHeaderBytes] = std::byte(random());
    try {
      const FrameHeader header = DecodeHeader(bytes.data(), 64);
      EXPECT_LE(header.label.bytes, 64u);
      EXPECT_EQ(Encoded(header), bytes);
    } catch (const Fault& fault) {
      EXPECT_STREQ(fault.code, "PROTOCOL");
    }
  }
}

}  // namespace
}  // namespace ccl
