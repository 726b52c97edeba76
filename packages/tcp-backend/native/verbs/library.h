// libibverbs, loaded when it is first needed, so that the addon runs on machines that lack it. Posting and polling are
// inline functions of its header, which go through the device's own table.
#pragma once

#include <infiniband/verbs.h>

// clang-format off
#define CCL_VERBS(X) \
  X(get_device_list) X(free_device_list) X(open_device) X(close_device) X(query_device) X(query_port) X(query_gid) \
  X(alloc_pd) X(dealloc_pd) X(reg_mr) X(dereg_mr) X(create_comp_channel) X(destroy_comp_channel) X(create_cq) \
  X(destroy_cq) X(get_cq_event) X(ack_cq_events) X(create_qp) X(modify_qp) X(destroy_qp) X(wc_status_str)
// clang-format on

namespace ccl::verbs {

struct Library {
#define CCL_MEMBER(name) decltype(&ibv_##name) name;
  CCL_VERBS(CCL_MEMBER)
#undef CCL_MEMBER
  // Null before rdma-core 28.
  ibv_mr* (*reg_mr_iova2)(ibv_pd*, void* address, size_t length, uint64_t iova, unsigned access);
  // Null before rdma-core 34.
  ibv_mr* (*reg_dmabuf_mr)(ibv_pd*, uint64_t offset, size_t length, uint64_t iova, int fd, int access);
};

// Throws an UNAVAILABLE Fault.
const Library& Ibv();

}  // namespace ccl::verbs
