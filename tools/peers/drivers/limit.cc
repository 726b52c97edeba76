// What no library can go far beyond, with no collective at all. With BENCH_TRANSPORT=tcp each rank passes the bytes
// that the operation must move to the next rank, on a bare socket. Otherwise it copies as many bytes as it must write.
// MPI only starts the ranks and keeps them in step.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <thread>

#include "mpi_library.h"

namespace {

int Checked(long result) {
  if (result < 0 && errno != EAGAIN) throw std::runtime_error(strerror(errno));
  return static_cast<int>(std::max(result, 0L));
}

class Copies final : public Mpi {
 public:
  bool GivesResults() const override { return false; }

  std::function<void()> Prepare(const Trial& trial) override {
    const Floats from(trial.out.size);
    std::fill_n(from.data(), from.size, 1.0f);
    return [from, to = trial.out] { memcpy(to.data(), from.data(), to.size * sizeof(float)); };
  }
};

class Sockets final : public Mpi {
 public:
  Sockets() {
    const int listener = Checked(socket(AF_INET, SOCK_STREAM, 0)), on = 1;
    sockaddr_in own{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}}, next;
    socklen_t length = sizeof own;
    Checked(bind(listener, reinterpret_cast<sockaddr*>(&own), length));
    Checked(listen(listener, 1));
    Checked(getsockname(listener, reinterpret_cast<sockaddr*>(&own), &length));
    MPI_Sendrecv(&own, length, MPI_BYTE, (rank + ranks - 1) % ranks, 0, &next, length, MPI_BYTE, (rank + 1) % ranks, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    onward_ = Checked(socket(AF_INET, SOCK_STREAM, 0));
    Checked(connect(onward_, reinterpret_cast<sockaddr*>(&next), length));
    back_ = Checked(accept(listener, nullptr, nullptr));
    // Two ranks use one connection both ways, so that acknowledgements ride with the data.
    if (ranks == 2) onward_ = back_ = rank == 0 ? onward_ : back_;
    Checked(setsockopt(onward_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on));
  }

  bool GivesResults() const override { return false; }

  std::function<void()> Prepare(const Trial& trial) override {
    const size_t whole = std::max(trial.in.size, trial.op == kAllGather ? trial.out.size : 0) * sizeof(float);
    const size_t share = whole * (ranks - 1) / ranks;
    const bool is_chain = trial.op == kBroadcast || trial.op == kScan;
    const bool is_all_reduce = trial.op == kAllReduce || trial.op == kIndices;
    const size_t bytes = is_all_reduce ? 2 * share : is_chain || trial.op == kPingPong ? whole : share;
    const Floats from(bytes / sizeof(float) + 1), to(from.size);
    std::fill_n(from.data(), from.size, 1.0f);
    const size_t first = rank == 0 ? 0 : bytes, last = rank + 1 == ranks ? 0 : bytes;
    if (is_chain) return [=] { Pass(from, last, to, first); };
    if (trial.op != kPingPong) return [=] { Pass(from, bytes, to, bytes); };
    return [=] {
      Pass(from, last, to, first);
      Pass(from, first, to, last);
    };
  }

 private:
  void Pass(const Floats& from, size_t out, const Floats& to, size_t in) const {
    constexpr size_t kPiece = 256 << 10;
    static const bool crowded = ranks > std::thread::hardware_concurrency();
    for (size_t sent = 0, read = 0; sent < out || read < in;) {
      const size_t before = sent + read;
      if (sent < out && (read == in || sent < read + 4 * kPiece))
        sent += Checked(
            send(onward_, reinterpret_cast<char*>(from.data()) + sent, std::min(out - sent, kPiece), MSG_DONTWAIT));
      if (read < in) read += Checked(recv(back_, reinterpret_cast<char*>(to.data()) + read, in - read, MSG_DONTWAIT));
      if (crowded && sent + read == before) sched_yield();
    }
  }

  int onward_, back_;
};

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const char* transport = getenv("BENCH_TRANSPORT");
  if (transport && std::string(transport) == "tcp") {
    Sockets sockets;
    Measure(sockets, argc, argv);
  } else {
    Copies copies;
    Measure(copies, argc, argv);
  }
  MPI_Finalize();
}
