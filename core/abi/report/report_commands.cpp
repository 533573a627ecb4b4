// The command that puts results in words.
#include <array>
#include <string>

#include "abi/modules.h"
#include "report/describe.h"

namespace hg::abi {
namespace {

struct Subject {
  const char* name;
  std::string (*describe)(const Json&);
};

constexpr std::array<Subject, 7> kSubjects{{
    {"data", report::describeData},
    {"score", report::describeScore},
    {"profile", report::describeProfile},
    {"finding", report::describeFinding},
    {"device", report::describeDevice},
    {"task", report::describeTask},
    {"disclosure", report::describeDisclosure},
}};

struct Described {
  size_t subject = 0;
  std::string json;
  void declare(Fields& f) {
    f.add("subject", subject).oneOf(kSubjects);
    f.add("json", json);
  }
};

Result<std::string> describeResult(const Described& request) {
  return kSubjects[request.subject].describe(HG_TRY(Json::parse(request.json)));
}

constexpr std::array kCommands{command<describeResult>("describe")};

}  // namespace

Commands reportCommands() { return kCommands; }

}  // namespace hg::abi
