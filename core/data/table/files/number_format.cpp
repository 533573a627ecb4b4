#include "data/table/files/number_format.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/text.h"

namespace hg::sheet {
namespace {

std::string padded(int64_t number, size_t digits) {
  const std::string text = cat(number);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

}  // namespace

NumberFormat builtInFormat(int id) {
  if (id == 9 || id == 10) return NumberFormat::percent;
  if (id == 46) return NumberFormat::duration;
  const bool isDate =
      (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || id == 45 || id == 47 || (id >= 50 && id <= 58);
  return isDate ? NumberFormat::date : NumberFormat::plain;
}

NumberFormat customFormat(std::string_view code) {
  NumberFormat format = NumberFormat::plain;
  for (size_t i = 0; i < code.size(); ++i) {
    const char letter = code[i];
    if (letter == '"' || letter == '[') {
      const size_t end = std::min(code.find(letter == '"' ? '"' : ']', i + 1), code.size());
      const std::string_view inside = code.substr(i + 1, end - i - 1);
      // [h] counts hours past 24.
      if (letter == '[' && !inside.empty() && inside.find_first_not_of("hmsHMS") == std::string_view::npos) {
        return NumberFormat::duration;
      }
      i = end;
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++i;
    } else if (letter == '%') {
      format = NumberFormat::percent;
    } else if (std::string_view("dmyhsDMYHS").contains(letter)) {
      format = NumberFormat::date;
    }
  }
  return format;
}

std::optional<std::string> dateOfSerial(double serial, bool from1904) {
  constexpr int64_t kDay = 86'400'000;
  if (!(serial >= 0 && serial < 2'950'000)) return std::nullopt;
  const auto milliseconds = static_cast<int64_t>(std::rint(serial * kDay));
  const int64_t time = milliseconds % kDay;
  std::string clock =
      cat(padded(time / 3'600'000, 2), ':', padded(time / 60'000 % 60, 2), ':', padded(time / 1000 % 60, 2));
  if (time % 1000 != 0) clock += cat('.', padded(time % 1000, 3));
  if (serial < 1) return clock;

  // Day 60 is 29 February 1900, which never was.
  const int serialOf1970 = from1904 ? 24'107 : 25'569 - (serial < 60 ? 1 : 0);
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days((milliseconds / kDay) - serialOf1970))};
  const std::string day =
      cat(padded(static_cast<int>(date.year()), 4), '-', padded(static_cast<unsigned>(date.month()), 2), '-',
          padded(static_cast<unsigned>(date.day()), 2));
  return time == 0 ? day : cat(day, 'T', clock);
}

}  // namespace hg::sheet
