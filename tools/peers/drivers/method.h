// The method of `ccl bench`, for another library: f32 sums, out of place, checked before and after the timing. A time
// is the median, over the batches, of the slowest rank's mean for one call. Arguments are OP BYTES..., and each size
// prints one line of JSON. BENCH_REWRITE=1 copies the input afresh before each call, inside the timing.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <memory>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

enum Op { kAllReduce, kAllGather, kReduceScatter, kBroadcast, kAllToAll, kAllToAllV, kPingPong, kScan, kIndices };

class Floats {
 public:
  explicit Floats(size_t count) : size(count), memory_(aligned_alloc(4096, (count / 1024 + 1) * 4096), free) {}
  float* data() const { return static_cast<float*>(memory_.get()); }
  const size_t size;

 private:
  std::shared_ptr<void> memory_;
};

struct Trial {
  Op op;
  size_t block;  // Elements for each rank, or all of them if the operation does not divide.
  Floats in, out;
  std::vector<int> counts = {}, offsets = {};  // Of the blocks that an all-to-all-v sends.
};

class Library {
 public:
  virtual ~Library() = default;
  virtual std::function<void()> Prepare(const Trial& trial) = 0;
  virtual bool GivesResults() const { return true; }
  virtual void Barrier() = 0;
  virtual double Max(double value) = 0;
  size_t rank = 0, ranks = 0;
};

// Small integers, so that sums are exact in any order.
inline float InputAt(size_t rank, size_t index) { return static_cast<float>(index % 251 + 256 * rank + 1); }

// MPI takes each value beside its index, which here is the rank.
inline float PairAt(size_t rank, size_t index) {
  const int own = static_cast<int>(rank);
  float word = InputAt(rank, index / 2);
  if (index % 2 == 1) memcpy(&word, &own, sizeof word);
  return word;
}

inline float ExpectedAt(const Library& library, const Trial& trial, size_t index) {
  const size_t own = library.rank * trial.block;
  if (trial.op == kBroadcast) return InputAt(0, index);
  if (trial.op == kPingPong) return InputAt(library.rank ^ 1, index);
  if (trial.op == kAllToAllV) {
    const size_t count = trial.counts[library.rank];
    return InputAt(index / count, trial.offsets[library.rank] + index % count);
  }
  if (trial.op == kAllGather) return InputAt(index / trial.block, index % trial.block);
  if (trial.op == kAllToAll) return InputAt(index / trial.block, own + index % trial.block);
  if (trial.op == kIndices) return PairAt(library.ranks - 1, index);
  float sum = 0;
  for (size_t rank = 0; rank < (trial.op == kScan ? library.rank + 1 : library.ranks); rank++)
    sum += InputAt(rank, index + (trial.op == kReduceScatter ? own : 0));
  return sum;
}

// Shares of 1, 1/4, 1/9 and so on. The first takes what rounding leaves.
inline Trial Skewed(const Library& library, size_t block, const Floats& in) {
  std::vector<int> counts(library.ranks), offsets(library.ranks);
  double weights = 0;
  for (size_t rank = 1; rank <= library.ranks; rank++) weights += 1.0 / (rank * rank);
  counts[0] = static_cast<int>(in.size);
  for (size_t rank = 1; rank < library.ranks; rank++) {
    counts[rank] = static_cast<int>(in.size * (1.0 / ((rank + 1) * (rank + 1))) / weights);
    counts[0] -= counts[rank];
  }
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  return {kAllToAllV, block, in, Floats(counts[library.rank] * library.ranks), counts, offsets};
}

inline Trial TrialOf(const Library& library, Op op, size_t bytes) {
  const size_t blocks = op == kAllReduce || op == kBroadcast || op >= kPingPong ? 1 : library.ranks;
  const size_t block = std::max<size_t>(bytes / sizeof(float) / blocks, 1);
  const Floats in(op == kAllGather ? block : op == kIndices ? 2 * block : block * blocks);
  for (size_t i = 0; i < in.size; i++) in.data()[i] = (op == kIndices ? PairAt : InputAt)(library.rank, i);
  if (op == kIndices) return {op, block, in, Floats(in.size)};
  if (op == kAllToAllV) return Skewed(library, block, in);
  // The root of a broadcast sends its input and copies nothing.
  if (op == kBroadcast && library.rank == 0) return {op, block, in, in};
  return {op, block, in, Floats(op == kReduceScatter ? block : block * blocks)};
}

inline double MicrosecondsPerCall(Library& library, const std::function<void()>& call) {
  const auto time_batch = [&](int calls) {
    library.Barrier();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; i++) call();
    return library.Max(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
  };
  int calls = 2;
  bool is_short = true;
  for (double spent = 0; is_short || spent < 100'000;) {
    const double us = time_batch(calls);
    spent += us;
    is_short = us < 10'000 && calls < 1 << 18;
    if (is_short) calls *= 2;
  }
  std::array<double, 5> samples;
  for (double& sample : samples) sample = time_batch(calls) / calls;
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2];
}

inline void Measure(Library& library, int argc, char** argv) {
  const std::array<std::string, 9> names = {"all_reduce", "all_gather", "reduce_scatter",
                                            "broadcast",  "all_to_all", "all_to_all_v",
                                            "ping_pong",  "scan",       "all_reduce_indices"};
  const auto name = argc < 3 ? names.end() : std::find(names.begin(), names.end(), argv[1]);
  if (name == names.end()) throw std::runtime_error("the arguments are OP BYTES...");
  for (int arg = 2; arg < argc; arg++) {
    const Trial trial = TrialOf(library, static_cast<Op>(name - names.begin()), std::stoull(argv[arg]));
    std::function<void()> call = library.Prepare(trial);
    if (getenv("BENCH_REWRITE")) {
      call = [call, in = trial.in, pristine = TrialOf(library, trial.op, std::stoull(argv[arg])).in] {
        memcpy(in.data(), pristine.data(), in.size * sizeof(float));
        call();
      };
    }
    const auto check = [&] {
      if (trial.out.data() != trial.in.data()) std::fill_n(trial.out.data(), trial.out.size, 0.0f);
      call();
      for (size_t i = 0; library.GivesResults() && i < trial.out.size; i++) {
        if (trial.out.data()[i] != ExpectedAt(library, trial, i)) throw std::runtime_error("a result is wrong");
      }
    };
    check();
    const double us = MicrosecondsPerCall(library, call) / (trial.op == kPingPong ? 2 : 1);
    check();
    library.Barrier();
    if (library.rank == 0) printf("{\"bytes\":%zu,\"us\":%.4f}\n", std::stoul(argv[arg]), us);
    fflush(stdout);
  }
}
