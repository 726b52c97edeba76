#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace stand_in {

// What an IPC handle holds.
struct Ticket {
  pid_t pid;
  int descriptor;
  ino_t inode;
  size_t bytes;
  uint64_t runtime;
  int device;  // By the host's numbering.
};

// Pages that can be exported to another process. An importer holds a lock on their file, which its exit releases.
class SharedPages {
 public:
  explicit SharedPages(size_t bytes);
  SharedPages(const SharedPages&) = delete;
  ~SharedPages();

  // Null if the pages are gone, or out of this process's reach.
  static std::unique_ptr<SharedPages> Import(const Ticket& ticket);

  // It leaves the runtime and the device for the caller to fill in.
  Ticket Export();
  bool HasImporters() const;
  // Ends an import. The pages stay mapped for work that was enqueued before.
  void Unlock();
  std::byte* data() const { return data_; }

 private:
  SharedPages(size_t bytes, int descriptor);

  const size_t bytes_;
  int descriptor_;
  std::byte* const data_;
  const bool is_imported_;
};

bool HasExited(pid_t pid);

}  // namespace stand_in
