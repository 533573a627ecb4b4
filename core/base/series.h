// Two functions by their series, good to a few units in the last place. The C library's bring 8 KB of tables.
#pragma once

#include <cmath>
#include <numbers>

namespace hg {

/// For an angle from -pi to pi. The error is absolute.
inline double cosine(double angle) {
  double sum = 1;
  for (int n = 30; n > 0; n -= 2) sum = 1 - (sum * angle * angle / (n * (n - 1)));
  return sum;
}

/// The natural logarithm of a positive, finite number, from log(m) = 2 atanh((m - 1) / (m + 1)) for m near 1.
inline double logarithm(double number) {
  int exponent = 0;
  double mantissa = std::frexp(number, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  const double ratio = (mantissa - 1) / (mantissa + 1);
  double sum = 0;
  for (int n = 21; n > 0; n -= 2) sum = (sum * ratio * ratio) + (1.0 / n);
  return (2 * ratio * sum) + (exponent * std::numbers::ln2);
}

}  // namespace hg
