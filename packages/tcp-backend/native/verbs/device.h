#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "fault.h"
#include "system.h"
#include "verbs/library.h"
#include "verbs/request.h"

namespace ccl::verbs {

template <typename T>
using Owned = std::unique_ptr<T, int (*)(T*)>;

// IBV_ACCESS_RELAXED_ORDERING, which headers before rdma-core 28 lack. The adapter's writes may then pass each other on
// the PCI bus, though none passes its completion.
inline constexpr int kRelaxedOrdering = 1 << 20;

// What a peer must know to connect to a port.
struct Address {
  ibv_gid gid;
  uint16_t lid;
  uint8_t mtu;
  uint8_t reads;  // How many may be under way at once, in either direction.
};

// One port of one adapter, with a protection domain. All that is made on it shares in it.
class Device {
 public:
  struct Options {
    std::string name;
    uint8_t port;
    uint8_t gid_index;
    uint8_t timeout;  // A packet is sent again after 4.096 µs × 2^timeout.
    uint8_t traffic_class;
    uint8_t service_level;
    uint16_t partition_index;
  };

  // Throws an UNAVAILABLE Fault.
  explicit Device(Options options);

  const Options& options() const { return options_; }
  const Address& address() const { return address_; }
  ibv_context* context() const { return context_.get(); }
  ibv_pd* domain() const { return domain_.get(); }
  uint64_t largest_message() const { return port_.max_msg_sz; }
  // Whether packets are addressed by GID, as they are in RoCE, or only by LID.
  bool NeedsGid() const;
  // Throws an UNAVAILABLE Fault for a peer in another InfiniBand subnet, whose LID means nothing here.
  void CheckReaches(const Address& peer) const;

  // A fault of this rank's own, for a call that has failed with `error`. `locking` is the memory that it would pin.
  Fault Failure(const std::string& action, int error, size_t locking = 0) const;
  // The fault for a completion that has failed.
  Fault FaultOf(ibv_wc_status status) const;

 private:
  friend class Region;

  std::string Name() const;
  int QueryPort(ibv_port_attr& port) const;

  const Options options_;
  Owned<ibv_context> context_;
  Owned<ibv_pd> domain_;
  ibv_port_attr port_{};
  Address address_{};
  mutable std::atomic<size_t> locked_bytes_ = 0;
};

// Memory that the adapter may reach. It is another's, which must outlive this.
class Region {
 public:
  struct Span {
    uint64_t address;
    size_t bytes;
    int dmabuf = -1;  // For a GPU's memory, a dma-buf that starts at `address`.
  };

  // `remote_access` is what peers that know the key may do, and may have kRelaxedOrdering. Throws a Fault.
  Region(std::shared_ptr<const Device> device, Span span, int remote_access);
  ~Region() { device_->locked_bytes_ -= bytes_; }

  Place local() const { return {address_, region_->lkey}; }
  Place remote() const { return {address_, region_->rkey}; }
  size_t bytes() const { return bytes_; }

 private:
  const std::shared_ptr<const Device> device_;
  const uint64_t address_;
  const size_t bytes_;
  Owned<ibv_mr> region_;
};

// Fresh pages, registered. Only a completion says that something has arrived in them.
class Slab {
 public:
  Slab(std::shared_ptr<const Device> device, size_t bytes, int remote_access)
      : pages_(bytes),
        region_(std::move(device), {reinterpret_cast<uint64_t>(data()), bytes}, remote_access | kRelaxedOrdering) {}

  std::byte* data() const { return &pages_.as<std::byte>(); }
  Place local() const { return region_.local(); }
  Place remote() const { return region_.remote(); }

 private:
  const Mapping pages_;
  const Region region_;
};

}  // namespace ccl::verbs
