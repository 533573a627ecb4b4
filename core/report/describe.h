// Results in words, as the command line prints them. Each takes the JSON that `--json` prints, so the two agree.
//
// Data and scores are described by the members that they have, and not by their kind. A new kind of data that uses
// these names needs nothing here.
#pragma once

#include <string>

#include "base/json.h"

namespace hg::report {

/// Tells of `rows` and `columns`; `steps`, `step`, `calendar`, `gaps` and `recordings`; `examples` or `images`, with
/// their `width`, `height`, `heldOut`, `classes` and `joints`; `arrays`; and the `shape` of `files`.
std::string describeData(const Json& summary);

/// Tells of `splitReason`; a `window`, `horizon` and `seasonal`; `metrics`, or a plain `loss` and `accuracy`;
/// `classes`, `calibration`, `joints`, `importance`, `mistakes`, `worst`, `oddest` and `unscored`; and
/// `crossValidation`.
std::string describeScore(const Json& report);

/// What `model.profile` gives, as tables by stage and by kernel.
std::string describeProfile(const Json& profile);

/// One of the doctor's findings: what it saw, each layer's figures, and the flag that applies its advice.
std::string describeFinding(const Json& finding);

/// A federation's checked task. Whoever wrote it gets one indented line for each of its texts, and so cannot pass one
/// off as ours.
std::string describeTask(const Json& task);

/// An invitation's `disclosure`, with the very values in a site's `preview`.
std::string describeDisclosure(const Json& consent);

/// What `inspectDevice` gives.
std::string describeDevice(const Json& device);

}  // namespace hg::report
