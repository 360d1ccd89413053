"""What a Python user runs to get from a CSV file to a printed tree: cart_command.py FILE TARGET."""

import sys

import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text

rows = pd.read_csv(sys.argv[1])
labels = rows.pop(sys.argv[2])
features = pd.get_dummies(rows)
model = DecisionTreeClassifier(max_depth=5, min_samples_leaf=20, random_state=0).fit(features, labels)
print(export_text(model, feature_names=list(features.columns)))
print(model.score(features, labels))
