#pragma once

#include <memory>
#include <span>

#include "verbs/device.h"

namespace ccl::verbs {

// A completion queue, with a descriptor to sleep on.
class Completions {
 public:
  // Throws a Fault.
  Completions(std::shared_ptr<const Device> device, int depth);

  const std::shared_ptr<const Device>& device() const { return device_; }
  ibv_cq* queue() const { return queue_.get(); }

  // Some of what has completed, valid until the next call. Throws a Fault.
  std::span<const ibv_wc> Poll();

  // Makes the descriptor readable at the next completion. Those that came before must be polled for afterwards.
  void Arm();
  int descriptor() const { return channel_->fd; }
  // Makes it unreadable again.
  void Acknowledge();

 private:
  const std::shared_ptr<const Device> device_;
  Owned<ibv_comp_channel> channel_;
  Owned<ibv_cq> queue_;
  ibv_wc polled_[16];
};

}  // namespace ccl::verbs
