#include "scheduler.h"

#include <algorithm>

namespace stand_in {

TaskPointer Scheduler::Add(std::vector<TaskPointer> after, std::function<void()> action,
                           std::function<bool()> is_open) {
  std::erase(after, nullptr);
  return pending_.emplace_back(new Task{std::move(after), std::move(action), std::move(is_open)});
}

bool Scheduler::RunToward(const TaskPointer& goal, size_t most) {
  for (size_t ran = 0; goal && !goal->is_done && ran < most; ran++) {
    std::vector<TaskPointer> ready;
    for (const auto& task : pending_) {
      if (std::ranges::all_of(task->after, &Task::is_done) && (!task->is_open || task->is_open()))
        ready.push_back(task);
    }
    if (ready.empty()) return false;
    const TaskPointer task = ready[ready.size() - 1 - Pick() % ready.size()];
    if (task->action) task->action();
    *task = {{}, {}, {}, true};
    std::erase(pending_, task);
  }
  return !goal || goal->is_done;
}

}  // namespace stand_in
