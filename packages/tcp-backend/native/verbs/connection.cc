#include "verbs/connection.h"

#include <endian.h>

#include <algorithm>
#include <cerrno>

#include "verbs/retry.h"

namespace ccl::verbs {
namespace {

// With 7, Soft-RoCE tries a dead peer for ever.
constexpr uint8_t kRetries = 6;
// A peer that has no receive ready is only busy, so it is tried for ever, every 0.64 ms.
constexpr uint8_t kBusyRetries = 7;
constexpr uint8_t kBusyTimer = 12;
// In RoCE the kernel looks the peer's address up, and gives up after a second when a large job floods the network.
constexpr std::chrono::seconds kLongestModify(15);

ibv_qp* CreatePair(const Completions& completions, uint32_t receives) {
  ibv_qp_init_attr attributes{};
  attributes.send_cq = attributes.recv_cq = completions.queue();
  attributes.cap = {Connection::kDepth, std::max(receives, 1u), 1, 1, 0};
  attributes.qp_type = IBV_QPT_RC;
  attributes.sq_sig_all = 1;
  return Ibv().create_qp(completions.device()->domain(), &attributes);
}

ibv_wr_opcode OpcodeOf(const Request& request) {
  if (request.verb == Verb::kSend) return IBV_WR_SEND_WITH_IMM;
  if (request.verb == Verb::kRead) return IBV_WR_RDMA_READ;
  return request.immediate ? IBV_WR_RDMA_WRITE_WITH_IMM : IBV_WR_RDMA_WRITE;
}

}  // namespace

Connection::Connection(std::shared_ptr<Completions> completions, uint32_t receives)
    : completions_(std::move(completions)),
      device_(*completions_->device()),
      pair_(CreatePair(*completions_, receives), Ibv().destroy_qp) {
  if (!pair_) throw device_.Failure("make a queue pair", errno);
  ibv_qp_attr attributes{};
  attributes.qp_state = IBV_QPS_INIT;
  attributes.port_num = device_.options().port;
  attributes.pkey_index = device_.options().partition_index;
  attributes.qp_access_flags = IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ;
  Modify(attributes, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);
}

void Connection::Connect(const Address& peer, uint32_t peer_number) {
  device_.CheckReaches(peer);
  const Address& own = device_.address();
  const Device::Options& options = device_.options();
  ibv_qp_attr attributes{};
  attributes.qp_state = IBV_QPS_RTR;
  attributes.path_mtu = static_cast<ibv_mtu>(std::min(own.mtu, peer.mtu));
  attributes.dest_qp_num = peer_number;
  attributes.max_rd_atomic = attributes.max_dest_rd_atomic = std::min(own.reads, peer.reads);
  attributes.min_rnr_timer = kBusyTimer;
  attributes.ah_attr.dlid = peer.lid;
  attributes.ah_attr.sl = options.service_level;
  attributes.ah_attr.port_num = options.port;
  attributes.ah_attr.is_global = device_.NeedsGid();
  if (attributes.ah_attr.is_global)
    attributes.ah_attr.grh = {peer.gid, 0, options.gid_index, 255, options.traffic_class};
  Modify(attributes, IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN | IBV_QP_MAX_DEST_RD_ATOMIC |
                         IBV_QP_MIN_RNR_TIMER);

  attributes.qp_state = IBV_QPS_RTS;
  attributes.timeout = options.timeout;
  attributes.retry_cnt = kRetries;
  attributes.rnr_retry = kBusyRetries;
  Modify(attributes, IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY | IBV_QP_TIMEOUT);
}

void Connection::Submit(Request request) {
  AppendPieces(waiting_, request, device_.largest_message());
  PostWaiting();
}

void Connection::Retire() {
  posted_--;
  PostWaiting();
}

void Connection::Receive(Place place, uint32_t bytes, uint64_t id) {
  ibv_sge part{place.address, bytes, place.key};
  ibv_recv_wr request{id | kReceived, nullptr, &part, 1}, *refused;
  if (const int error = ibv_post_recv(pair_.get(), &request, &refused)) throw device_.Failure("post a receive", error);
}

void Connection::Modify(ibv_qp_attr attributes, int mask) {
  const int error = RetryWhileTimedOut(kLongestModify,
                                       [&] { return Ibv().modify_qp(pair_.get(), &attributes, IBV_QP_STATE | mask); });
  if (error == 0) return;
  const bool routes = attributes.qp_state == IBV_QPS_RTR;
  throw device_.Failure(routes ? "reach a peer from GID " + std::to_string(device_.options().gid_index) +
                                     " (check CCL_IB_DEVICE and CCL_IB_GID_INDEX)"
                               : "set up a queue pair",
                        error);
}

void Connection::PostWaiting() {
  for (; !waiting_.empty() && posted_ < kDepth; posted_++) {
    Post(waiting_.front());
    waiting_.pop_front();
  }
}

void Connection::Post(const Request& request) {
  ibv_sge part{request.local.address, static_cast<uint32_t>(request.bytes), request.local.key};
  ibv_send_wr work{}, *refused;
  work.wr_id = request.id;
  work.sg_list = &part;
  // To some adapters a part of length 0 is 2 GiB.
  work.num_sge = request.bytes > 0;
  work.opcode = OpcodeOf(request);
  // Only a read can be overtaken, by a later write.
  const bool reads = request.verb == Verb::kRead;
  if (std::exchange(has_read_, reads) && !reads) work.send_flags = IBV_SEND_FENCE;
  work.imm_data = htobe32(request.immediate.value_or(0));
  work.wr.rdma = {request.remote.address, request.remote.key};
  if (const int error = ibv_post_send(pair_.get(), &work, &refused)) throw device_.Failure("post a request", error);
}

}  // namespace ccl::verbs
