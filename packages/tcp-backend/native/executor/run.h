#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "executor/program.h"
#include "reduce/combine.h"
#include "system.h"

namespace ccl {

struct Buffers {
  std::span<std::byte> input, output;
  bool is_staged = false;  // They stand in for the caller's, and will have moved if the call is parked.
};

// What one call brings to a program.
struct Call {
  uint32_t number;
  uint64_t fingerprint;
  std::array<DType, 3> dtypes;     // By Form.
  const Kernels* kernels;          // Null if it only moves data.
  std::span<const double> blocks;  // An offset and a length for each, in elements.
  Buffers buffers;
  bool yields = false;       // Its peer may first need this rank to answer an envelope, so it is not waited for.
  bool is_new_shape = true;  // Otherwise only the number and the buffers differ from those of the call before.
};

// One call on its way through a program. It can be used again, which then allocates nothing.
class Run {
 public:
  Run(const Variant& variant, size_t tile_bytes) : variant_(&variant), tile_bytes_(tile_bytes) {}

  // Touches no link. The program must outlive the call. Throws a Fault if the call does not fit its buffers.
  void Begin(Program& program, const Call& call);
  // Goes on with other buffers, which hold the same.
  void Move(const Buffers& buffers);
  // What all its steps read or write.
  size_t touched_bytes() const { return touched_bytes_; }

  // Takes each lane as far as the end of one tile, and lets the links send and read. Returns whether anything moved.
  // Throws a Fault.
  bool Advance();
  void Nudge();
  // Whether the last Advance took a step. Otherwise the bytes that it moved may all have been of other calls.
  bool stepped() const { return stepped_; }
  // A queue that the last Advance found empty, if any.
  Inbox* awaited() const { return awaited_; }
  bool Done() const;

 private:
  struct Cursor {
    size_t tile;
    const Step* step;
    size_t tiles;
    size_t scratch_offset, register_bytes;
  };

  struct Block {
    size_t offset, length;
  };

  // A step's outcome, and the targets that have it already.
  struct Value {
    const std::byte* data;
    const Port* home = nullptr;
    const Port* also = nullptr;
  };

  void Fit(Program& program, const Call& call);
  size_t Measure(const Lane& lane);
  void Connect();
  bool AdvanceLane(const Lane& lane, Cursor& cursor);
  bool Execute(const Step& step, size_t start, size_t count);
  bool Gather(const Step& step, size_t start, size_t count);
  Value Take(const Step& step, size_t start, size_t count);
  void Send(const Step& step, const Port& port, const Value& value, size_t count);
  Value Compute(const Step& step, size_t start, size_t count);
  std::byte* Address(const Port& port, size_t start) const;
  Label LabelOf(const Port& port, size_t count) const;

  size_t ElementBytesOf(const Port& port) const { return element_bytes_[static_cast<int>(port.holds)]; }
  bool Computes(const Step& step) const { return step.combines && kernels_; }

  const Variant* variant_;
  size_t tile_bytes_;
  Program* program_ = nullptr;
  uint32_t number_ = 0;
  uint64_t fingerprint_ = 0;
  const Kernels* kernels_ = nullptr;
  std::array<DType, 3> dtypes_{};  // By Form, as is the next.
  std::array<size_t, 3> element_bytes_{};
  size_t tile_length_ = 0;
  std::vector<Block> blocks_;
  std::array<size_t, 2> extents_{};  // What the input and the output must hold.
  size_t touched_bytes_ = 0;
  bool is_staged_ = false;
  bool stepped_ = false;
  const Cursor* lane_ = nullptr;         // Of the lane that is being advanced.
  std::array<std::byte*, 3> buffers_{};  // By PortKind.
  Inbox* awaited_ = nullptr;
  bool streams_output_ = false;
  bool input_stays_ = false;
  bool reads_loan_ = false;  // In the step that was last gathered.
  size_t lanes_left_ = 0;
  std::vector<Cursor> cursors_;
  std::vector<Source> sources_;
  std::vector<const Port*> borrowers_;  // Those that may still be reading this call's buffers.
  AlignedBytes scratch_;
};

}  // namespace ccl
