#include "program.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <optional>

namespace ptx {
namespace {

#define PTX_OPERATION(name) {#name, operation::name},
#define PTX_MODIFIER(name) {#name, modifier::name},
const std::map<std::string, operation> operations = {{"and", operation::bit_and},
                                                     {"or", operation::bit_or},
                                                     {"xor", operation::bit_xor},
                                                     {"not", operation::bit_not},
                                                     PTX_OPERATIONS(PTX_OPERATION)};
const std::map<std::string, modifier> modifiers = {{"and", modifier::bit_and},
                                                   {"or", modifier::bit_or},
                                                   {"xor", modifier::bit_xor},
                                                   PTX_MODIFIERS(PTX_MODIFIER)};
/// They choose caches, scopes or a lower accuracy, or follow from the operands.
constexpr std::string_view without_effect[] = {"2d", "aligned", "approx", "cta",     "full",
                                               "gl", "nc",      "rn",     "sync",    "sys",
                                               "to", "v2",      "v4",     "volatile"};

std::vector<std::string> tokens_of(std::string_view text) {
  const auto is_in_word = [](char letter) {
    return std::isalnum(letter) != 0 || std::string_view("_.%$").find(letter) != std::string::npos;
  };
  std::vector<std::string> tokens;
  while (!text.empty()) {
    const bool is_comment = text.starts_with("//");
    const std::size_t length =
        is_comment
            ? std::min(text.find('\n'), text.size())
            : std::max<std::size_t>(1, std::ranges::find_if_not(text, is_in_word) - text.begin());
    if (!is_comment && std::isspace(text[0]) == 0)
      tokens.emplace_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return tokens;
}

std::optional<data_type> type_named(const std::string& name) {
  if (name == "pred")
    return data_type{'b', 1};
  if (name.size() < 2 || std::strchr("busf", name[0]) == nullptr ||
      name.find_first_not_of("0123456789", 1) != std::string::npos)
    return std::nullopt;
  return data_type{name[0], static_cast<unsigned>(std::stoi(name.substr(1)))};
}

struct variable {
  std::string name;
  word bytes = 0;
  word element_bytes = 1;
  word alignment = 1;
};

class parser {
public:
  parser(std::string_view text, program& result) : tokens_(tokens_of(text)), program_(result) {
    auto& presets = scopes_.emplace_back();
    presets = {{"_", {sink}},
               {"%laneid", {lane_id}},
               {"%clock64", {clock_ticks}},
               {"%globaltimer", {clock_ticks}},
               {"WARP_SZ", {zero, 32}}};
    for (const auto& [name, first] : {std::pair("%tid.", thread_id),
                                      {"%ntid.", block_size},
                                      {"%ctaid.", block_id},
                                      {"%nctaid.", grid_size}})
      for (unsigned axis = 0; axis < 3; ++axis)
        presets[std::string(name) + "xyz"[axis]] = {first + axis};
  }

  void read_module() {
    while (at_ < tokens_.size())
      read_statement();
    for (const auto& [place, label] : jumps_) {
      if (!labels_.contains(label))
        throw fault("there is no label or function " + label);
      program_.code[place].target = labels_[label];
    }
  }

private:
  const std::string& peek() const { return tokens_.at(at_); }
  const std::string& next() { return tokens_.at(at_++); }
  bool accept(std::string_view token) { return peek() == token && ++at_ != 0; }
  void expect(const std::string& token) {
    if (!accept(token))
      throw fault("expected " + token + " before " + peek());
  }

  word read_number() {
    if (accept("-"))
      return -read_number();
    const std::string& text = next();
    const bool is_real =
        text.size() > 2 && text[0] == '0' && std::strchr("fFdD", text[1]) != nullptr;
    return is_real ? std::stoull(text.substr(2), nullptr, 16) : std::stoull(text, nullptr, 0);
  }

  void read_statement() {
    if (accept(".version") || accept(".target") || accept(".address_size") ||
        accept(".minnctapersm") || accept(".maxnreg"))
      next();
    else if (accept(".visible") || accept(".weak") || accept(".extern") || accept(";"))
      return;
    else if (accept(".pragma"))
      at_ = std::find(tokens_.begin() + at_, tokens_.end(), ";") - tokens_.begin();
    else if (accept("{"))
      scopes_.emplace_back();
    else if (accept("}"))
      scopes_.pop_back();
    else if (accept(".entry"))
      read_entry();
    else if (accept(".func"))
      read_function();
    else if (accept(".reg"))
      read_registers();
    else if (accept(".global") || accept(".const"))
      read_global();
    else if (accept(".shared"))
      read_shared();
    else if (accept(".local") || accept(".param"))
      read_local();
    else if (tokens_.at(at_ + 1) == ":")
      read_label();
    else
      read_instruction();
  }

  variable read_variable() {
    variable found;
    if (accept(".align"))
      found.alignment = read_number();
    found.bytes = found.element_bytes = type_named(next().substr(1)).value().bits / 8;
    found.alignment = std::max(found.alignment, found.element_bytes);
    program_.alignment = std::max(program_.alignment, found.alignment);
    found.name = next();
    if (accept("[")) {
      found.bytes *= peek() == "]" ? 0 : read_number();
      expect("]");
    }
    return found;
  }

  /// Gives the offset, which has no more alignment than was asked for.
  static word allocate(const variable& wanted, word& used) {
    const word offset = ((used + wanted.alignment - 1) / wanted.alignment | 1) * wanted.alignment;
    used = offset + wanted.bytes;
    return offset;
  }

  void read_shared() {
    const variable found = read_variable();
    scopes_.back()[found.name] = found.bytes == 0
                                     ? operand{dynamic_shared_base}
                                     : operand{shared_base, allocate(found, program_.shared_bytes)};
  }

  void read_local() {
    const variable found = read_variable();
    scopes_.back()[found.name] = {local_base, allocate(found, program_.local_bytes)};
    bytes_of_[found.name] = found.bytes;
  }

  void read_global() {
    const variable found = read_variable();
    std::byte* place = program_.globals.emplace_back(found.bytes).data();
    scopes_.back()[found.name] = {zero, reinterpret_cast<word>(place)};
    if (!accept("="))
      return;
    accept("{");
    do {
      const bool is_address = accept("generic") && accept("(");
      const word value = read_operand().offset;
      if (is_address)
        expect(")");
      std::memcpy(place, &value, found.element_bytes);
      place += found.element_bytes;
    } while (accept(","));
    accept("}");
  }

  void read_registers() {
    next();
    do {
      const std::string name = next();
      if (accept("<")) {
        for (word count = read_number(); count-- > 0;)
          scopes_.back()[name + std::to_string(count)] = {program_.registers++};
        expect(">");
      } else {
        scopes_.back()[name] = {program_.registers++};
      }
    } while (accept(","));
  }

  void read_entry() {
    entry& added = program_.entries[next()];
    expect("(");
    expect(".param");
    const variable parameter = read_variable();
    expect(")");
    scopes_.back()[parameter.name] = {parameter_base};
    added = {&program_, program_.code.size(), parameter.bytes};
    if (accept(".maxntid") || accept(".reqntid"))
      for (added.most_threads = read_number(); accept(",");)
        added.most_threads *= read_number();
  }

  std::vector<std::string> read_parameters() {
    std::vector<std::string> names;
    if (accept("("))
      for (; !accept(")"); accept(",")) {
        names.push_back(accept(".param") ? read_variable().name : next());
      }
    return names;
  }

  /// Where a function finds an argument or leaves its result, for which `number` is -1.
  operand slot_of(const std::string& function, int number) {
    constexpr word most_bytes = 32;
    const auto [found, is_new] = slots_.try_emplace({function, number});
    if (is_new)
      found->second = {local_base, allocate({"", most_bytes, 1, most_bytes}, program_.local_bytes)};
    return found->second;
  }

  void read_function() {
    const std::vector<std::string> results = read_parameters();
    const std::string name = next();
    for (const std::string& result : results)
      scopes_.back()[result] = slot_of(name, -1);
    for (int number = 0; const std::string& parameter : read_parameters())
      scopes_.back()[parameter] = slot_of(name, number++);
    if (peek() == "{")
      labels_[name] = program_.code.size();
  }

  void copy(operand to, operand from, word bytes) {
    const unsigned carrier = program_.registers++;
    for (; bytes-- > 0; ++to.offset, ++from.offset) {
      instruction move;
      move.type.bits = 8;
      move.what = operation::ld;
      move.operands = {{carrier}, from};
      program_.code.push_back(move);
      move.what = operation::st;
      move.operands = {to, {carrier}};
      program_.code.push_back(move);
    }
  }

  void read_call(const instruction& call) {
    const std::vector<std::string> results = read_parameters();
    accept(",");
    const std::string name = next();
    accept(",");
    for (int number = 0; const std::string& argument : read_parameters())
      copy(slot_of(name, number++), find(argument), bytes_of_[argument]);
    jumps_.emplace_back(program_.code.size(), name);
    program_.code.push_back(call);
    for (const std::string& result : results)
      copy(find(result), slot_of(name, -1), bytes_of_[result]);
  }

  void read_label() {
    labels_[next()] = program_.code.size();
    next();
  }

  operand find(const std::string& name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope)
      if (const auto found = scope->find(name); found != scope->end())
        return found->second;
    throw fault(name + " is not declared");
  }

  operand read_operand() {
    const bool is_address = accept("[");
    operand found =
        peek() == "-" || std::isdigit(peek()[0]) != 0 ? operand{zero, read_number()} : find(next());
    if (accept("+"))
      found.offset += read_number();
    // The coordinates in a texture follow as operands of their own.
    if (is_address && peek() != ",")
      expect("]");
    return found;
  }

  static void decode(const std::string& mnemonic, instruction& result) {
    int types = 0;
    for (std::size_t start = 0; start <= mnemonic.size();) {
      const std::string part = mnemonic.substr(start, mnemonic.find('.', start) - start);
      if (start == 0 && operations.contains(part)) {
        result.what = operations.at(part);
      } else if (start != 0 && type_named(part)) {
        result.source_type = *type_named(part);
        if (types++ == 0)
          result.type = result.source_type;
      } else if (start != 0 && modifiers.contains(part)) {
        result.modifiers |= word{1} << static_cast<int>(modifiers.at(part));
      } else if (std::ranges::count(without_effect, part) == 0) {
        throw fault(mnemonic + " is not emulated");
      }
      start += part.size() + 1;
    }
  }

  void read_instruction() {
    instruction added;
    for (std::size_t place = at_; tokens_.at(place) != ";"; ++place)
      added.text += tokens_[place] + ' ';
    if (accept("@")) {
      added.skips_if = accept("!");
      added.guard = find(next()).reg;
    }
    decode(next(), added);
    if (added.what == operation::call)
      return read_call(added);
    if (added.what == operation::bra)
      jumps_.emplace_back(program_.code.size(), next());
    for (; !accept(";"); accept(",")) {
      const bool is_first = added.operands.empty();
      const bool is_vector = accept("{");
      do
        added.operands.push_back(read_operand());
      while (accept("|") || (is_vector && !accept("}") && accept(",")));
      accept("]");
      if (is_first)
        added.results = added.operands.size();
    }
    program_.code.push_back(std::move(added));
  }

  std::vector<std::string> tokens_;
  std::size_t at_ = 0;
  program& program_;
  std::vector<std::map<std::string, operand>> scopes_;
  std::map<std::string, word> bytes_of_;
  std::map<std::pair<std::string, int>, operand> slots_;
  std::map<std::string, std::size_t> labels_;
  std::vector<std::pair<std::size_t, std::string>> jumps_;
};

} // namespace

program::program(std::string_view text) { parser(text, *this).read_module(); }

} // namespace ptx
