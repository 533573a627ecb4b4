"""Writes expected.json: seeded examples, with scikit-learn's metrics and linear models for them."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(1)
x = (random.normal(size=(40, 3)) * [1, 30, 0.1] + [0, 500, 0]).round(2)
signal = x @ [1, 0.03, -5] + random.normal(size=40) * 0.7
cases = []
for classes in (2, 3):
    y = np.digitize(signal, np.quantile(signal, [0.3, 0.8][: classes - 1]))
    linear = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)).fit(x, y).predict_proba(x)
    # Coarse probabilities, so that the ranking has ties.
    model = (np.round(linear * 4) + random.integers(1, 3, linear.shape)).astype(float)
    model /= model.sum(axis=1, keepdims=True)
    choice = model.argmax(axis=1)
    figures = {
        "accuracy": metrics.accuracy_score(y, choice),
        "balancedAccuracy": metrics.balanced_accuracy_score(y, choice),
        "auc": metrics.roc_auc_score(y, model[:, 1] if classes == 2 else model, multi_class="ovr"),
        "logLoss": metrics.log_loss(y, model),
    }
    f1 = metrics.f1_score(y, choice, average=None)
    cases.append(
        {
            "classes": classes,
            "y": y,
            "linear": linear.ravel().round(6),
            "model": model.ravel(),
            "figures": figures,
            "f1": f1,
        }
    )

y = signal.round(2)
model = (y + random.normal(size=40)).round(2)
figures = {
    "r2": metrics.r2_score(y, model),
    "mae": metrics.mean_absolute_error(y, model),
    "rmse": metrics.root_mean_squared_error(y, model),
}
linear = make_pipeline(StandardScaler(), Ridge()).fit(x, y).predict(x)
cases.append({"y": y, "linear": linear.round(6), "model": model, "figures": figures})
text = json.dumps({"x": x.ravel(), "cases": cases}, default=np.ndarray.tolist, separators=(",", ":"))
Path(__file__).with_name("expected.json").write_text(text + "\n")
