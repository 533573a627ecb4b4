// Units of measure and currencies: which spellings are known, and how to go from one to another.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace hg::data {

struct Conversion {
  double factor = 1;
  double offset = 0;

  /// The result is rounded to 15 digits, so that 1.1 kg is 1100 g exactly.
  double operator()(double value) const;
  bool isIdentity() const { return factor == 1 && offset == 0; }
};

/// There is one between units of one dimension, such as "lb" and "kg" or "km/h" and "m/s", and between two spellings of
/// one currency or of one unknown unit. Different currencies have none.
std::optional<Conversion> conversion(std::string_view from, std::string_view to);

/// Whether the text is a unit of measure or a currency.
bool isUnit(std::string_view text);

/// The listed spelling of a currency's sign or code, or nothing.
std::string_view currencyOf(std::string_view text);

/// A column's name, taken apart.
struct NamedUnit {
  std::string stem;
  /// Empty unless the name ends in a unit, as "mass (kg)", "mass [kg]", "mass in kg" and "mass_kg" do, or is one.
  std::string unit;
};

NamedUnit unitInName(std::string_view name);

}  // namespace hg::data
