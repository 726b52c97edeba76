#pragma once

#include <cuda_runtime.h>

#include <map>
#include <memory>

#include "shared_pages.h"

namespace stand_in {

// What the runtime's functions throw. A `rule` is set if it is the caller that is at fault.
struct Failure {
  cudaError_t code;
  const char* rule = nullptr;
};

struct Region {
  enum Kind { kDevice, kPinned, kRegistered, kImported };

  Kind kind;
  int device;
  std::byte* base;
  size_t bytes;
  unsigned long long id;
  std::unique_ptr<SharedPages> pages;  // Null for registered memory, which is its owner's.
  bool is_shareable = true;
};

// One runtime's address space. Pointers are real addresses, so an RDMA adapter can be given them.
class Memory {
 public:
  // Fresh memory holds a pattern, and not zeros.
  Region& Allocate(Region::Kind kind, int device, size_t bytes);
  Region& Add(Region::Kind kind, int device, std::byte* base, size_t bytes, std::unique_ptr<SharedPages> pages);
  // Unlike CUDA it does not wait for the device, so that work which still needs the memory faults.
  void Remove(Region::Kind kind, const void* base);

  Region* Find(const void* pointer, size_t bytes = 1);
  size_t UsedOn(int device) const;
  const auto& regions() const { return regions_; }

 private:
  std::map<const std::byte*, Region> regions_;
  unsigned long long last_id_ = 0;
};

}  // namespace stand_in
