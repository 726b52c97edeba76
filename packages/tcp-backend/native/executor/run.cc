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
  call_ = call;
  streams_output_ = program.output_bytes >= kStreamingBytes;
  cursors_.assign(program.lanes.size(), {0, 0});
  lanes_left_ = 0;
  for (const Lane& lane : program.lanes) lanes_left_ += lane.tiles > 0;
}

bool Run::Advance() {
  if (!program_->connected) Connect();
  if (scratch_.size() < program_->scratch_bytes) scratch_ = AlignedBytes(program_->scratch_bytes);
  bool moved = false;
  awaited_ = nullptr;
  for (size_t lane = 0; lane < cursors_.size(); lane++) moved |= AdvanceLane(lane);
  for (const auto& [peer, link] : program_->links) moved |= Blaming(peer, [link = link] { return link->Pump(); });
  return moved;
}

void Run::Nudge() {
  for (const auto& [peer, link] : program_->links) link->Nudge();
}

bool Run::Done() const {
  return lanes_left_ == 0 && std::ranges::all_of(program_->links, [](PeerLink used) { return used.link->Drained(); });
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

bool Run::AdvanceLane(size_t index) {
  const Lane& lane = program_->lanes[index];
  Cursor& cursor = cursors_[index];
  if (cursor.tile >= lane.tiles) return false;
  if (lane.follows >= 0 &&
      cursors_[lane.follows].tile < std::min(cursor.tile + 1, program_->lanes[lane.follows].tiles)) {
    return false;
  }
  const size_t first = cursor.step;
  const size_t start = cursor.tile * program_->tile_length;
  for (; cursor.step < lane.steps.size(); cursor.step++) {
    const Step& step = lane.steps[cursor.step];
    const bool has_tile = start == 0 || start < step.length;
    if (has_tile && !Execute(step, start, std::min(program_->tile_length, step.length - start)))
      return cursor.step > first;
  }
  cursor = {cursor.tile + 1, 0};
  lanes_left_ -= cursor.tile == lane.tiles;
  return true;
}

bool Run::Execute(const Step& step, size_t start, size_t count) {
  if (!Gather(step, start, count)) return false;
  for (const Port& port : step.to) {
    if (!port.outbox || port.outbox->Ready(count * ElementBytes(port.dtype))) continue;
    if (port.link->broken()) ThrowLost(port);
    return false;
  }

  Value value{count > 0 ? sources_[0].data : nullptr};
  if (count > 0 && step.computes) value = Compute(step, start, count);
  for (const Port& port : step.to) {
    if (!port.outbox || &port == value.home) continue;
    const Label label = LabelOf(port, count);
    if (port.outbox->SendFrom(label, value.data)) continue;
    std::byte* room = port.outbox->Reserve(label.bytes);
    if (count > 0) variant_->copy(room, value.data, label.bytes);
    port.outbox->Commit(label, port.answered);
  }
  for (const Port& port : step.to) {
    if (port.outbox || &port == value.streamed || count == 0 || Address(port, start) == value.data) continue;
    const auto copy = streams_output_ && port.kind == PortKind::kOutput ? variant_->stream : variant_->copy;
    copy(Address(port, start), value.data, count * ElementBytes(port.dtype));
  }
  if (value.home && value.home->outbox) value.home->outbox->Commit(LabelOf(*value.home, count), value.home->answered);
  for (const Port& port : step.from) {
    if (port.inbox) port.inbox->Release();
  }
  return true;
}

// Finds the step's sources, and returns whether all are there. Every one that is there is checked, even so.
bool Run::Gather(const Step& step, size_t start, size_t count) {
  const bool lands = !step.computes && !step.to.empty() && step.to[0].kind == PortKind::kOutput;
  bool complete = true;
  sources_.clear();
  for (const Port& port : step.from) {
    if (!port.inbox) {
      sources_.push_back({Address(port, start), ElementBytes(port.dtype), port.holds});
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
      sources_.push_back({tile->data, ElementBytes(port.dtype), port.holds});
    }
  }
  return complete;
}

// Computes into one of the step's targets, from which the others are then copied. That is the output if there is one,
// unless it is written past the cache.
Run::Value Run::Compute(const Step& step, size_t start, size_t count) {
  const Kernels& kernels = program_->kernels;
  const Port& first = step.to.front();
  const bool streams = streams_output_ && first.kind == PortKind::kOutput;
  const Port& home = streams ? step.to.back() : first;
  const size_t element_bytes = ElementBytes(home.dtype);
  std::byte* data = home.outbox ? home.outbox->Reserve(count * element_bytes) : Address(home, start);
  if (streams && sources_.size() == 2 && kernels.apply_streaming) {
    kernels.apply_streaming(sources_[0].data, sources_[1].data, Address(first, start), &home == &first ? nullptr : data,
                            count);
    return {data, &home, &first};
  }
  Combine(kernels, program_->ranks, sources_, {data, element_bytes, home.holds}, count);
  return {data, &home};
}

std::byte* Run::Address(const Port& port, size_t start) const {
  if (port.kind == PortKind::kScratch) return scratch_.data() + port.offset;
  std::byte* buffer = port.kind == PortKind::kInput ? const_cast<std::byte*>(call_.input) : call_.output;
  return buffer + port.offset + start * ElementBytes(port.dtype);
}

Label Run::LabelOf(const Port& port, size_t count) const {
  return {program_->fingerprint, call_.number, port.dtype, count * ElementBytes(port.dtype)};
}

}  // namespace ccl
