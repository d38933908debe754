#include "lowering/mixed_tests.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace hcamp::compiler {
namespace {

using namespace llvm::PatternMatch;

struct test_chain {
  bool is_link(llvm::Value* value, llvm::Value*& left, llvm::Value*& right) const {
    return needs_all ? match(value, m_LogicalAnd(m_Value(left), m_Value(right)))
                     : match(value, m_LogicalOr(m_Value(left), m_Value(right)));
  }

  bool ends_at(llvm::Instruction& link) const {
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    return is_link(&link, left, right) && llvm::any_of(link.users(), [&](llvm::User* user) {
             return !is_link(user, left, right);
           });
  }

  void collect(llvm::Value* test, const shape_analysis& shapes) {
    llvm::Value* left = nullptr;
    llvm::Value* right = nullptr;
    if (shapes.of(test).is_uniform()) {
      shared.push_back(test);
    } else if (--budget < 0 || !is_link(test, left, right)) {
      own.push_back(test);
    } else {
      collect(left, shapes);
      collect(right, shapes);
    }
  }

  bool needs_all;
  int budget = 32;
  llvm::SmallVector<llvm::Value*> shared = {}, own = {};
};

} // namespace

void group_shared_tests(llvm::Function& function, shape_map position) {
  const control_flow flow(function);
  const shape_analysis shapes(flow, std::move(position));
  llvm::SmallVector<std::pair<llvm::Instruction*, llvm::Value*>> regrouped;
  for (llvm::Instruction& end : llvm::instructions(function))
    for (const bool needs_all : {true, false}) {
      test_chain chain{needs_all};
      if (chain.ends_at(end))
        chain.collect(&end, shapes);
      if (chain.shared.size() < 2 || chain.own.empty())
        continue;
      // A later term may be poison if an earlier one decides, so the threads' own keep their order.
      llvm::IRBuilder<> builder(&end);
      const auto operation = needs_all ? llvm::Instruction::And : llvm::Instruction::Or;
      const auto join = [&](llvm::ArrayRef<llvm::Value*> terms) {
        llvm::Value* whole = terms.front();
        for (llvm::Value* term : terms.drop_front())
          whole = builder.CreateLogicalOp(operation, whole, term);
        return whole;
      };
      llvm::Value* const shared = builder.CreateFreeze(join(chain.shared));
      regrouped.emplace_back(&end, join({shared, join(chain.own)}));
    }
  for (const auto& [end, better] : regrouped)
    end->replaceAllUsesWith(better);
}

} // namespace hcamp::compiler
