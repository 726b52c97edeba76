#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace stand_in {

// One piece of work on a device. It runs only after `after`, and once `is_open`, if it has that, says so.
struct Task {
  std::vector<std::shared_ptr<Task>> after;
  std::function<void()> action;
  std::function<bool()> is_open;
  bool is_done = false;
};

using TaskPointer = std::shared_ptr<Task>;

// The devices of one runtime. They do nothing until someone asks, and then pick any work that CUDA's rules allow.
class Scheduler {
 public:
  // Each pick takes the next entry of `schedule`, in a cycle, and counts back from the newest task that can run.
  explicit Scheduler(std::vector<uint32_t> schedule) : schedule_(std::move(schedule)) {}

  // Null entries of `after` are left out.
  TaskPointer Add(std::vector<TaskPointer> after, std::function<void()> action = {},
                  std::function<bool()> is_open = {});
  // Runs tasks until `goal`, which may be null, is done, until `most` have run, or until none can.
  bool RunToward(const TaskPointer& goal, size_t most = SIZE_MAX);
  uint32_t Pick() { return schedule_.empty() ? 0 : schedule_[picks_++ % schedule_.size()]; }

 private:
  const std::vector<uint32_t> schedule_;
  size_t picks_ = 0;
  std::vector<TaskPointer> pending_;
};

}  // namespace stand_in
