#include "verbs/completions.h"

#include <fcntl.h>

#include <cerrno>

namespace ccl::verbs {

Completions::Completions(std::shared_ptr<const Device> device, int depth)
    : device_(std::move(device)),
      channel_(Ibv().create_comp_channel(device_->context()), Ibv().destroy_comp_channel),
      queue_(channel_ ? Ibv().create_cq(device_->context(), depth, nullptr, channel_.get(), 0) : nullptr,
             Ibv().destroy_cq) {
  if (!queue_ || fcntl(descriptor(), F_SETFL, O_NONBLOCK) != 0)
    throw device_->Failure("make a completion queue", errno);
}

std::span<const ibv_wc> Completions::Poll() {
  const int count = ibv_poll_cq(queue(), std::size(polled_), polled_);
  if (count < 0) throw device_->Failure("poll for completions", EIO);
  return {polled_, static_cast<size_t>(count)};
}

void Completions::Arm() {
  if (const int error = ibv_req_notify_cq(queue(), 0)) throw device_->Failure("wait for completions", error);
}

// Destroying a queue waits for every event that was read and not acknowledged.
void Completions::Acknowledge() {
  ibv_cq* queue;
  void* context;
  while (Ibv().get_cq_event(channel_.get(), &queue, &context) == 0) Ibv().ack_cq_events(queue, 1);
}

}  // namespace ccl::verbs
