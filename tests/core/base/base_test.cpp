// The small routines that stand in for larger ones of the system's libraries.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/series.h"

namespace hg {
namespace {

TEST(Series, MatchTheLibrary) {
  for (int i = -1000; i <= 1000; ++i) {
    const double angle = std::numbers::pi * i / 1000;
    EXPECT_NEAR(cosine(angle), std::cos(angle), 1e-15);
    for (const double number : {std::pow(1.07, i), 1 + (i / 1001.0)}) {
      EXPECT_DOUBLE_EQ(logarithm(number), std::log(number));
    }
  }
}

TEST(Text, JoinsEveryKindOfPart) {
  EXPECT_EQ(cat("a", std::string("b"), std::string_view("c"), ' ', -3, ' ', 0.1F, ' ', 0.1, std::vector{7, 32}),
            "abc -3 0.1 0.1[7, 32]");
}

TEST(Json, ReadsWhatItWrites) {
  const std::string text = R"({"a":[1,-2,0.5,true,false,null,[],{}],"b\n":"c"})";
  EXPECT_EQ(Json::parse(text)->dump(), text);
  EXPECT_TRUE(Json::parse(std::string(Json::kMaxDepth, '[') + std::string(Json::kMaxDepth, ']')));
}

TEST(Json, CountsValuesAndPlacesAnError) {
  EXPECT_TRUE(Json::parse(R"([1,{"a":2}])", 4));
  EXPECT_EQ(Json::parse(R"([1,{"a":2}])", 3).error().message(), "the JSON has more than 3 values");
  EXPECT_EQ(Json::parse("[1,\x01]").error().message(), "the JSON is malformed at byte 4");
}

// The sanitizers find a text or a value that is dropped twice, or never.
TEST(Error, OwnsItsTextThroughCopiesAndEarlyReturns) {
  const auto twice = [](const Result<std::string>& given) -> Result<std::string> {
    return cat(HG_TRY(given), HG_TRY(given));
  };
  const std::string word(40, 'a');
  EXPECT_EQ(*twice(word), word + word);
  Result<std::string> kept = word;
  {
    const Result<std::string> first = fail("invalidData", word, 1);
    kept = twice(first);
    EXPECT_EQ(first.error().message(), word + "1");
  }
  EXPECT_EQ(cat(kept.error().code(), kept.error().message()), cat("invalidData", word, 1));
}

TEST(Json, RefusesBadSyntax) {
  for (const char* text : {"", "[", "[1", "[1,]", "[,1]", "[1 2]", "[1}", "{]", "{1:2}", R"({"a"})", R"({"a":})",
                           R"({"a":1,})", R"({"a":1 "b":2})", "1 2", "1e999", "nul", "\"\xff\""}) {
    const Result<Json> json = Json::parse(text);
    ASSERT_FALSE(json) << text;
    EXPECT_THAT(json.error().message(), ::testing::HasSubstr("malformed at byte"));
  }
  EXPECT_THAT(Json::parse(R"({"a":1,"a":2})").error().message(), ::testing::HasSubstr("appears twice"));
  EXPECT_THAT(Json::parse(std::string(Json::kMaxDepth + 1, '[')).error().message(),
              ::testing::HasSubstr("nests deeper"));
}

}  // namespace
}  // namespace hg
