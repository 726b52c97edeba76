#include "verbs/gateway.h"

namespace ccl::verbs {

Gateway::Gateway(std::shared_ptr<const Device> device, const std::vector<uint32_t>& peers)
    : completions_(std::make_shared<Completions>(std::move(device), Connection::kDepth * (peers.size() + 1))) {
  for (const uint32_t peer : peers)
    peers_by_number_[connections_.try_emplace(peer, completions_, 0).first->second.number()] = peer;
}

std::vector<Gateway::Outcome> Gateway::Collect() {
  std::vector<Outcome> outcomes;
  for (std::span<const ibv_wc> polled; !(polled = completions_->Poll()).empty();) {
    for (const ibv_wc& completion : polled) {
      const auto entry = peers_by_number_.find(completion.qp_num);
      if (entry == peers_by_number_.end()) continue;
      const uint32_t peer = entry->second;
      if (completion.status != IBV_WC_SUCCESS) {
        outcomes.push_back({completion.wr_id, peer, completions_->device()->FaultOf(completion.status)});
        peers_by_number_.erase(entry);
        continue;
      }
      if (completion.wr_id > 0) outcomes.push_back({completion.wr_id, peer, std::nullopt});
      To(peer).Retire();
    }
  }
  return outcomes;
}

}  // namespace ccl::verbs
