#include "verbs/request.h"

#include <gtest/gtest.h>

namespace ccl::verbs {
namespace {

// Soft-RoCE takes messages above its own limit, so only this can show a split going wrong.
TEST(Request, IsCutIntoAdjacentPiecesOfWhichOnlyTheLastTellsAnyone) {
  constexpr uint64_t kLimit = uint64_t{1} << 31;
  Request request{Verb::kWrite, {100, 1}, {200, 2}, 2 * kLimit + 5, 77, 9};
  std::deque<Request> pieces;
  AppendPieces(pieces, request, kLimit);
  ASSERT_EQ(pieces.size(), 3u);
  for (size_t i = 0; i < pieces.size(); i++) {
    const Request& piece = pieces[i];
    EXPECT_EQ(std::tuple(piece.local.address, piece.local.key, piece.remote.address, piece.remote.key),
              std::tuple(100 + i * kLimit, 1u, 200 + i * kLimit, 2u));
    EXPECT_EQ(piece.bytes, i < 2 ? kLimit : 5);
    EXPECT_EQ(piece.immediate, i < 2 ? std::nullopt : request.immediate);
    EXPECT_EQ(piece.id, i < 2 ? 0u : 9u);
  }
}

TEST(Request, StaysWholeUpToTheLimit) {
  std::deque<Request> pieces;
  for (const uint64_t bytes : {0, 64}) AppendPieces(pieces, {Verb::kRead, {}, {}, bytes}, 64);
  EXPECT_EQ(pieces.size(), 2u);
}

}  // namespace
}  // namespace ccl::verbs
