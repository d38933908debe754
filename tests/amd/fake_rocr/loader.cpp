/// \file
/// Reads real code objects: their header, symbols, kernel descriptors and metadata.
#include "state.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Support/AMDHSAKernelDescriptor.h>

#include <span>

#include <unistd.h>

namespace fake {
namespace {

namespace elf = llvm::ELF;

unsigned machine_flag(const std::string& processor) {
  const std::map<std::string, unsigned> known = {{"gfx803", elf::EF_AMDGPU_MACH_AMDGCN_GFX803},
                                                 {"gfx900", elf::EF_AMDGPU_MACH_AMDGCN_GFX900},
                                                 {"gfx906", elf::EF_AMDGPU_MACH_AMDGCN_GFX906},
                                                 {"gfx908", elf::EF_AMDGPU_MACH_AMDGCN_GFX908},
                                                 {"gfx90a", elf::EF_AMDGPU_MACH_AMDGCN_GFX90A},
                                                 {"gfx942", elf::EF_AMDGPU_MACH_AMDGCN_GFX942},
                                                 {"gfx1030", elf::EF_AMDGPU_MACH_AMDGCN_GFX1030},
                                                 {"gfx1036", elf::EF_AMDGPU_MACH_AMDGCN_GFX1036},
                                                 {"gfx1100", elf::EF_AMDGPU_MACH_AMDGCN_GFX1100},
                                                 {"gfx1201", elf::EF_AMDGPU_MACH_AMDGCN_GFX1201}};
  return known.contains(processor) ? known.at(processor) : 0;
}

class code_object {
public:
  explicit code_object(std::string_view bytes)
      : bytes_(bytes), header_(table<elf::Elf64_Ehdr>(0, 1)[0]) {
    require(header_.checkMagic() && header_.e_machine == elf::EM_AMDGPU &&
                header_.e_type == elf::ET_DYN &&
                header_.e_ident[elf::EI_OSABI] == elf::ELFOSABI_AMDGPU_HSA,
            "a code object is no shared object for AMD's HSA");
    require(header_.e_ident[elf::EI_ABIVERSION] == elf::ELFABIVERSION_AMDGPU_HSA_V4,
            "a code object is not of version 4");
    sections_ = table<elf::Elf64_Shdr>(header_.e_shoff, header_.e_shnum);
  }

  /// The agents have sramecc on and xnack off.
  bool suits(const agent& gpu) const {
    return (header_.e_flags & elf::EF_AMDGPU_MACH) == machine_flag(gpu.processor) &&
           (header_.e_flags & elf::EF_AMDGPU_FEATURE_XNACK_V4) !=
               elf::EF_AMDGPU_FEATURE_XNACK_ON_V4 &&
           (header_.e_flags & elf::EF_AMDGPU_FEATURE_SRAMECC_V4) !=
               elf::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4;
  }

  std::map<std::string, llvm::amdhsa::kernel_descriptor_t> descriptors() const {
    std::map<std::string, llvm::amdhsa::kernel_descriptor_t> found;
    const elf::Elf64_Shdr& symbols = section(elf::SHT_DYNSYM);
    for (const elf::Elf64_Sym& symbol :
         table<elf::Elf64_Sym>(symbols.sh_offset, symbols.sh_size / sizeof(elf::Elf64_Sym))
             .subspan(1)) {
      require(symbol.st_shndx != elf::SHN_UNDEF, "a code object has an undefined symbol");
      const std::string name = &bytes_[sections_[symbols.sh_link].sh_offset + symbol.st_name];
      if (!name.ends_with(".kd"))
        continue;
      const elf::Elf64_Shdr& home = sections_[symbol.st_shndx];
      found[name] = table<llvm::amdhsa::kernel_descriptor_t>(
          home.sh_offset + symbol.st_value - home.sh_addr, 1)[0];
    }
    return found;
  }

  llvm::StringRef metadata() const {
    const std::size_t start = section(elf::SHT_NOTE).sh_offset;
    const elf::Elf64_Nhdr& note = table<elf::Elf64_Nhdr>(start, 1)[0];
    require(note.n_type == elf::NT_AMDGPU_METADATA, "a code object has no metadata");
    return bytes_.substr(start + sizeof note + (note.n_namesz + 3) / 4 * 4, note.n_descsz);
  }

private:
  template <typename Row> std::span<const Row> table(std::size_t offset, std::size_t rows) const {
    require(offset + rows * sizeof(Row) <= bytes_.size(), "a code object is cut short");
    return {reinterpret_cast<const Row*>(bytes_.data() + offset), rows};
  }

  const elf::Elf64_Shdr& section(unsigned type) const {
    for (const elf::Elf64_Shdr& each : sections_)
      if (each.sh_type == type)
        return each;
    breach("a code object lacks a section");
  }

  std::string_view bytes_;
  const elf::Elf64_Ehdr& header_;
  std::span<const elf::Elf64_Shdr> sections_;
};

void add_kernel(executable& parent, llvm::msgpack::MapDocNode facts,
                const llvm::amdhsa::kernel_descriptor_t& descriptor) {
  const std::string symbol = facts[".symbol"].getString().str();
  kernel& added = parent.kernels.emplace_back(
      kernel{&parent, symbol, descriptor.kernarg_size, descriptor.group_segment_fixed_size,
             descriptor.private_segment_fixed_size, facts[".max_flat_workgroup_size"].getUInt(),
             std::vector<std::uint64_t>(), find_twin(parent.code.data(), symbol)});
  for (const auto& size : facts[".reqd_workgroup_size"].getArray(/*Convert=*/true))
    added.required_size.push_back(size.getUInt());
  std::uint64_t declared = 0;
  for (auto& argument : facts[".args"].getArray(/*Convert=*/true)) {
    require(!argument.getMap()[".value_kind"].getString().starts_with("hidden_"),
            "a kernel has hidden arguments");
    declared = argument.getMap()[".offset"].getUInt() + argument.getMap()[".size"].getUInt();
  }
  if (added.twin == nullptr)
    return;
  require(declared == added.twin->argument_bytes && added.argument_bytes < declared + 4,
          "a kernel's metadata and its descriptor disagree on the size of the arguments");
  require((added.twin->flags & HCAMP_KERNEL_IN_WAVEFRONTS) == 0 ||
              facts[".wavefront_size"].getUInt() == 64,
          "a kernel with wavefront functions has 32 lanes");
}

} // namespace

const kernel& kernel_of(std::uint64_t handle) {
  for (const auto& [key, each] : state().executables)
    for (const kernel& code : each.kernels)
      if (reinterpret_cast<std::uint64_t>(&code) == handle)
        return code;
  breach("a kernel is not loaded");
}

} // namespace fake

using namespace fake;

hsa_status_t hsa_code_object_reader_create_from_memory(const void* bytes, size_t size,
                                                       hsa_code_object_reader_t* reader) {
  FAKE_CALL();
  if (bytes == nullptr || size == 0)
    return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  state().readers[reader->handle = new_handle()] = {static_cast<const char*>(bytes), size};
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_code_object_reader_destroy(hsa_code_object_reader_t reader) {
  FAKE_CALL();
  live(state().readers, reader.handle);
  state().readers.erase(reader.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_create_alt(hsa_profile_t /*profile*/,
                                       hsa_default_float_rounding_mode_t /*rounding*/,
                                       const char* /*options*/, hsa_executable_t* made) {
  FAKE_CALL();
  state().executables[made->handle = new_handle()];
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_destroy(hsa_executable_t handle) {
  FAKE_CALL();
  require(live(state().executables, handle.handle).uses == 0,
          "an executable is destroyed while its kernel is in flight");
  state().executables.erase(handle.handle);
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_load_agent_code_object(hsa_executable_t handle, hsa_agent_t gpu,
                                                   hsa_code_object_reader_t reader,
                                                   const char* /*options*/,
                                                   hsa_loaded_code_object_t* /*loaded*/) {
  FAKE_CALL();
  executable& target = live(state().executables, handle.handle);
  if (target.is_frozen)
    return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
  target.code = live(state().readers, reader.handle);
  target.gpu = &agent_of(gpu);
  const code_object object(target.code);
  if (!object.suits(*target.gpu))
    return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
  const auto descriptors = object.descriptors();
  llvm::msgpack::Document metadata;
  require(metadata.readFromBlob(object.metadata(), /*Multi=*/false), "the metadata is unreadable");
  for (auto& facts : metadata.getRoot().getMap()["amdhsa.kernels"].getArray())
    add_kernel(target, facts.getMap(), descriptors.at(facts.getMap()[".symbol"].getString().str()));
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_freeze(hsa_executable_t handle, const char* /*options*/) {
  FAKE_CALL();
  executable& target = live(state().executables, handle.handle);
  // ROCr waits here for the GPU to flush its caches.
  while (target.gpu != nullptr && target.gpu->has("+silent"))
    pause();
  target.is_frozen = true;
  return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_executable_get_symbol_by_name(hsa_executable_t handle, const char* name,
                                               const hsa_agent_t* gpu,
                                               hsa_executable_symbol_t* symbol) {
  FAKE_CALL();
  const executable& source = live(state().executables, handle.handle);
  require(source.is_frozen, "a symbol is looked up before its executable is frozen");
  for (const kernel& code : source.kernels)
    if (code.symbol == name && gpu != nullptr && &agent_of(*gpu) == source.gpu)
      return answer(symbol, reinterpret_cast<std::uint64_t>(&code) + 1);
  return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
}

hsa_status_t hsa_executable_symbol_get_info(hsa_executable_symbol_t symbol,
                                            hsa_executable_symbol_info_t attribute, void* value) {
  FAKE_CALL();
  const kernel& code = kernel_of(symbol.handle - 1);
  switch (attribute) {
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT:
    return answer(value, symbol.handle - 1);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_KERNARG_SEGMENT_SIZE:
    return answer(value, code.argument_bytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_GROUP_SEGMENT_SIZE:
    return answer(value, code.group_bytes);
  case HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE:
    return answer(value, code.private_bytes);
  default:
    breach("the fake lacks a symbol attribute");
  }
}
