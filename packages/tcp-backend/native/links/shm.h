// Each rank has a segment with room for every queue that leads to it, of which only the pages in use take memory. A
// segment is an anonymous file: it has no name to leave behind, and does not count against /dev/shm.
#pragma once

#include <memory>

#include "links/arena.h"
#include "links/link.h"
#include "reduce/kernels.h"
#include "system.h"

namespace ccl {

// A smaller tile is copied sooner than its lender could hear that it has been read.
inline constexpr size_t kLeastLentBytes = 8 * 1024;

// The bytes at the start of a segment that are its owner's to write, for others to recognise it by.
inline constexpr size_t kSegmentCookieBytes = 64;

Descriptor CreateSegment(size_t ranks, Capacity capacity);

struct SegmentOwner {
  size_t rank;
  std::shared_ptr<const Descriptor> segment;
  std::shared_ptr<const Arena> arena = {};  // Only of this rank. Tiles that lie in it are lent.
};

// `socket` carries only a byte that wakes a sleeping peer, and its end shows that the peer is gone.
std::unique_ptr<Link> MakeShmLink(Descriptor socket, Capacity capacity, SegmentOwner self, SegmentOwner peer,
                                  const Variant& loops);

}  // namespace ccl
