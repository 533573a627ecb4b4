// The faults that an examination can show in a model that has not learnt.
#pragma once

#include <optional>

#include "train/diagnostics/examination.h"
#include "train/diagnostics/finding.h"

namespace hg::doctor {

/// One fault brings on others, as dead units make the outputs constant, so this gives only the root: the inputs first,
/// and then the layers in order.
std::optional<Finding> findFault(const Context& context, const Examination& exam);
/// Inputs that are far too large or too small.
std::optional<Finding> findBadInputs(const Context& context, const Examination& exam);

/// Options of fit that change only the rate.
Json withRate(const Context& context, double rate);

}  // namespace hg::doctor
