"""scikit-learn's side of tables.verify.mjs: gives a data set's rows, or its own scores on the given folds."""

import json
import sys
import warnings

import numpy as np
from sklearn import datasets
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import cross_val_predict
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def load(name):
    data = getattr(datasets, f"load_{name}")()
    names = [*map(str, data.feature_names), "target"]
    return [
        dict(zip(names, [*x, y], strict=True)) for x, y in zip(data.data.tolist(), data.target.tolist(), strict=True)
    ]


def scores(rows, target, regression, runs):
    names = [name for name in rows[0] if name != target]
    texts = [i for i, name in enumerate(names) if isinstance(rows[0][name], str)]
    x = np.array([[np.nan if row[name] is None else row[name] for name in names] for row in rows], dtype=object)
    y = np.array([row[target] for row in rows])
    columns = ColumnTransformer(
        [("categories", OneHotEncoder(handle_unknown="ignore"), texts)],
        remainder=make_pipeline(SimpleImputer(strategy="median"), StandardScaler()),
    )
    if regression:
        mlp = TransformedTargetRegressor(MLPRegressor(random_state=0), transformer=StandardScaler())
        models, metric = {"linear": Ridge(), "mlp": mlp}, r2_score
    else:
        models, metric = {"linear": LogisticRegression(), "mlp": MLPClassifier(random_state=0)}, accuracy_score

    def score(model, folds):
        splits = [(np.setdiff1d(np.arange(len(y)), fold), fold) for fold in folds]
        return metric(y, cross_val_predict(make_pipeline(columns, model), x, y, cv=splits))

    return [{name: score(model, folds) for name, model in models.items()} for folds in runs]


warnings.simplefilter("ignore")
request = json.load(sys.stdin)
json.dump(load(request["load"]) if "load" in request else scores(**request), sys.stdout)
