#include "translate.hpp"

#include <algorithm>
#include <vector>

#include "tokenizer.hpp"
#include "unsupported.hpp"

namespace ladder::cpu {
namespace {

// Edits are made to tokens, by index; what lies between tokens is copied as it is.
class Translation {
 public:
  explicit Translation(std::string_view source) : source_(source), tokens_(tokenize(source)) {
    for (const Token& token : tokens_) output_.emplace_back(token.text);
    const bool may_spin = std::find(output_.begin(), output_.end(), "volatile") != output_.end();
    for (int i = 0; i < size(); ++i) {
      if (is_triple(i, "<") && !is(i - 1, "operator")) rewrite_launch(i);
      if (is(i, "__shared__") && !is(i - 1, "define")) rewrite_shared(i);
      if (may_spin && (is(i, "while") || is(i, "for"))) yield_in_loop(i);
      if (is(i, "#") && is(i + 1, "include")) refuse_unsupported_header(i);
      refuse_unsupported_word(i);
    }
  }

  std::string text() const {
    std::string result;
    const char* copied_to = source_.data();
    for (int i = 0; i < size(); ++i) {
      result.append(copied_to, tokens_[i].text.data()).append(output_[i]);
      copied_to = tokens_[i].text.data() + tokens_[i].text.size();
    }
    return result.append(copied_to, source_.data() + source_.size());
  }

 private:
  int size() const { return static_cast<int>(tokens_.size()); }
  bool exists(int i) const { return i >= 0 && i < size(); }
  bool is(int i, std::string_view text) const { return exists(i) && tokens_[i].text == text; }
  bool is_word(int i) const { return exists(i) && tokens_[i].kind == Token::Kind::word; }
  bool opens(int i) const { return is(i, "(") || is(i, "[") || is(i, "{"); }
  bool closes(int i) const { return is(i, ")") || is(i, "]") || is(i, "}"); }

  // Spaces may part them: Visual Studio writes `<< <` and `>> >`.
  bool is_triple(int i, std::string_view sign) const {
    return is(i, sign) && is(i + 1, sign) && is(i + 2, sign);
  }

  // The other end of the bracket at i, looking forwards (step 1) or backwards (-1).
  int partner(int i, int step) const {
    int depth = 0;
    for (int at = i; exists(at); at += step) {
      depth += opens(at) - closes(at);
      if (depth == 0) return at;
    }
    throw SyntaxError(tokens_[i].line, "this '" + std::string(tokens_[i].text) + "' has no partner");
  }

  int next_outside_brackets(int i) const { return opens(i) ? partner(i, 1) + 1 : i + 1; }

  int template_arguments_start(int closing) const {
    int depth = 0;
    for (int at = closing; exists(at); at = (closes(at) ? partner(at, -1) : at) - 1) {
      depth += is(at, ">") - is(at, "<");
      if (depth == 0) return at;
    }
    return -1;
  }

  // Walks back from `<<<` over `space::kernel<T>`, `table[i]`, `owner->pointer` or `(*pointer)`.
  int kernel_start(int chevrons) const {
    int at = chevrons - 1;
    while (true) {
      while (is(at, "]")) at = partner(at, -1) - 1;
      if (is(at, ")")) return partner(at, -1);
      if (is(at, ">")) at = template_arguments_start(at) - 1;
      if (!is_word(at)) throw SyntaxError(tokens_[chevrons].line, "expected a kernel's name before <<<");
      if (!is(at - 1, "::") && !is(at - 1, ".") && !is(at - 1, "->")) return at;
      const bool keyword = is(at - 2, "else") || is(at - 2, "return") || is(at - 2, "do");
      const bool has_owner = (is_word(at - 2) && !keyword) || is(at - 2, ">") || is(at - 2, "]");
      if (!has_owner) return at - 1;
      at -= 2;
    }
  }

  void rewrite_launch(int open) {
    int close = open + 3;
    while (!(is_triple(close, ">") && is(close + 3, "("))) {
      if (!exists(close) || is(close, ";"))
        throw SyntaxError(tokens_[open].line, "expected >>>(arguments) after <<<");
      close = next_outside_brackets(close);
    }
    const int start = kernel_start(open);
    std::string name;
    for (int i = start; i < open; ++i)
      name += tokens_[i].kind == Token::Kind::literal ? "_" : tokens_[i].text;

    // The call stays a call, so overloads, templates and default arguments resolve as they would have.
    output_[start].insert(0,
                          "::ladder::cpu::launch(\"" + name + "\", [&](const auto&... ladder_arguments) { ");
    output_[open] = "(ladder_arguments...); }, ::ladder::cpu::Configuration(";
    output_[close] = "))";
    output_[open + 1] = output_[open + 2] = output_[close + 1] = output_[close + 2] = "";

    // NULL is an integer, and would not become a pointer after being stored.
    for (int i = close + 3, end = partner(i, 1); i < end; ++i) {
      if (is(i, "NULL")) output_[i] = "nullptr";
    }
  }

  void rewrite_shared(int keyword) {
    std::vector<int> names{-1};
    int end = keyword + 1;
    for (int angles = 0; !is(end, ";"); end = next_outside_brackets(end)) {
      if (!exists(end) || closes(end))
        throw SyntaxError(tokens_[keyword].line, "expected ; after __shared__");
      angles += is(end, "<") - is(end, ">");
      if (angles == 0 && is(end, ",")) names.push_back(-1);
      if (angles == 0 && is_word(end) && !is(end + 1, "(")) names.back() = end;
    }
    int first = keyword;
    while (is_word(first - 1) && !is(first, "extern")) --first;
    const int extern_keyword = is(keyword + 1, "extern") ? keyword + 1 : first;
    const bool is_dynamic = is(extern_keyword, "extern");
    if (is_dynamic) output_[extern_keyword] = "static";

    for (const int name : names) {
      if (name < 0) throw SyntaxError(tokens_[keyword].line, "expected a name after __shared__");
      is_dynamic ? bind_dynamic_shared(name) : bind_static_shared(name, end);
    }
  }

  void bind_dynamic_shared(int name) {
    output_[name] = "(&" + output_[name] + ")";
    int last = name;
    while (is(last + 1, "[")) last = partner(last + 1, 1);
    output_[last] += " = ::ladder::cpu::DynamicShared{}";
  }

  // Declarations, not statements, so that they may stand outside a function too.
  void bind_static_shared(int name, int semicolon) {
    const std::string variable(tokens_[name].text), model = "ladder_model_" + variable;
    output_[name] = model;
    output_[semicolon] += " static __shared__ auto& " + variable +
                          " = ::ladder::cpu::static_shared<decltype(" + model + ")>(\"" + variable +
                          "\", __alignof__(" + model + "));";
    output_[semicolon] += " [[maybe_unused]] const bool ladder_claimed_" + variable +
                          " = ::ladder::cpu::claim_shared(&" + variable + ", sizeof " + variable + ");";
  }

  // A loop on a volatile flag would otherwise never let the thread that sets the flag run.
  void yield_in_loop(int keyword) {
    if (!is(keyword + 1, "(")) return;
    const int close = partner(keyword + 1, 1);
    int condition = keyword + 2;
    if (is(keyword, "for")) {
      while (condition < close && !is(condition, ";")) condition = next_outside_brackets(condition);
      if (++condition > close) return;  // a range-based for
    }
    for (int i = condition; i < close && !is(i, ";"); i = next_outside_brackets(i)) {
      const bool declares = is_word(i) && is(i + 1, "=") && !is(i + 2, "=");
      if (declares) return;
    }
    output_[condition - 1] += is(condition, ";") ? "::ladder::cpu::spin(), true" : "::ladder::cpu::spin(), ";
  }

  // Refusals are left to the compiler, which knows whether an #if leaves this code out.
  void refuse_unsupported_header(int hash) {
    std::string header;
    int end = hash + 2;
    for (; exists(end) && tokens_[end].line == tokens_[hash].line; ++end) header += tokens_[end].text;
    if (const auto message = refusal_of_header(header)) {
      output_[hash + 1] = "error \"" + *message + "\"";
      std::fill(output_.begin() + hash + 2, output_.begin() + end, "");
    }
  }

  void refuse_unsupported_word(int i) {
    if (!is_word(i) || output_[i].empty()) return;
    if (const auto message = refusal_of_word(tokens_[i].text)) {
      output_[i].insert(0, "_Pragma(\"GCC error \\\"" + *message + "\\\"\") ");
    }
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::vector<std::string> output_;
};

}  // namespace

std::string translate(std::string_view source) {
  constexpr std::string_view byte_order_mark =
      "\xef\xbb\xbf";  // a compiler takes it only at a file's very start
  if (source.starts_with(byte_order_mark)) source.remove_prefix(byte_order_mark.size());
  return Translation(source).text();
}

}  // namespace ladder::cpu
