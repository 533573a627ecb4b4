#include "federated/sites/disclosure.h"

#include <algorithm>

namespace hg::sites {
namespace {

Disclosure plain(const char* code, std::string message, std::optional<int> fewestRows = {}) {
  return {code, std::move(message), false, false, fewestRows};
}

/// A figure that the task's protections apply to. `caveat` says what a secure sum of it still shows.
Disclosure guarded(const DataTask& task, const char* code, const std::string& what, const char* caveat = "") {
  const char* noise = task.isPrivate ? " Noise is added first, and charged to your privacy budget." : "";
  const char* seen = task.isSecure ? "only the sum over three or more participants" : "yours apart from the others";
  return {code, cat(what, noise, " The coordinator sees ", seen, ".", task.isSecure ? caveat : ""), task.isSecure,
          task.isPrivate};
}

Disclosure connection(const DataTask& task) {
  const bool hasNumbers = task.data.kind == Kind::table || task.data.kind == Kind::arrays;
  const bool isRanged = hasNumbers && !task.isPrivate && !task.takesVote();
  return plain("connection",
               cat("Your network address, the name that you give, and when you take part",
                   task.isPrivate ? " or run out of budget." : ".",
                   isRanged ? " If you are held back, which of your columns are far from the task's ranges." : ""));
}

void addNames(const DescribedParts& parts, std::vector<Disclosure>& list) {
  if (parts.columnNames) {
    list.push_back(plain("columnNames",
                         "The names, types and written units of your columns, except for identifiers, free text and "
                         "those that are ignored."));
  }
  if (parts.categoryNames) {
    list.push_back(
        plain("categoryNames",
              cat("The name of each category that at least ", kFewestForCategory, " of your people have, and ",
                  kLeastCategoryPercent,
                  "% of them, without its count. Each row counts as a person, unless a column identifies them. A name "
                  "enters the model only if another site sends it too, or yours is the only one."),
              kFewestForCategory));
  }
  if (parts.classNames) {
    list.push_back(
        plain("classNames",
              cat("If your answers are classes, the name of each one that at least ", kFewestForClass,
                  " of your people have, without its count. Examples are counted, unless a column identifies ",
                  kFewestPeople, " people or more. The name enters the model, which every participant gets."),
              kFewestForClass));
  }
  if (parts.shape) {
    list.push_back(plain("shape", "The shape of one example and of one answer, and whether the examples are pixels."));
  }
}

Disclosure magnitudes(const DataTask& task) {
  const char* seen =
      task.isSecure ? "The coordinator and the other participants see how many sites gave each step, and not which."
                    : "The coordinator sees yours, and the other participants see how many sites gave each step.";
  return {"magnitudes",
          cat("To find a site in other units: the typical size and spread of each of your numbers, rounded to steps of "
              "about 40%, and whether you have enough values of it. ",
              seen,
              " If you are held back, the organiser is told for which columns, and so can tell your steps for those."),
          task.isSecure, false, kFewestForFigure};
}

Disclosure statistics(const DataTask& task) {
  const char* what = task.data.kind == Kind::table ? "column of numbers or dates"
                                                   : "channel that is not pixels, and each amount to predict";
  const std::string condition = task.isPrivate ? "" : cat(", if it has at least ", kFewestForFigure, " values");
  const bool hasSign = !task.isPrivate && task.wantsClasses() != true;
  const char* sign = hasSign ? " For an amount to predict, also whether it is ever negative." : "";
  Disclosure item =
      guarded(task, "statistics", cat("The count, mean and deviation of each ", what, condition, ".", sign),
              " Those who have too few values add nothing to it.");
  if (!task.isPrivate) item.fewestRows = kFewestForFigure;
  return item;
}

Disclosure updates(const DataTask& task) {
  Disclosure item = guarded(task, "updates",
                            cat("In each round, how training on your data changed the model's weights.",
                                task.isPrivate ? "" : " Such changes can give examples away."));
  if (!task.isSecure)
    item.message += " In a round of two, the other participant can work out yours from the shared model.";
  return item;
}

Disclosure scores(const DataTask& task) {
  Disclosure item = guarded(
      task, "scores",
      cat("In each round, the model's score on your held-out examples, if there are at least ", kFewestForFigure,
          ": their count, the loss, and the accuracy or, for amounts, the error and the answers' mean and deviation."),
      " It also learns whether you have that many.");
  item.fewestRows = kFewestForFigure;
  return item;
}

}  // namespace

void Disclosure::declare(Fields& f) {
  f.title("Disclosure", "One thing that leaves a participant's device.");
  f.requireAll();
  f.add("code", code)
      .oneOf({"connection", "columnNames", "categoryNames", "classNames", "shape", "magnitudes", "statistics",
              "rowCount", "updates", "scores", "passedOn", "backboneDownload"})
      .help("Later versions may add more.");
  f.add("message", message);
  f.add("summed", summed).help("The coordinator learns only its sum over three or more participants.");
  f.add("noisy", noisy).help("Noise is added first, and charged to the privacy budget.");
  f.add("fewestRows", fewestRows).help("What rests on fewer rows than this is withheld.");
}

DescribedParts describedParts(const DataTask& task) {
  const Kind kind = task.data.kind;
  if (kind == Kind::tensors || (kind == Kind::arrays && !task.isPooled())) return {};
  const auto isOpen = [](const data::DeclaredColumn& column) { return column.isCategory() && !column.levels; };
  const bool areUndeclared = kind == Kind::table && !task.columns;
  return {.columnNames = areUndeclared,
          .categoryNames = areUndeclared || (task.columns && std::ranges::any_of(task.columns->inputs, isOpen)),
          .classNames = task.wantsClasses() != false && !task.labels(),
          .shape = kind == Kind::arrays};
}

std::vector<Disclosure> disclose(const DataTask& task, bool isDriven) {
  std::vector<Disclosure> list;
  list.push_back(connection(task));
  addNames(describedParts(task), list);
  if (task.takesVote()) list.push_back(magnitudes(task));
  if (task.isPooled()) list.push_back(statistics(task));
  list.push_back(guarded(task, "rowCount", "How many examples you train on.",
                         " If you alone come or go, the change in it shows yours."));
  list.push_back(updates(task));
  if (!task.isPrivate && task.data.test != 0) list.push_back(scores(task));
  if (isDriven) {
    list.push_back(
        plain("passedOn",
              "The coordinator passes each round's combined update, with its count of examples and any score, to "
              "another server, such as Flower's. If few take part here, that is much like your own."));
  }
  if (task.data.backbone) {
    list.push_back(plain("backboneDownload", cat("A request to huggingface.co for ", *task.data.backbone,
                                                 ", unless you have it already.")));
  }
  return list;
}

}  // namespace hg::sites
