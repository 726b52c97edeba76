// All that one process has of CUDA. A test may make several, which then reach each other only through IPC.
#pragma once

#include <atomic>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "kernels.h"
#include "memory.h"
#include "scheduler.h"

namespace stand_in {

struct Options {
  int devices, first_device;
  bool peer_access, ipc;
  size_t memory_bytes;
  std::vector<uint32_t> schedule;
};

struct Counts {
  size_t launches = 0, graph_launches = 0, host_waits = 0, peer_bytes = 0, host_bytes = 0, imports = 0;
};

// What the processes of an interprocess event share. Its records are numbered from 1.
struct EventPage {
  static constexpr uint32_t kRemembered = 256;

  bool HasHappened(uint32_t record) const { return happened[record % kRemembered] >= record; }

  std::atomic<uint32_t> recorded, wanted, happened[kRemembered];
};

struct Stream {
  int device;
  TaskPointer last = {};
  std::shared_ptr<bool> is_paused = {};
};

struct Event {
  int device;
  TaskPointer last = {};
  std::shared_ptr<SharedPages> pages = {};  // Set for an interprocess event.
  pid_t exporter = 0;                       // Set for an imported one.
};

// A kernel, a copy or a fill.
struct Operation {
  int device;
  bool is_kernel;
  const uint32_t* guard;
  std::vector<Access> accesses;
  std::function<void()> run;
};

struct Graph {
  struct Node {
    Operation operation;
    std::vector<size_t> after;
  };

  std::vector<Node> nodes;
  TaskPointer last = {};
};

class Runtime {
 public:
  explicit Runtime(Options options);
  ~Runtime();

  // The one that the runtime's functions now act on.
  static inline std::shared_ptr<Runtime> current;

  TaskPointer Enqueue(std::vector<TaskPointer> after, Operation operation);
  void Record(Event& event, Stream& stream);
  void Wait(Stream& stream, const Event& event);
  bool Query(const TaskPointer& task);
  void Synchronize(const TaskPointer& task);
  // For the functions that wait for all of a device's work, as freeing does.
  void WaitForDevice();

  const Options options;
  const uint64_t id;
  std::recursive_mutex mutex;
  int device = -1;  // The current one, if any has been made so.
  std::set<int> contexts;
  std::set<std::pair<int, int>> peers;
  Memory memory;
  Scheduler scheduler;
  std::map<uintptr_t, Stream> streams;
  std::map<uintptr_t, Event> events;
  std::map<uintptr_t, Graph> graphs;
  uintptr_t last_handle = 16;
  Counts counts;
  std::vector<std::string> violations;
  cudaError_t sticky = cudaSuccess;  // A fault of a kernel, which every later call reports.

 private:
  struct SharedRecord {
    TaskPointer task;
    std::shared_ptr<SharedPages> pages;
    uint32_t number;
    pid_t exporter;
  };

  void Execute(const Operation& operation);
  void Serve();

  // This runtime's unfinished records of interprocess events, and its waits for those of others.
  std::list<SharedRecord> records_, waits_;
  std::condition_variable_any has_records_;
  bool is_stopping_ = false;
  std::thread server_;
};

}  // namespace stand_in
