// Tables whose columns are declared, so that nothing is fitted to their rows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/pipeline/dataset.h"
#include "data/pipeline/declared.h"
#include "data/table/preprocessing.h"
#include "data/warning.h"

namespace hg::table {

data::ColumnType columnTypeOf(data::DeclaredType type);

/// Gives a column of numbers its declared range, so that it is read alike in training and in use.
void declareFormat(data::SchemaColumn& column, const data::DeclaredColumn& declared);

/// For reading a file as it is declared. A cell of another type is missing, and only the `needed` columns must be
/// there. `others` are read as ids, and so are the file's own identifiers.
data::TableSchema lenientSchema(std::span<const data::DeclaredColumn> columns, std::span<const std::string> needed,
                                std::span<const std::string> others);

/// Each column must have its range or levels.
Preprocessing declaredPreprocessing(const data::DeclaredParts& parts);

/// What the model will not know of a column: that it is not as declared, or that it was read in a way of its own.
void noteUndeclared(const data::Column& column, const data::DeclaredColumn& declared,
                    std::vector<DataWarning>& warnings);

}  // namespace hg::table
