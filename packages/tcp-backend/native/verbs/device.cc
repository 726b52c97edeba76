#include "verbs/device.h"

#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace ccl::verbs {
namespace {

std::string Reason(int error) { return std::generic_category().message(error); }

std::string Kibibytes(size_t bytes) { return std::to_string((bytes + 1023) / 1024) + " KiB"; }

Owned<ibv_context> Open(const std::string& name) {
  const std::unique_ptr<ibv_device*, void (*)(ibv_device**)> list(Ibv().get_device_list(nullptr),
                                                                  Ibv().free_device_list);
  for (ibv_device** device = list.get(); device && *device; device++) {
    if (name != (*device)->name) continue;
    if (ibv_context* context = Ibv().open_device(*device)) return {context, Ibv().close_device};
    throw Fault{"UNAVAILABLE", "cannot open " + name + ": " + Reason(errno) + ". Check the access to /dev/infiniband."};
  }
  throw Fault{"UNAVAILABLE", "libibverbs does not offer " + name +
                                 ". Install its provider (on Debian, ibverbs-providers), and in a container pass "
                                 "/dev/infiniband in."};
}

ibv_mr* Register(ibv_pd* domain, Region::Span span, int access) {
  void* start = reinterpret_cast<void*>(span.address);
  // Only this function takes optional flags, and it drops those that the kernel or the adapter lacks.
  if (span.dmabuf < 0 && Ibv().reg_mr_iova2) return Ibv().reg_mr_iova2(domain, start, span.bytes, span.address, access);
  if (span.dmabuf < 0) return Ibv().reg_mr(domain, start, span.bytes, access & ~kRelaxedOrdering);
  errno = EOPNOTSUPP;
  return Ibv().reg_dmabuf_mr ? Ibv().reg_dmabuf_mr(domain, 0, span.bytes, span.address, span.dmabuf, access) : nullptr;
}

}  // namespace

Device::Device(Options options)
    : options_(std::move(options)),
      context_(Open(options_.name)),
      domain_(Ibv().alloc_pd(context_.get()), Ibv().dealloc_pd) {
  if (!domain_) throw Failure("make a protection domain", errno);
  ibv_device_attr limits;
  if (const int error = Ibv().query_device(context(), &limits)) throw Failure("read the limits", error);
  if (const int error = QueryPort(port_)) throw Failure("read the port's state", error);
  if (Ibv().query_gid(context(), options_.port, options_.gid_index, &address_.gid) != 0)
    throw Failure("read GID " + std::to_string(options_.gid_index), errno);
  address_.lid = port_.lid;
  address_.mtu = static_cast<uint8_t>(port_.active_mtu);
  address_.reads = static_cast<uint8_t>(std::min({limits.max_qp_rd_atom, limits.max_qp_init_rd_atom, 16}));
}

bool Device::NeedsGid() const {
  return port_.link_layer == IBV_LINK_LAYER_ETHERNET || (port_.flags & IBV_QPF_GRH_REQUIRED);
}

void Device::CheckReaches(const Address& peer) const {
  if (port_.link_layer == IBV_LINK_LAYER_ETHERNET || peer.gid.global.subnet_prefix == address_.gid.global.subnet_prefix)
    return;
  throw Fault{"UNAVAILABLE",
              "a peer is in another InfiniBand subnet than " + Name() + ". Pick ports of one with CCL_IB_DEVICE."};
}

Fault Device::Failure(const std::string& action, int error, size_t locking) const {
  std::string message = Name() + " cannot " + action + ": " + Reason(error);
  rlimit limit;
  if ((error == ENOMEM || error == EPERM) && getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
      limit.rlim_cur != RLIM_INFINITY) {
    message += ". The limit on locked memory is " + Kibibytes(limit.rlim_cur);
    if (locking > 0) message += ", and this rank needs at least " + Kibibytes(locked_bytes_ + locking);
    message += ". Raise it with \"ulimit -l unlimited\", or for a container \"--ulimit memlock=-1\".";
  }
  return {.code = "DEVICE", .message = message, .is_own = true};
}

Fault Device::FaultOf(ibv_wc_status status) const {
  const std::string cause = Ibv().wc_status_str(status);
  ibv_port_attr port;
  if (QueryPort(port) != 0 || port.state < IBV_PORT_ACTIVE)
    return {.code = "DEVICE", .message = Name() + " has gone down (" + cause + ")", .is_own = true};
  if (status == IBV_WC_RETRY_EXC_ERR) {
    return {"PEER_LOST", "it does not answer RDMA from " + Name() + " with GID " + std::to_string(options_.gid_index) +
                             " (" + cause + "). If it is running, check CCL_IB_DEVICE and CCL_IB_GID_INDEX."};
  }
  return {"DEVICE", "an RDMA request on " + Name() + " has failed: " + cause};
}

std::string Device::Name() const { return options_.name + " port " + std::to_string(options_.port); }

// The exported function fills in the fields of the first version of the structure, and `flags` since rdma-core 20.
int Device::QueryPort(ibv_port_attr& port) const {
  port = {};
  return Ibv().query_port(context(), options_.port, reinterpret_cast<_compat_ibv_port_attr*>(&port));
}

Region::Region(std::shared_ptr<const Device> device, Span span, int remote_access)
    : device_(std::move(device)),
      address_(span.address),
      bytes_(span.bytes),
      region_(Register(device_->domain(), span, IBV_ACCESS_LOCAL_WRITE | remote_access), Ibv().dereg_mr) {
  if (const int error = errno; !region_)
    throw device_->Failure("register " + std::to_string(bytes_) + " bytes", error, bytes_);
  device_->locked_bytes_ += bytes_;
}

}  // namespace ccl::verbs
