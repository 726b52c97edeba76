#include "runtime.h"

#include <algorithm>
#include <random>

namespace stand_in {
namespace {

using namespace std::chrono_literals;

EventPage& PageOf(const std::shared_ptr<SharedPages>& pages) { return *reinterpret_cast<EventPage*>(pages->data()); }

}  // namespace

Runtime::Runtime(Options given) : options(std::move(given)), id(std::random_device()()), scheduler(options.schedule) {}

Runtime::~Runtime() {
  {
    const std::lock_guard lock(mutex);
    is_stopping_ = true;
  }
  has_records_.notify_all();
  if (server_.joinable()) server_.join();
}

TaskPointer Runtime::Enqueue(std::vector<TaskPointer> after, Operation operation) {
  counts.launches++;
  return scheduler.Add(std::move(after), [this, operation = std::move(operation)] {
    try {
      if (sticky == cudaSuccess) Execute(operation);
    } catch (const Failure& failure) {
      sticky = failure.code;
      violations.emplace_back(failure.rule);
    }
  });
}

void Runtime::Execute(const Operation& operation) {
  const auto fault = [](const char* rule) { return Failure{cudaErrorIllegalAddress, rule}; };
  if (operation.guard && !memory.Find(operation.guard)) throw fault("a kernel's guard has been freed");
  if (operation.guard && *operation.guard) return;
  for (const auto& [pointer, bytes, writes] : operation.accesses) {
    const Region* region = memory.Find(pointer, bytes);
    if (!region) throw fault("work touched memory that is not allocated");
    const bool is_host = region->kind == Region::kPinned || region->kind == Region::kRegistered;
    const bool is_foreign = !is_host && region->device != operation.device;
    if (is_foreign && operation.is_kernel && !peers.contains({operation.device, region->device}))
      throw fault("a kernel touched a GPU to which it has no peer access");
    if (region->kind == Region::kImported && writes) throw fault("work wrote to another process's memory");
    if (is_host) counts.host_bytes += bytes;
    if (is_foreign || region->kind == Region::kImported) counts.peer_bytes += bytes;
  }
  operation.run();
}

void Runtime::Record(Event& event, Stream& stream) {
  event.last = stream.last;
  if (!event.pages) return;
  const uint32_t number = ++PageOf(event.pages).recorded;
  // A device that has faulted does not get that far. The pages are held by `records_`.
  event.last = stream.last = scheduler.Add({stream.last}, [this, &page = PageOf(event.pages), number] {
    if (sticky == cudaSuccess) page.happened[number % EventPage::kRemembered] = number;
  });
  records_.push_back({event.last, event.pages, number, 0});
  if (!server_.joinable()) server_ = std::thread([this] { Serve(); });
  has_records_.notify_all();
}

// A wait is for the latest record so far. One for a process that dies first is taken never to end.
void Runtime::Wait(Stream& stream, const Event& event) {
  if (!event.exporter) {
    stream.last = scheduler.Add({stream.last, event.last});
    return;
  }
  const uint32_t number = PageOf(event.pages).recorded;
  if (number == 0) throw Failure{cudaErrorInvalidValue, "a stream waited for an event that was not yet recorded"};
  stream.last = scheduler.Add({stream.last}, {}, [pages = event.pages, number] {
    EventPage& page = PageOf(pages);
    if (page.wanted < number) page.wanted = number;
    return page.HasHappened(number);
  });
  std::erase_if(waits_, [](const SharedRecord& wait) { return wait.task->is_done; });
  waits_.push_back({stream.last, {}, number, event.exporter});
}

bool Runtime::Query(const TaskPointer& task) {
  const bool is_done = scheduler.RunToward(task, 1 + scheduler.Pick() % 64);
  counts.host_waits += is_done;
  return is_done;
}

void Runtime::Synchronize(const TaskPointer& task) {
  counts.host_waits++;
  for (int tries = 0; !scheduler.RunToward(task); tries++) {
    if (tries == 20'000) throw Failure{cudaErrorNotReady, "the host blocked on a stream that was held up"};
    std::this_thread::sleep_for(100us);
  }
}

void Runtime::WaitForDevice() {
  counts.host_waits++;
  const auto is_stuck = [](const SharedRecord& wait) {
    return !wait.task->is_done && !wait.task->is_open() && HasExited(wait.exporter);
  };
  if (std::ranges::any_of(waits_, is_stuck))
    throw Failure{cudaErrorNotReady, "the host blocked on a device that waits for a process which has died"};
}

// Another process that waits for a record is what makes this one's devices work toward it.
void Runtime::Serve() {
  for (std::unique_lock lock(mutex); !is_stopping_;) {
    for (const auto& [task, pages, number, exporter] : records_) {
      if (PageOf(pages).wanted >= number) scheduler.RunToward(task);
    }
    records_.remove_if([](const SharedRecord& record) { return record.task->is_done; });
    if (records_.empty())
      has_records_.wait(lock);
    else
      has_records_.wait_for(lock, 100us);
  }
}

}  // namespace stand_in
