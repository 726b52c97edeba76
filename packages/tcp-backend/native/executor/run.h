#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "executor/program.h"
#include "reduce/combine.h"
#include "system.h"

namespace ccl {

struct Call {
  uint32_t number;
  const std::byte* input;
  std::byte* output;
};

// One call on its way through a program. It can be used again, which then allocates nothing.
class Run {
 public:
  explicit Run(const Variant& variant) : variant_(&variant) {}

  // Touches no link, so any thread may do it. The program must outlive the call.
  void Begin(Program& program, Call call);

  // Takes each lane as far as the end of one tile, and lets the links send and read. Returns whether anything moved.
  // Throws a Fault.
  bool Advance();
  void Nudge();
  // Waits a moment, after an Advance in which nothing moved.
  void Linger() { awaited_ ? awaited_->Linger() : Relax(); }
  bool Done() const;

 private:
  struct Cursor {
    size_t tile;
    const Step* step;
  };

  // A step's outcome, and the targets that have it already.
  struct Value {
    const std::byte* data;
    const Port* home = nullptr;
    const Port* also = nullptr;
  };

  void Connect();
  bool AdvanceLane(const Lane& lane, Cursor& cursor);
  bool Execute(const Step& step, size_t start, size_t count);
  bool Gather(const Step& step, size_t start, size_t count);
  Value Take(const Step& step, size_t start, size_t count);
  void Send(const Step& step, const Port& port, const Value& value, size_t count);
  Value Compute(const Step& step, size_t start, size_t count);
  std::byte* Address(const Port& port, size_t start) const;
  Label LabelOf(const Port& port, size_t count) const;

  const Variant* variant_;
  Program* program_ = nullptr;
  uint32_t number_ = 0;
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
