// What a workbook's number formats make of a stored number.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hg::sheet {

enum class NumberFormat : uint8_t { plain, date, percent, duration };

/// One of the formats that ECMA-376 numbers.
NumberFormat builtInFormat(int id);
/// Takes a code such as `dd.mm.yyyy` or `[h]:mm`.
NumberFormat customFormat(std::string_view code);

/// A serial day as ISO 8601 text with no zone: a date, a time of day, or both. Old Macs count days from 1904.
std::optional<std::string> dateOfSerial(double serial, bool from1904);

}  // namespace hg::sheet
