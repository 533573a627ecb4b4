"""Reads, splits and encodes the table at the given path with pandas and scikit-learn, and prints what that cost."""

import json
import resource
import sys
import time

import pandas
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

began, cpu_before = time.perf_counter(), time.process_time()
table = pandas.read_csv(sys.argv[1])
read = time.perf_counter()
classes, _ = pandas.factorize(table.pop("target"))
train, test = train_test_split(table, test_size=0.2, stratify=classes, random_state=1)
encoder = make_column_transformer(
    (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_exclude="number")),
)
x, held_out = encoder.fit_transform(train), encoder.transform(test)
print(
    json.dumps(
        {
            "ms": 1000 * (time.perf_counter() - began),
            "readMs": 1000 * (read - began),
            "cpuMs": 1000 * (time.process_time() - cpu_before),
            "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            * (1 if sys.platform == "darwin" else 1024)
            / 1e6,
            "rows": len(table),
            "shape": x.shape,
        }
    )
)
