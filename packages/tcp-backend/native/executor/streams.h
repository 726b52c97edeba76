#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>

#include "executor/run.h"
#include "fault.h"

namespace ccl {

// The end of a call that was parked. With the ticket 0, it is a fault of a link that belongs to no call.
struct Ending {
  uint32_t ticket;
  std::optional<Fault> fault;
};

// The calls that did not finish as they were started. Those of one stream run in order, and streams run side by side.
class Streams {
 public:
  struct Job {
    std::shared_ptr<Program> program;
    Run run;
    uint32_t ticket;
    std::optional<Fault> fault;
  };

  // Whether a sweep has anything to advance. After a fault nothing runs until Clear, since queues may be out of step.
  bool IsActive() const { return !streams_.empty() && !halted_; }
  // Whether a new call of this stream has to wait its turn.
  bool Blocks(uint64_t stream) const { return halted_ || (!streams_.empty() && streams_.contains(stream)); }

  size_t size() const { return streams_.size(); }

  void Add(Job job) { streams_[job.program->stream].push_back(std::move(job)); }

  // Advances the first call of each stream, and returns whether any moved or ended.
  bool Sweep(std::deque<Ending>& endings) {
    bool moved = stepped_ = false;
    for (auto stream = streams_.begin(); stream != streams_.end() && !halted_;) {
      Job& job = stream->second.front();
      if (!job.fault) job.fault = FaultOf([&] { moved |= job.run.Advance(); });
      if (!job.fault) job.run.Nudge();
      stepped_ |= job.run.stepped();
      if (job.fault || job.run.Done()) {
        moved = stepped_ = true;
        halted_ = job.fault.has_value();
        endings.push_back({job.ticket, std::move(job.fault)});
        stream->second.pop_front();
      }
      stream = stream->second.empty() ? streams_.erase(stream) : std::next(stream);
    }
    return moved;
  }

  // Whether a call took a step or ended in the last sweep.
  bool stepped() const { return stepped_; }

  void Clear() {
    streams_.clear();
    halted_ = false;
  }

 private:
  std::map<uint64_t, std::deque<Job>> streams_;
  bool halted_ = false;
  bool stepped_ = false;
};

}  // namespace ccl
