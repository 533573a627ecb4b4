// Simplifies divisions by what is known of their operands' ranges.
#include "compile/index.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "compile/layout.h"

namespace hg {
namespace {

int64_t floorDiv(int64_t a, int64_t b) { return (a / b) - (a % b < 0 ? 1 : 0); }

/// The terms that are multiples of `unit`, divided by it, and the other terms with the constant.
std::pair<Index, Index> separate(const Index& index, int64_t unit) {
  Index multiples;
  Index rest = index.constant;
  for (const Index::Term& term : index.terms) {
    if (term.factor % unit == 0) {
      multiples.terms.push_back({term.atom, term.factor / unit});
    } else {
      rest.terms.push_back(term);
    }
  }
  return {multiples, rest};
}

}  // namespace

Index Index::of(int atom) {
  Index index;
  index.terms.push_back({atom, 1});
  return index;
}

int64_t Index::factorOf(int atom) const {
  const auto found = std::ranges::find(terms, atom, &Term::atom);
  return found == terms.end() ? 0 : found->factor;
}

Index operator+(const Index& a, const Index& b) {
  Index sum = a.constant + b.constant;
  sum.terms.reserve(a.terms.size() + b.terms.size());
  auto left = a.terms.begin();
  for (Index::Term term : b.terms) {
    while (left != a.terms.end() && left->atom < term.atom) sum.terms.push_back(*left++);
    if (left != a.terms.end() && left->atom == term.atom) term.factor += (left++)->factor;
    if (term.factor != 0) sum.terms.push_back(term);
  }
  while (left != a.terms.end()) sum.terms.push_back(*left++);
  return sum;
}

Index operator*(const Index& a, int64_t factor) {
  if (factor == 0) return 0;
  Index product = a;
  product.constant *= factor;
  for (Index::Term& term : product.terms) term.factor *= factor;
  return product;
}

Index operator-(const Index& a, const Index& b) { return a + (b * -1); }

Index flatten(const std::vector<Index>& coordinates, const Shape& shape) {
  Index flat;
  for (size_t axis = 0; axis < shape.size(); axis++) flat = (flat * shape[axis]) + coordinates[axis];
  return flat;
}

Index Indices::intern(const Atom& atom, Extent range) {
  if (range.low == range.high) return range.low;
  const auto [place, isNew] = ids_.try_emplace(atom, size());
  if (isNew) {
    atoms_.push_back(atom);
    ranges_.push_back(range);
  }
  return Index::of(place->second);
}

Index Indices::variable(int64_t size) { return intern({.size = size, .id = sizeOf(atoms_)}, {0, size - 1}); }

Index Indices::data(int expression, const Index& place, int64_t size) {
  return intern({AtomKind::data, place, size, expression}, {0, size - 1});
}

const Atom* Indices::soleAtom(const Index& index, AtomKind kind) const {
  if (index.constant != 0 || index.terms.size() != 1 || index.terms[0].factor != 1) return nullptr;
  const Atom& atom = atoms_[index.terms[0].atom];
  return atom.kind == kind ? &atom : nullptr;
}

// Finds the largest unit that divides the divisor and leaves a low part that cannot carry.
Indices::Split Indices::split(const Index& index, int64_t divisor) const {
  Split best{index, 0, 1};
  const auto attempt = [&](int64_t unit) {
    if (unit <= best.unit) return;
    const auto [high, low] = separate(index, unit);
    const Extent bounds = range(low);
    const int64_t carry = floorDiv(bounds.low, unit);
    if (carry == floorDiv(bounds.high, unit)) best = {high + carry, low - (carry * unit), unit};
  };
  attempt(divisor);
  for (const Index::Term& term : index.terms) attempt(std::gcd(divisor, term.factor));
  return best;
}

Index Indices::quotient(const Index& index, int64_t divisor) {
  if (divisor == 1) return index;
  if (const Split parts = split(index, divisor); parts.unit > 1) return quotient(parts.high, divisor / parts.unit);
  const auto [whole, signedRest] = separate(index, divisor);
  const int64_t carry = floorDiv(range(signedRest).low, divisor);
  const Index rest = signedRest - (carry * divisor);
  if (const Atom* inner = soleAtom(rest, AtomKind::quotient)) {
    return whole + carry + quotient(Index(inner->of), inner->size * divisor);
  }
  return whole + carry + intern({AtomKind::quotient, rest, divisor}, {0, range(rest).high / divisor});
}

Index Indices::remainder(const Index& index, int64_t divisor) {
  if (divisor == 1) return 0;
  if (const Split parts = split(index, divisor); parts.unit > 1) {
    return (remainder(parts.high, divisor / parts.unit) * parts.unit) + parts.low;
  }
  Index rest = separate(index, divisor).second;
  rest = rest - (floorDiv(range(rest).low, divisor) * divisor);
  if (const Atom* inner = soleAtom(rest, AtomKind::remainder); inner != nullptr && inner->size % divisor == 0) {
    return remainder(Index(inner->of), divisor);
  }
  return intern({AtomKind::remainder, rest, divisor}, {0, divisor - 1});
}

Index Indices::confine(const Index& index, int64_t size) {
  const Extent bounds = range(index);
  if (bounds.low >= 0 && bounds.high < size) return index;
  const auto clamp = [&](int64_t value) { return std::clamp<int64_t>(value, 0, size - 1); };
  return intern({AtomKind::confined, index, size}, {clamp(bounds.low), clamp(bounds.high)});
}

std::vector<Index> Indices::coordinates(const Index& flat, const Shape& shape) {
  std::vector<Index> result(shape.size());
  Index rest = flat;
  for (int axis = sizeOf(shape) - 1; axis >= 0; axis--) {
    result[axis] = remainder(rest, shape[axis]);
    rest = quotient(rest, shape[axis]);
  }
  return result;
}

Index Indices::substitute(const Index& index, const std::function<Index(int)>& leaf, const Index& lane) {
  const auto replace = [&](int id) {
    if (atoms_[id].kind <= AtomKind::data) return leaf(id);
    const Atom atom = atoms_[id];
    const Index inner = substitute(atom.of, leaf, lane);
    if (atom.kind == AtomKind::quotient) return quotient(inner, atom.size);
    if (atom.kind == AtomKind::remainder) return remainder(inner, atom.size);
    if (atom.size % kLanes == 0 && movement(inner, lane) == Movement::contiguous) {
      const Split parts = split(inner, kLanes);
      if (parts.unit == kLanes) return (confine(parts.high, atom.size / kLanes) * kLanes) + parts.low;
    }
    return confine(inner, atom.size);
  };
  Index result = index.constant;
  for (const Index::Term& term : index.terms) result = result + (replace(term.atom) * term.factor);
  return result;
}

Extent Indices::range(const Index& index) const {
  Extent total{index.constant, index.constant};
  for (const auto& [atom, factor] : index.terms) {
    total.low += factor * (factor > 0 ? ranges_[atom].low : ranges_[atom].high);
    total.high += factor * (factor > 0 ? ranges_[atom].high : ranges_[atom].low);
  }
  return total;
}

bool Indices::dependsOn(const Index& index, const Index& variable) const {
  return std::ranges::any_of(index.terms, [&](const Index::Term& term) {
    return variable.factorOf(term.atom) != 0 || dependsOn(atoms_[term.atom].of, variable);
  });
}

Movement Indices::movement(const Index& index, const Index& lane) const {
  if (!dependsOn(index, lane)) return Movement::still;
  return dependsOn(index - lane, lane) ? Movement::scattered : Movement::contiguous;
}

std::string Indices::print(const Index& index) const {
  const auto name = [&](int id) {
    const Atom& atom = atoms_[id];
    if (atom.kind == AtomKind::variable) return cat("i", id);
    if (atom.kind == AtomKind::data) return cat("%", atom.id);
    if (atom.kind == AtomKind::confined) return cat("confine(", print(atom.of), ", ", atom.size, ")");
    return cat("((", print(atom.of), atom.kind == AtomKind::quotient ? ") / " : ") % ", atom.size, ")");
  };
  std::vector<std::string> parts;
  for (const auto& [atom, factor] : index.terms)
    parts.push_back(factor == 1 ? name(atom) : cat(factor, " ", name(atom)));
  if (index.constant != 0 || parts.empty()) parts.push_back(cat(index.constant));
  return join(parts, " + ");
}

}  // namespace hg
