#include "federated/sites/agreement.h"

#include <algorithm>
#include <functional>
#include <map>

#include "base/shape.h"
#include "base/suggest.h"

namespace hg::sites {
namespace {

/// So many classes of its own do not make a site odd, however few the others have.
constexpr int kFewLabels = 16;

using Warnings = std::vector<DataWarning>;
using Counts = std::map<std::string, int>;

/// The first in order wins a tie.
const std::string& winner(const Counts& votes) {
  return std::ranges::max_element(votes, {}, &Counts::value_type::second)->first;
}

/// Counts the sites that give each name.
class NameTally {
 public:
  void add(const SpelledName& name) {
    Entry& entry = entries_[name.key];
    ++entry.sites;
    ++entry.spellings[name.text];
  }
  void add(const std::vector<SpelledName>& names) {
    for (const SpelledName& name : names) add(name);
  }
  int sitesWith(const SpelledName& name) const { return entries_.at(name.key).sites; }

  /// In their commonest spellings, those of the most sites first.
  std::vector<SpelledName> ranked() const {
    std::multimap<int, SpelledName> bySites;
    for (const auto& [key, entry] : entries_) {
      bySites.emplace(-entry.sites, SpelledName{key, winner(entry.spellings)});
    }
    std::vector<SpelledName> names;
    names.reserve(bySites.size());
    for (const auto& [sites, name] : bySites) names.push_back(name);
    return names;
  }

 private:
  struct Entry {
    int sites = 0;
    Counts spellings;
  };
  std::map<std::string, Entry> entries_;
};

/// As 3, -0.5, 4+ and <10 do.
bool startsAsNumber(const SpelledName& name) {
  const size_t signs = name.text.find_first_of("-+<>") == 0 ? 1 : 0;
  return name.text.find_first_of("0123456789.") == signs;
}

bool areMostlyNumbers(const std::vector<SpelledName>& names) {
  return 2 * std::ranges::count_if(names, startsAsNumber) >= sizeOf(names);
}

std::string someOf(const std::vector<SpelledName>& names) {
  std::vector<std::string> shown;
  for (int i = 0; i < std::min(sizeOf(names), 4); ++i) shown.push_back(quote(names[i].text));
  return cat(join(shown, ", "), names.size() > shown.size() ? " and more" : "");
}

SpelledName agreeForm(std::vector<SiteAccount>& sites, Warnings& warnings) {
  NameTally forms;
  for (const SiteAccount& site : sites) forms.add(site.form);
  const SpelledName form = forms.ranked()[0];
  const int all = sizeOf(sites);
  const size_t odd = std::erase_if(sites, [&](const SiteAccount& site) { return site.form.key != form.key; });
  if (odd > 0) {
    warnings.push_back(
        {"otherShape", cat(odd, " of ", all, " sites have examples of another shape or type than the rest")});
  }
  return form;
}

NameTally labelsOf(const std::vector<SiteAccount>& sites) {
  NameTally labels;
  for (const SiteAccount& site : sites) {
    if (site.labels) labels.add(*site.labels);
  }
  return labels;
}

/// Among three sites or more, one that would bury the others' classes under its own has most likely the wrong column.
void dropFloods(std::vector<SiteAccount>& sites, Warnings& warnings) {
  const NameTally labels = labelsOf(sites);
  const auto isOwn = [&](const SpelledName& label) { return labels.sitesWith(label) == 1; };
  int all = 0;
  for (const SiteAccount& site : sites) all += site.labels ? sizeOf(*site.labels) : 0;
  size_t dropped = 0;
  for (SiteAccount& site : sites) {
    if (sites.size() < 3 || !site.labels) continue;
    const int most = std::max(kFewLabels, 4 * (all - sizeOf(*site.labels)) / (sizeOf(sites) - 1));
    if (std::ranges::count_if(*site.labels, isOwn) > most) dropped += std::erase_if(*site.labels, isOwn);
  }
  if (dropped == 0) return;
  warnings.push_back({"oddClasses", cat(dropped, " classes are left out, since one site alone has so many")});
}

/// A site that says 1 and 0 where most say yes and no would double the classes. With its names gone it is refused.
void dropRespellings(std::vector<SiteAccount>& sites, Warnings& warnings) {
  const NameTally labels = labelsOf(sites);
  const auto isUsual = [&](const SpelledName& label) { return 2 * labels.sitesWith(label) > sizeOf(sites); };
  std::vector<SpelledName> usual = labels.ranked();
  std::erase_if(usual, std::not_fn(isUsual));
  for (SiteAccount& site : sites) {
    if (!site.labels || usual.size() < 2 || site.labels->size() != usual.size()) continue;
    // Other numbers are most likely other classes.
    if (std::ranges::any_of(*site.labels, isUsual) || (areMostlyNumbers(usual) && areMostlyNumbers(*site.labels)))
      continue;
    warnings.push_back(
        {"oddClasses", cat("a site has the classes ", someOf(*site.labels), " where most have ", someOf(usual),
                           ", so it cannot take part; have it spell them alike, or declare all the classes")});
    site.labels->clear();
  }
}

/// Where no spelling has a majority, other names cannot be told from other classes.
void noteStrangers(const std::vector<SiteAccount>& sites, const NameTally& labels, Warnings& warnings) {
  std::vector<SpelledName> strange;
  for (const SpelledName& label : labels.ranked()) {
    const auto isOwn = [&](const SpelledName& name) { return labels.sitesWith(name) == 1; };
    const auto isStranger = [&](const SiteAccount& site) {
      return site.labels && site.labels->size() > 1 && std::ranges::all_of(*site.labels, isOwn) &&
             std::ranges::contains(*site.labels, label.key, &SpelledName::key);
    };
    if (strange.size() < 5 && isOwn(label) && std::ranges::any_of(sites, isStranger)) strange.push_back(label);
  }
  if (sites.size() < 2 || strange.empty()) return;
  warnings.push_back({"unsharedClasses",
                      cat("the classes ", someOf(strange), " come from sites that share none with any other; if they ",
                          "are other names for the same classes, have all sites spell them alike")});
}

Result<std::optional<std::vector<SpelledName>>> agreeLabels(std::vector<SiteAccount>& sites, Warnings& warnings) {
  dropFloods(sites, warnings);
  dropRespellings(sites, warnings);
  const NameTally tally = labelsOf(sites);
  const std::vector<SpelledName> labels = tally.ranked();
  const int all = sizeOf(sites);
  const auto withClasses =
      std::ranges::count_if(sites, [](const SiteAccount& site) { return site.labels.has_value(); });
  // A small site may see few values of an amount, but none takes words for amounts.
  const bool areClasses = 2 * withClasses == all ? !areMostlyNumbers(labels) : 2 * withClasses > all;
  if (withClasses > 0 && withClasses < all) {
    warnings.push_back(
        {"mixedAnswers", cat("the answers look like classes at ", withClasses, " of ", all, " sites, and are taken as ",
                             areClasses ? "classes" : "amounts", "; to settle it, set task in the task's data")});
  }
  if (!areClasses) return std::nullopt;
  if (sizeOf(labels) > kMostLabels) {
    return fail("invalidData", "the sites have ", sizeOf(labels), " classes between them, and a model may have ",
                kMostLabels, "; declare the classes in the task");
  }
  noteStrangers(sites, tally, warnings);
  return labels;
}

struct ColumnTally {
  Counts types;
  NameTally levels;
  std::vector<std::optional<std::string>> units;
};

/// On a tie, "1, 2, 3+" is a number and "red, green" is a category.
std::string typeOf(Counts types, const std::vector<SpelledName>& levels) {
  const auto words = types.find("category");
  if (words == types.end() || types.size() == 1) return winner(types);
  const int wordCounts = words->second;
  types.erase(words);
  const std::string other = winner(types);
  const bool areWords = wordCounts == types[other] ? !areMostlyNumbers(levels) : wordCounts > types[other];
  return areWords ? "category" : other;
}

std::vector<SiteColumn> agreeColumns(const std::vector<SiteAccount>& sites, int fewestSummed, Warnings& warnings) {
  NameTally names;
  std::map<std::string, ColumnTally> tallies;
  for (const SiteAccount& site : sites) {
    for (const SiteColumn& column : site.columns) {
      names.add(column.name);
      ColumnTally& tally = tallies[column.name.key];
      ++tally.types[nameOf(column.type)];
      tally.levels.add(column.levels);
      if (column.type == data::DeclaredType::number) tally.units.push_back(column.unit);
    }
  }
  std::vector<SiteColumn> columns;
  std::vector<SpelledName> rare;
  for (const SpelledName& name : names.ranked()) {
    const auto warn = [&](const char* code, const std::string& what) {
      warnings.push_back({code, cat("column ", quote(name.text), " ", what), name.text});
    };
    const int having = names.sitesWith(name);
    if (2 * having < sizeOf(sites)) {
      rare.push_back(name);
      continue;
    }
    const ColumnTally& tally = tallies[name.key];
    SiteColumn column{.name = name, .levels = tally.levels.ranked()};
    const std::string type = typeOf(tally.types, column.levels);
    column.type =
        static_cast<data::DeclaredType>(std::ranges::find(data::kDeclaredTypes, type) - data::kDeclaredTypes.begin());
    // A name that one site alone has may be one of its people, and the model goes to all.
    const auto isLone = [&](const SpelledName& level) { return sites.size() > 1 && tally.levels.sitesWith(level) < 2; };
    if (column.type != data::DeclaredType::category) {
      column.levels.clear();
      if (column.type == data::DeclaredType::number) column.unit = agreeUnit(tally.units);
      if (tally.types.at(type) < fewestSummed) {
        warn("unusedColumn",
             cat("is at fewer than ", fewestSummed, " sites, too few for a secure sum, so it is not used"));
        continue;
      }
    } else if (const size_t lone = std::erase_if(column.levels, isLone); column.levels.size() < 2) {
      warn("unusedColumn", "has fewer than two categories that are common at several sites, so it is not used");
      continue;
    } else if (lone > 0) {
      warn("loneCategories", cat("has ", lone, " categories that only one site names, which the model does not know"));
    }
    if (sizeOf(column.levels) > kMostLevels) {
      warn("manyCategories", cat("has ", sizeOf(column.levels), " categories; the model knows ", kMostLevels));
      column.levels.resize(kMostLevels);
    }
    if (having < sizeOf(sites)) warn("absentColumn", cat("is at ", having, " of ", sizeOf(sites), " sites"));
    if (tally.types.size() > 1) {
      warn("mixedTypes", cat("is a ", type, " at ", tally.types.at(type), " of the ", having,
                             " sites that have it, and is read as one at all"));
    }
    columns.push_back(column);
  }
  if (!rare.empty()) {
    warnings.push_back({"rareColumns", cat("not used, since fewer than half the sites have them: ", someOf(rare))});
  }
  return columns;
}

}  // namespace

std::optional<std::string> agreeUnit(std::span<const std::optional<std::string>> written) {
  Counts units;
  for (const std::optional<std::string>& unit : written) {
    if (unit) ++units[*unit];
  }
  const bool areFew = 2 * std::ranges::count(written, std::optional<std::string>()) > sizeOf(written);
  return units.empty() || areFew ? std::nullopt : std::optional(winner(units));
}

Result<Agreed> agree(std::vector<SiteAccount> sites, int fewestSummed) {
  if (sites.empty()) return fail("invalidData", "no site has described its data");
  Agreed agreed;
  agreed.account.form = agreeForm(sites, agreed.warnings);
  agreed.account.labels = HG_TRY(agreeLabels(sites, agreed.warnings));
  agreed.account.columns = agreeColumns(sites, fewestSummed, agreed.warnings);
  return agreed;
}

}  // namespace hg::sites
