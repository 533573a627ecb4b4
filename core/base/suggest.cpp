#include "base/suggest.h"

#include <algorithm>

#include "base/shape.h"

namespace hg {
namespace {

constexpr size_t kMaxQuotedBytes = 80;
constexpr size_t kMaxListedNames = 24;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// The letters that must be added, dropped, changed, or swapped with a neighbour. It is blind to case.
int editDistance(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  std::vector<int> costs((a.size() + 1) * width);
  const auto same = [&](size_t i, size_t j) { return lower(a[i - 1]) == lower(b[j - 1]); };
  for (size_t at = 0; at < costs.size(); ++at) {
    const size_t i = at / width;
    const size_t j = at % width;
    int& cost = costs[at] = static_cast<int>(i + j);
    if (i == 0 || j == 0) continue;
    cost = std::min(std::min(costs[at - width], costs[at - 1]) + 1, costs[at - width - 1] + (same(i, j) ? 0 : 1));
    if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) cost = std::min(cost, costs[at - (2 * width) - 2] + 1);
  }
  return costs.back();
}

/// The longest known name inside a longer one, as "kernel" is in "kernelSize".
const std::string* longestInside(std::string_view name, const std::vector<std::string>& known) {
  constexpr size_t kShortestWord = 4;
  const std::string* longest = nullptr;
  for (const std::string& word : known) {
    if (word.size() < (longest != nullptr ? longest->size() : kShortestWord)) continue;
    if (!std::ranges::search(name, word, {}, lower, lower).empty()) longest = &word;
  }
  return longest;
}

}  // namespace

std::string quote(const Json& value) {
  std::string text = value.dump();
  if (text.size() <= kMaxQuotedBytes) return text;
  size_t end = kMaxQuotedBytes;
  while (end > 0 && (static_cast<uint8_t>(text[end]) & 0xc0U) == 0x80) --end;  // Not inside a UTF-8 character.
  return cat(text.substr(0, end), "...");
}

std::string suggest(std::string_view name, const std::vector<std::string>& known) {
  name = name.substr(0, 2 * kMaxQuotedBytes);
  const std::string* nearest = nullptr;
  int least = std::max(2, sizeOf(name) / 3) + 1;
  std::vector<std::string> listed;
  for (const std::string& candidate : known) {
    const int distance = editDistance(name, candidate);
    if (distance < least) {
      least = distance;
      nearest = &candidate;
    }
    if (listed.size() < kMaxListedNames) listed.push_back(quote(candidate));
  }
  if (nearest == nullptr) nearest = longestInside(name, known);
  if (nearest != nullptr) return cat("did you mean ", quote(*nearest), "?");
  if (known.empty()) return "leave it out";
  return cat("use one of ", join(listed, ", "), listed.size() < known.size() ? ", ..." : "");
}

}  // namespace hg
