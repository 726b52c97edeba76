#include "executor/run.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "fault.h"

namespace ccl {
namespace {

// An output this large will have left the cache before anyone reads it, so it is written past the cache.
constexpr size_t kStreamingBytes = 8 << 20;

[[noreturn]] void ThrowLost(const Port& port) { throw Blamed(port.peer, port.link->cause()); }

}  // namespace

void Run::Begin(Program& program, const Call& call) {
  if (call.is_new_shape || program_ != &program) Fit(program, call);
  number_ = call.number;
  lanes_left_ = 0;
  Cursor* cursor = cursors_.data();
  for (const Lane& lane : program.lanes) {
    cursor->tile = 0;
    cursor->step = lane.steps.data();
    lanes_left_ += cursor++->tiles > 0;
  }
  borrowers_.clear();
  Move(call.buffers);
}

// Works out all that follows from a call's counts and dtypes.
void Run::Fit(Program& program, const Call& call) {
  program_ = nullptr;
  fingerprint_ = call.fingerprint;
  kernels_ = call.kernels;
  dtypes_ = call.dtypes;
  for (size_t form = 0; form < dtypes_.size(); form++) element_bytes_[form] = ElementBytes(dtypes_[form]);
  const size_t widest = element_bytes_[static_cast<int>(Form::kPartial)];
  tile_length_ = tile_bytes_ >> std::countr_zero(widest);
  if (blocks_.size() < program.blocks.size()) blocks_.resize(program.blocks.size());
  if (sources_.size() < program.most_sources) sources_.resize(program.most_sources);
  if (cursors_.size() < program.lanes.size()) cursors_.resize(program.lanes.size());
  Block* block = blocks_.data();
  for (const size_t index : program.blocks) {
    if (2 * index >= call.blocks.size()) throw std::invalid_argument("a call lacks a block of its program");
    const auto at = [&](size_t place) { return static_cast<size_t>(static_cast<int64_t>(call.blocks[place])); };
    *block++ = {at(2 * index), at(2 * index + 1)};
  }

  extents_ = {};
  touched_bytes_ = 0;
  size_t scratch_bytes = 0;
  Cursor* cursor = cursors_.data();
  for (const Lane& lane : program.lanes) {
    const size_t longest = Measure(lane);
    const size_t tiles = lane.steps.empty() ? 0 : longest <= tile_length_ ? 1 : (longest - 1) / tile_length_ + 1;
    const size_t register_bytes = (std::min(longest, tile_length_) * widest + kCacheLine - 1) / kCacheLine * kCacheLine;
    *cursor++ = {0, lane.steps.data(), tiles, scratch_bytes, register_bytes};
    scratch_bytes += lane.registers * register_bytes;
  }
  if (scratch_.size() < scratch_bytes) scratch_ = AlignedBytes(scratch_bytes);
  streams_output_ = extents_[1] >= kStreamingBytes;
  program_ = &program;
}

// Adds what a lane touches to the totals, and gives the length of its longest block.
size_t Run::Measure(const Lane& lane) {
  size_t longest = 0;
  for (const Step& step : lane.steps) {
    const size_t length = blocks_[step.block].length;
    if (length == 0) continue;
    if (!Computes(step) && step.from.size() != 1) throw std::invalid_argument("a call does not fit its program");
    longest = std::max(longest, length);
    const auto add = [&](const Port& port) {
      touched_bytes_ += length * ElementBytesOf(port);
      if (port.kind > PortKind::kOutput) return;
      size_t& extent = extents_[static_cast<int>(port.kind)];
      extent = std::max(extent, (blocks_[port.index].offset + length) * ElementBytesOf(port));
    };
    for (const Port& port : step.from) add(port);
    for (const Port& port : step.to) add(port);
  }
  return longest;
}

void Run::Move(const Buffers& buffers) {
  if (buffers.input.size() < extents_[0] || buffers.output.size() < extents_[1])
    throw Fault{"DEVICE", "a buffer was transferred while a call had it"};
  std::byte *input = buffers.input.data(), *output = buffers.output.data();
  buffers_ = {input, output, scratch_.data()};
  is_staged_ = buffers.is_staged;
  // Any other call may be in place too, but then writes nothing where its input is.
  const bool may_overwrite = (kernels_ && program_->combines) || program_->awaits_sends;
  input_stays_ = !may_overwrite || input + extents_[0] <= output || output + extents_[1] <= input;
}

bool Run::Advance() {
  if (!program_->connected) Connect();
  bool moved = false;
  awaited_ = nullptr;
  Cursor* cursor = cursors_.data();
  for (const Lane& lane : program_->lanes) moved |= AdvanceLane(lane, *cursor++);
  stepped_ = moved;
  for (const auto& [peer, link] : program_->buffering_links)
    moved |= Blaming(peer, [link = link] { return link->Pump(); });
  if (lanes_left_ > 0 || borrowers_.empty()) return moved;
  std::erase_if(borrowers_, [](const Port* port) {
    const bool broken = port->link->broken(), returned = port->outbox->Returned();
    if (broken && !returned) ThrowLost(*port);
    return returned;
  });
  return moved;
}

void Run::Nudge() {
  for (const auto& [peer, link] : program_->links) link->Nudge();
}

bool Run::Done() const {
  return lanes_left_ == 0 && borrowers_.empty() &&
         std::ranges::all_of(program_->buffering_links, [](PeerLink used) { return used.link->Drained(); });
}

void Run::Connect() {
  for (Lane& lane : program_->lanes) {
    for (Step& step : lane.steps) {
      for (Port& port : step.from) {
        if (port.link) port.inbox = &port.link->In(port.queue);
      }
      for (Port& port : step.to) {
        if (port.link) port.outbox = &port.link->Out(port.queue);
      }
    }
  }
  program_->connected = true;
}

bool Run::AdvanceLane(const Lane& lane, Cursor& cursor) {
  if (cursor.tile >= cursor.tiles) return false;
  if (lane.follows >= 0 && cursors_[lane.follows].tile < std::min(cursor.tile + 1, cursors_[lane.follows].tiles))
    return false;
  lane_ = &cursor;
  const Step* const first = cursor.step;
  const size_t start = cursor.tile * tile_length_;
  for (; cursor.step < std::to_address(lane.steps.end()); cursor.step++) {
    const size_t length = blocks_[cursor.step->block].length;
    const bool has_tile = start == 0 || start < length;
    if (has_tile && !Execute(*cursor.step, start, std::min(tile_length_, length - start))) return cursor.step > first;
  }
  cursor.step = lane.steps.data();
  lanes_left_ -= ++cursor.tile == cursor.tiles;
  return true;
}

bool Run::Execute(const Step& step, size_t start, size_t count) {
  if (!Gather(step, start, count)) return false;
  for (const Port& port : step.to) {
    if (!port.outbox || port.outbox->Ready(count * ElementBytesOf(port))) continue;
    if (port.link->broken()) ThrowLost(port);
    return false;
  }

  Value value{count > 0 ? sources_[0].data : nullptr};
  if (count > 0 && Computes(step)) value = Compute(step, start, count);
  // Nothing that comes of a loan goes further until the loan is known to have held.
  if (reads_loan_) {
    if (!Computes(step) && !step.to.empty()) value = Take(step, start, count);
    for (const Port& port : step.from) {
      if (port.inbox) Blaming(port.peer, [&] { port.inbox->Confirm(); });
    }
  }
  for (const Port& port : step.to) {
    if (port.outbox && &port != value.home) Send(step, port, value, count);
  }
  for (const Port& port : step.to) {
    if (port.outbox || &port == value.also || count == 0 || Address(port, start) == value.data) continue;
    const auto copy = streams_output_ && port.kind == PortKind::kOutput ? variant_->stream : variant_->copy;
    copy(Address(port, start), value.data, count * ElementBytesOf(port));
  }
  if (value.home && value.home->outbox) value.home->outbox->Commit(LabelOf(*value.home, count));
  for (const Port& port : step.from) {
    if (port.inbox) port.inbox->Release();
  }
  return true;
}

// A result is written once. An input that is reduced in place is overwritten, but not before its reply has come.
void Run::Send(const Step& step, const Port& port, const Value& value, size_t count) {
  const Label label = LabelOf(port, count);
  const bool stays =
      count > 0 && (Computes(step) || step.from[0].kind != PortKind::kInput || input_stays_ || port.answered);
  if (stays && port.outbox->CanLend(value.data, label.bytes)) {
    port.outbox->Lend(label, value.data);
    if (std::ranges::find(borrowers_, &port) == borrowers_.end()) borrowers_.push_back(&port);
    return;
  }
  if (port.outbox->SendFrom(label, value.data)) return;
  std::byte* room = port.outbox->Reserve(label.bytes);
  if (count > 0) variant_->copy(room, value.data, label.bytes);
  port.outbox->Commit(label);
}

// Finds the step's sources, and returns whether all are there. Every one that is there is checked, even so.
bool Run::Gather(const Step& step, size_t start, size_t count) {
  const bool lands = !is_staged_ && !Computes(step) && !step.to.empty() && step.to[0].kind == PortKind::kOutput;
  bool complete = true;
  Source* source = sources_.data();
  reads_loan_ = false;
  for (const Port& port : step.from) {
    if (!port.inbox) {
      *source++ = {Address(port, start), ElementBytesOf(port), port.holds};
      continue;
    }
    const Label due = LabelOf(port, count);
    const Tile* tile =
        Blaming(port.peer, [&] { return port.inbox->Peek(due, lands ? Address(step.to[0], start) : nullptr); });
    if (!tile) {
      if (port.link->broken()) ThrowLost(port);
      awaited_ = port.inbox;
      complete = false;
    } else if (!tile->label.SameCall(due)) {
      throw Fault{"MISMATCH", "a tile belongs to another call", port.peer, tile->label.call};
    } else if (tile->label.bytes != due.bytes) {
      throw Fault{"PROTOCOL", "a tile has the wrong length for its call", port.peer};
    } else {
      reads_loan_ |= tile->is_lent;
      *source++ = {tile->data, ElementBytesOf(port), port.holds};
    }
  }
  return complete;
}

// Computes into the step's first target, from which the others are then copied. A loop for two sources fills the last
// as well, and the others come from there if the first is written past the cache.
Run::Value Run::Compute(const Step& step, size_t start, size_t count) {
  const Kernels& kernels = *kernels_;
  const Port &first = step.to.front(), &last = step.to.back();
  const size_t element_bytes = ElementBytesOf(first);
  const auto room = [&](const Port& port) {
    return port.outbox ? port.outbox->Reserve(count * element_bytes) : Address(port, start);
  };
  const bool streams = streams_output_ && first.kind == PortKind::kOutput;
  if (step.from.size() == 2 && element_bytes == kernels.pair_bytes && sources_[0].element_bytes == element_bytes &&
      sources_[1].element_bytes == element_bytes) {
    // A link that sends from anywhere has no use for a copy, unless the first is not to be read again.
    std::byte* out = room(first);
    const bool fills_slot =
        !first.outbox && last.outbox && !last.link->Buffers() && !last.outbox->CanLend(out, count * element_bytes);
    const bool copies = &last != &first && (streams || fills_slot);
    std::byte* copy = copies ? room(last) : nullptr;
    (streams ? kernels.pair_streaming : kernels.pair)(sources_[0].data, sources_[1].data, out, copy, count);
    return copies ? Value{copy, &last, &first} : Value{out, &first};
  }
  // A lone source that needs no conversion, as on rank 0 of a scan, can be written past the cache too.
  const bool is_copy = step.from.size() == 1 && !kernels.widen && !kernels.narrow && !kernels.divide;
  if (streams && is_copy && sources_[0].data != Address(first, start)) return Take(step, start, count);
  const Port& home = streams ? last : first;
  std::byte* data = room(home);
  Combine(kernels, program_->ranks, {sources_.data(), step.from.size()}, {data, element_bytes, home.holds}, count);
  return {data, &home};
}

// Copies the step's source to its first target, from which the others are then copied.
Run::Value Run::Take(const Step& step, size_t start, size_t count) {
  const Port& home = step.to.front();
  const size_t bytes = count * ElementBytesOf(home);
  std::byte* data = home.outbox ? home.outbox->Reserve(bytes) : Address(home, start);
  const bool streams = streams_output_ && home.kind == PortKind::kOutput && step.to.size() == 1;
  (streams ? variant_->stream : variant_->copy)(data, sources_[0].data, bytes);
  return {data, &home};
}

std::byte* Run::Address(const Port& port, size_t start) const {
  return buffers_[static_cast<int>(port.kind)] + (port.kind == PortKind::kScratch
                                                      ? lane_->scratch_offset + port.index * lane_->register_bytes
                                                      : (blocks_[port.index].offset + start) * ElementBytesOf(port));
}

Label Run::LabelOf(const Port& port, size_t count) const {
  return {fingerprint_, number_, dtypes_[static_cast<int>(port.holds)], count * ElementBytesOf(port)};
}

}  // namespace ccl
