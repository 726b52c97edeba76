#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>
#include <vector>

#include "executor/biased_lock.h"
#include "executor/envelopes.h"
#include "executor/run.h"
#include "executor/spinner.h"
#include "executor/streams.h"
#include "links/link.h"
#include "system.h"

namespace ccl {

// Executes one rank's programs and carries its envelopes.
//
// Whichever thread holds the lock makes progress. While the caller keeps coming, that is the caller: it runs a new call
// at once, whatever other streams are waiting for, and advances the parked ones when it polls. The engine's own thread
// takes charge when the caller rests, when it has stayed away until an alarm, or when a call is long. Only then does it
// ask the peers to wake it, so a rank that is busy with calls costs them no system calls.
class Engine {
 public:
  struct Options {
    const Variant* variant;
    size_t tile_bytes;
    bool crowded;  // The host has more ranks than cores, so a waiting rank gives way at once.
    // The longest that the caller waits for a peer. It is zero if other ranks start their calls on the same thread.
    Clock::duration longest_spin;
  };

  struct Idle {};
  struct Busy {};  // The engine's thread is at work.
  using Event = std::variant<Idle, Busy, Envelopes::Arrival, Ending>;

  // `wake` is called, on the engine's thread, when there is something to poll and the caller may not be polling.
  Engine(Links links, Options options, std::function<void()> wake);
  ~Engine();

  const Links& links() const { return links_; }

  // Runs a call for as long as that is quick, and returns whether it is done. If it is not, Park must follow.
  bool Start(Program& program, const Call& call);
  // The buffers must last until the call's Ending has been polled, or until Cancel.
  void Park(std::shared_ptr<Program> program, const Buffers& buffers, uint32_t ticket);
  // Drops every call without an Ending. Their buffers are released when it returns.
  void Cancel();
  // Drops the tiles that any peer has left in a queue.
  void Discard(uint32_t queue);

  // If `is_corked`, it may wait for the next Flush.
  void Send(int peer, Bytes head, Bytes body, bool is_corked);
  void Flush();

  // Waits up to `spin` for something to happen. An Arrival must be followed by Take before the next Poll.
  Event Poll(Clock::duration spin);
  // Copies out the body of the Arrival, unless `target` is null, and releases it.
  void Take(const Envelopes::Arrival& arrival, std::byte* target);
  // Says that the caller has stopped polling.
  void Rest();

 private:
  using Lock = std::unique_lock<BiasedLock>;

  // The caller's thread.
  Lock Enter();
  bool RunInline(bool yields);
  bool AdvanceOthers();
  Event Await(Clock::duration spin);
  void FlushLocked();
  void HandOver();
  void SetAlarm(Clock::time_point at);
  void ExpectCallerSoon(Clock::time_point now);
  void HastenAlarm(Clock::time_point now);
  void PutOffAlarm(Clock::time_point now);

  // The engine's thread.
  void Work();
  Lock Acquire();
  std::optional<int> Serve();
  void ReadWatched();
  void WakeCaller();

  // Both.
  bool HasWork() const { return streams_.IsActive() || !envelopes_.IsFlushed(); }
  void SetSleeping(bool sleeping);

  const Links links_;
  const Options options_;
  const std::function<void()> wake_;
  Alarm alarm_;

  // The caller's alone.
  Run inline_run_;
  std::optional<Fault> inline_fault_;
  bool inline_is_long_ = false;
  Spinner spinner_;
  uint32_t long_waits_left_ = 0;  // While there are any, a new call waits for as long as it may.
  Clock::time_point parked_at_;
  bool was_awaited_ = false;  // Whether the caller began to poll as soon as that call was parked.

  // The engine's thread's alone. After the alarm it has an entry for each rank.
  std::vector<pollfd> watched_;
  bool is_falling_asleep_ = false;

  BiasedLock lock_;  // For the links, and all that follows.
  std::deque<Ending> endings_;
  Streams streams_;
  Envelopes envelopes_;
  Clock::time_point alarm_at_ = Clock::time_point::max();
  Clock::time_point fresh_until_;  // Until then the caller's absence is soon noticed.
  Clock::time_point last_moved_;
  bool thread_in_charge_ = true;
  bool thread_working_ = false;  // It is moving data, or was a moment ago.
  bool sleeping_ = false;
  bool caller_woken_ = false;  // And it has not polled since.
  bool stopping_ = false;

  std::thread thread_;
};

}  // namespace ccl
