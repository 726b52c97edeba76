#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "executor/run.h"
#include "fault.h"
#include "links/link.h"
#include "system.h"

namespace ccl {

// Executes one rank's programs. A call runs on the caller's thread while that is quick, and a long or stalled one on
// the engine's own, which sleeps when idle. The links belong to the engine's thread whenever it has any call.
class Engine {
 public:
  struct Options {
    const Variant* variant;
    bool crowded;        // The host has more ranks than cores, so a waiting rank gives way at once.
    bool shares_thread;  // Other ranks start their calls on this thread, so it must never wait for them.
  };

  // Called on the engine's thread when a call that was handed over has ended.
  using Report = std::function<void(uint32_t ticket, std::optional<Fault> fault)>;

  enum class Outcome {
    kDone,
    kDoneAndOverdue,  // The caller has kept its thread busy for long, and should let it do other things.
    kHandedOver,
  };

  // `links` has one entry for each rank, and null for this one.
  Engine(std::vector<std::unique_ptr<Link>> links, Options options, Report report);
  ~Engine();

  // Checks a program and completes it for this engine. Throws std::invalid_argument.
  void Bind(Program& program) const;
  Outcome Start(const std::shared_ptr<Program>& program, Call call, uint32_t ticket);
  // Drops every call without a report, and returns once their buffers are released.
  void Cancel();

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    std::shared_ptr<Program> program;
    Run run;
    uint32_t ticket;
    std::optional<Fault> fault;
  };

  bool RunInline(const Program& program);
  bool IsOverdue(const Program& program);
  void HandOver(Job job);
  void Signal();

  void Work();
  bool TakeOrders();
  bool Sweep();
  void Sleep();
  void SetSleeping(bool sleeping);
  bool PollLinks(int timeout_ms);

  const std::vector<std::unique_ptr<Link>> links_;
  const Options options_;
  const Report report_;
  const Descriptor doorbell_;
  std::vector<pollfd> watched_;  // Goes with the links.

  // The caller's.
  Run inline_run_;
  Clock::time_point last_pause_ = Clock::now();
  uint32_t unclocked_calls_ = 0;

  // Shared.
  std::atomic<size_t> handed_over_ = 0;
  std::atomic<bool> has_orders_ = false;
  std::mutex mutex_;
  std::condition_variable cancelled_;
  std::vector<Job> submitted_;
  bool cancelling_ = false;
  bool stopping_ = false;

  // The engine's thread's.
  std::map<uint64_t, std::deque<Job>> streams_;
  bool halted_ = false;
  bool sleeping_ = false;

  std::thread thread_;
};

}  // namespace ccl
