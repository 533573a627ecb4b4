// The options of homegrad/data and homegrad/federation that the core reads.
#pragma once

#include "base/describe.h"
#include "data/image/resize.h"
#include "data/keypoints/examples.h"
#include "federated/sites/task_data.h"
#include "federated/task.h"

namespace hg::subjects {

inline Json data(schema::Describer& d) {
  return Json::object({{"resize", d.describe<image::Rule>()},
                       {"keypoints", d.describe<keypoints::KeypointOptions>()},
                       {"task", d.describe<federated::Task>()},
                       {"taskData", d.describe<sites::TaskData>()}});
}

}  // namespace hg::subjects
