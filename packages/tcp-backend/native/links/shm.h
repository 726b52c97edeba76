// Each rank has a segment with room for every queue that leads to it, of which only the pages in use take memory. A
// segment is an anonymous file: it has no name to leave behind, and does not count against /dev/shm.
#pragma once

#include <memory>

#include "links/link.h"
#include "system.h"

namespace ccl {

// The bytes at the start of a segment that are its owner's to write, for others to recognise it by.
inline constexpr size_t kSegmentCookieBytes = 64;

Descriptor CreateSegment(size_t ranks, Capacity capacity);

struct SegmentOwner {
  size_t rank;
  std::shared_ptr<const Descriptor> segment;
};

// `socket` carries only a byte that wakes a sleeping peer, and its end shows that the peer is gone.
std::unique_ptr<Link> MakeShmLink(Descriptor socket, Capacity capacity, SegmentOwner self, SegmentOwner peer);

}  // namespace ccl
