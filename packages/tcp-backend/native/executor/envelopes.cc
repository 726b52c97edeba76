#include "executor/envelopes.h"

#include <stdexcept>

#include "links/frame.h"

namespace ccl {

Envelopes::Envelopes(const Links& links, std::deque<Ending>& endings) : endings_(endings) {
  for (const auto& link : links) peers_.push_back({static_cast<int>(peers_.size()), link.get(), {}, false, !link});
  for (Peer& peer : peers_) {
    if (peer.link && peer.link->Buffers()) (peer.link->IsSocket() ? sockets_ : adapters_).push_back(&peer);
  }
}

void Envelopes::Send(int rank, Bytes head, Bytes body) {
  if (static_cast<size_t>(rank) >= peers_.size() || !peers_[rank].link ||
      head.size() + body.size() > kMostEnvelopeBytes)
    throw std::invalid_argument("the envelope is not valid for this engine");
  Peer& peer = peers_[rank];
  if (peer.link->broken()) return;
  Guard(rank, [&] {
    if (peer.kept.empty() && peer.link->SendEnvelope(head, body)) return;
    auto& copy = peer.kept.emplace_back(head.begin(), head.end());
    copy.insert(copy.end(), body.begin(), body.end());
  });
  if (!std::exchange(peer.is_unflushed, true)) unflushed_.push_back(&peer);
}

bool Envelopes::Flush() {
  bool moved = false;
  std::erase_if(unflushed_, [&](Peer* peer) {
    moved |= Flush(*peer);
    return !peer->is_unflushed;
  });
  return moved;
}

bool Envelopes::Flush(Peer& peer) {
  const size_t before = peer.kept.size();
  peer.is_unflushed = false;
  Guard(peer.rank, [&] {
    if (peer.link->broken()) return peer.kept.clear();
    while (!peer.kept.empty() && peer.link->SendEnvelope(peer.kept.front(), {})) peer.kept.pop_front();
    peer.is_unflushed = !peer.link->Flush() || !peer.kept.empty();
    peer.link->Nudge();
  });
  return peer.kept.size() < before;
}

bool Envelopes::ReadLinks() {
  bool moved = false;
  const auto read = [&](Peer* peer) { Guard(peer->rank, [&] { moved |= peer->link->Read(); }); };
  for (Peer* peer : adapters_) read(peer);
  if (sockets_.size() == 1) read(sockets_.front());
  if (sockets_.size() <= 1) return moved;
  watched_.clear();
  for (const Peer* peer : sockets_) watched_.push_back({peer->link->Watch().fd, POLLIN, 0});
  if (poll(watched_.data(), watched_.size(), 0) <= 0) return moved;
  for (size_t index = 0; index < sockets_.size(); index++) {
    if (watched_[index].revents) read(sockets_[index]);
  }
  return moved;
}

std::optional<Envelopes::Arrival> Envelopes::Peek() {
  for (size_t left = peers_.size(); left > 0; left--, next_ = next_ + 1 < peers_.size() ? next_ + 1 : 0) {
    Peer& peer = peers_[next_];
    if (peer.is_reported) continue;
    try {
      if (const Tile* tile = peer.link->PeekEnvelope()) {
        const Bytes envelope(tile->data, tile->label.bytes);
        const size_t head_bytes = HeadBytes(envelope);
        return Arrival{peer.rank, envelope.first(head_bytes), envelope.subspan(head_bytes)};
      }
      if (peer.link->broken()) Report(peer.rank, peer.link->cause());
    } catch (Fault& fault) {
      Report(peer.rank, std::move(fault));
    }
  }
  return std::nullopt;
}

void Envelopes::Release(int peer) {
  Link& link = *peers_[peer].link;
  link.ReleaseEnvelope();
  link.Nudge();
  next_ = static_cast<size_t>(peer) + 1 < peers_.size() ? peer + 1 : 0;
}

void Envelopes::Report(int peer, Fault fault) {
  if (!std::exchange(peers_[peer].is_reported, true)) endings_.push_back({0, Blamed(peer, std::move(fault))});
}

}  // namespace ccl
