#pragma once

#include <deque>
#include <memory>

#include "verbs/completions.h"
#include "verbs/request.h"

namespace ccl::verbs {

// A reliable connection to one peer. It takes requests of any number and size, and they complete in order. Every
// function may throw a Fault.
class Connection {
 public:
  // The most requests that the adapter has at once. Each takes a place in the completion queue, as each receive does.
  static constexpr uint32_t kDepth = 32;
  // Marks the id of a receive's completion, since a failed completion does not say its kind.
  static constexpr uint64_t kReceived = uint64_t{1} << 63;

  Connection(std::shared_ptr<Completions> completions, uint32_t receives);

  uint32_t number() const { return pair_->qp_num; }
  Completions& completions() const { return *completions_; }

  // Both ends must have done this before either submits.
  void Connect(const Address& peer, uint32_t peer_number);
  void Submit(Request request);
  // Says that a request's completion has been polled, which makes room for another.
  void Retire();
  void Receive(Place place, uint32_t bytes, uint64_t id);

 private:
  void Modify(ibv_qp_attr attributes, int mask);
  void PostWaiting();
  void Post(const Request& request);

  const std::shared_ptr<Completions> completions_;
  const Device& device_;
  Owned<ibv_qp> pair_;
  std::deque<Request> waiting_;
  uint32_t posted_ = 0;
  bool has_read_ = false;
};

}  // namespace ccl::verbs
