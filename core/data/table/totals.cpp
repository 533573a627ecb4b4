// Any row may equal a sum by chance, so a match is weighed in bits: the logarithm of the odds against that chance.
// Zeros and small whole numbers earn next to none. Weak matches count only in a chain that accounts for the whole
// table, as subtotals do, and a row elsewhere must be convincing on its own.
#include "data/table/totals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/shape.h"
#include "data/table/amounts.h"
#include "data/table/cells.h"
#include "data/table/dates.h"
#include "data/table/numbers.h"
#include "data/table/rows.h"

namespace hg::sheet {
namespace {

/// What a chain of totals must earn, and what one must earn beyond the choice of its place among the rows.
constexpr double kChainBits = 9;
constexpr double kLoneBits = 14;
/// With this many, a row joins a chain though it does not look like the table's last rows.
constexpr double kLinkBits = 7;
/// The most that one column earns with a sum that is no larger than its terms.
constexpr double kCancellingBits = 12;
/// What a row earns by a gap or a word where values belong, and by a label that is a known word for a total.
constexpr double kOddBits = 4;
constexpr double kNamedBits = 8;

/// Subtotals of subtotals go this deep.
constexpr int kLevels = 4;
/// Up to this many columns of numbers, one that fits may be enough even if its sum is of an ordinary size.
constexpr int kFewColumns = 5;
/// A table with more rows is searched only if one of its ends gives cause.
constexpr int kSmallTable = 5000;
constexpr int kWindow = 300;
constexpr int kMostAmounts = 64;
constexpr int kMostLabels = 6;
constexpr int kMostCells = 1'000'000;

// These words only add to the evidence of the numbers.
constexpr std::string_view kTotalWords =
    "total|totals|grand "
    "total|subtotal|sub-total|sum|summe|gesamt|insgesamt|zwischensumme|totale|totaal|totalt|suma|soma|summa|"
    "razem|celkem|toplam|jumlah|Итого|итого|ИТОГО|Всего|всего|合计|总计|小计|合計|總計|小計|総計|计|計|합계|총계|소계";
constexpr std::string_view kMeanWords =
    "average|avg|mean|mittelwert|durchschnitt|moyenne|media|média|promedio|Среднее|平均|平均值|평균";
constexpr std::string_view kStatisticWords = "min|max|minimum|maximum|median|count|std|stdev|sd";

/// The logarithm of the odds, up to 30. It is linear between powers of two, since std::log2 costs kilobytes.
double bitsOf(double odds) {
  if (!(odds > 1)) return 0;
  int exponent = 0;
  const double fraction = std::frexp(std::min(odds, 1e9), &exponent);
  return exponent + (2 * fraction) - 2;
}

bool hasWordOf(std::string_view label, std::string_view words) {
  if (label.ends_with(':')) label.remove_suffix(1);
  return isAmong(label.substr(0, label.find(' ')), words) || isAmong(label.substr(label.rfind(' ') + 1), words);
}

/// The place of a number's last digit, up to 1 and down to a millionth, or else 0.
double lastPlaceOf(double value) {
  for (double scale = 1; scale <= 1e6; scale *= 10) {
    if (std::abs((value * scale) - std::rint(value * scale)) < 1e-5) return 1 / scale;
  }
  return 0;
}

/// NaN where a cell is no number, duration or amount with a unit.
std::vector<double> numbersIn(std::span<const std::string_view> cells, char decimal) {
  std::vector<double> numbers;
  numbers.reserve(cells.size());
  for (const std::string_view cell : cells) {
    const auto number = cell.empty() ? std::nullopt : parseNumber(cell, decimal);
    const auto amount = number || cell.empty() || !isDigit(cell.front()) ? std::nullopt : parseAmount(cell, decimal);
    numbers.push_back(number ? number->value : amount ? amount->value : NAN);
  }
  return numbers;
}

int countNumbers(std::span<const double> numbers) {
  return static_cast<int>(std::ranges::count_if(numbers, [](double value) { return !std::isnan(value); }));
}

/// A column of numbers.
struct Amounts {
  std::vector<double> values;
  /// The step that all values are multiples of, or 0 if they have many digits.
  double step = 0;

  explicit Amounts(std::vector<double> numbers) : values(std::move(numbers)) {
    double place = 1;
    for (const double value : values) {
      if (place > 0 && !std::isnan(value)) place = std::min(place, lastPlaceOf(value));
    }
    int64_t divisor = 0;
    for (const double value : values) {
      if (place == 0 || divisor == 1) break;
      if (std::abs(value / place) < 1e15) divisor = std::gcd(divisor, static_cast<int64_t>(std::rint(value / place)));
    }
    step = place * static_cast<double>(divisor);
  }

  /// The odds against a row's having its value, going by the rows around it that have it too.
  double rarityAt(int row) const {
    const auto near =
        std::span(values).first(std::min(sizeOf(values), row + kWindow)).subspan(std::max(0, row - kWindow));
    // A grand total may repeat the only subtotal.
    const auto others = std::ranges::count(near, values[row]) - 2;
    return others > 0 ? sizeOf(near) / static_cast<double>(others) : INFINITY;
  }
};

/// One column's rows since the last total of some level.
struct Run {
  double sum = 0;
  double magnitude = 0;
  double largest = 0;
  /// Those that are not zero.
  int terms = 0;
  /// The last term was itself the sum of those before it, as it is each time in a column that doubles.
  bool isDoubling = false;

  void add(double value) {
    if (std::isnan(value) || value == 0) return;
    isDoubling = terms > 1 && std::abs(value - sum) <= 0.02 * std::abs(value);
    sum += value;
    magnitude += std::abs(value);
    largest = std::max(largest, std::abs(value));
    ++terms;
  }
};

/// The bits that a value earns as the sum of a run, or nothing if it is not. Terms and total may have been rounded.
std::optional<double> weigh(const Amounts& column, int row, const Run& run) {
  const double value = column.values[row];
  const double error = std::abs(value - run.sum);
  const double size = std::abs(value);
  const bool isExact = error <= 1e-9 * run.magnitude;
  if (std::isnan(value) || (!isExact && (error > 0.02 * size || run.terms < 2))) return std::nullopt;
  if (!isExact && error > std::max(lastPlaceOf(value) / 2, column.step * (0.5 + std::sqrt(run.terms)))) {
    return std::nullopt;
  }
  if (run.terms < 2 || run.isDoubling || value == 0) return 0;
  double bits = bitsOf(size / std::max((2 * error) + column.step, 1e-9 * size));
  // A value far beyond all of its terms is no ordinary row's. One among them may be a difference, whose sums cancel.
  if (size > 1.5 * run.largest) bits += std::max(0.0, bitsOf(run.terms) + bitsOf(size / run.largest) - 2);
  if (size <= run.largest) bits = std::min(bits, kCancellingBits);
  return std::max(0.0, std::min(bits, bitsOf(column.rarityAt(row))) - 1);
}

/// Whether the first of some numbers, or the second, is far beyond the others or the sum of those next to it.
bool standsOut(std::span<const double> numbers) {
  for (size_t at = 0; at < 2; ++at) {
    const double value = numbers[at];
    if (std::isnan(value) || std::ranges::contains(numbers.subspan(2), value)) continue;
    Run run;
    for (const double other : numbers.subspan(at + 1)) {
      run.add(other);
      if (run.terms > 1 && std::abs(value - run.sum) <= 1e-4 * std::abs(value)) return true;
    }
    if (std::abs(value) > 2 * run.largest) return true;
  }
  return false;
}

/// What the labels of subtotals may share, as `North total` and `South total` do: a start, an end, or being empty.
struct Signature {
  static constexpr size_t kShared = 4;

  std::span<const std::string_view> cells;
  std::string_view label;
  bool isAtEnd = false;

  bool isOn(int row) const {
    if (label.size() < kShared) return cells[row] == label;
    return isAtEnd ? cells[row].ends_with(label.substr(label.size() - kShared))
                   : cells[row].starts_with(label.substr(0, kShared));
  }
};

class Search {
 public:
  Search(const RawTable& table, int rows, char decimal);
  std::vector<int> run();

 private:
  struct Match {
    int level = 0;
    double bits = 0;
    /// How many of them fit.
    int columns = 0;
  };
  /// The rows that one pass took, and what they earned beyond the choice of their places.
  struct Chain {
    std::vector<int> rows;
    double bits = 0;
    /// Whether it reaches the end of its pass.
    bool isWhole = false;
  };
  /// The rows that a pass takes: those that convince alone, also those in a total's place, or also any fair match.
  enum class Taking : uint8_t { lone, placed, any };
  /// From `first` to just before `stop`, by `step`. Totals follow their terms in that order.
  struct Pass {
    int first = 0;
    int stop = 0;
    int step = 1;
  };

  bool isAbout(int row, bool isTotal) const;
  int trimSummaries() const;
  double markBits(int row, int detail) const;
  bool hasOwnLabel(int row, int detail) const;
  bool echoes(int row, int detail) const;

  std::optional<Match> match(int row, std::span<const Run> runs, const std::array<int, kLevels>& lengths) const;
  bool closesRun(const Pass& pass, int row, const Signature& signature) const;
  Chain scan(const Pass& pass, Taking taking, const Signature* signature = nullptr) const;
  Chain search(const Pass& pass) const;
  double bitsAsSumOfRest(int total, const std::vector<bool>& isTotal) const;

  int rows_;
  int allRows_;
  std::vector<Amounts> amounts_;
  /// The columns of words and dates, and the first column, since a total's label may stand among numbers.
  std::vector<std::vector<std::string_view>> labels_;
};

Search::Search(const RawTable& table, int rows, char decimal) : rows_(rows), allRows_(sizeOf(table.rowNumbers)) {
  struct Candidate {
    const Cells* cells;
    char decimal;
  };
  std::vector<Candidate> candidates;
  std::vector<const Cells*> labels;
  size_t suspects = 0;
  for (const RawColumn& column : table.columns) {
    if (column.cells.isBlank() || (sizeOf(candidates) >= kMostAmounts && sizeOf(labels) >= kMostLabels)) continue;
    const auto head = column.cells.slice(0, std::min(rows, sizeOf(candidates) < kMostAmounts ? kWindow : 10));
    const char other = decimal == '.' ? ',' : '.';
    std::vector<double> numbers = numbersIn(head, decimal);
    const int filled = sizeOf(head) - static_cast<int>(std::ranges::count_if(head, &std::string_view::empty));
    const bool isOther = countNumbers(numbers) < filled && countNumbers(numbersIn(head, other)) > countNumbers(numbers);
    const Candidate candidate{&column.cells, isOther ? other : decimal};
    if (isOther) numbers = numbersIn(head, other);
    const bool isAmount = 2 * countNumbers(numbers) > filled;
    if ((!isAmount || labels.empty()) && sizeOf(labels) < kMostLabels) labels.push_back(&column.cells);
    if (!isAmount || sizeOf(candidates) >= kMostAmounts) continue;
    candidates.push_back(candidate);
    if (rows <= kSmallTable) continue;
    std::vector<double> tail = numbersIn(column.cells.slice(rows - kWindow, kWindow), candidate.decimal);
    std::ranges::reverse(tail);
    if (standsOut(numbers) || standsOut(tail)) std::swap(candidates[suspects++], candidates.back());
  }
  if (rows > kSmallTable && suspects == 0) {
    const auto isLabelled = [&](const Cells* cells) {
      return hasWordOf(cells->slice(rows - 1, 1)[0], kTotalWords) ||
             hasWordOf(cells->slice(rows - 1, 1)[0], kMeanWords);
    };
    if (std::ranges::none_of(labels, isLabelled)) return;
  }
  const size_t most = std::max(2, kMostCells / allRows_);
  for (const auto& [cells, mark] : std::span(candidates).first(std::min(candidates.size(), most))) {
    amounts_.emplace_back(numbersIn(cells->slice(0, allRows_), mark));
  }
  for (const Cells* cells : std::span(labels).first(std::min(labels.size(), most))) {
    labels_.push_back(cells->slice(0, allRows_));
  }
}

/// What a row earns by its looks, beside an ordinary row: a gap or a word where that has a value, or a telling label.
double Search::markBits(int row, int detail) const {
  bool isOdd = false;
  bool isNamed = false;
  for (const auto& cells : labels_) {
    if (cells[row] == cells[detail]) continue;
    isOdd |= cells[row].empty() || (isValue(cells[detail]) && isWord(cells[row]));
    isNamed |= hasWordOf(cells[row], kTotalWords);
  }
  return (isOdd ? kOddBits : 0) + (isNamed ? kNamedBits : 0);
}

bool Search::hasOwnLabel(int row, int detail) const {
  return std::ranges::any_of(labels_,
                             [&](const auto& cells) { return cells[row] != cells[detail] && isWord(cells[row]); });
}

/// Whether a row repeats a number of several digits, as the subtotal of one row does.
bool Search::echoes(int row, int detail) const {
  return std::ranges::any_of(amounts_, [&](const Amounts& column) {
    return column.values[row] == column.values[detail] && std::abs(column.values[row]) > 100 * column.step;
  });
}

/// The level whose sums a row fits best, if it fits any. Other columns may hold averages, or nothing.
std::optional<Search::Match> Search::match(int row, std::span<const Run> runs,
                                           const std::array<int, kLevels>& lengths) const {
  std::optional<Match> best;
  for (int level = 0; level < kLevels; ++level) {
    if (lengths[level] == 0 || (level > 0 && lengths[level] == lengths[level - 1])) continue;
    int present = 0;
    int fitting = 0;
    int weighty = 0;
    bool hasLarge = false;
    double bits = 0;
    for (size_t i = 0; i < amounts_.size(); ++i) {
      const double value = amounts_[i].values[row];
      const Run& run = runs[(level * amounts_.size()) + i];
      const auto earned = weigh(amounts_[i], row, run);
      hasLarge |= earned > 0 && std::abs(value) > 1.5 * run.largest;
      present += std::isnan(value) ? 0 : 1;
      fitting += earned ? 1 : 0;
      weighty += earned > 0 ? 1 : 0;
      bits += earned.value_or(0);
    }
    // Among many columns of ordinary values, a few always fit.
    const bool areFew = fitting == 0 || 2 * fitting < present;
    if (areFew && (weighty == 0 || (!hasLarge && present > kFewColumns))) continue;
    // The more columns there are, the likelier it is that a few of them fit.
    bits -= weighty * (bitsOf(static_cast<double>(present) / fitting) + (2 * fitting < present ? 1 : 0));
    if (!best || bits > best->bits) best = {level, bits, fitting};
  }
  return best;
}

/// Whether a row is the sum of those since the last with its signature. It spares a scan for most signatures.
bool Search::closesRun(const Pass& pass, int row, const Signature& signature) const {
  std::vector<Run> runs(amounts_.size());
  int length = 0;
  for (int term = row - pass.step; term >= 0 && term < allRows_; term -= pass.step, ++length) {
    if (signature.isOn(term)) return match(row, runs, {length}).has_value();
    for (size_t i = 0; i < runs.size(); ++i) runs[i].add(amounts_[i].values[term]);
  }
  return false;
}

/// With a signature, each row that has it must be a total, and so has no choice of place.
Search::Chain Search::scan(const Pass& pass, Taking taking, const Signature* signature) const {
  const size_t width = amounts_.size();
  std::vector<Run> runs(kLevels * width);
  std::array<int, kLevels> lengths{};
  const int last = pass.step > 0 ? rows_ - 1 : 0;
  const double loneBits = kLoneBits + bitsOf(rows_);
  Chain chain;
  int detail = pass.first;
  int summed = 0;
  for (int row = pass.first; row != pass.stop; row += pass.step) {
    const bool isSigned = signature != nullptr && signature->isOn(row);
    if (const auto found = match(row, runs, lengths)) {
      const double marks = markBits(row, detail);
      const double bits = found->bits + marks;
      // Of two or three numbers one is often the sum, in several columns at once where those are related.
      const bool isBare = lengths[found->level] < 4 && marks == 0 && !hasOwnLabel(row, detail);
      // A total of totals follows one of them at once, and sums the same columns.
      const bool followsTotal = lengths[0] == 0 && 2 * found->columns > summed &&
                                (marks > 0 || found->bits >= kOddBits || echoes(row, detail));
      const bool isPlaced = isSigned || row == last || followsTotal;
      const double placeBits = isPlaced ? 0 : 1 + bitsOf(lengths[0]);
      const bool isFair = found->level == 0 && (found->bits >= std::max(kLinkBits, placeBits + 2) ||
                                                (lengths[0] == 1 && echoes(row, detail)));
      const bool isLink =
          (taking != Taking::lone && (isPlaced || marks >= kNamedBits)) || (taking == Taking::any && isFair);
      if (!isBare && (isLink || bits >= loneBits)) {
        chain.rows.push_back(row);
        summed = found->columns;
        // A gap or a word is no evidence beside a sum of zeros, or of one term.
        if (found->bits > 0) chain.bits += bits;
        chain.bits -= placeBits;
        chain.isWhole |= taking != Taking::lone && (row - last) * pass.step >= 0;
        std::fill_n(runs.begin(), (found->level + 1) * width, Run());
        std::fill_n(lengths.begin(), found->level + 1, 0);
        continue;
      }
    }
    if (isSigned && row < rows_) return {};
    for (size_t i = 0; i < width; ++i) {
      const double value = amounts_[i].values[row];
      for (size_t at = i; at < runs.size(); at += width) runs[at].add(value);
    }
    for (int& length : lengths) ++length;
    detail = row;
  }
  return chain;
}

/// The best chain that reaches the end of the pass, or else the rows that convince on their own.
Search::Chain Search::search(const Pass& pass) const {
  const int last = pass.step > 0 ? rows_ - 1 : 0;
  Chain best;
  const auto consider = [&](Chain chain) {
    if (chain.isWhole && chain.bits >= kChainBits && chain.bits > best.bits) best = std::move(chain);
  };
  for (int row = std::max(0, last - kLevels + 1); row < std::min(allRows_, last + kLevels); ++row) {
    for (const auto& cells : labels_) {
      for (const bool isAtEnd : {false, true}) {
        const Signature signature{cells, cells[row], isAtEnd};
        if (!isValue(cells[row]) && closesRun(pass, row, signature)) consider(scan(pass, Taking::placed, &signature));
      }
    }
  }
  Chain any = scan(pass, Taking::any);
  if (any.rows.empty()) return best;
  if (any.rows.size() > 1) consider(scan(pass, Taking::placed));
  consider(std::move(any));
  return best.isWhole ? best : scan(pass, Taking::lone);
}

/// Whether a row's numbers are about the sums of all above them, or else whether most are their means.
bool Search::isAbout(int row, bool isTotal) const {
  int present = 0;
  int fitting = 0;
  for (const Amounts& column : amounts_) {
    const auto above = std::span(column.values).first(row);
    const double value = column.values[row];
    Run run;
    for (const double each : above) run.add(each);
    const auto isNear = [&](double mean) {
      return std::abs(value - mean) <= (lastPlaceOf(value) / 2) + (1e-9 * std::abs(mean));
    };
    const int count = countNumbers(above);
    if (isTotal && std::abs(value) > std::max(run.largest, 0.7 * std::abs(run.sum))) return true;
    present += std::isnan(value) ? 0 : 1;
    // A mean may follow the total, which then doubles the sum.
    fitting += count > 2 && (isNear(run.sum / count) || isNear(run.sum / 2 / (count - 1))) ? 1 : 0;
  }
  return !isTotal && 2 * fitting > present;
}

/// Gives the number of rows before any last ones that are named as a total or a mean and look it, or that have a word
/// for their date.
int Search::trimSummaries() const {
  int end = rows_;
  for (int row = rows_ - 1; row > 0 && row >= rows_ - 8; --row) {
    const auto column = std::ranges::find_if(labels_, [&](const auto& cells) { return !cells[row].empty(); });
    if (column == labels_.end()) break;
    std::string_view label = (*column)[row];
    const auto above = std::span(*column).first(row);
    if (!isWord(label) || std::ranges::contains(above, label)) break;
    if (label.ends_with(':')) label.remove_suffix(1);
    if (isAmong(label, kStatisticWords)) continue;
    const bool isTotal = isAmong(label, kTotalWords);
    const bool isNamed = isTotal || isAmong(label, kMeanWords);
    const bool isAmongDates = row > 2 && parseDate(above[0]).isValid() && parseDate(above[row / 2]).isValid() &&
                              std::ranges::none_of(label, isDigit);
    const bool isOdd = markBits(row, 0) != (isTotal ? kNamedBits : 0);
    // The margin of a pivot table in pandas, which by default is the mean of rows that the table does not show.
    const bool isMargin = label == "All" && row == rows_ - 1 && !amounts_.empty();
    // In any language, a row with a gap among its labels is a summary if it has the means, to their decimals.
    const auto hasFraction = [&](const Amounts& amounts) {
      return amounts.values[row] > std::floor(amounts.values[row]);
    };
    const bool isMean = isOdd && std::ranges::count_if(amounts_, hasFraction) > 1 && isAbout(row, false);
    if (!isAmongDates && !isMargin && !isMean && !(isNamed && (isOdd || isAbout(row, isTotal)))) break;
    end = row;
  }
  return end;
}

/// What a row earns as the sum of all others that are no totals.
double Search::bitsAsSumOfRest(int total, const std::vector<bool>& isTotal) const {
  std::vector<Run> runs(amounts_.size());
  for (int row = 0; row < rows_; ++row) {
    for (size_t i = 0; i < runs.size() && !isTotal[row] && row != total; ++i) runs[i].add(amounts_[i].values[row]);
  }
  return match(total, runs, {rows_}).value_or(Match()).bits;
}

std::vector<int> Search::run() {
  if (labels_.empty()) return {};
  const int allBody = std::exchange(rows_, trimSummaries());
  // A grand total may stand at one end, and each subtotal at the other end of its group.
  Chain best;
  int setAside = -1;
  for (const Pass& pass :
       {Pass{0, allRows_, 1}, Pass{rows_ - 1, -1, -1}, Pass{1, allRows_, 1}, Pass{rows_ - 2, -1, -1}}) {
    if (amounts_.empty() || rows_ < 3 || (best.isWhole && rows_ > kSmallTable)) break;
    Chain chain = search(pass);
    if (chain.bits <= best.bits) continue;
    best = std::move(chain);
    setAside = pass.first - pass.step;
  }
  std::vector<bool> isTotal(allRows_);
  for (const int row : best.rows) isTotal[row] = true;
  if (setAside >= 0 && setAside < rows_) isTotal[setAside] = bitsAsSumOfRest(setAside, isTotal) > 0;
  // Sorting puts a total anywhere, as `World` stands among countries. It has the largest number of its column.
  for (const Amounts& column : std::span(amounts_).last(std::min<size_t>(amounts_.size(), kFewColumns))) {
    if (!best.rows.empty() || rows_ <= kFewColumns) break;
    const auto values = std::span(column.values).first(rows_);
    const auto sizeAt = [](double value) { return std::isnan(value) ? 0 : std::abs(value); };
    const int row = static_cast<int>(std::ranges::max_element(values, {}, sizeAt) - values.begin());
    if (bitsAsSumOfRest(row, isTotal) < kLoneBits + bitsOf(rows_)) continue;
    isTotal[row] = true;
    break;
  }
  // Subtotals that are means add up to nothing. Above a grand total, a row that is named as one and has a gap is one.
  const bool hasGrandTotal = best.rows.empty() && rows_ < allBody;
  std::vector<int> totals;
  for (int row = 0; row < allBody; ++row) {
    const auto isNamed = [&] { return markBits(row, row - 1) == kOddBits + kNamedBits; };
    if (isTotal[row] || row >= rows_ || (hasGrandTotal && row > 0 && isNamed())) totals.push_back(row);
  }
  return totals;
}

}  // namespace

std::vector<int> findTotals(const RawTable& table, int rows, char decimal) {
  return rows < 2 ? std::vector<int>() : Search(table, rows, decimal).run();
}

}  // namespace hg::sheet
