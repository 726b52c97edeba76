// The engine on its caller's thread.
#include "executor/engine.h"

#include <sched.h>

namespace ccl {
namespace {

using namespace std::chrono_literals;

// The longest that the caller's thread is kept from its timers.
constexpr auto kInlineLimit = 2ms;
// A call that touches more than this would not finish within that.
constexpr size_t kInlineBytes = 16 << 20;
// One that touches at most this is over too soon for the clock to be worth reading.
constexpr size_t kSmallCallBytes = 256 << 10;
// How long a new call waits for a peer before the program may go on, unless longer waits have been paying. On a crowded
// host that peer first needs a core.
constexpr Clock::duration kLeastPatience = 50us, kCrowdedPatience = 1ms;
// After this many long waits, one is cut short again, to see whether the program still has nothing else to do.
constexpr uint32_t kLongWaitsPerTrial = 64;
// How long the caller may stay away before the engine's thread takes charge. It is short while work is fresh, since
// peers are then likely to be waiting for it, and otherwise longer than a busy caller takes between two polls.
constexpr Clock::duration kUrgentAlarm = 100us, kFreshness = 4ms, kAlarm = 12ms;

}  // namespace

Engine::Engine(Links links, Options options, std::function<void()> wake)
    : links_(std::move(links)),
      options_(options),
      wake_(std::move(wake)),
      inline_run_(*options.variant, options.tile_bytes),
      spinner_(links_, options.crowded),
      envelopes_(links_, endings_),
      thread_([this] { Work(); }) {}

Engine::~Engine() {
  {
    const Lock lock(lock_);
    stopping_ = true;
    SetAlarm(Clock::now());
  }
  thread_.join();
}

Engine::Lock Engine::Enter() {
  Lock lock(lock_);
  spinner_.NoteCore();
  if (thread_in_charge_ && !thread_working_) [[unlikely]] {
    thread_in_charge_ = false;
    SetSleeping(false);
    const auto now = Clock::now();
    SetAlarm(now + (now < fresh_until_ && HasWork() ? kUrgentAlarm : kAlarm));
  }
  return lock;
}

bool Engine::Start(Program& program, const Call& call) {
  const Lock lock = Enter();
  inline_is_long_ = false;
  try {
    inline_run_.Begin(program, call);
    inline_is_long_ = inline_run_.touched_bytes() > kInlineBytes;
    return !inline_is_long_ && !streams_.Blocks(program.stream) && RunInline(call.yields);
  } catch (...) {
    inline_fault_ = FaultOf([] { throw; });
    return false;
  }
}

// All that it calls is made part of it, which saves a small call a fifth of its time.
[[gnu::flatten]] bool Engine::RunInline(bool yields) {
  const bool is_small = inline_run_.touched_bytes() <= kSmallCallBytes;
  const Clock::time_point began = is_small ? Clock::time_point() : Clock::now();
  const auto least = std::min(options_.crowded ? kCrowdedPatience : kLeastPatience, options_.longest_spin);
  const auto patience = long_waits_left_ > 0 ? std::min<Clock::duration>(options_.longest_spin, kInlineLimit) : least;
  for (spinner_.Reset();;) {
    if (inline_run_.Advance()) {
      inline_run_.Nudge();
      if (long_waits_left_ > 0 && spinner_.HasLasted(least)) long_waits_left_--;
      spinner_.Reset();
      if (inline_run_.Done()) return true;
      if ((inline_is_long_ = !is_small && Clock::now() - began > kInlineLimit)) return false;
    } else if (inline_run_.Done()) {
      return true;
    } else if (yields) {
      return false;
    } else if (!spinner_.Pause(patience, inline_run_.awaited())) {
      long_waits_left_ = 0;
      return false;
    } else if (spinner_.IsLooking() && AdvanceOthers()) {
      return false;
    }
  }
}

// The peer may be unable to go on until this rank has seen to another stream or link. Returns whether a parked call has
// moved, which Poll is then to go on with.
[[gnu::noinline]] bool Engine::AdvanceOthers() {
  if (!envelopes_.IsFlushed()) envelopes_.Flush();
  if (links_.size() > 2) envelopes_.ReadLinks();
  return !thread_working_ && streams_.IsActive() && streams_.Sweep(endings_) && streams_.stepped();
}

void Engine::Park(std::shared_ptr<Program> program, const Buffers& buffers, uint32_t ticket) {
  const Lock lock = Enter();
  if (!inline_fault_) inline_fault_ = FaultOf([&] { inline_run_.Move(buffers); });
  streams_.Add({std::move(program), std::exchange(inline_run_, Run(*options_.variant, options_.tile_bytes)), ticket,
                std::exchange(inline_fault_, {})});
  parked_at_ = Clock::now();
  was_awaited_ = false;
  inline_is_long_ ? HandOver() : ExpectCallerSoon(parked_at_);
}

void Engine::Cancel() {
  const Lock lock = Enter();
  streams_.Clear();
  std::erase_if(endings_, [](const Ending& ending) { return ending.ticket != 0; });
  for (const auto& link : links_) {
    if (link) link->Abandon();
  }
}

void Engine::Discard(uint32_t queue) {
  const Lock lock = Enter();
  for (int peer = 0; peer < static_cast<int>(links_.size()); peer++) {
    if (links_[peer]) envelopes_.Guard(peer, [&] { links_[peer]->Discard(queue); });
  }
}

void Engine::Send(int peer, Bytes head, Bytes body, bool is_corked) {
  const Lock lock = Enter();
  envelopes_.Send(peer, head, body);
  if (!is_corked) FlushLocked();
}

void Engine::Flush() {
  const Lock lock = Enter();
  FlushLocked();
}

void Engine::FlushLocked() {
  envelopes_.Flush();
  if (!envelopes_.IsFlushed()) ExpectCallerSoon(Clock::now());
}

Engine::Event Engine::Poll(Clock::duration spin) {
  const Lock lock = Enter();
  caller_woken_ = false;
  if (!HasWork()) return Await(spin);
  if (spin > spin.zero()) {
    const auto now = Clock::now();
    was_awaited_ |= now - parked_at_ < kUrgentAlarm && streams_.size() == 1;
    if (!thread_in_charge_ && alarm_at_ < now + spin) SetAlarm(now + kAlarm);
  }
  Event event = Await(spin);
  const auto now = Clock::now();
  if (HasWork()) {
    if (now < fresh_until_)
      HastenAlarm(now);
    else
      fresh_until_ = {};
    return event;
  }
  // A program that went straight on to wait for its only call would have lost nothing by waiting inside it.
  if (was_awaited_ && now - parked_at_ < options_.longest_spin) long_waits_left_ = kLongWaitsPerTrial;
  fresh_until_ = {};
  PutOffAlarm(now);
  return event;
}

Engine::Event Engine::Await(Clock::duration spin) {
  std::optional<Clock::time_point> began;
  for (spinner_.Reset();;) {
    if (!endings_.empty()) {
      Ending ending = std::move(endings_.front());
      endings_.pop_front();
      return ending;
    }
    if (auto arrival = envelopes_.Peek()) return *arrival;
    if (envelopes_.ReadLinks() || !endings_.empty()) {
      if (!endings_.empty() || envelopes_.Peek()) continue;
      spinner_.Reset();
    }
    if (thread_working_) return Busy{};
    bool moved = !envelopes_.IsFlushed() && envelopes_.Flush();
    // Streams that have been stalled for long get only some of the rounds, so that they slow no other.
    const bool sweeps = fresh_until_ != Clock::time_point() || spinner_.IsLooking() || spin == spin.zero();
    if (sweeps && streams_.IsActive() && streams_.Sweep(endings_)) {
      moved = true;
      if (!streams_.stepped()) continue;
      const auto now = Clock::now();
      fresh_until_ = now + kFreshness;
      // The engine's thread would only take a core from a caller that is moving the data itself.
      if (alarm_at_ < now + kUrgentAlarm / 2) PutOffAlarm(now);
      if (now - (began = began.value_or(now)).value() > kInlineLimit) HandOver();
    }
    if (moved) {
      spinner_.Reset();
    } else if (!spinner_.Pause(spin, nullptr)) {
      if (spinner_.now() >= fresh_until_) PutOffAlarm(spinner_.now());
      return Idle{};
    }
  }
}

void Engine::Take(const Envelopes::Arrival& arrival, std::byte* target) {
  const Bytes body = arrival.body;
  if (target && !body.empty()) options_.variant->copy(target, body.data(), body.size());
  const Lock lock(lock_);
  envelopes_.Release(arrival.peer);
}

void Engine::Rest() {
  const Lock lock(lock_);
  if (!thread_in_charge_) SetAlarm(Clock::now());
}

void Engine::HandOver() {
  if (thread_working_) return;
  thread_in_charge_ = thread_working_ = true;
  last_moved_ = Clock::now();
  SetAlarm(last_moved_);
}

void Engine::SetAlarm(Clock::time_point at) {
  alarm_at_ = at;
  alarm_.Set(at);
}

void Engine::ExpectCallerSoon(Clock::time_point now) {
  fresh_until_ = now + kFreshness;
  HastenAlarm(now);
}

void Engine::HastenAlarm(Clock::time_point now) {
  if (!thread_in_charge_ && alarm_at_ > now + kUrgentAlarm) SetAlarm(now + kUrgentAlarm);
}

// Setting the alarm is a system call, so it is left alone until it comes near.
void Engine::PutOffAlarm(Clock::time_point now) {
  if (!thread_in_charge_ && alarm_at_ < now + kAlarm * 3 / 4) SetAlarm(now + kAlarm);
}

void Engine::SetSleeping(bool sleeping) {
  if (std::exchange(sleeping_, sleeping) == sleeping) return;
  for (const auto& link : links_) {
    if (link) link->SetSleeping(sleeping);
  }
}

}  // namespace ccl
