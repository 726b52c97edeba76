#pragma once

#include <memory>

#include "links/link.h"
#include "system.h"

namespace ccl {

// All of a pair's queues as frames on one connected stream socket. A tile is sent only against credit, so the socket
// can always be read to the end and a full queue never holds up another.
std::unique_ptr<Link> MakeTcpLink(Descriptor socket, Capacity capacity, bool loopback);

}  // namespace ccl
