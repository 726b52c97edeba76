#include "memory.h"

#include <cstring>

namespace stand_in {

Region& Memory::Allocate(Region::Kind kind, int device, size_t bytes) {
  auto pages = std::make_unique<SharedPages>(bytes);
  std::byte* base = pages->data();
  memset(base, 0xcd, bytes);
  return Add(kind, device, base, bytes, std::move(pages));
}

Region& Memory::Add(Region::Kind kind, int device, std::byte* base, size_t bytes, std::unique_ptr<SharedPages> pages) {
  if (Find(base)) throw Failure{cudaErrorInvalidValue, "memory was registered twice"};
  return regions_[base] = {kind, device, base, bytes, ++last_id_, std::move(pages)};
}

void Memory::Remove(Region::Kind kind, const void* base) {
  const Region* region = Find(base);
  if (!region || region->base != base || region->kind != kind)
    throw Failure{cudaErrorInvalidValue, "what was released is not an allocation of that kind"};
  if (region->pages && region->pages->HasImporters())
    throw Failure{cudaErrorInvalidValue, "exported memory was freed while another process had it open"};
  regions_.erase(static_cast<const std::byte*>(base));
}

Region* Memory::Find(const void* pointer, size_t bytes) {
  const auto* start = static_cast<const std::byte*>(pointer);
  const auto after = regions_.upper_bound(start);
  if (after == regions_.begin()) return nullptr;
  Region& region = std::prev(after)->second;
  return static_cast<size_t>(start - region.base) + bytes <= region.bytes ? &region : nullptr;
}

size_t Memory::UsedOn(int device) const {
  size_t used = 0;
  for (const auto& [base, region] : regions_)
    used += region.kind == Region::kDevice && region.device == device ? region.bytes : 0;
  return used;
}

}  // namespace stand_in
