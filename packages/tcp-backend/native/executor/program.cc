#include "executor/program.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace ccl {

static bool OnlySends(const Step& step) {
  return std::ranges::all_of(step.to, [](const Port& port) { return port.kind == PortKind::kQueue; });
}

void Complete(Program& program, const Links& links) {
  const auto require = [](bool holds) {
    if (!holds) throw std::invalid_argument("the program is not valid for this engine");
  };
  std::unordered_map<uint32_t, uint32_t> places;
  const auto renumber = [&](uint32_t& block) {
    const auto [entry, is_new] = places.try_emplace(block, program.blocks.size());
    if (is_new) program.blocks.push_back(block);
    block = entry->second;
  };
  std::vector<bool> used(links.size());
  const auto complete = [&](Port& port, const Lane& lane) {
    if (port.kind == PortKind::kScratch) return require(port.index < lane.registers);
    if (port.kind != PortKind::kQueue) return renumber(port.index);
    require(static_cast<size_t>(port.peer) < links.size() && links[port.peer] && port.queue < kQueues);
    port.link = links[port.peer].get();
    if (used[port.peer]) return;
    used[port.peer] = true;
    program.links.push_back({port.peer, port.link});
    if (port.link->Buffers()) program.buffering_links.push_back(program.links.back());
  };
  for (Lane& lane : program.lanes) {
    require(lane.follows < &lane - program.lanes.data());
    program.awaits_sends |= lane.follows >= 0 && std::ranges::all_of(program.lanes[lane.follows].steps, OnlySends);
    for (Step& step : lane.steps) {
      require(!step.combines || (!step.from.empty() && !step.to.empty()));
      renumber(step.block);
      program.combines |= step.combines;
      program.most_sources = std::max(program.most_sources, step.from.size());
      for (Port& port : step.from) complete(port, lane);
      for (Port& port : step.to) complete(port, lane);
    }
  }
}

}  // namespace ccl
