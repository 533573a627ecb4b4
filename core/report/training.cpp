#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.h"
#include "report/describe.h"
#include "report/layout.h"

namespace hg::report {
namespace {

constexpr size_t kListedKernels = 20;
constexpr std::array kBars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
constexpr std::array<std::string_view, 5> kAboutLayers{"diverged", "constantOutputs", "deadUnits", "saturatedUnits",
                                                       "vanishingGradients"};

std::string sizeOf(double bytes) { return bytes < 1e6 ? fixed(bytes / 1e3, 1) + " KB" : fixed(bytes / 1e6, 1) + " MB"; }

Texts withCostHeads(Texts row) {
  row.insert(row.end(), {"ms", "share", "calls", "MFLOP", "GFLOP/s", "traffic"});
  return row;
}

Texts withCost(Texts row, const Json& cost, double totalMilliseconds) {
  const double milliseconds = cost["milliseconds"].number();
  const double megaflops = cost["flops"].number() / 1e6;
  row.insert(row.end(), {fixed(milliseconds, 4), percent(milliseconds / totalMilliseconds),
                         cat(std::round(100 * cost["calls"].number()) / 100), fixed(megaflops, 2),
                         megaflops > 0 && milliseconds > 0 ? fixed(megaflops / milliseconds, 1) : "-",
                         sizeOf(cost["bytes"].number())});
  return row;
}

std::string profileNotes(const Json& profile) {
  const std::vector<Json>& kernels = profile["kernels"].items();
  const bool hasFused =
      std::ranges::any_of(kernels, [](const Json& kernel) { return kernel["fusedUpdate"].boolean(); });
  Texts memory;
  for (const std::string& name : profile["memory"].keys()) {
    memory.push_back(cat(name, " ", sizeOf(profile["memory"][name].number())));
  }
  return joinFilled(
      {kernels.size() > kListedKernels
           ? cat("Quicker kernels not shown: ", kernels.size() - kListedKernels, "; --json lists all.")
           : "",
       hasFused ? "An update in its gradient's kernel counts as backward." : "",
       cat("Memory: ", join(memory, ", "), "."),
       cat("Uploading the data took ", fixed(profile["dataMs"].number(), 0), " ms."),
       profile["timing"].string() == "sync" ? cat("Kernels were timed with a forced sync; its own cost, ",
                                                  fixed(profile["syncMs"].number(), 3), " ms, is left out.")
                                            : "Kernels were timed with timer queries."},
      "\n");
}

std::string brief(const Json& value) { return value.isNumber() ? significant(value.number(), 2) : "not finite"; }

std::string sketchOf(const Json& histogram) {
  double tallest = 0;
  for (const Json& bin : histogram.items()) tallest = std::max(tallest, bin.number());
  std::string sketch;
  for (const Json& bin : histogram.items()) {
    sketch += bin.number() > 0 ? kBars[static_cast<size_t>(std::ceil(kBars.size() * bin.number() / tallest)) - 1] : " ";
  }
  return sketch;
}

Texts layerRow(const Json& layer) {
  const Json& activations = layer["activations"];
  const Json& gradients = layer["gradients"];
  const auto shareOf = [&](const char* name) {
    return layer[name].number() > 0 ? cat(percent(layer[name].number(), 0), " ", name) : "";
  };
  const std::string nonFinite =
      activations["nonFinite"].number() > 0 ? plain(activations["nonFinite"]) + " not finite" : "";
  const std::string norm = gradients["nonFinite"].number() > 0 ? "not finite" : brief(gradients["norm"]);
  return {plain(layer["name"]),
          brief(activations["min"]),
          sketchOf(activations["histogram"]),
          brief(activations["max"]),
          gradients.isNull() ? "" : norm,
          joinFilled({nonFinite, shareOf("dead"), shareOf("saturated")}, ", ")};
}

std::string describeBackend(const Json& backend) {
  const Json& limits = backend["limits"];
  const bool isUsable = backend["usable"].boolean();
  Rows rows{{"reason", plain(backend["obstacle"])},
            {"device", plain(backend["device"]) + (backend["software"].boolean() ? " (a software driver)" : "")}};
  if (isUsable) rows.push_back({"precision", backend["float16"].boolean() ? "float32, float16" : "float32"});
  if (limits["inputs"].number() > 0) {
    const double outputs = std::max(1.0, limits["outputs"].number());
    rows.push_back({"a kernel", cat("binds ", plain(limits["inputs"]), " buffers, and writes ", outputs)});
  }
  if (const double bytes = limits["bufferBytes"].number(); bytes > 0) {
    rows.push_back({"a buffer", cat("holds ", std::floor(bytes / 0x1p20), " MiB")});
  }
  for (const std::string& name : backend["math"].keys()) {
    const Json& test = backend["math"][name];
    const std::string& form = test["form"].string();
    rows.push_back({name, cat(test["passed"].boolean() ? "passed" : "failed", ", error ", brief(test["error"]),
                              form.ends_with('2') ? ", through " + form : "")});
  }
  std::erase_if(rows, [](const Texts& row) { return row[1].empty(); });
  return cat(plain(backend["backend"]), isUsable ? ": usable\n" : ": not usable\n", columns(rows));
}

}  // namespace

std::string describeProfile(const Json& profile) {
  const Json& stages = profile["stages"];
  double total = 0;
  for (const Json& stage : stages.items()) total += stage["milliseconds"].number();
  Rows byStage{withCostHeads({"stage"})};
  for (const std::string& name : stages.keys()) {
    byStage.push_back(withCost({name == "readBack" ? "read-back" : name}, stages[name], total));
  }
  Rows byKernel{withCostHeads({"kernel", "stage"})};
  for (const Json& kernel : profile["kernels"].items()) {
    if (byKernel.size() > kListedKernels) break;
    const std::string stage = kernel["fusedUpdate"].boolean() ? "backward+update" : plain(kernel["stage"]);
    byKernel.push_back(withCost({plain(kernel["name"]), stage}, kernel, total));
  }
  const std::string heading =
      cat("A step takes ", fixed(profile["msPerStep"].number(), 3), " ms on ", plain(profile["backend"]), " (",
          plain(profile["device"]), "), in runs of ", plain(profile["stepsPerRun"]), ".");
  return joinFilled({heading, table(byStage, 1), table(byKernel, 2), profileNotes(profile)}, "\n\n");
}

std::string describeFinding(const Json& finding) {
  const Json& layers = finding["evidence"]["examination"]["layers"];
  Rows rows;
  if (layers.isArray() && std::ranges::count(kAboutLayers, finding["code"].string()) > 0) {
    rows.push_back({"layer", "min", "activations", "max", "gradient norm"});
    for (const Json& layer : layers.items()) rows.push_back(layerRow(layer));
  }
  const Json& rate = finding["advice"]["options"]["optimizer"]["learningRate"];
  return joinFilled({cat("Doctor (", plain(finding["code"]), "): ", plain(finding["message"])), columns(rows),
                     rate.isNumber() ? "  Try --learning-rate " + plain(rate) : ""},
                    "\n");
}

std::string describeDevice(const Json& device) {
  Texts backends;
  for (const Json& backend : device["backends"].items()) backends.push_back(describeBackend(backend));
  return join(backends, "\n\n");
}

}  // namespace hg::report
