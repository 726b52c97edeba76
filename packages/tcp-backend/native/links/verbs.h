// Each queue is a ring of registered slots at both ends, made when it is first used. The reader offers its ring to the
// writer, which fills a slot with an RDMA write whose immediate names the queue, and gets the slot back as credit.
#pragma once

#include <memory>

#include "links/link.h"
#include "verbs/connection.h"

namespace ccl {

// A connection of the right size for a link, with a completion queue of its own. Throws a Fault.
std::unique_ptr<verbs::Connection> NewLinkConnection(std::shared_ptr<const verbs::Device> device);

// Throws a Fault.
std::unique_ptr<Link> MakeVerbsLink(std::unique_ptr<verbs::Connection> connection, Capacity capacity);

}  // namespace ccl
