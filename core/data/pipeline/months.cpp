#include "data/pipeline/months.h"

#include <array>
#include <string>

#include "base/text.h"
#include "data/pipeline/names.h"

namespace hg::data {
namespace {

/// English, German, French, Spanish, Portuguese, Italian, Dutch, the Scandinavian languages, Polish, Russian and
/// Turkish, with the forms that follow a day. A name that starts another of its month is left out.
constexpr std::array<std::string_view, 12> kMonths = {
    " january jänner janvier enero janeiro gennaio januari styczeń stycznia январь января ocak",
    " february février fevrier febrero fevereiro febbraio februari luty lutego февраль февраля şubat",
    " march märz maerz mrz mars marzo março maart mrt marts marzec marca марта",
    " aprile avril abril kwiecień kwietnia апрель апреля nisan",
    " mayo maio maggio mei maja май мая mayıs",
    " june juni juin junio junho giugno czerwiec czerwca июнь июня haziran",
    " july juillet julio julho luglio lipiec lipca июль июля temmuz",
    " augustus augusti août aout agosto sierpień sierpnia августа ağustos",
    " september septembre septiembre setembro settembre wrzesień września сентябрь сентября eylül",
    " october oktober octobre octubre outubro ottobre październik października октябрь октября ekim",
    " november novembre noviembre novembro listopada ноябрь ноября kasım",
    " december dezember décembre decembre diciembre dezembro dicembre desember grudzień grudnia декабрь декабря aralık",
};

}  // namespace

std::optional<int> monthOfName(std::string_view word) {
  constexpr size_t kLongestName = 20;
  int letters = 0;
  for (const char c : word) letters += (c & 0xc0) == 0x80 ? 0 : 1;
  if (letters < 3 || word.size() > kLongestName || word.contains(' ')) return {};
  // Most files are in English, whose names come first and need no folding but that of ASCII's case.
  for (int month = 0; month < 12; ++month) {
    const char* name = kMonths[month].data() + 1;
    size_t same = 0;
    while (same < word.size() && name[same] >= 'a' && (word[same] | 0x20) == name[same]) ++same;
    if (same == word.size()) return month + 1;
  }
  const std::string start = cat(' ', foldLabel(word));
  std::optional<int> found;
  for (int month = 0; month < 12; ++month) {
    if (!kMonths[month].contains(start)) continue;
    if (found) return {};
    found = month + 1;
  }
  return found;
}

}  // namespace hg::data
