#include "executor/engine.h"

#include <sched.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <stdexcept>

namespace ccl {
namespace {

using namespace std::chrono_literals;

// The longest that the caller's thread is kept from its timers.
constexpr auto kInlineLimit = 2ms;
// A call that touches more than this would not finish within that.
constexpr size_t kInlineBytes = 16 << 20;
// How long to poll for a peer. It is well above the time that a sleeping thread takes to wake, or else one late call
// would make the peer's next call late, and so on.
constexpr auto kPatience = 300us;
// A link may miss a nudge that comes in the instant when its rank falls asleep.
constexpr auto kFirstSleep = 1ms, kLongestSleep = 1000ms;
// Idle rounds between looks at the clock and at the links that the call does not use.
constexpr uint32_t kRoundsPerLook = 64;
// Reading the clock would be a tenth of a small call, so only one in this many does.
constexpr uint32_t kSmallCallsPerLook = 32;
constexpr size_t kSmallCallBytes = 16 << 10;

// Runs `action`, and gives back whatever it throws as a fault.
template <typename Action>
std::optional<Fault> FaultOf(Action action) try {
  action();
  return std::nullopt;
} catch (Fault& fault) {
  return std::move(fault);
} catch (const std::exception& error) {
  return Fault{"LIMIT", error.what()};
}

void Require(bool holds) {
  if (!holds) throw std::invalid_argument("the program is not valid for this engine");
}

}  // namespace

Engine::Engine(std::vector<std::unique_ptr<Link>> links, Options options, Report report)
    : links_(std::move(links)),
      options_(options),
      report_(std::move(report)),
      doorbell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "cannot create an eventfd"),
      inline_run_(*options.variant),
      thread_([this] { Work(); }) {}

Engine::~Engine() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    Signal();
  }
  thread_.join();
}

void Engine::Bind(Program& program) const {
  std::vector<bool> used(links_.size());
  const auto complete = [&](Port& port, size_t length) {
    const size_t bytes = length * ElementBytes(port.dtype);
    const size_t end = length > 0 ? port.offset + bytes : 0;
    program.touched_bytes += bytes;
    if (port.kind == PortKind::kInput) program.input_bytes = std::max(program.input_bytes, end);
    if (port.kind == PortKind::kOutput) program.output_bytes = std::max(program.output_bytes, end);
    if (port.kind != PortKind::kQueue) return;
    Require(static_cast<size_t>(port.peer) < links_.size() && links_[port.peer] && port.queue < kQueues);
    port.link = links_[port.peer].get();
    if (used[port.peer]) return;
    used[port.peer] = true;
    program.links.push_back({port.peer, port.link});
    if (port.link->Buffers()) program.buffering_links.push_back(program.links.back());
  };
  for (Lane& lane : program.lanes) {
    Require(lane.follows < &lane - program.lanes.data());
    for (Step& step : lane.steps) {
      Require(step.length == 0 || (step.computes ? !step.from.empty() && !step.to.empty() : step.from.size() == 1));
      program.computes |= step.computes;
      program.most_sources = std::max(program.most_sources, step.from.size());
      for (Port& port : step.from) complete(port, step.length);
      for (Port& port : step.to) complete(port, step.length);
    }
  }
}

Engine::Outcome Engine::Start(const std::shared_ptr<Program>& program, Call call, uint32_t ticket) {
  inline_run_.Begin(*program, call);
  std::optional<Fault> fault;
  if (program->touched_bytes <= kInlineBytes && handed_over_.load(std::memory_order_acquire) == 0) {
    try {
      if (RunInline(*program)) {
        inline_run_.Nudge();
        return IsOverdue(*program) ? Outcome::kDoneAndOverdue : Outcome::kDone;
      }
    } catch (...) {
      fault = FaultOf([] { throw; });
    }
  }
  HandOver({program, std::exchange(inline_run_, Run(*options_.variant)), ticket, std::move(fault)});
  return Outcome::kHandedOver;
}

// All that it calls is made part of it, which saves a small call a fifth of its time.
[[gnu::flatten]] bool Engine::RunInline(const Program& program) {
  const bool small = program.touched_bytes <= kSmallCallBytes;
  Clock::time_point began = small ? Clock::time_point() : Clock::now(), stalled;
  for (uint32_t idle = 0;;) {
    const bool moved = inline_run_.Advance();
    if (inline_run_.Done()) return true;
    if (moved) {
      inline_run_.Nudge();
      idle = 0;
      if (!small && Clock::now() - began > kInlineLimit) return false;
    } else if (options_.shares_thread || program.yields) {
      return false;
    } else if (++idle % kRoundsPerLook == 0 || options_.crowded) {
      const auto now = Clock::now();
      if (idle <= (options_.crowded ? 1 : kRoundsPerLook))
        stalled = now;
      else if (now - stalled > (options_.crowded ? kInlineLimit : kPatience))
        return false;
      // A peer may be unable to go on until this rank reads a link that the call is not waiting for.
      if (idle % kRoundsPerLook == 0 && idle > kRoundsPerLook && links_.size() > 2) PollLinks(0);
      if (options_.crowded || idle > 4 * kRoundsPerLook) sched_yield();
    } else {
      inline_run_.Linger();
    }
  }
}

bool Engine::IsOverdue(const Program& program) {
  if (program.touched_bytes <= kSmallCallBytes && ++unclocked_calls_ % kSmallCallsPerLook != 0) return false;
  const auto now = Clock::now();
  if (now - last_pause_ < kInlineLimit) return false;
  last_pause_ = now;
  return true;
}

void Engine::HandOver(Job job) {
  handed_over_.fetch_add(1, std::memory_order_relaxed);
  const std::lock_guard lock(mutex_);
  submitted_.push_back(std::move(job));
  Signal();
}

void Engine::Cancel() {
  std::unique_lock lock(mutex_);
  cancelling_ = true;
  Signal();
  cancelled_.wait(lock, [this] { return !cancelling_; });
}

void Engine::Signal() {
  if (!has_orders_.exchange(true)) eventfd_write(doorbell_.get(), 1);
}

void Engine::Work() {
  Clock::time_point last_moved;
  while (TakeOrders()) {
    if (streams_.empty() || halted_) {
      pollfd doorbell{doorbell_.get(), POLLIN, 0};
      poll(&doorbell, 1, -1);
      last_moved = Clock::now();
    } else if (Sweep()) {
      last_moved = Clock::now();
    } else if (Clock::now() - last_moved < (options_.shares_thread ? kPatience / 10 : kPatience)) {
      sched_yield();
    } else {
      Sleep();
    }
  }
}

// Returns false once the engine is to stop.
bool Engine::TakeOrders() {
  if (!has_orders_.load()) return true;
  const std::lock_guard lock(mutex_);
  eventfd_t rings;
  eventfd_read(doorbell_.get(), &rings);
  has_orders_ = false;
  for (Job& job : submitted_) streams_[job.program->stream].push_back(std::move(job));
  submitted_.clear();
  if (cancelling_) {
    streams_.clear();
    for (const auto& link : links_) {
      if (link) link->Abandon();
    }
    halted_ = cancelling_ = false;
    handed_over_ = 0;
    cancelled_.notify_one();
  }
  return !stopping_;
}

// Advances the first call of each stream. After a fault nothing runs until Cancel, since queues may be out of step.
bool Engine::Sweep() {
  bool moved = false;
  for (auto stream = streams_.begin(); stream != streams_.end(); ++stream) {
    Job& job = stream->second.front();
    if (!job.fault) job.fault = FaultOf([&] { moved |= job.run.Advance(); });
    job.run.Nudge();
    if (job.fault) {
      halted_ = true;
      report_(job.ticket, job.fault);
      return true;
    }
    if (!job.run.Done()) continue;
    const uint32_t ticket = job.ticket;
    stream->second.pop_front();
    if (stream->second.empty()) streams_.erase(stream);
    SetSleeping(false);
    // If this was the last call, the links are the caller's from here on.
    handed_over_.fetch_sub(1, std::memory_order_release);
    report_(ticket, std::nullopt);
    return true;
  }
  return moved;
}

void Engine::Sleep() {
  SetSleeping(true);
  for (const auto longest : {kFirstSleep, kLongestSleep}) {
    if (Sweep()) return;
    bool woken = true;
    if (auto fault = FaultOf([&] { woken = PollLinks(static_cast<int>(longest.count())); }))
      streams_.begin()->second.front().fault = std::move(fault);
    if (woken) break;
  }
  SetSleeping(false);
}

void Engine::SetSleeping(bool sleeping) {
  if (std::exchange(sleeping_, sleeping) == sleeping && !sleeping) return;
  for (const auto& link : links_) {
    if (link) link->SetSleeping(sleeping);
  }
}

bool Engine::PollLinks(int timeout_ms) {
  watched_.clear();
  for (const auto& link : links_) watched_.push_back(link ? link->Watch() : pollfd{doorbell_.get(), POLLIN, 0});
  if (poll(watched_.data(), watched_.size(), timeout_ms) <= 0) return false;
  for (size_t peer = 0; peer < links_.size(); peer++) {
    if (links_[peer] && watched_[peer].revents) Blaming(static_cast<int>(peer), [&] { links_[peer]->OnReady(); });
  }
  return true;
}

}  // namespace ccl
