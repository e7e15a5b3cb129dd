"""Answers a classification problem on standard input with scikit-learn."""

import json
import sys

import numpy as np
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RationalQuadratic
from sklearn.metrics import f1_score
from sklearn.svm import SVC

given = json.load(sys.stdin)
x, y, unseen = (np.array(given[key]) for key in ("X", "Y", "Unseen"))
svm = SVC(C=4, gamma="auto", decision_function_shape="ovo", tol=1e-5).fit(x, y)
gpc = GaussianProcessClassifier(9 * RationalQuadratic(1.5, 0.8), optimizer=None).fit(x, y)
answer = {
    "Decisions": svm.decision_function(unseen).T.tolist(),
    "Classes": svm.predict(unseen).tolist(),
    "Shares": gpc.predict_proba(unseen).ravel().tolist(),
    "Evidence": gpc.log_marginal_likelihood_value_,
    "F1": f1_score(given["Truth"], svm.predict(unseen), average="macro"),
}
json.dump(answer, sys.stdout)
