#include "executor/run.h"

#include <algorithm>

#include "fault.h"

namespace ccl {
namespace {

// An output this large will have left the cache before anyone reads it, so it is written past the cache.
constexpr size_t kStreamingBytes = 8 << 20;

[[noreturn]] void ThrowLost(const Port& port) { throw Blamed(port.peer, port.link->cause()); }

}  // namespace

void Run::Begin(Program& program, Call call) {
  program_ = &program;
  number_ = call.number;
  if (scratch_.size() < program.scratch_bytes) scratch_ = AlignedBytes(program.scratch_bytes);
  if (sources_.size() < program.most_sources) sources_.resize(program.most_sources);
  if (cursors_.size() < program.lanes.size()) cursors_.resize(program.lanes.size());
  buffers_ = {const_cast<std::byte*>(call.input), call.output, scratch_.data()};
  streams_output_ = program.output_bytes >= kStreamingBytes;
  // A call that only moves data may be in place, but then writes nothing where its input is.
  input_stays_ = !program.computes || call.input + program.input_bytes <= call.output ||
                 call.output + program.output_bytes <= call.input;
  borrowers_.clear();
  lanes_left_ = 0;
  Cursor* cursor = cursors_.data();
  for (const Lane& lane : program.lanes) {
    *cursor++ = {0, lane.steps.data()};
    lanes_left_ += lane.tiles > 0;
  }
}

bool Run::Advance() {
  if (!program_->connected) Connect();
  bool moved = false;
  awaited_ = nullptr;
  Cursor* cursor = cursors_.data();
  for (const Lane& lane : program_->lanes) moved |= AdvanceLane(lane, *cursor++);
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
        if (!port.link) continue;
        if (port.reply_to >= 0) port.inbox = port.link->RepliesFrom(port.reply_to);
        if (!port.inbox) port.inbox = &port.link->In(port.queue);
      }
      for (Port& port : step.to) {
        if (!port.link) continue;
        if (port.reply_to >= 0) port.outbox = port.link->RepliesTo(port.reply_to);
        if (!port.outbox) port.outbox = &port.link->Out(port.queue);
      }
    }
  }
  program_->connected = true;
}

bool Run::AdvanceLane(const Lane& lane, Cursor& cursor) {
  if (cursor.tile >= lane.tiles) return false;
  if (lane.follows >= 0 &&
      cursors_[lane.follows].tile < std::min(cursor.tile + 1, program_->lanes[lane.follows].tiles)) {
    return false;
  }
  const Step* const first = cursor.step;
  const size_t start = cursor.tile * program_->tile_length;
  for (; cursor.step < std::to_address(lane.steps.end()); cursor.step++) {
    const Step& step = *cursor.step;
    const bool has_tile = start == 0 || start < step.length;
    if (has_tile && !Execute(step, start, std::min(program_->tile_length, step.length - start)))
      return cursor.step > first;
  }
  cursor = {cursor.tile + 1, lane.steps.data()};
  lanes_left_ -= cursor.tile == lane.tiles;
  return true;
}

bool Run::Execute(const Step& step, size_t start, size_t count) {
  if (!Gather(step, start, count)) return false;
  for (const Port& port : step.to) {
    if (!port.outbox || port.outbox->Ready(count * port.element_bytes)) continue;
    if (port.link->broken()) ThrowLost(port);
    return false;
  }

  Value value{count > 0 ? sources_[0].data : nullptr};
  if (count > 0 && step.computes) value = Compute(step, start, count);
  // Nothing that comes of a loan goes further until the loan is known to have held.
  if (reads_loan_) {
    if (!step.computes && !step.to.empty()) value = Take(step, start, count);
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
    copy(Address(port, start), value.data, count * port.element_bytes);
  }
  if (value.home && value.home->outbox) value.home->outbox->Commit(LabelOf(*value.home, count), value.home->answered);
  for (const Port& port : step.from) {
    if (port.inbox) port.inbox->Release();
  }
  return true;
}

// A result is written once. An input that is reduced in place is overwritten, but not before its reply has come.
void Run::Send(const Step& step, const Port& port, const Value& value, size_t count) {
  const Label label = LabelOf(port, count);
  const bool stays =
      count > 0 && (step.computes || step.from[0].kind != PortKind::kInput || input_stays_ || port.answered);
  if (stays && port.outbox->Lend(label, value.data, port.answered)) {
    if (std::ranges::find(borrowers_, &port) == borrowers_.end()) borrowers_.push_back(&port);
    return;
  }
  if (port.outbox->SendFrom(label, value.data)) return;
  std::byte* room = port.outbox->Reserve(label.bytes);
  if (count > 0) variant_->copy(room, value.data, label.bytes);
  port.outbox->Commit(label, port.answered);
}

// Finds the step's sources, and returns whether all are there. Every one that is there is checked, even so.
bool Run::Gather(const Step& step, size_t start, size_t count) {
  const bool lands = !step.computes && !step.to.empty() && step.to[0].kind == PortKind::kOutput;
  bool complete = true;
  Source* source = sources_.data();
  reads_loan_ = false;
  for (const Port& port : step.from) {
    if (!port.inbox) {
      *source++ = {Address(port, start), port.element_bytes, port.holds};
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
      *source++ = {tile->data, port.element_bytes, port.holds};
    }
  }
  return complete;
}

// Computes into the step's first target, from which the others are then copied. A loop for two sources fills the last
// as well, and the others come from there if the first is written past the cache.
Run::Value Run::Compute(const Step& step, size_t start, size_t count) {
  const Kernels& kernels = program_->kernels;
  const Port &first = step.to.front(), &last = step.to.back();
  const size_t element_bytes = first.element_bytes;
  const auto room = [&](const Port& port) {
    return port.outbox ? port.outbox->Reserve(count * element_bytes) : Address(port, start);
  };
  const bool streams = streams_output_ && first.kind == PortKind::kOutput;
  if (step.from.size() == 2 && element_bytes == kernels.pair_bytes && sources_[0].element_bytes == element_bytes &&
      sources_[1].element_bytes == element_bytes) {
    // A link that sends from anywhere has no use for a copy, unless the first is not to be read again.
    const bool copies = &last != &first && (streams || (!first.outbox && last.reply_to >= 0 && !last.link->Buffers()));
    std::byte *out = room(first), *copy = copies ? room(last) : nullptr;
    (streams ? kernels.pair_streaming : kernels.pair)(sources_[0].data, sources_[1].data, out, copy, count);
    return copies ? Value{copy, &last, &first} : Value{out, &first};
  }
  const Port& home = streams ? last : first;
  std::byte* data = room(home);
  Combine(kernels, program_->ranks, {sources_.data(), step.from.size()}, {data, element_bytes, home.holds}, count);
  return {data, &home};
}

// Copies the step's source to its first target, from which the others are then copied.
Run::Value Run::Take(const Step& step, size_t start, size_t count) {
  const Port& home = step.to.front();
  const size_t bytes = count * home.element_bytes;
  std::byte* data = home.outbox ? home.outbox->Reserve(bytes) : Address(home, start);
  const bool streams = streams_output_ && home.kind == PortKind::kOutput && step.to.size() == 1;
  (streams ? variant_->stream : variant_->copy)(data, sources_[0].data, bytes);
  return {data, &home};
}

std::byte* Run::Address(const Port& port, size_t start) const {
  return buffers_[static_cast<int>(port.kind)] + port.offset +
         (port.kind == PortKind::kScratch ? 0 : start * port.element_bytes);
}

Label Run::LabelOf(const Port& port, size_t count) const {
  return {program_->fingerprint, number_, port.dtype, count * port.element_bytes};
}

}  // namespace ccl
