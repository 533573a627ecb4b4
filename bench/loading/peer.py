"""Reads, splits and encodes the table at the given path with pandas and scikit-learn, and prints what that cost.

With `score`, it goes on to train and score a network of the size that homegrad chooses.
"""

import json
import resource
import sys
import time

import pandas
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.metrics import accuracy_score, log_loss, roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

began, cpu_before = time.perf_counter(), time.process_time()
table = pandas.read_csv(sys.argv[1])
classes, _ = pandas.factorize(table.pop("target"))
train, test, y, actual = train_test_split(table, classes, test_size=0.2, stratify=classes, random_state=1)
encoder = make_column_transformer(
    (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_exclude="number")),
)
x, held_out = encoder.fit_transform(train), encoder.transform(test)
scores = {}
if sys.argv[2:] == ["score"]:
    model = MLPClassifier((128, 128), batch_size=256, early_stopping=True, n_iter_no_change=3, random_state=1)
    chance = model.fit(x.astype("float32"), y).predict_proba(held_out.astype("float32"))[:, 1]
    scores = {
        "accuracy": accuracy_score(actual, chance > 0.5),
        "auc": roc_auc_score(actual, chance),
        "logLoss": log_loss(actual, chance),
    }
print(
    json.dumps(
        {
            "ms": 1000 * (time.perf_counter() - began),
            "cpuMs": 1000 * (time.process_time() - cpu_before),
            "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            * (1 if sys.platform == "darwin" else 1024)
            / 1e6,
            "rows": len(table),
            "shape": x.shape,
            **scores,
        }
    )
)
