#include "pipeline/packed_results.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>

#include <cstring>

namespace hcamp::compiler {
namespace {

auto fields_that_targets_set(kernel_interface& interface) {
  return std::tie(interface.argument_bytes, interface.captures, interface.accumulators,
                  interface.has_uneven_work, interface.runs_in_strips);
}

/// Walks a result in the same order for writing and for reading.
template <class Direction> class result_walk {
public:
  void carry(compiled_kernel& kernel) {
    std::apply([&](auto&... fields) { carry_all(fields...); },
               fields_that_targets_set(kernel.interface));
    carry(kernel.images);
  }

protected:
  template <class Plain>
    requires std::is_trivially_copyable_v<Plain>
  void carry(Plain& value) {
    direction().carry_bytes(&value, sizeof value);
  }

  void carry(std::string& text) {
    carry_size(text);
    direction().carry_bytes(text.data(), text.size());
  }

private:
  Direction& direction() { return static_cast<Direction&>(*this); }
  void carry_all(auto&... fields) { (carry(fields), ...); }

  void carry_size(auto& list) {
    std::size_t size = list.size();
    carry(size);
    list.resize(size);
  }

  template <class Item> void carry(std::vector<Item>& list) {
    carry_size(list);
    for (Item& item : list)
      carry(item);
  }

  // The bindings make a new field an error here.
  void carry(capture& entry) {
    auto& [kind, flags, offset, view_offset, rank, element_bytes, name] = entry;
    carry_all(kind, flags, offset, view_offset, rank, element_bytes, name);
  }

  /// Only a target that joins kernels has a code object.
  void carry(image& made) {
    auto& [target, lanes, amd_processor, scratch, thread_scratch, entry, code, ptx, code_object,
           absence] = made;
    carry_all(target, lanes, amd_processor, scratch, thread_scratch, entry, ptx, absence);
    direction().carry_module(code);
  }
};

struct result_writer : result_walk<result_writer> {
  void carry_bytes(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }

  void carry_module(const std::unique_ptr<llvm::Module>& code) {
    std::string bitcode;
    if (llvm::raw_string_ostream out(bitcode); code != nullptr)
      llvm::WriteBitcodeToFile(*code, out);
    carry(bitcode);
  }

  std::string bytes;
};

struct result_reader : result_walk<result_reader> {
  void carry_bytes(void* data, std::size_t size) {
    std::memcpy(data, bytes.data(), size);
    bytes = bytes.drop_front(size);
  }

  void carry_module(std::unique_ptr<llvm::Module>& code) {
    std::string bitcode;
    carry(bitcode);
    if (!bitcode.empty())
      code = llvm::cantFail(llvm::parseBitcodeFile({bitcode, "kernel"}, context));
  }

  llvm::StringRef bytes;
  llvm::LLVMContext& context;
};

} // namespace

std::string pack_result(compiled_kernel& result, const kernel_interface& before) {
  kernel_interface carried = before;
  fields_that_targets_set(carried) = fields_that_targets_set(result.interface);
  if (carried != result.interface)
    return "";
  result_writer writer;
  writer.carry(result);
  return std::move(writer.bytes);
}

bool unpack_result(llvm::StringRef packed, compiled_kernel& result, llvm::LLVMContext& context) {
  if (packed.empty())
    return false;
  result_reader{{}, packed, context}.carry(result);
  return true;
}

} // namespace hcamp::compiler
