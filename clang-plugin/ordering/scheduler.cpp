#include "ordering/scheduler.h"

#include "ir/llvm_passes.h"
#include "ir/primitives.h"
#include "lowering/barriers.h"
#include "lowering/launch_shape.h"
#include "lowering/tile_memory.h"
#include "ordering/pauses.h"

#include <llvm/IR/InstIterator.h>

namespace hcamp::compiler::ordering {
namespace {

/// A thread awaits a ticket: its pause's rank, with these bits. The lowest goes first.
enum ticket : std::uint32_t {
  is_wait = 1,
  may_jump_queue = 2,
  is_in_wait_loop = 4,
  next_rank = 8,
  first_barrier = 1U << 30,
  finished = ~0U << 3,
};

using ticket_list = llvm::SmallVector<std::pair<llvm::CallInst*, std::uint32_t>>;

ticket_list issue_tickets(const control_flow& flow) {
  llvm::SmallVector<llvm::CallInst*> pauses;
  llvm::SmallPtrSet<const llvm::Loop*, 4> wait_loops;
  for (llvm::BasicBlock* block : flow.order())
    for (llvm::Instruction& instruction : *block)
      if (const std::optional<pause> kind = pause_of(instruction)) {
        pauses.push_back(llvm::cast<llvm::CallInst>(&instruction));
        if (kind == pause::wait)
          wait_loops.insert(flow.loop_of(block));
      }
  ticket_list tickets;
  for (llvm::CallInst* call : pauses) {
    const pause kind = *pause_of(*call);
    const bool spins = llvm::any_of(wait_loops, [&](const llvm::Loop* loop) {
      return loop != nullptr && loop->contains(call);
    });
    tickets.emplace_back(call, (tickets.size() + 1) * next_rank |
                                   (kind == pause::barrier ? first_barrier : 0U) |
                                   (kind == pause::wait ? is_wait | may_jump_queue : 0U) |
                                   (kind == pause::urgent_step ? may_jump_queue : 0U) |
                                   (spins ? is_in_wait_loop : 0U));
  }
  return tickets;
}

/// A round runs one stretch of code for the chosen threads, and ends with a vote. Votes go to
/// three sets of words in turn, so one barrier a round is enough: while a set is filled, the one
/// before may still be read, and the next is cleared.
class round_builder : llvm::IRBuilder<> {
public:
  round_builder(llvm::Function& body, const ticket_list& tickets, llvm::Value* thread)
      : IRBuilder(body.getContext()), body_(body), tickets_(tickets), thread_(thread),
        words_(thread != nullptr ? first_wavefront + most_wavefronts : 1),
        votes_(add_tile_variable(*body.getParent(),
                                 llvm::ArrayType::get(getInt32Ty(), vote_sets * words_),
                                 llvm::Align(sizeof(std::uint32_t)))) {}

  /// `start` follows the blocks that every thread runs once.
  void build(llvm::BasicBlock* start) {
    llvm::BasicBlock* const before = start->getSinglePredecessor();
    llvm::BasicBlock* const round = new_block();
    llvm::BasicBlock* const meeting = new_block();
    before->getTerminator()->setSuccessor(0, round);
    SetInsertPoint(before->getTerminator());
    clear(getInt32(0));
    primitive::add_barrier(*this);

    SetInsertPoint(round);
    const auto new_state = [&] {
      llvm::PHINode* const state = CreatePHI(getInt32Ty(), 2);
      state->addIncoming(getInt32(0), before);
      return state;
    };
    llvm::PHINode* const chosen = new_state();
    llvm::PHINode* const was_awaited = new_state();
    llvm::PHINode* const set = new_state();
    llvm::PHINode* const idle_rounds = new_state();
    llvm::SwitchInst* const dispatch = CreateSwitch(chosen, meeting);
    dispatch->addCase(getInt32(0), start);

    SetInsertPoint(meeting);
    llvm::PHINode* const awaited = CreatePHI(getInt32Ty(), tickets_.size() + 2);
    awaited->addIncoming(was_awaited, round);
    route_pauses(*dispatch, *awaited);
    llvm::Value* const next_set = CreateSelect(CreateICmpEQ(set, getInt32(vote_sets - 1)),
                                               getInt32(0), CreateAdd(set, getInt32(1)));
    clear(next_set);
    vote(word(set, getInt32(earliest)), awaited);
    if (thread_ != nullptr) {
      vote(word(set, own_wavefront()), awaited);
      llvm::Value* const is_idle =
          CreateOr(CreateICmpEQ(chosen, getInt32(finished)), has(awaited, is_in_wait_loop));
      vote(word(set, getInt32(all_idle)), CreateZExt(is_idle, getInt32Ty()));
    }
    primitive::add_barrier(*this);

    llvm::Value* const first = result(set, getInt32(earliest));
    llvm::Value* goes_on = CreateICmpEQ(awaited, first);
    llvm::Value* idle = idle_rounds;
    if (thread_ != nullptr) {
      idle = CreateSelect(CreateIsNull(result(set, getInt32(all_idle))), getInt32(0),
                          CreateAdd(idle_rounds, getInt32(1)));
      goes_on = CreateOr(goes_on, goes_on_in_wavefront(awaited, set, idle));
    }
    chosen->addIncoming(CreateSelect(goes_on, awaited, getInt32(finished)), meeting);
    was_awaited->addIncoming(awaited, meeting);
    set->addIncoming(next_set, meeting);
    idle_rounds->addIncoming(idle, meeting);
    // The loop has one exit, which all take together, and one latch, at which a warp reconverges.
    llvm::BasicBlock* const done = new_block();
    CreateCondBr(CreateICmpEQ(first, getInt32(finished)), done, round);
    llvm::IRBuilder<>(done).CreateRetVoid();
  }

private:
  /// The words of a set. Each holds the least of its votes.
  enum : std::uint8_t { earliest, all_idle, first_wavefront };
  static constexpr unsigned vote_sets = 3;
  static constexpr unsigned most_wavefronts =
      unsigned{HCAMP_MAX_TILE_THREADS} / HCAMP_WAVEFRONT_THREADS;

  llvm::BasicBlock* new_block() { return llvm::BasicBlock::Create(getContext(), "", &body_); }
  llvm::Value* has(llvm::Value* ticket, std::uint32_t bit) {
    return CreateIsNotNull(CreateAnd(ticket, bit));
  }
  llvm::Value* own_wavefront() {
    return CreateAdd(CreateUDiv(thread_, getInt32(HCAMP_WAVEFRONT_THREADS)),
                     getInt32(first_wavefront));
  }
  llvm::Value* word(llvm::Value* set, llvm::Value* number) {
    return CreateInBoundsGEP(getInt32Ty(), votes_,
                             CreateAdd(CreateMul(set, getInt32(words_)), number));
  }
  llvm::Value* result(llvm::Value* set, llvm::Value* number) {
    return CreateLoad(getInt32Ty(), word(set, number));
  }
  void vote(llvm::Value* address, llvm::Value* value) {
    CreateAtomicRMW(llvm::AtomicRMWInst::UMin, address, value, {}, llvm::AtomicOrdering::Monotonic);
  }

  void clear(llvm::Value* set) {
    CreateStore(getInt32(finished), word(set, getInt32(earliest)));
    if (thread_ == nullptr)
      return;
    CreateStore(getInt32(finished), word(set, getInt32(all_idle)));
    CreateStore(getInt32(finished), word(set, own_wavefront()));
  }

  void route_pauses(llvm::SwitchInst& dispatch, llvm::PHINode& awaited) {
    const auto leave = [&](llvm::BasicBlock& block, std::uint32_t ticket) {
      block.getTerminator()->eraseFromParent();
      llvm::IRBuilder<>(&block).CreateBr(awaited.getParent());
      awaited.addIncoming(getInt32(ticket), &block);
    };
    for (llvm::BasicBlock& block : body_)
      if (llvm::isa_and_nonnull<llvm::ReturnInst>(block.getTerminator()))
        leave(block, finished);
    for (const auto& [call, ticket] : tickets_) {
      llvm::BasicBlock* const resumption = call->getParent();
      call->eraseFromParent();
      leave(*resumption->getSinglePredecessor(), ticket);
      dispatch.addCase(getInt32(ticket), resumption);
    }
  }

  llvm::Value* goes_on_in_wavefront(llvm::Value* awaited, llvm::Value* set, llvm::Value* idle) {
    // Enough rounds for each waiting thread to look again.
    const auto patience = 2 + llvm::count_if(tickets_, [](const auto& entry) {
                            return (entry.second & is_in_wait_loop) != 0;
                          });
    llvm::Value* const first = result(set, own_wavefront());
    llvm::Value* const is_stuck =
        CreateAnd(has(first, is_wait), CreateICmpUGE(idle, getInt32(patience)));
    llvm::Value* const is_next =
        CreateAnd(CreateICmpEQ(awaited, first), CreateICmpULT(first, getInt32(first_barrier)));
    return CreateOr(is_next, CreateAnd(is_stuck, has(awaited, may_jump_queue)));
  }

  llvm::Function& body_;
  const ticket_list& tickets_;
  llvm::Value* thread_; ///< Its place in the tile. Null unless threads wait for each other.
  unsigned words_;
  llvm::Value* votes_;
};

} // namespace

void schedule_pauses(kernel_module& kernel, const kernel_interface& interface) {
  llvm::Function& body = *kernel.body;
  const bool waits = has_waits(*kernel.module);
  normalise_control_flow(*kernel.module);
  const control_flow flow(body);
  if (!waits && straying_at_pauses(body, flow) == divergence::none)
    return;
  const ticket_list tickets = issue_tickets(flow);
  for (const auto& entry : tickets)
    entry.first->getParent()->splitBasicBlock(entry.first);
  // The new edges would part values from their uses.
  run_passes(*kernel.module, "function(reg2mem)");
  for (llvm::Instruction& local : llvm::make_early_inc_range(llvm::instructions(body)))
    if (llvm::isa<llvm::AllocaInst>(local) && &local != &body.getEntryBlock().front())
      local.moveBefore(&body.getEntryBlock().front());
  launch_shape shape(body, interface);
  round_builder(body, tickets, waits ? shape.flat_thread() : nullptr)
      .build(body.getEntryBlock().getSingleSuccessor());
}

} // namespace hcamp::compiler::ordering
