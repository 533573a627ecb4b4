#include "abi/modules.h"

HG_EXPORT_MODULE(hg::abi::seriesModule())
