// Stands for rdma.cc where the header of libibverbs is missing.
#include "addon/rdma.h"

namespace ccl {

void ExportRdma(Napi::Env, Napi::Object) {}

std::unique_ptr<Link> TakeVerbsLink(const Napi::Object&, uint32_t, Capacity) {
  throw std::logic_error("the addon was built without RDMA");
}

}  // namespace ccl
