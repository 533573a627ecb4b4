// Whole-number arithmetic on positions, kept symbolic. An index is a linear form over atoms whose ranges are known,
// so the divisions of a chain of views cancel, and what is left is mostly a stride for each loop counter.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/shape.h"

namespace hg {

struct Index {
  struct Term {
    int atom = 0;
    int64_t factor = 1;
    auto operator<=>(const Term&) const = default;
  };

  Index(int64_t value = 0) : constant(value) {}
  static Index of(int atom);

  bool isConstant() const { return terms.empty(); }
  /// Zero if the atom is not a term.
  int64_t factorOf(int atom) const;
  auto operator<=>(const Index&) const = default;

  int64_t constant = 0;
  /// In the order of their atoms, none with a factor of zero.
  std::vector<Term> terms;
};

Index operator+(const Index& a, const Index& b);
Index operator*(const Index& a, int64_t factor);
Index operator-(const Index& a, const Index& b);

/// The row-major position of coordinates.
Index flatten(const std::vector<Index>& coordinates, const Shape& shape);

/// Both ends are included.
struct Extent {
  int64_t low = 0;
  int64_t high = 0;
};

enum class AtomKind : uint8_t { variable, data, quotient, remainder, confined };

struct Atom {
  AtomKind kind = AtomKind::variable;
  /// What is divided or confined; never negative in a division. For data, the place that it is read from.
  Index of = {};
  /// The divisor, or the number of values.
  int64_t size = 1;
  /// Tells variables apart. For data, the expression that gives the value.
  int id = 0;
  auto operator<=>(const Atom&) const = default;
};

/// How an index moves over four neighbouring values of a variable.
enum class Movement : uint8_t { still, contiguous, scattered };

/// The atoms of one kernel, and the operations that make them.
class Indices {
 public:
  /// A new unknown from 0 up to `size`.
  Index variable(int64_t size);
  /// A number from 0 up to `size` that is computed from buffers at `place`.
  Index data(int expression, const Index& place, int64_t size);
  /// Rounds down.
  Index quotient(const Index& index, int64_t divisor);
  Index remainder(const Index& index, int64_t divisor);
  /// The index where it lies from 0 up to `size`, and otherwise the nearer end.
  Index confine(const Index& index, int64_t size);
  std::vector<Index> coordinates(const Index& flat, const Shape& shape);

  /// Puts `leaf(atom)` in place of each variable and datum, and simplifies. `lane` is a variable that counts the lanes
  /// of a vector: a confined index keeps its lanes together, so outside its range it may miss the nearer end.
  Index substitute(const Index& index, const std::function<Index(int)>& leaf, const Index& lane);

  Extent range(const Index& index) const;
  bool dependsOn(const Index& index, const Index& variable) const;
  /// For an index that is written with `lane`.
  Movement movement(const Index& index, const Index& lane) const;
  const Atom& operator[](int atom) const { return atoms_[atom]; }
  int size() const { return sizeOf(atoms_); }
  std::string print(const Index& index) const;

 private:
  /// An index as high * unit + low, with low from 0 up to the unit.
  struct Split {
    Index high;
    Index low;
    int64_t unit = 1;
  };

  Index intern(const Atom& atom, Extent range);
  Split split(const Index& index, int64_t divisor) const;
  const Atom* soleAtom(const Index& index, AtomKind kind) const;

  std::vector<Atom> atoms_;
  std::vector<Extent> ranges_;
  std::map<Atom, int> ids_;
};

}  // namespace hg
